"""What a project's benchmarks in other harnesses were said to measure."""

from sqlalchemy.orm import Mapped, mapped_column

from payloadbench.store.tables.base import Base, JsonObject, owned_by


class ImportMappingRow(Base):
    __tablename__ = "import_mappings"

    project_id: Mapped[str] = mapped_column(owned_by("projects"), primary_key=True)
    harness: Mapped[str] = mapped_column(primary_key=True)
    benchmark: Mapped[str] = mapped_column(primary_key=True)
    mapping: Mapped[JsonObject]
