"""What lets devices measure a run. Their measurements are reports, like a worker's."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from payloadbench.store.tables.access import Made
from payloadbench.store.tables.base import Base, Id, Now, owned_by


class DeviceLinkRow(Made, Base):
    __tablename__ = "device_links"

    id: Mapped[Id]
    digest: Mapped[str] = mapped_column(unique=True)
    run_id: Mapped[str] = mapped_column(owned_by("runs"), index=True)
    pushes_left: Mapped[int]
    created_at: Mapped[Now]
    expires_at: Mapped[datetime]


class PushRow(Base):
    """Outlives its device's removal, so that a late retry does not bring the device back."""

    __tablename__ = "device_pushes"

    run_id: Mapped[str] = mapped_column(owned_by("runs"), primary_key=True)
    # Both are hashes: of the push's id, and of its content.
    push: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[str]
    environment: Mapped[str]
    measurements: Mapped[int]
