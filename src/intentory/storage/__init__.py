"""Writing that survives a crash: a file or a folder is either its old self or its new self."""

from intentory.storage.files import atomic_file, keeping_copy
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
]
