"""Prints how well findings match causes. The method is in docs/benchmarks.md."""

import argparse
import statistics
import tempfile
from pathlib import Path

import panels
import planted_run

COLUMNS = [
    "panel",
    "causes",
    "findings a bug",
    "hidden",
    "false blames",
    "false questions",
    "mixed findings",
    "causes in the first 20",
    "ids that recur",
]
ERRORS = ["hidden", "false_blames", "false_questions", "mixed"]


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def measure_planted(options, name, folder):
    """The errors are summed over the seeds, and the other figures are means."""
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    scores = [
        planted_run.measure(options.outvote, name, seed, folder / str(seed)) for seed in seeds
    ]
    row(
        name,
        f"{statistics.mean(len(score.causes) for score in scores):.1f}",
        f"{statistics.mean(len(score.ids) / len(score.bugs) for score in scores):.2f}",
        *(sum(len(getattr(score, error)) for score in scores) for error in ERRORS),
        f"{statistics.mean(len(score.early_causes) for score in scores):.1f}",
        f"{planted_run.recurrence([score.ids for score in scores]):.0%}"
        if len(scores) > 1
        else "-",
    )
    return [
        f"{name}, seed {seed}, {error.replace('_', ' ')}: {entry}"
        for seed, score in zip(seeds, scores, strict=True)
        for error in ERRORS
        for entry in getattr(score, error)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("panels", nargs="*", default=panels.NAMES)
    parser.add_argument("--outvote", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the runs")
    options = parser.parse_args()
    row(*COLUMNS)
    row(*["---"] * len(COLUMNS))
    errors = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.panels:
            errors += measure_planted(options, name, (options.keep or Path(scratch)) / name)
    print("", *errors, sep="\n")


if __name__ == "__main__":
    main()
