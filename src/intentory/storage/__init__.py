"""Writing that survives a crash: a file or a folder is either all old or all new."""

from intentory.storage.files import atomic_file, keeping_copy, write_text
from intentory.storage.folders import FORMAT, POINTER, Store, is_store, kind_of
from intentory.storage.guard import refuse_existing, refuse_overwrite

__all__ = [
    "FORMAT",
    "POINTER",
    "Store",
    "atomic_file",
    "is_store",
    "keeping_copy",
    "kind_of",
    "refuse_existing",
    "refuse_overwrite",
    "write_text",
]
