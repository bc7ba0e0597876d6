"""However a run ends, none of its processes and none of its temporary files stay behind."""

import signal
import subprocess
import sys

import pytest
from conftest import PLANTED, PROGRAM
from watching import committed, processes_in, wait_until


def with_grandchild(*command):
    """The grandchildren hold the adapter's pipes. One ignores polite signals, and one has left its
    group, its session and its parent."""
    script = '(trap "" INT TERM HUP; exec sleep 600) & setsid -f sleep 600; exec "$@"'
    return ["sh", "-c", script, "sh", *command]


@pytest.fixture
def temporary(outvote, planted_library, monkeypatch):
    """Writes a panel of all four transports, and returns the run's TMPDIR."""
    litter = 'mktemp >/dev/null; cat "$1"'
    outvote.panel(
        {
            "pipe": {"pipe": with_grandchild(*PLANTED)},
            "ffi": {"ffi": planted_library},
            "http": {
                "http": "http://127.0.0.1:{port}/",
                "start": with_grandchild(*PLANTED, "--http", "{port}"),
            },
            "command": {"command": with_grandchild("sh", "-c", litter, "sh", "{input}")},
        }
    )
    folder = outvote.folder / "tmp"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def end_by_signal(outvote, temporary, number):
    with outvote.start("run", "--jobs", 1) as process:
        try:
            wait_until(lambda: committed(outvote))
            busy = "sleep" in processes_in(outvote.folder) and any(temporary.iterdir())
        finally:
            process.send_signal(number)
        process.communicate(timeout=120)
    assert busy
    return process.returncode


def assert_nothing_is_left(outvote, temporary):
    # A process that has been sent SIGKILL takes a moment to go.
    wait_until(lambda: not processes_in(outvote.folder))
    assert not list(temporary.iterdir())


def test_a_normal_end_leaves_nothing(outvote, temporary):
    outvote("run", "--cases", 20, "--jobs", 2, status=0)
    assert_nothing_is_left(outvote, temporary)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_polite_signal_leaves_a_report_and_nothing_else(outvote, temporary, name):
    assert end_by_signal(outvote, temporary, signal.Signals[name]) == 0
    assert outvote.report()["verdicts"]["agree"] > 0
    assert_nothing_is_left(outvote, temporary)


def test_nothing_outlives_a_sigkill_of_the_oracle(outvote, temporary):
    end_by_signal(outvote, temporary, signal.SIGKILL)
    assert_nothing_is_left(outvote, temporary)


@pytest.mark.parametrize("wrapper", ["timeout 600", "env -i timeout 600"])
def test_a_program_that_hangs_in_a_group_of_its_own_is_ended(outvote, wrapper):
    hanging = {"command": ["sh", "-c", f"{wrapper} sleep 600; exit"], "timeout": "200ms"}
    outvote.panel({"a": {"command": ["cat"]}, "b": {"command": ["cat"]}, "c": hanging})
    outvote("vote", "seeds", status=1)
    wait_until(lambda: not processes_in(outvote.folder))


def test_what_a_command_leaves_running_is_ended_while_the_run_goes_on(outvote):
    first_only = "[ -e pid ] || setsid -f sh -c 'echo $$ >pid; exec sleep 600'; "
    wait = "until [ -s pid ]; do :; done; cat"
    outvote.panel({"a": {"command": ["cat"]}, "b": {"command": ["sh", "-c", first_only + wait]}})
    with outvote.start("run", "--jobs", 1) as process:
        try:
            wait_until(lambda: committed(outvote))
            wait_until(lambda: "sleep" not in processes_in(outvote.folder))
        finally:
            process.terminate()
        process.communicate(timeout=120)


@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_a_start_command_behind_a_wrapper_gets_time_to_stop_what_it_started(outvote, ending):
    outvote.write(
        "client.py",
        "import pathlib, runpy, signal, sys, time\n"
        "def stop(*_):\n"
        "    time.sleep(0.1); pathlib.Path('stopped').touch(); sys.exit()\n"
        "signal.signal(signal.SIGTERM, stop)\n"
        f"runpy.run_path({PLANTED[-1]!r})\n",
    )
    start = ["sh", "-c", '"$@"; exit', "sh", sys.executable, "-B", "client.py", "--http", "{port}"]
    web = {"http": "http://127.0.0.1:{port}/", "start": start}
    outvote.panel({"a": {"pipe": PLANTED}, "web": web})
    with outvote.start("run", "--jobs", 1) as process:
        wait_until(lambda: committed(outvote))
        process.send_signal(signal.Signals[ending])
        process.communicate(timeout=120)
    wait_until(lambda: not processes_in(outvote.folder))
    assert (outvote.folder / "stopped").exists()


def test_children_get_the_descriptor_limit_that_the_oracle_was_given(outvote):
    limit = {"command": ["sh", "-c", "ulimit -n"]}
    outvote.panel({"a": limit, "b": limit})
    command = ["sh", "-c", 'ulimit -Sn 333; exec "$@"', "sh", PROGRAM, "vote", "seeds"]
    assert b"333" in subprocess.run(command, cwd=outvote.folder, capture_output=True).stdout
