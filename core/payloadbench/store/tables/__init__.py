"""The tables, a module for each subject. Importing this package registers them all."""

from payloadbench.store.tables import access, blobs, devices, imports, results, runs, work
from payloadbench.store.tables.base import Base

__all__ = ["Base", "access", "blobs", "devices", "imports", "results", "runs", "work"]
