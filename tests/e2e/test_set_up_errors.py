"""A wrong call or set-up ends in one message that names the cause, and exit status 2."""

import subprocess
from pathlib import Path

import pytest
from conftest import piped


def line_of(panel, text):
    return 1 + next(i for i, line in enumerate(panel.read_text().splitlines()) if text in line)


def refusal(outvote, *arguments):
    done = outvote(*arguments, status=2)
    assert done.stdout == ""
    (message,) = done.stderr.splitlines()
    return message


def test_an_unknown_key_is_named_with_its_line_and_the_nearest(outvote):
    panel = outvote.panel({"a": piped(timeuot="1s")})
    message = refusal(outvote, "run")
    assert f"outvote.toml:{line_of(panel, 'timeuot')}:" in message
    assert "timeuot" in message and "timeout" in message


@pytest.mark.parametrize("key", ["pipe", "command"])
def test_a_missing_program_is_named_with_its_line(outvote, key):
    panel = outvote.panel({"a": piped(), "b": {key: ["no-such-program"]}})
    message = refusal(outvote, "run")
    assert f"outvote.toml:{line_of(panel, 'no-such-program')}:" in message
    assert "no-such-program" in message


def test_a_missing_symbol_is_named_with_its_line(outvote):
    source = outvote.write("empty.c", "int unrelated;")
    subprocess.run(["cc", "-shared", "-o", source.with_name("empty.so"), source], check=True)
    panel = outvote.panel({"a": piped(), "b": {"ffi": "empty.so"}})
    message = refusal(outvote, "run")
    assert f"outvote.toml:{line_of(panel, 'empty.so')}:" in message
    assert "outvote_run" in message


def test_a_missing_optional_program_is_left_out_with_a_notice(outvote):
    outvote.panel({"a": piped(), "b": piped(), "c": {"pipe": ["no-such"], "optional": True}})
    assert "c is optional" in outvote("run", "--cases", 5, status=0).stderr
    assert [row["name"] for row in outvote.report()["ranking"]] == ["a", "b"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rnu"], "'run'"),
        (["run", "--cases", "many"], "--cases: 'many'"),
        (["run", "--time", "soon"], "--time"),
        (["run", "--shard", "2/2"], "count from 0"),
        (["run", "--only", "z"], '"z"'),
        (["run", "--panel", "gone.toml"], "gone.toml"),
        (["vote", "gone.txt"], "gone.txt"),
        (["report"], "no run is stored"),
    ],
)
def test_a_wrong_call_names_its_cause(outvote, arguments, cause):
    outvote.panel({"a": piped(), "b": piped()})
    assert cause in refusal(outvote, *arguments)


def test_a_file_system_without_locks_is_named_as_the_cause(outvote):
    shim = outvote.folder / "no_locks.so"
    source = Path(__file__).with_name("no_locks.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", shim, source], check=True)
    outvote.panel({"a": piped(), "b": piped()})
    env = {"LD_PRELOAD": str(shim), "ASAN_OPTIONS": "verify_asan_link_order=0:exitcode=99"}
    assert "has no file locks" in outvote("run", "--cases", 1, env=env, status=2).stderr
