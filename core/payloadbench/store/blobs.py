"""Contents of any size, compressed in chunks so that none has to be held whole in memory."""

import hashlib
import io
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import IO

import zstandard
from sqlalchemy import delete, exists, select
from sqlalchemy.dialects.postgresql import array, insert
from sqlalchemy.orm import Session

from payloadbench.store.database import Database
from payloadbench.store.errors import NotFoundError
from payloadbench.store.tables.blobs import BlobRow, BlobUseRow, ChunkRow
from payloadbench.store.tables.work import ErrandRow

# Part of the stored format: offsets are found by dividing by it.
CHUNK_BYTES = 1024 * 1024


@dataclass(frozen=True)
class Blob:
    """A content that is ready to be stored, or that the store already has."""

    id: str
    size: int
    spool: IO[bytes] | None = None
    # Each compressed chunk's offset and length in the spool.
    chunks: tuple[tuple[int, int], ...] = ()
    # In place of a spool. It is compressed only if the store lacks it.
    content: bytes | None = None


class BlobWriter:
    """Hashes and compresses a content as it arrives. Writers may share a spool, one at a time."""

    def __init__(self, spool: IO[bytes]) -> None:
        self.size = 0
        self._spool = spool
        self._hash = hashlib.sha256()
        self._pending = bytearray()
        self._chunks: list[tuple[int, int]] = []

    def write(self, data: bytes) -> None:
        self.size += len(data)
        self._hash.update(data)
        self._pending += data
        while len(self._pending) >= CHUNK_BYTES:
            self._flush()

    def finish(self) -> Blob:
        if self._pending:
            self._flush()
        return Blob(self._hash.hexdigest(), self.size, self._spool, tuple(self._chunks))

    def _flush(self) -> None:
        compressed = zstandard.compress(bytes(self._pending[:CHUNK_BYTES]))
        del self._pending[:CHUNK_BYTES]
        self._chunks.append((self._spool.seek(0, io.SEEK_END), len(compressed)))
        self._spool.write(compressed)


def blob_of(content: bytes) -> Blob:
    return Blob(hashlib.sha256(content).hexdigest(), len(content), content=content)


def store_blobs(session: Session, blobs: Iterable[Blob]) -> None:
    """Follow with `use_blobs` in the same transaction. Until it ends, nobody can remove them."""
    # Everyone locks blobs in the order of their ids, which rules out deadlocks.
    for _, blob in sorted({blob.id: blob for blob in blobs}.items()):
        held = select(BlobRow.id).filter_by(id=blob.id).with_for_update(read=True, key_share=True)
        while not session.scalar(held) and not _insert(session, blob):
            pass


def use_blobs(session: Session, run_id: str, blobs: Iterable[Blob]) -> None:
    if uses := [{"run_id": run_id, "blob_id": id_} for id_ in {blob.id for blob in blobs}]:
        session.execute(insert(BlobUseRow).on_conflict_do_nothing(), uses)


def keep_blobs(session: Session, run_id: str, *blobs: Blob) -> None:
    store_blobs(session, blobs)
    use_blobs(session, run_id, blobs)


def drop_unused(session: Session, blob_ids: Collection[str]) -> None:
    ordered = sorted(blob_ids)
    for start in range(0, len(ordered), 5000):
        among = BlobRow.id.in_(ordered[start : start + 5000])
        # Lock first, so that the next statement sees every use that was committed meanwhile.
        session.execute(select(BlobRow.id).where(among).order_by(BlobRow.id).with_for_update())
        used = exists().where(BlobUseRow.blob_id == BlobRow.id)
        kept = exists().where(ErrandRow.blob_ids.contains(array([BlobRow.id])))
        session.execute(delete(BlobRow).where(among, ~used, ~kept))


def read_blob(session: Session, blob_id: str, end: int | None = None) -> bytes:
    """With `end`, at least that much of its beginning."""
    query = select(ChunkRow.compressed).filter_by(blob_id=blob_id).order_by(ChunkRow.position)
    if end is not None:
        query = query.where(ChunkRow.position <= end // CHUNK_BYTES)
    content = b"".join(map(zstandard.decompress, session.scalars(query)))
    if not content and session.scalar(select(BlobRow.id).filter_by(id=blob_id)) is None:
        raise NotFoundError("The run was deleted while it was being read.")
    return content


def stream_blob(database: Database, blob_id: str, start: int, end: int) -> Iterator[bytes]:
    """A transaction for each chunk, so that a slow reader holds no connection."""
    while start < end:
        position, offset = divmod(start, CHUNK_BYTES)
        with database.begin() as session:
            chunk = session.get(ChunkRow, (blob_id, position))
        if chunk is None:
            raise NotFoundError("The run was deleted during the download.")
        piece = zstandard.decompress(chunk.compressed)[offset : offset + end - start]
        start += len(piece)
        yield piece


def _insert(session: Session, blob: Blob) -> bool:
    """False if someone else stored it first."""
    if blob.spool is None and blob.content is None:
        raise NotFoundError("The run whose files were to be used has been deleted.")
    row = insert(BlobRow).values(id=blob.id, size=blob.size).on_conflict_do_nothing()
    if session.scalar(row.returning(BlobRow.id)) is None:
        return False
    for position, compressed in enumerate(_compressed_chunks(blob)):
        chunk = {"blob_id": blob.id, "position": position, "compressed": compressed}
        session.connection().execute(insert(ChunkRow), chunk)
    return True


def _compressed_chunks(blob: Blob) -> Iterator[bytes]:
    if blob.content is not None:
        for start in range(0, blob.size, CHUNK_BYTES):
            yield zstandard.compress(blob.content[start : start + CHUNK_BYTES])
    elif blob.spool:
        for offset, length in blob.chunks:
            blob.spool.seek(offset)
            yield blob.spool.read(length)
