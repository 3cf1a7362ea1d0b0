"""The installed MiB of a package and of everything that it requires."""

import json
import sys
from importlib.metadata import distribution

from packaging.requirements import Requirement

waiting, files, seen = [Requirement(json.load(sys.stdin)["package"])], set(), set()
while waiting:
    if str(wanted := waiting.pop()) not in seen:
        seen.add(str(wanted))
        found = distribution(wanted.name)
        files |= {file.locate() for file in found.files}
        for needed in map(Requirement, found.requires or []):
            extras = ["", *wanted.extras]
            if not needed.marker or any(needed.marker.evaluate({"extra": e}) for e in extras):
                waiting.append(needed)
print(sum(file.stat().st_size for file in files if file.exists()) / 2**20)
