"""Count the lines of the source, and those that `verify` loads to replay a report.

python benchmarks/trusted_lines.py REPORT.json
"""

import sys
from collections import Counter
from pathlib import Path

import lemmacheck

FOLDERS = ("lemmacheck", "theory", "numerics", "models", "proofs_checks")
PARTS = ("kernel", "balls", "language")


def lines(path):
    return len(Path(path).read_text(encoding="utf-8").splitlines())


def main(report):
    lemmacheck.verify(report)
    loaded = {name: m for name, m in sys.modules.items() if name.split(".")[0] == "lemmacheck"}
    sizes = Counter()
    for name, module in loaded.items():
        part = next((part for part in PARTS if part in name.split(".")), "the rest")
        sizes[part] += lines(module.__file__)
    root = Path(lemmacheck.__file__).parent.parent
    source = sum(lines(path) for folder in FOLDERS for path in (root / folder).rglob("*.py"))
    print(f"source: {source:,} lines")
    print(f"verify loads {sizes.total():,} lines in {len(loaded)} modules: {dict(sizes)}")


if __name__ == "__main__":
    main(sys.argv[1])
