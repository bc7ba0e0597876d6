"""Old releases of tomlkit among today's TOML decoders, which alone vote.

An input's label is the set of releases that get it wrong. Two causes that were mended in different
releases have different labels, so nobody has to judge which inputs belong together.
"""

import argparse
import json
import sqlite3
import sys
import tempfile
from pathlib import Path

import planted_run

TOML = planted_run.HERE.parents[2] / "fixtures" / "toml"
TODAY = ["toml-test-decoder", "gotoml-test-decoder", "tomlplusplus-decoder"]
VOTERS = len(TODAY) + 1


def write_panel(folder, releases):
    def entry(name, **keys):
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in {"name": name, **keys}.items())
        return "\n[[implementation]]\n" + "".join(lines)

    member = [sys.executable, "-SE", str(planted_run.HERE / "tomlkit_member.py")]
    text = f'[inputs]\ncorpus = "{TOML}/seeds"\ndictionary = "{TOML}/toml.dict"\nmax_size = 256\n'
    text += '\n[compare]\nas = "toml-test"\n' + entry("tomllib", pipe=member)
    for name in TODAY:
        text += entry(name, preset="toml-test", command=[str(TOML / "build" / "bin" / name)])
    for release in releases:
        text += entry(release.name, pipe=[*member, str(release)], votes=False)
    folder.mkdir(parents=True)
    (folder / "outvote.toml").write_text(text)


def label_of(signature, names):
    """Nothing unless today's decoders agree. The format is in core/model/signature.h."""
    answers = [signature[1 + 2 * at : 3 + 2 * at] for at in range(len(names))]
    answers = [(status & 15, camp) for status, camp in answers]
    if len(set(answers[:VOTERS])) > 1:
        return frozenset()
    return frozenset(name for name, own in zip(names, answers, strict=True) if own != answers[0])


def labels_shown(finding):
    """A variant shows its label both with and without those that it sets aside."""
    cores = planted_run.cores_of(finding)
    return {
        frozenset(core["outliers"] + extra)
        for core in cores
        for extra in ([], core.get("set_aside", []))
    }


def measure(outvote, releases, seed, folder):
    write_panel(folder, releases)
    report = planted_run.run_outvote(outvote, folder, "--seed", seed, "--time", "60s")
    names = ["tomllib", *TODAY, *(release.name for release in releases)]
    with sqlite3.connect(folder / "outvote-out" / "outvote.db") as store:
        met = {label_of(row[0], names) for row in store.execute("SELECT signature FROM tally")}
    met.discard(frozenset())
    confirmed = [finding for finding in report["findings"] if finding["topic"] != "unconfirmed"]
    shown = set().union(*map(labels_shown, confirmed))
    # An input with several faults has the union of their labels.
    hidden = [
        label for label in met if label != frozenset().union(*(s for s in shown if s <= label))
    ]
    merged = [
        f for f in confirmed if len({frozenset(c["outliers"]) for c in planted_run.cores_of(f)}) > 1
    ]
    print(
        f"seed {seed}: {report['cases']} cases, {len(met)} labels met, {len(met & shown)} shown, "
        f"{len(hidden)} neither shown nor a union of shown ones; {len(confirmed)} findings, "
        f"{len(merged)} with several labels; {len(report['findings']) - len(confirmed)} unconfirmed"
    )
    for label in hidden:
        print("  hidden:", *sorted(label))
    return {finding["id"] for finding in confirmed}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("releases", nargs="+", type=lambda path: Path(path).absolute())
    parser.add_argument("--outvote", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        ids = [
            measure(options.outvote, options.releases, seed, folder / str(seed)) for seed in (1, 2)
        ]
    print(f"ids that recur: {planted_run.recurrence(ids):.0%}")


if __name__ == "__main__":
    main()
