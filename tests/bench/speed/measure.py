"""Prints the speed table: each figure beside its baseline. Exits with 1 if a target is missed."""

import argparse
import sys
import tempfile
from pathlib import Path

from rig import CORES, Rig
from rows import INF, LONG_ROWS, SPEED_ROWS, Figure
from scale import SCALE_ROWS

ROWS = SPEED_ROWS | SCALE_ROWS
TAKEN_ONCE = LONG_ROWS | {"history", "vectors", "jobs"}


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def print_line(takes: list[Figure]) -> bool:
    """Shows the take with the median ratio, and says whether it meets its target."""
    takes = sorted(takes, key=lambda take: take.ratio)
    figure = takes[len(takes) // 2]
    met = figure.least <= figure.ratio <= figure.most
    target = f"≥ {figure.least:g}" if figure.least else f"≤ {figure.most:g}"
    cells = [
        f"{figure.work} ({figure.unit})".ljust(52),
        number(figure.ours).rjust(9),
        number(figure.baseline).rjust(9),
        number(figure.ratio).rjust(6),
        f"{number(takes[0].ratio)}-{number(takes[-1].ratio)}".ljust(13),
        target if figure.least or figure.most < INF else "",
        "" if met else "missed",
    ]
    print("  ".join(cells).rstrip(), flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench speed", description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)} (default: all)")
    parser.add_argument("--seconds", type=int, default=5, help="for each measurement")
    parser.add_argument("--takes", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)}")

    print(f"{f'work / baseline, on {CORES} cores':52}    outvote   baseline   ratio  range")
    met = True
    with tempfile.TemporaryDirectory() as scratch:
        rig = Rig(Path(scratch), options.seconds)
        for name in options.rows or ROWS:
            takes = [
                list(ROWS[name](rig)) for _ in range(1 if name in TAKEN_ONCE else options.takes)
            ]
            for figures in zip(*takes, strict=True):
                met &= print_line(list(figures))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
