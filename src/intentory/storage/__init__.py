"""Writing that survives a crash: a file or a folder is either its old self or its new self."""

from intentory.storage.files import atomic_file, refuse_overwrite
from intentory.storage.folders import FORMAT, POINTER, Store, kind_of

__all__ = ["FORMAT", "POINTER", "Store", "atomic_file", "kind_of", "refuse_overwrite"]
