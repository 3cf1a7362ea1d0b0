"""What this computer offers: processors and a place to keep downloads."""

import os
from functools import cache
from pathlib import Path


def cpu_count() -> int:
    """The threads to use: INTENTORY_THREADS, else the CPUs that this process is allowed."""
    if (asked := os.environ.get("INTENTORY_THREADS", "")).isdecimal():
        return max(1, int(asked))
    return _allowed_cpus()


@cache
def _allowed_cpus() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = allowed or 1
    limit = Path("/sys/fs/cgroup/cpu.max")  # a container's quota does not show in the affinity
    if limit.is_file():
        quota, period = limit.read_text().split()
        if quota != "max":
            count = min(count, max(1, round(int(quota) / int(period))))
    return count


def cache_folder() -> Path:
    """INTENTORY_CACHE, else `intentory` in the user's cache folder."""
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("INTENTORY_CACHE") or Path(home) / "intentory")
