"""Usage: compare_replays.py FIRST SECOND, each the output of `lookout replay --json`.

Vector widths and the maths library round differently from one processor to another, so measures may differ
by a millimetre or the like. Tracks, kinds, counts and health may not differ at all.
"""

import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path

TOLERANCE = 1e-3


def differences(first: object, second: object, place: str) -> Iterator[str]:
    if isinstance(first, dict) and isinstance(second, dict):
        for key in sorted(first.keys() | second.keys()):
            # Protobuf leaves out a zero.
            yield from differences(first.get(key, 0), second.get(key, 0), f"{place}.{key}")
    elif isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        for index, (one, other) in enumerate(zip(first, second)):
            yield from differences(one, other, f"{place}[{index}]")
    elif isinstance(first, (int, float)) and isinstance(second, (int, float)):
        if not math.isclose(first, second, abs_tol=TOLERANCE):
            yield f"{place}: {first} against {second}"
    elif first != second:
        yield f"{place}: {first!s:.100} against {second!s:.100}"


def main() -> None:
    first, second = ([json.loads(line) for line in Path(name).open()] for name in sys.argv[1:])
    if not any("tracks" in snapshot for snapshot in first):
        sys.exit("The replay has no tracks to compare.")
    if difference := next(differences(first, second, "snapshots"), None):
        sys.exit(f"The replays differ, first in {difference}")
    print(f"All {len(first)} snapshots agree.")


if __name__ == "__main__":
    main()
