"""The scripts of docs/guides/slurm, on a real two-node Slurm in a private network namespace."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, piped

TOOLS = ("slurmctld", "slurmd", "sbatch", "munged", "unshare", "nsenter", "ip")
UNSHARE = ("unshare", "--net", "--pid", "--mount-proc", "--kill-child")
CASES = 9000

# Echoes, but stalls after 1,500 cases for as long as its array task has a file hold-N. If a file
# kill-N appears meanwhile, it kills the task.
STALLING = f"""
import itertools, os, sys, time
sys.path.insert(0, {str(ROOT / "transports/sdk")!r})
import outvote
numbers = itertools.count()
def run(data):
    if next(numbers) >= 1500:
        task = os.environ.get("SLURM_ARRAY_TASK_ID", "")
        while os.path.exists("hold-" + task):
            if os.path.exists("kill-" + task):
                os.kill(int(os.environ["SLURM_TASK_PID"]), 9)
                os._exit(0)
            time.sleep(0.1)
    return data
outvote.serve(run)
"""


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.3)


@pytest.fixture
def slurm(outvote):
    """A function that runs a command beside the cluster, in the test's folder."""
    if not os.environ.get("OUTVOTE_TEST_PANELS"):
        pytest.skip("Slurm is optional: run ./dev test --panels")
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        pytest.skip(f"not installed: {', '.join(missing)}")
    if subprocess.run([*UNSHARE, "true"], capture_output=True).returncode != 0:
        pytest.skip("private namespaces need root")

    script = Path(__file__).with_name("slurm_cluster.sh")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    # Not under tmp_path, since the path of a socket must be short.
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([*UNSHARE, script], cwd=folder, **pipes) as cluster,
    ):
        assert cluster.stdout.readline() == b"started\n"
        enter = ("nsenter", f"--net=/proc/{cluster.pid}/ns/net")
        env = {**os.environ, "SLURM_CONF": f"{folder}/slurm.conf", "OUTVOTE": PROGRAM}

        def call(*command):
            words = [*enter, *map(str, command)]
            return subprocess.check_output(words, cwd=outvote.folder, env=env, text=True)

        try:
            wait_until(lambda: call("sinfo", "-hN", "-o%T").split() == ["idle", "idle"])
            yield call
        finally:
            # Shown if the test fails.
            for log in [*Path(folder).glob("*.log"), *outvote.folder.rglob("*.log")]:
                print(log.name, log.read_text(), sep="\n")


def stored_cases(folder):
    address = f"{(folder / 'outvote.db').as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as store:
        return store.execute("SELECT max(cases) FROM run").fetchone()[0] or 0
    return 0


def test_an_array_with_a_task_killed_midway_adds_up_to_the_unsharded_run(outvote, slurm):
    stalling = {"pipe": [sys.executable, "-B", "-S", "-c", STALLING], "timeout": "10m"}
    panel = {"a": piped(), "b": stalling, "c": piped("wrong=!")}
    outvote.panel(panel, seeds=["some words!"], inputs={"guided": False}).rename(
        outvote.folder / "my panel.toml"
    )
    flags = ("--panel", "my panel.toml", "--seed", 3, "--cases", CASES)
    holds = [outvote.write(f"hold-{task}", "") for task in (0, 1)]
    submitted = slurm(ROOT / "docs/guides/slurm/submit.sh", 3, "a night", *flags)
    array, merge = re.match(r"array (\d+), merge (\d+)", submitted).groups()

    night = outvote.folder / "a night"
    wait_until(lambda: all(stored_cases(night / f"shard-{task}") for task in (0, 1)))
    assert sorted(slurm("squeue", "-h", "-tR", "-o%N").split()) == ["one", "two"]

    def state(task):
        return slurm("squeue", "-h", "-tall", "-j", f"{array}_{task}", "-o%T").strip()

    # Task 1 dies with no warning. Task 0 is preempted: Slurm sends all its processes SIGTERM.
    kill = outvote.write("kill-1", "")
    wait_until(lambda: state(1) == "FAILED")
    assert not (night / "shard-1/report.json").exists()
    kill.unlink()
    for task in (1, 0):
        slurm("scontrol", "requeue", f"{array}_{task}")
    wait_until(lambda: state(0) == state(1) == "PENDING")
    stopped_at = [stored_cases(night / f"shard-{task}") for task in (0, 1)]
    assert max(stopped_at) < CASES / 3
    for task, hold in enumerate(holds):
        hold.unlink()
        # Slurm would hold a requeued job back for two minutes.
        slurm("scontrol", "update", f"JobId={array}_{task}", "StartTime=now")
    wait_until(lambda: not slurm("squeue", "-h"))

    for task, cases in enumerate(stopped_at):
        assert f"with seed 3 after {cases} cases" in (night / f"logs/shard-{task}.log").read_text()
    assert slurm("scontrol", "show", "job", array).count("JobState=COMPLETED") == 3
    assert "ExitCode=1:0" in slurm("scontrol", "show", "job", merge)
    outvote("run", "--jobs", 1, *flags, status=1)
    report, whole = outvote.report("a night/merged"), outvote.report()
    for key in ("cases", "finished", "notices", "verdicts", "ranking"):
        assert report[key] == whole[key]
