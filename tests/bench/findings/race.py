"""Counts distinct causes against time, for outvote and for libFuzzer. See docs/benchmarks.md."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import panels
import planted_run
from measure import row

CORES = len(os.sched_getaffinity(0))
# For libFuzzer, which reads no shapes. Between them they use every construct, and show no fault.
SEEDS = {
    "expressions.shapes": [
        b"print((((1 + 2) - (3 * 4)) / ((5 % 2) << (1 & 7))))",
        b"print(min(neg(1), abs(2)))",
        b"print(max(sign(4), length('a'), find('abc', 'a'), number('12')))",
        b"print(pick((1 < 2), join(text(5), 'a'), cut('abc', 1, 2)))",
        b"print(reverse(repeat(trim(upper('12')), 2)))",
        b"print(both(either(False, (1 == 1)), isnt(starts('abc', 'a'))))",
    ],
    "statements.shapes": [
        b"a = 1\na = (a + 2)\na += 3\na *= 2\nprint((a * (4 % 3)))\n",
        b"if (1 < 2):\n  print(1)\nelse:\n  a = 2\n  a -= abs(1)\n",
        b"for i in range(2):\n  print(i)\n  continue\n  break\n",
        b"def f(a):\n  return a\nif (1 == 1):\n  print(f(3))\n",
        b"try:\n  raise 1\nexcept Error as e:\n  print(e)\n",
        b"try:\n  print(1)\nfinally:\n  print(2)\n",
    ],
}


def times_met(folder, started):
    """By cause: how many seconds after `started` a member first showed it."""
    return {file.name: file.stat().st_mtime - started for file in (folder / "shown").iterdir()}


def run_outvote(options, name, seed, folder, *, keys):
    """A cause counts only if a confirmed finding lists it in the end."""
    planted_run.write_panel(name, folder, keys)
    started = time.time()
    flags = ("--seed", seed, "--time", f"{options.seconds}s")
    report = planted_run.run_outvote(options.outvote, folder, *flags)
    listed = planted_run.score_run(name, folder, report).causes
    return {cause: at for cause, at in times_met(folder, started).items() if cause in listed}


def run_libfuzzer(options, name, seed, folder):
    """One on each core, sharing a corpus. A cause counts as soon as it is met."""
    planted_run.write_panel(name, folder)
    if shapes := panels.panel(name).inputs:
        text = (folder / "code" / shapes).read_bytes()
        words = set(re.findall(rb"[a-z]+\(|'[^']*'|-?\d+|[A-Za-z]+|[-+*/%&<=]+", text))
        planted_run.write_seeds(folder, SEEDS[shapes], sorted(words))
    command = [options.atheris, "code/libfuzzer_harness.py", name, "shown", "seeds", "-dict=words"]
    command += [f"-max_total_time={options.seconds}", "-use_value_profile=1"]
    command += [f"-max_len={panels.panel(name).max_size}"]
    started = time.time()
    with (folder / "log").open("wb") as log:
        fuzzers = [
            subprocess.Popen([*command, f"-seed={100 * seed + core}"], cwd=folder, stderr=log)
            for core in range(CORES)
        ]
        if any([fuzzer.wait() for fuzzer in fuzzers]):
            raise SystemExit((folder / "log").read_text(errors="replace")[-2000:])
    return times_met(folder, started)


CONTENDERS = {
    "libfuzzer": run_libfuzzer,
    "guided": partial(run_outvote, keys=""),
    "unguided": partial(run_outvote, keys="guided = false\n"),
}


def race_planted(options, name, seed, scratch):
    """The guided run should have in a sixth of the time all that libFuzzer has in the end."""
    marks = [options.seconds * part / 60 for part in (2, 5, 10, 30, 60)]
    results = {}
    for contender in options.only:
        times = results[contender] = CONTENDERS[contender](options, name, seed, scratch / contender)
        rivals = {c for c, at in results.get("libfuzzer", {}).items() if at <= options.seconds}
        late = sorted(cause for cause in rivals if times.get(cause, marks[-1]) > marks[2])
        counts = (sum(at <= mark for at in times.values()) for mark in marks)
        row(name, seed, contender, *counts, "" if contender == "libfuzzer" else " ".join(late))
        if contender == "guided" and late:
            options.missed = True


def race_sql(options, seed, scratch):
    """The panel as it is, beside a copy that is unguided and so has no swarm."""
    panel = Path("fixtures/sql/outvote.toml").resolve()
    counts = []
    for keys in ("", "guided = false\n"):
        with tempfile.NamedTemporaryFile("w", dir=panel.parent, suffix=".toml") as copy:
            copy.write(panel.read_text().replace("[inputs]\n", f"[inputs]\n{keys}"))
            copy.flush()
            folder = Path(tempfile.mkdtemp(dir=scratch))
            flags = ("--panel", copy.name, "--seed", seed, "--time", f"{2 * options.seconds}s")
            findings = planted_run.run_outvote(options.outvote, folder, *flags)["findings"]
        counts.append(sum(finding["topic"] != "unconfirmed" for finding in findings))
    print(f"sql, seed {seed}: {counts[0]} findings, {counts[1]} unguided:", end=" ")
    print(f"{counts[0] / counts[1]:.2f} times as many (target 1.3)", flush=True)
    options.missed |= counts[0] < 1.3 * counts[1]


def main():
    parser = argparse.ArgumentParser(prog="./dev bench causes", description=__doc__)
    parser.add_argument("panels", nargs="*", default=[*panels.NAMES, "sql"])
    parser.add_argument("--outvote", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--atheris", type=lambda path: Path(path).absolute(), required=True)
    parser.add_argument("--seconds", type=int, default=60, help="twice as many for sql")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    options = parser.parse_args(namespace=argparse.Namespace(missed=False))
    marks = [f"{options.seconds * part / 60:g} s" for part in (2, 5, 10, 30, 60)]
    row("panel", "seed", "fuzzer", *marks, f"libFuzzer's, and not met in {marks[2]}")
    row(*["---"] * 9)
    for name in options.panels:
        for seed in options.seeds:
            with tempfile.TemporaryDirectory() as scratch:
                if name == "sql":
                    race_sql(options, seed, Path(scratch))
                else:
                    race_planted(options, name, seed, Path(scratch))
    return int(options.missed)


if __name__ == "__main__":
    sys.exit(main())
