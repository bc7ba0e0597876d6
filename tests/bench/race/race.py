"""Counts the faults that each contender has listed by each time. See docs/benchmarks.md."""

import argparse
import json
import os
import re
import sqlite3
import subprocess
import tempfile
import time
import tomllib
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path

import campaign
import libraries
import measure
from labels import Labeller

HERE = Path(__file__).resolve().parent
CORES = len(os.sched_getaffinity(0))
FAULTS = 60
NAMES = ["tomli", "markdown-it-py", "json5"]
CORE_INPUTS = "SELECT input FROM cause JOIN example ON example.id = smallest"


def run_outvote(options, library, faults, seed, folder, keys=""):
    """A core counts from when it is confirmed and stored. Returns those times, and the cases."""
    panel = folder / "outvote.toml"
    panel.write_text(panel.read_text().replace("[inputs]\n", f"[inputs]\n{keys}"))
    command = [options.outvote, "run", f"--seed={seed}", f"--time={options.seconds}s"]
    store, started, listed = folder / "outvote-out" / "outvote.db", time.time(), {}
    with (folder / "log").open("wb") as log:
        process = subprocess.Popen(
            [*command, "--fail-on=never"], cwd=folder, stdout=log, stderr=log
        )
    while process.poll() is None:
        time.sleep(0.5)
        with (
            suppress(sqlite3.OperationalError),
            closing(sqlite3.connect(f"file:{store}?mode=ro", uri=True)) as database,
        ):
            for [data] in database.execute(CORE_INPUTS).fetchall():
                listed.setdefault(data, time.time() - started)
    if process.returncode != 0:
        raise SystemExit((folder / "log").read_text())
    return listed, json.loads((store.parent / "report.json").read_text())["cases"]


def peer_inputs(library, folder):
    """The panel's own seeds and dictionary. The peers read no grammar, so they get JSON's seeds."""
    inputs = tomllib.loads(library.sections)["inputs"]
    places = inputs["corpus"] + [libraries.FIXTURES / "json/seeds"] * ("grammar" in inputs)
    files = sorted(file for place in places for file in (folder / place).iterdir())
    tokens = re.findall(r'^[^#"]*"(.*)"$', Path(inputs["dictionary"]).read_text(), re.MULTILINE)
    words = (token.encode().decode("unicode_escape").encode("latin-1") for token in tokens)
    return {
        "seeds": [file.read_bytes().decode(errors="ignore") for file in files],
        "words": [word.decode(errors="ignore") for word in words],
        **{key: inputs[key] for key in ("max_size", "dictionary")},
    }


def run_on_each_core(command, job, seed, folder):
    """Each harness prints its cores with their times, and its count of cases."""
    started, processes, listed, cases = time.time(), [], {}, 0
    for core in range(CORES):
        file = folder / f"{core}.json"
        file.write_text(json.dumps(job | {"seed": 100 * seed + core}))
        with file.with_suffix(".log").open("wb") as log:
            words = command(file, 100 * seed + core)
            processes.append(subprocess.Popen(words, cwd=folder, stdout=log, stderr=log))
    for core, process in enumerate(processes):
        failed, text = process.wait(), (folder / f"{core}.log").read_text(errors="replace")
        if failed:
            raise SystemExit(text[-2000:])
        cases += int(re.search(r"^(?:cases|Done) (\d+)", text, re.MULTILINE)[1])
        for at, digits in re.findall(r"^(\d+\.\d+) (\w*)$", text, re.MULTILINE):
            data = bytes.fromhex(digits)
            listed[data] = min(float(at) - started, listed.get(data, float("inf")))
    return listed, cases


def run_plain(options, library, faults, seed, folder):
    members = {name: [] for name in campaign.SOUND} | faults
    job = peer_inputs(library, folder) | {
        "members": {name: library.member(own) for name, own in members.items()},
        "end": time.time() + options.seconds,
    }
    command = ["/usr/bin/python3", "-B", HERE / "plain_harness.py"]
    return run_on_each_core(lambda file, _: [*command, file], job, seed, folder)


def run_atheris(options, library, faults, seed, folder):
    job = peer_inputs(library, folder)
    job |= {"library": library.name, "faults": faults, "packages": str(library.folder())}
    (folder / "shared").mkdir()
    for number, text in enumerate(job["seeds"]):
        (folder / "shared" / str(number)).write_bytes(text.encode())
    flags = ["shared", f"-dict={job['dictionary']}", f"-max_len={job['max_size']}"]
    flags.append(f"-max_total_time={options.seconds}")
    command = [options.atheris, "-B", HERE / "atheris_harness.py"]
    return run_on_each_core(
        lambda file, own: [*command, file, *flags, f"-seed={own}"], job, seed, folder
    )


CONTENDERS = {
    "plain": run_plain,
    "atheris": run_atheris,
    "outvote": run_outvote,
    "unguided": partial(run_outvote, keys="guided = false\n"),
}


def times_listed(labellers, cores):
    """By fault: when the first core that it causes was listed."""
    times, inputs = {}, sorted(cores, key=cores.get)
    for labeller in labellers:
        wrong = labeller.wrong(inputs)
        for data, causes in zip(wrong, labeller.all_causes(wrong), strict=True):
            for cause in causes:
                times.setdefault(cause, cores[data])
    return times


def race(options, library, seed, scratch, marks):
    """Returns the faults that a peer listed and outvote did not."""
    # Those that no early case shows are kept too, or the draw would favour outvote's own inputs.
    faults = measure.faults_of(
        options.outvote, library, seed, FAULTS, scratch, libraries.INSTALLED, least=0
    )
    results = {}
    with ExitStack() as stack:
        labellers = [stack.enter_context(Labeller(library, own)) for own in faults.values()]
        for name in options.only:
            if name == "atheris" and library.runtime != "python":
                continue
            campaign.write_panel(library, faults, scratch / name, logging=False)
            cores, cases = CONTENDERS[name](options, library, faults, seed, scratch / name)
            times = results[name] = times_listed(labellers, cores)
            counts = (sum(at <= mark for at in times.values()) for mark in marks)
            measure.row(library.name, seed, name, *counts, f"{cases / options.seconds:,.0f}")
    return sorted(set().union(*results.values()) - results.get("outvote", {}).keys())


def main():
    parser = argparse.ArgumentParser(prog="./dev bench race", description=__doc__)
    parser.add_argument("names", nargs="*", default=NAMES)
    parser.add_argument("--outvote", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--atheris", type=lambda path: Path(path).absolute(), required=True)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    options = parser.parse_args()
    marks = [options.seconds * part / 60 for part in (5, 10, 30, 60)]
    measure.row("library", "seed", "contender", *(f"{mark:g} s" for mark in marks), "cases/s")
    measure.row(*["---"] * 8)
    missed = []
    for library in (one for one in libraries.LIBRARIES if one.name in options.names):
        for seed in options.seeds:
            with tempfile.TemporaryDirectory() as scratch:
                lacking = race(options, library, seed, Path(scratch), marks)
            missed += [f"{library.name}, seed {seed}: {fault}" for fault in lacking]
    print("\nListed by another, and not by outvote:", *missed, sep="\n")


if __name__ == "__main__":
    main()
