"""The rows for what must not grow slow: many rulings, runs, vectors and jobs."""

import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from rig import BUILD, SEED_TEXT, Rig, run_oracle, toml_table
from rows import JSON_PANEL, PIPE, Figure

CLASS_RULINGS = 1000
VECTOR_BYTES = 32 << 10
JOBS = 64
JOBS_SECONDS = 90
# About this share of the cases is long enough to hang on.
LONG_SHARE = 0.1


def cost(folder: Path, *words: str) -> tuple[float, float]:
    """The seconds and the MiB that a command takes."""
    command = ["/usr/bin/time", "--quiet", "-f%M", "-opeak", str(BUILD / "outvote"), *words]
    started = time.monotonic()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        raise SystemExit(f"outvote failed:\n{done.stderr}")
    return time.monotonic() - started, int((folder / "peak").read_text()) / 1024


def seconds(folder: Path, *words: str) -> float:
    return median(cost(folder, *words)[0] for _ in range(3))


def rulings(rig: Rig) -> Iterator[Figure]:
    """No case is in any of the classes, so the two runs do the same work otherwise."""
    plain, ruled = (rig.write_panel([PIPE] * 5, {}, "bytes") for _ in range(2))
    forms = ["^key{} *=", r"\bitem{}\b", r"x[a-f]+{}y\d"]
    ruling = {"kind": "expect", "refused": True, "reason": "it is forbidden"}
    (ruled / "rulings.toml").write_text(
        "".join(
            toml_table("[[ruling]]", ruling | {"matches": forms[number % 3].format(number)})
            for number in range(CLASS_RULINGS)
        )
    )
    ours, baseline = (cost(one, "run", "--seed=1", "--cases=5000000")[0] for one in (ruled, plain))
    yield Figure("a run with 1,000 class rulings / with none", "s", ours, baseline, most=1.5)


def history(rig: Rig) -> Iterator[Figure]:
    """Each run of the JSON panel meets what the first did."""
    folder = rig.new_folder()
    run = ("run", f"--panel={JSON_PANEL}", "--seed=1", "--cases=100")
    taken = []
    for runs in (10, 187):
        for _ in range(runs):
            cost(folder, *run)
        store = (folder / "outvote-out" / "outvote.db").stat().st_size / 2**20
        taken.append([store, *(seconds(folder, *words) for words in (["list"], ["report"], run))])
    stores, *times = zip(*reversed(taken), strict=True)
    for name, pair in zip(("list", "report", "a short run"), times, strict=True):
        yield Figure(f"{name} after 200 runs / after 10", "s", *pair, most=1.5)
    yield Figure("the store, likewise", "MiB", *stores, most=2)


def vectors(rig: Rig) -> Iterator[Figure]:
    """A gigabyte of inputs and answers, in pairs of files."""
    plain, large = (rig.write_panel([PIPE] * 3, {}, "bytes") for _ in range(2))
    (large / "vectors").mkdir()
    for number in range(2**30 // (2 * VECTOR_BYTES)):
        file = large / "vectors" / f"{number}.in"
        file.write_bytes((b"%d " % number).ljust(VECTOR_BYTES, SEED_TEXT[:1]))
        os.link(file, file.with_suffix(".out"))
    with (large / "outvote.toml").open("a") as panel:
        panel.write(toml_table("[vectors]", {"paths": "vectors"}))
    ours, baseline = (cost(one, "vote", "seed") for one in (large, plain))
    yield Figure("vote with 1 GB of vectors / with none", "s", ours[0], baseline[0], most=2)
    yield Figure("  likewise", "MiB", ours[1], baseline[1], most=2)
    peak = cost(large, "test")[1]
    yield Figure("test on those vectors / the limit", "MiB", peak, 200e6 / 2**20, most=1)


def jobs(rig: Rig) -> Iterator[Figure]:
    """Each member waits 1 ms a case. One hangs on about one of each second's cases."""
    waiting = {**PIPE, "env": {"ECHO_WAIT_MS": "1"}}
    ideal = JOBS * rig.oracle([waiting] * 3, jobs=1).rate
    hanging = {**PIPE, "env": {"ECHO_WAIT_MS": "1", "ECHO_HANG": str(round(ideal * LONG_SHARE))}}
    folder = rig.write_panel([waiting, waiting, hanging], {}, "bytes")
    ours = run_oracle(folder, f"--jobs={JOBS}", f"--time={JOBS_SECONDS}s", "--fail-on=never")
    work = f"64 jobs and {ours.divergent} hangs / 64 times one job"
    yield Figure(work, "cases/s", ours.rate, ideal, least=0.7)
    calm = rig.oracle([waiting] * 3, jobs=JOBS).rate
    yield Figure("  with no hang", "cases/s", calm, ideal, least=0.7)


SCALE_ROWS = {row.__name__: row for row in (rulings, history, vectors, jobs)}
