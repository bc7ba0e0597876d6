"""Prints how well findings match faults in real libraries. docs/benchmarks.md has the method."""

import argparse
import json
import tempfile
from collections import Counter
from contextlib import ExitStack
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


def is_real_crash(finding):
    """The library has crashes of its own, which are rightly blamed on each copy."""
    crashed = {name for name, answer in finding["answers"].items() if answer["status"] == "crash"}
    return bool(blamed_by(finding)) and crashed >= {*campaign.SOUND, *blamed_by(finding)}


def listed_faults(score, findings, labeller):
    listed = set()
    for finding in findings:
        inputs = inputs_of(finding)
        labels = [labeller.causes(data) for data in inputs]
        behind = [own | labeller.ends_crash(data) for own, data in zip(labels, inputs, strict=True)]
        score.counts["findings"] += 1
        if not all(labels):
            score.add_error("false blames", inputs)
        elif not frozenset.intersection(*behind):
            score.add_error("mixed", dict(zip(map(sorted_tuple, labels), inputs, strict=True)))
        listed.update(*labels)
    return listed


def score_suspects(score, findings, labeller, faults):
    """Each fault is judged by the first finding that it alone heads."""
    places = {draw.name_of(fault): fault for fault in faults}
    for finding in findings:
        label = labeller.causes(inputs_of(finding)[0])
        fault = places.pop(min(label), None) if len(label) == 1 else None
        if fault is None:
            continue
        hits = [
            suspect["file"].endswith(fault["file"])
            and any(first <= suspect["line"] <= last for first, last in fault["functions"])
            for suspect in finding.get("suspects", [])
        ]
        score.counts.update(judged=1, first=any(hits[:1]), three=any(hits))


def sorted_tuple(names):
    return tuple(sorted(names))


def inputs_of(finding):
    return [bytes.fromhex(core["input_hex"]) for core in [finding, *finding["variants"]]]


def score_member(score, findings, questions, cases, labeller, rival):
    wrong = labeller.wrong(cases)
    labels = labeller.all_causes(wrong)
    alone = Counter(name for label in labels if len(label) == 1 for name in label)
    listed = listed_faults(score, findings, labeller)
    # Where both members are wrong, three sound ones are no clear majority, so it is a question.
    both = set(rival.wrong(wrong))
    outvoted = Counter(
        min(of) for d, of in zip(wrong, labels, strict=True) if len(of) == 1 and d not in both
    )
    asked = set().union(*(labeller.causes(data) for one in questions for data in inputs_of(one)))
    listed |= {name for name in asked if outvoted[name] < MUST_LIST}
    lister = baseline.Lister(labeller.faulty, labeller.sound)
    for data in wrong:
        lister.add(data)
    cores, tries = lister.cores, len(lister.tried)
    by_baseline = set().union(*map(labeller.causes, cores))
    score.counts.update(met=len(alone), listed=len(listed))
    score.counts.update({"its cores": len(cores), "it lists": len(by_baseline), "its tries": tries})
    for name in sorted((alone.keys() | by_baseline) - listed):
        example = min((d for d, of in zip(wrong, labels, strict=True) if name in of), default=b"")
        if alone[name] >= MUST_LIST:
            score.add_error("hidden", name, alone[name], example)
        if name in by_baseline:
            score.add_error("only it lists", name, alone[name], example)


def faults_of(outvote, library, seed, count, folder, cache, least=1):
    """Dealt to two members. Drawing takes a while, so it is kept in `cache`."""
    file = cache / f"{library.name}-{seed}-{count}-{least}.json"
    if not file.exists():
        samples = campaign.run(outvote, library, {}, seed, SAMPLES, folder / "samples")[1]
        file.write_text(json.dumps(draw.draw(library, seed, count, samples, least)))
    faults = json.loads(file.read_text())
    return {"x": faults[::2], "y": faults[1::2]}


def measure(outvote, library, seed, folder, count=FAULTS, cache=libraries.INSTALLED):
    faults = faults_of(outvote, library, seed, count, folder, cache)
    report, cases, tries = campaign.run(
        outvote, library, faults, seed, library.cases, folder / "run"
    )
    score = Score(Counter(tries=tries))
    confirmed = [finding for finding in report["findings"] if finding["topic"] != "unconfirmed"]
    with ExitStack() as stack:
        x, y = (stack.enter_context(Labeller(library, own)) for own in faults.values())
        confirmed = [finding for finding in confirmed if not is_real_crash(finding)]
        questions = [finding for finding in confirmed if not blamed_by(finding)]
        for member, own, rival in [("x", x, y), ("y", y, x)]:
            findings = [finding for finding in confirmed if member in blamed_by(finding)]
            score_member(score, findings, questions, cases, own, rival)
            score_suspects(score, findings, own, faults[member])
    for finding in confirmed:
        if not blamed_by(finding):
            score.add_error("questions", inputs_of(finding)[0])
        if set(blamed_by(finding)) - faults.keys():
            score.add_error("false blames", inputs_of(finding)[0])
    return score


OURS = ["met", "listed", "hidden", "findings", "mixed", "false blames", "questions", "tries"]
BASELINE = ["it lists", "only it lists", "its cores", "its tries"]


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_counts(name, counts):
    ratio = f"{counts['findings'] / max(1, counts['listed']):.2f}"
    hits = [f"{counts[key]} of {counts['judged']}" for key in ("first", "three")]
    row(name, ratio, *hits, *(f"{counts[column]:,}" for column in OURS + BASELINE))


def main():
    by_name = {library.name: library for library in libraries.LIBRARIES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(by_name))
    parser.add_argument("--outvote", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the runs")
    options = parser.parse_args()
    row("library", "findings a fault", "first suspect", "among three", *OURS, *BASELINE)
    row(*["---"] * (4 + len(OURS + BASELINE)))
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
