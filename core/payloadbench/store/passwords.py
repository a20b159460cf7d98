"""Hashing passwords, and limiting how often they may be guessed."""

import threading
import unicodedata
from datetime import timedelta

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from payloadbench.store.errors import BusyError
from payloadbench.store.tables.access import AttemptRow

ATTEMPT_WINDOW = timedelta(minutes=15)
MAX_ATTEMPTS_PER_ACCOUNT = 10
MAX_ATTEMPTS_PER_ADDRESS = 50

_hasher = PasswordHasher()
# Each hash takes 64 MiB.
_hashing = threading.Semaphore(2)


def hash_password(password: str) -> str:
    with _hashing:
        return _hasher.hash(_normalised(password))


def password_matches(password_hash: str | None, password: str) -> bool:
    """Takes as long without a hash, so that timing does not tell which accounts exist."""
    if password_hash is None:
        hash_password(password)
        return False
    try:
        with _hashing:
            return _hasher.verify(password_hash, _normalised(password))
    except VerificationError:
        return False


def count_attempt(session: Session, email: str, address: str) -> None:
    """Commit this before checking the password, so that parallel guesses count too."""
    session.execute(select(func.pg_advisory_xact_lock(func.hashtext("password attempts"))))
    recent = select(func.count()).where(AttemptRow.created_at > func.now() - ATTEMPT_WINDOW)
    for whose, most in (
        (AttemptRow.email == email, MAX_ATTEMPTS_PER_ACCOUNT),
        (AttemptRow.address == address, MAX_ATTEMPTS_PER_ADDRESS),
    ):
        if session.scalars(recent.where(whose)).one() >= most:
            seconds = int(ATTEMPT_WINDOW.total_seconds())
            detail = f"The password was wrong too often. Try again in {seconds // 60} minutes."
            raise BusyError("Too many attempts", detail, seconds)
    session.add(AttemptRow(email=email, address=address))


def forget_attempts(session: Session, email: str) -> None:
    session.execute(delete(AttemptRow).filter_by(email=email))


def _normalised(password: str) -> str:
    # Keyboards differ in how they compose accents.
    return unicodedata.normalize("NFKC", password)
