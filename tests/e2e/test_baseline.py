"""`--fail-on regression`, with planted faults."""

import shlex
import sys

from conftest import PLANTED, piped
from scripted import scripted


def gate(outvote, baseline, *flags, status):
    build = "mine=" + shlex.join(baseline)
    done = outvote("run", "--fail-on", "regression", "--baseline", build, *flags, status=status)
    if status == 2:
        return done.stderr
    return {bytes.fromhex(f["input_hex"]) for f in outvote.report()["findings"] if f["regressed"]}


def panel(outvote, seeds, *faults, others="abc"):
    members = {name: piped() for name in others} | {"mine": piped(*faults)}
    outvote.panel(members, seeds, inputs={"mutate": False})


def test_an_old_fault_passes_even_if_it_is_wrong_in_another_way_now(outvote):
    panel(outvote, ["an X", "a Y"], "wrong=X", "crash=Y")
    assert gate(outvote, [*PLANTED, "wrong=X", "wrong=Y"], status=0) == set()
    assert len(outvote.report()["findings"]) == 2


def test_a_regression_is_kept_for_later_reports_and_can_be_ruled_known(outvote):
    panel(outvote, ["an X"], "wrong=X")
    assert gate(outvote, PLANTED, status=1) == {b"X"}
    outvote("report", "--fail-on", "regression", status=1)
    key = outvote.report()["findings"][0]["id"]
    outvote("rule", key, "--known", "https://example.org/3", status=0)
    assert gate(outvote, PLANTED, status=0) == set()


def test_parting_from_an_only_peer_is_a_regression(outvote):
    panel(outvote, ["an X"], "wrong=X", others="a")
    assert gate(outvote, PLANTED, status=1) == {b"X"}


def test_changing_sides_in_what_becomes_a_question_is_no_regression(outvote):
    members = {"a": piped(), "b": piped(), "c": piped("wrong=X"), "mine": piped("wrong=X")}
    outvote.panel(members, ["an X"], inputs={"mutate": False})
    assert gate(outvote, PLANTED, status=0) == set()
    assert [finding["topic"] for finding in outvote.report()["findings"]] == ["question"]


def test_a_new_fault_that_hides_behind_an_old_ones_trigger_fails(outvote):
    planted = """
        if me == "old" and data == b"X" or me == "mine" and b"X" in data: out = b"oops"
    """
    members = scripted(outvote, planted, names=["a", "b", "c", "mine"])
    outvote.panel(members, ["some X here"], inputs={"mutate": False})
    (regressed,) = gate(outvote, [sys.executable, "-SE", "adapter.py", "old"], status=1)
    assert len(regressed) == 2
    assert b"X" in regressed


def test_a_fault_that_was_flaky_in_the_baseline_too_passes(outvote):
    planted = 'if me == "mine" and b"X" in data and os.urandom(1)[0] < 128: out = b"oops"'
    members = scripted(outvote, planted, names=["a", "b", "c", "mine"])
    outvote.panel(members, [f"X{n}" for n in range(30)], inputs={"mutate": False})
    assert gate(outvote, members["mine"]["pipe"], status=0) == set()
    assert outvote.report()["findings"]


def test_the_gate_cannot_pass_without_a_baseline_that_starts(outvote):
    panel(outvote, ["fine"])
    assert "needs --baseline" in outvote("run", "--fail-on", "regression", status=2).stderr
    assert "--baseline" in gate(outvote, ["./not-built"], status=2)
    assert not (outvote.folder / "outvote-out").exists()
    outvote("run", status=0)
    assert "Undecided" in outvote("report", "--fail-on", "regression", status=2).stdout
