import os
import shutil
import subprocess
import sys
from pathlib import Path

import intentory


def test_kernels_are_cached_when_the_package_cannot_be_written(tmp_path):
    package = tmp_path / "site" / "intentory"
    shutil.copytree(Path(intentory.__file__).parent, package, ignore=lambda *_: ["__pycache__"])
    (package / "discovery" / "cim" / "__pycache__").touch()  # a file in its place stops root too
    code = (
        "from intentory import ClickIntentModel; "
        "from intentory.discovery.cim.sampler import sweep; "
        "ClickIntentModel(2).fit(['a b', 'c']); print(sum(sweep.stats.cache_hits.values()))"
    )
    home = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path))
    env = {**os.environ, **home, "PYTHONPATH": str(package.parent), "NUMBA_CACHE_DIR": ""}
    hits = [int(subprocess.check_output([sys.executable, "-c", code], env=env)) for _ in range(2)]
    assert hits[0] == 0 < hits[1]
