"""The socket transport, without a preset."""

import subprocess
import sys
from pathlib import Path

import pytest
from conftest import piped

SERVER = [sys.executable, "-B", "-S", str(Path(__file__).with_name("socket_server.py"))]


def unix(*flags, **keys):
    return {"socket": "{socket}", "start": [*SERVER, "{socket}", *flags], **keys}


def tcp(*flags, **keys):
    return {"socket": "tcp://127.0.0.1:{port}", "start": [*SERVER, "{port}", *flags], **keys}


def reason(vote, name):
    return bytes.fromhex(vote["answers"][name]["hex"]).decode()


@pytest.fixture
def by_hand(tmp_path):
    """A server that outvote does not start. It serves one connection at a time."""
    command = [*SERVER, "own.sock", "faulty", "log=requests"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        yield {"socket": "own.sock"}
        server.kill()


def test_unix_and_tcp_carry_inputs_of_any_size(outvote):
    panel = {"pipe": piped(), "unix": unix(), "tcp": tcp("big", length="u32be")}
    outvote.panel(panel, seeds=["", b"\0\xff", "x" * 1_000_000])
    assert [vote["camps"] for vote in outvote.votes("seeds", status=0)] == [[list(panel)]] * 3


def test_binary_frames_carry_statuses_and_verbs(outvote):
    framed = unix("framed", framing="binary")
    seeds = ["refuse", "#outvote steps\ncall set 1\n"]
    outvote.panel({"a": framed, "b": framed, "plain": unix()}, seeds=seeds)
    refused, called = outvote.votes("seeds")
    assert refused["answers"]["a"]["status"] == "error"
    assert reason(called, "a") == "set 1"
    assert called["answers"]["plain"]["status"] == "skip"


@pytest.mark.parametrize("attach", [unix, tcp])
def test_each_failure_is_charged_to_its_case_and_the_server_is_restarted(outvote, attach):
    faults = {
        "crash": "killed by SIGABRT",
        "close": "closed the connection",
        "cut": "closed the connection",
        "extra": "sent more than its reply",
    }
    seeds = [seed for fault in faults for seed in (fault, "fine")]
    outvote.panel({"pipe": piped(), "server": attach("faulty")}, seeds=seeds)
    votes = outvote.votes("seeds", status=1)
    assert [vote["verdict"] for vote in votes] == ["outlier", "agree"] * len(faults)
    for vote, words in zip(votes[::2], faults.values(), strict=True):
        assert words in reason(vote, "server")


def test_a_reply_past_the_limit_blames_nobody(outvote):
    outvote.panel({"pipe": piped(), "server": unix("faulty")}, seeds=["huge", "fine"])
    huge, fine = outvote.votes("seeds")
    assert (huge["answers"]["server"]["status"], huge["outliers"]) == ("absent", [])
    assert "`output_limit`" in reason(huge, "server") and fine["verdict"] == "agree"


def test_a_hang_is_a_timeout(outvote):
    outvote.panel({"pipe": piped(), "server": unix("faulty", timeout="500ms")}, seeds=["hang"])
    assert outvote.votes("seeds")[0]["answers"]["server"]["status"] == "timeout"


def test_a_server_at_a_fixed_path_is_restarted_over_its_stale_socket(outvote):
    fixed = {**unix("faulty"), "socket": "fixed.sock"}
    outvote.panel({"pipe": piped(), "server": fixed}, seeds=["crash", "fine"])
    assert [vote["verdict"] for vote in outvote.votes("seeds")] == ["outlier", "agree"]


def test_jobs_share_a_server_by_whole_cases(outvote, by_hand):
    seeds = [f"#outvote steps\nrun {n} a\nrun {n} b\nrun {n} c\n" for n in range(200)]
    outvote.panel({"pipe": piped(), "own": by_hand}, seeds=seeds, inputs={"mutate": False})
    outvote("run", "--jobs", 4, status=0)
    lines = (outvote.folder / "requests").read_text().split()
    requests = [bytes.fromhex(line).decode() for line in lines]
    assert len(requests) == 600
    assert requests == [f"{first[:-2]} {step}" for first in requests[::3] for step in "abc"]


@pytest.mark.parametrize("death", ["crash", "linger"])
def test_a_server_that_dies_for_good_is_charged_once_and_then_absent(outvote, by_hand, death):
    outvote.panel({"pipe": piped(), "own": by_hand}, seeds=["fine", death, "fine"])
    statuses = [vote["answers"]["own"]["status"] for vote in outvote.votes("seeds")]
    assert statuses == ["ok", "crash", "absent"]


def test_a_server_that_hangs_up_and_lives_on_is_charged_each_time(outvote, by_hand):
    outvote.panel({"pipe": piped(), "own": by_hand}, seeds=["close", "close", "fine"])
    statuses = [vote["answers"]["own"]["status"] for vote in outvote.votes("seeds")]
    assert statuses == ["crash", "crash", "ok"]


def test_another_server_cannot_vote_in_the_name_of_ours(outvote, by_hand):
    outvote.panel({"ours": {**unix(), **by_hand}})
    assert "something else is listening" in outvote("vote", "seeds", status=2).stderr


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"socket": "missing.sock"}, "cannot connect to"),
        ({"socket": "x" * 120}, "107 bytes at most"),
        ({"socket": "{socket}"}, "no start command"),
        ({"socket": "tcp://127.0.0.1:99999"}, "tcp://HOST:PORT"),
        ({"socket": "{socket}", "start": ["sh", "-c", "echo no key; exit 3"]}, "no key"),
        (
            {"socket": "{socket}", "start": ["sleep", "60"], "start_timeout": "100ms"},
            "start_timeout",
        ),
        (unix(preset="jam"), "jam-fuzz"),
        (unix(options={"version": "0.7.2"}), "no preset"),
        (unix(preset="jam-fuzz", options={"version": "7"}), "of the form 0.7.2"),
        (piped(preset="jam-fuzz"), "is for socket, not for pipe"),
    ],
)
def test_a_wrong_set_up_is_explained(outvote, keys, words):
    outvote.panel({"server": keys})
    message = outvote("vote", "seeds", status=2).stderr
    assert "outvote.toml:" in message and words in message
