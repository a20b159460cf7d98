"""Large contents, stored once however many runs use them."""

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from payloadbench.store.tables.base import Base, owned_by


class BlobRow(Base):
    __tablename__ = "blobs"

    # The content's SHA-256.
    id: Mapped[str] = mapped_column(primary_key=True)
    size: Mapped[int] = mapped_column(BigInteger)


class ChunkRow(Base):
    __tablename__ = "blob_chunks"

    blob_id: Mapped[str] = mapped_column(owned_by("blobs"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    compressed: Mapped[bytes]


class BlobUseRow(Base):
    """Keeps a blob alive for a run."""

    __tablename__ = "blob_uses"

    run_id: Mapped[str] = mapped_column(owned_by("runs"), primary_key=True)
    blob_id: Mapped[str] = mapped_column(ForeignKey("blobs.id"), primary_key=True, index=True)
