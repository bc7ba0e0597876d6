"""Prints how well findings match faults in real libraries. docs/benchmarks.md has the method."""

import argparse
import json
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import baseline
import campaign
import draw
import libraries
from labels import Labeller

FAULTS = 14
SAMPLES = 3000
# A fault that alone caused so many cases must be listed.
MUST_LIST = 5


@dataclass
class Score:
    """`errors` holds what a person needs to look into each mistake, by its column."""

    counts: Counter = field(default_factory=Counter)
    errors: list = field(default_factory=list)

    def add_error(self, column, *details):
        self.counts[column] += 1
        self.errors.append((column, *details))


def blamed_by(finding):
    """A release before findings had an implementation blamed all the outliers."""
    if "implementation" not in finding:
        return finding["outliers"]
    return [finding["implementation"]] if finding["implementation"] else []


def listed_faults(score, findings, labeller):
    listed = set()
    for finding in findings:
        inputs = [bytes.fromhex(core["input_hex"]) for core in [finding, *finding["variants"]]]
        labels = [labeller.causes(data) for data in inputs]
        score.counts["findings"] += 1
        if not all(labels):
            score.add_error("false blames", inputs)
        elif not frozenset.intersection(*labels):
            score.add_error("mixed", dict(zip(map(sorted_tuple, labels), inputs, strict=True)))
        listed.update(*labels)
    return listed


def sorted_tuple(names):
    return tuple(sorted(names))


def score_member(score, findings, cases, labeller):
    wrong = labeller.wrong(cases)
    labels = labeller.all_causes(wrong)
    alone = Counter(name for label in labels if len(label) == 1 for name in label)
    listed = listed_faults(score, findings, labeller)
    cores, tries = baseline.find_cores(wrong, labeller.faulty, labeller.sound)
    by_baseline = set().union(*map(labeller.causes, cores))
    score.counts.update(met=len(alone), listed=len(listed))
    score.counts.update({"its cores": len(cores), "it lists": len(by_baseline), "its tries": tries})
    for name in sorted((alone.keys() | by_baseline) - listed):
        example = min((d for d, of in zip(wrong, labels, strict=True) if name in of), default=b"")
        if alone[name] >= MUST_LIST:
            score.add_error("hidden", name, alone[name], example)
        if name in by_baseline:
            score.add_error("only it lists", name, alone[name], example)


def faults_of(outvote, library, seed, count, folder, cache):
    """Dealt to two members. Drawing takes a while, so it is kept in `cache`."""
    file = cache / f"{library.name}-{seed}.json"
    if not file.exists():
        samples = campaign.run(outvote, library, {}, seed, SAMPLES, folder / "samples")[1]
        file.write_text(json.dumps(draw.draw(library, seed, count, samples)))
    faults = json.loads(file.read_text())
    return {"x": faults[::2], "y": faults[1::2]}


def measure(outvote, library, seed, folder, count=FAULTS, cache=libraries.INSTALLED):
    faults = faults_of(outvote, library, seed, count, folder, cache)
    report, cases, tries = campaign.run(outvote, library, faults, seed, library.cases, folder / "run")
    score = Score(Counter(tries=tries))
    confirmed = [finding for finding in report["findings"] if finding["topic"] != "unconfirmed"]
    for member, own in faults.items():
        with Labeller(library, own) as labeller:
            score_member(score, [f for f in confirmed if member in blamed_by(f)], cases, labeller)
    for finding in confirmed:
        if not blamed_by(finding):
            score.add_error("questions", bytes.fromhex(finding["input_hex"]))
        if set(blamed_by(finding)) - faults.keys():
            score.add_error("false blames", bytes.fromhex(finding["input_hex"]))
    return score


OURS = ["met", "listed", "hidden", "findings", "mixed", "false blames", "questions", "tries"]
BASELINE = ["it lists", "only it lists", "its cores", "its tries"]


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_counts(name, counts):
    ratio = f"{counts['findings'] / max(1, counts['listed']):.2f}"
    row(name, ratio, *(f"{counts[column]:,}" for column in OURS + BASELINE))


def main():
    by_name = {library.name: library for library in libraries.LIBRARIES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(by_name))
    parser.add_argument("--outvote", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the runs")
    options = parser.parse_args()
    row("library", "findings a fault", *OURS, *BASELINE)
    row(*["---"] * (2 + len(OURS + BASELINE)))
    total, errors = Counter(), []
    with tempfile.TemporaryDirectory() as scratch:
        for library in (by_name[name] for name in options.names):
            counts = Counter()
            for seed in range(options.first_seed, options.first_seed + options.seeds):
                folder = (options.keep or Path(scratch)).resolve() / f"{library.name}-{seed}"
                score = measure(options.outvote, library, seed, folder)
                counts += score.counts
                errors += [(library.name, seed, *error) for error in score.errors]
            print_counts(library.name + (", held out" if library.held_out else ""), counts)
            total += counts
    print_counts("all", total)
    print("", *errors, sep="\n")


if __name__ == "__main__":
    main()
