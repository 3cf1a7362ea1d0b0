"""Installed size, with every requirement and no extra, beside BERTopic's."""

import sys

from benchmarks.common import parser, peer, print_table

if __name__ == "__main__":
    pythons = {"intentory": sys.executable, "BERTopic": parser(__doc__).parse_args().peers}
    sizes = (
        (name, f"{peer(python, 'size', package=name):,.0f}") for name, python in pythons.items()
    )
    print_table(["Package", "MiB"], sizes)
