"""Runs a campaign among planted faults, and fails if it leaks or stalls, blames the faultless or
loses a fault."""

import argparse
import ctypes
import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median
from string import Template

from gauges import Sample, children_of, take_sample

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
PROGRAM = os.environ.get("OUTVOTE", str(ROOT / "build" / "outvote"))
PLANTED = ROOT / "tests" / "e2e" / "planted.py"
MARK = "to-be-killed"
PR_SET_CHILD_SUBREAPER = 36

# In seconds.
ADAPTER_KILLED_EVERY = 7
SERVER_KILLED_EVERY = 19
SERVER_DOWN_FOR = 3

# A gauge has grown if its median over the last third of the run passes that over the middle third
# by a tenth and by this much. Triage starts and ends a panel of its own, which the slack covers.
SLACK = {
    "memory_kib": 4096,
    "descriptors": 40,
    "children": 10,
    "store_kib": 256,
    "temporary_files": 10,
}


class Server:
    """An echo over HTTP that the oracle does not start, and so cannot restart."""

    def __init__(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.start()

    def start(self) -> None:
        command = [sys.executable, "-BS", str(PLANTED), "--http", str(self.port)]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)

    def wait_until_up(self) -> None:
        while self.process.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.05)
        sys.exit("soak: the HTTP server did not start")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


def kill_an_adapter(oracle: int, turn: int) -> bool:
    marked = []
    for child in children_of(oracle):
        with suppress(OSError):
            if MARK.encode() in Path(f"/proc/{child}/cmdline").read_bytes():
                marked.append(child)
    if marked:
        with suppress(ProcessLookupError):
            trouble = signal.SIGSTOP if turn % 3 == 2 else signal.SIGKILL
            os.kill(marked[turn // 3 % len(marked)], trouble)
    return bool(marked)


def write_panel(folder: Path, port: int) -> None:
    values = {"here": HERE, "python": sys.executable, "planted": PLANTED, "mark": MARK}
    template = Template((HERE / "outvote.toml.in").read_text())
    (folder / "outvote.toml").write_text(template.substitute(values, port=port))


def print_row(*cells: object) -> None:
    print("".join(f"{cell:>17}" for cell in cells), flush=True)


def watch(
    oracle: subprocess.Popen[bytes], server: Server, folder: Path, seconds: int
) -> list[Sample]:
    """Injects the kills, and takes a sample a second until the time is up or the oracle ends."""
    samples = []
    adapter_kills = server_kills = 0
    began = time.monotonic()
    print_row("minute", *Sample._fields)
    for second in range(1, seconds + 1):
        time.sleep(max(0, began + second - time.monotonic()))
        if oracle.poll() is not None:
            break
        if second % ADAPTER_KILLED_EVERY == 0:
            adapter_kills += kill_an_adapter(oracle.pid, adapter_kills)
        if second % SERVER_KILLED_EVERY == 0:
            server.kill()
            server_kills += 1
        elif second % SERVER_KILLED_EVERY >= SERVER_DOWN_FOR and server.process.poll() is not None:
            server.start()
        # At first there is no store.
        with suppress(FileNotFoundError, sqlite3.OperationalError):
            samples.append(take_sample(oracle.pid, folder / "out/outvote.db", folder / "tmp"))
        if samples and (second % 60 == 0 or second == seconds):
            print_row(f"{second / 60:.3g}", *samples[-1])
    print(f"killed or stopped an adapter {adapter_kills} times and the server {server_kills} times")
    return samples


def leaks_and_stalls(samples: list[Sample]) -> Iterator[str]:
    third = len(samples) // 3
    if third == 0:
        yield "the run left too few samples"
        return
    for gauge, slack in SLACK.items():
        values = [getattr(sample, gauge) for sample in samples]
        before, after = median(values[third:-third]), median(values[-third:])
        print(f"{gauge}: median {before:g} in the middle third, {after:g} in the last")
        if after > 1.1 * before + slack:
            yield f"{gauge} grew from {before:g} to {after:g}"
    span = min(60, third)
    if any(a.cases == b.cases for a, b in zip(samples, samples[span:], strict=False)):
        yield f"no case was finished for {span} s"


def wrong_blame(report: dict) -> Iterator[str]:
    for row in report["ranking"]:
        name, outliers = row["name"], row["outliers"]
        print(f"{name}: answered {row['answered']}, an outlier in {outliers}")
        if name.startswith("innocent") and (outliers or row["answered"] < report["cases"]):
            yield f"{name} was an outlier in {outliers} cases, and answered {row['answered']}"
        if name.startswith("planted") and not outliers:
            yield f"{name} was never caught"
        if name.startswith("killed") and row["answered"] < report["cases"] / 4:
            yield f"{name} was not taken back after its deaths"
        if not name.startswith("planted") and row["charged"]:
            yield f"{name} is charged with {row['charged']} cases"
    for finding in report["findings"]:
        for name in finding["outliers"] if finding["topic"] != "unconfirmed" else []:
            if not name.startswith("planted"):
                yield f"finding {finding['id']} blames {name}"


def lost_faults(folder: Path, report: dict) -> Iterator[str]:
    """An innocent member has noted which faults the run met. A vote on each says whose it is."""
    cores = [core for finding in report["findings"] for core in [finding, *finding["variants"]]]
    planted = re.findall(r'%s"(![^"]*)"', (HERE / "faults.abnf").read_text())
    noted = {bytes.fromhex(line) for line in (folder / "noted").read_text().split()}
    met = listed = 0
    for fault in noted & {word.encode() for word in planted}:
        command = [PROGRAM, "vote", "--json", "-"]
        vote = subprocess.run(command, cwd=folder, input=fault, capture_output=True).stdout
        for name in json.loads(vote)["outliers"]:
            met += 1
            if any(c["input_hex"] == fault.hex() and name in c["outliers"] for c in cores):
                listed += 1
            elif not report["unexplained"]:
                yield f"the fault of {name} on {fault!r} is neither listed nor unexplained"
    print(f"{listed} of {met} faults met are listed; {report['unexplained']} cases are unexplained")


def leftovers(folder: Path) -> Iterator[str]:
    """Whatever outlived the oracle has become a child of this process."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    for child in children_of(os.getpid()):
        yield f"process {child} outlived the run"
        os.kill(child, signal.SIGKILL)
    for path in (folder / "tmp").iterdir():
        yield f"{path} outlived the run"


def soak(folder: Path, seconds: int) -> list[str]:
    for name in ("out", "tmp"):
        shutil.rmtree(folder / name, ignore_errors=True)
        (folder / name).mkdir()
    (folder / "noted").write_text("")
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    server = Server()
    write_panel(folder, server.port)
    command = [PROGRAM, "run", "--out", "out", "--seed", "1", "--jobs", "2"]
    env = {**os.environ, "TMPDIR": str(folder / "tmp")}
    try:
        server.wait_until_up()
        with (
            (folder / "run.log").open("wb") as log,
            subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log) as oracle,
        ):
            try:
                samples = watch(oracle, server, folder, seconds)
                ended_early = oracle.poll() is not None
            finally:
                oracle.terminate()
    finally:
        server.kill()
    if ended_early or oracle.returncode != 1:
        return [f"the run ended with status {oracle.returncode}; see {folder}/run.log"]
    rows = [Sample._fields, *samples]
    (folder / "samples.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    report = json.loads((folder / "out/report.json").read_text())
    print(f"{report['cases']} cases and {len(report['findings'])} findings; see {folder}")
    failures = [*leaks_and_stalls(samples), *wrong_blame(report), *leftovers(folder)]
    server.start()
    try:
        server.wait_until_up()
        return [*failures, *lost_faults(folder, report)]
    finally:
        server.kill()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the adapters, and takes the output")
    parser.add_argument("minutes", type=float, nargs="?", default=30)
    arguments = parser.parse_args()
    if not arguments.minutes >= 1:
        parser.error("a soak takes at least one minute")
    failures = soak(arguments.folder.resolve(), round(60 * arguments.minutes))
    print("\n".join(f"FAILED: {failure}" for failure in failures) or "passed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
