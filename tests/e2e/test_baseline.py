"""`--fail-on regression`, with planted faults."""

import shlex
import sys

import pytest
from conftest import PLANTED, piped
from scripted import scripted

CORPUS_ONLY = {"mutate": False}
OLD = [sys.executable, "-SE", "adapter.py", "old"]
GATE = ["--fail-on", "regression", "--baseline", "mine=" + shlex.join(OLD)]


def gate(outvote, baseline, *flags, status):
    build = "mine=" + shlex.join(baseline)
    done = outvote("run", "--fail-on", "regression", "--baseline", build, *flags, status=status)
    if status == 2:
        return done.stderr
    return {bytes.fromhex(f["input_hex"]) for f in outvote.report()["findings"] if f["regressed"]}


def panel(outvote, seeds, *faults, others="abc"):
    members = {name: piped() for name in others} | {"mine": piped(*faults)}
    outvote.panel(members, seeds, inputs={"mutate": False})


def script(outvote, planted, seeds, others="abc", at_start="", **sections):
    """The build under test is `mine`, and its baseline is `old`."""
    members = scripted(outvote, planted, [*others, "mine"], at_start)
    sections["inputs"] = CORPUS_ONLY | sections.get("inputs", {})
    outvote.panel(members, seeds, **sections)
    return members


def test_an_old_fault_passes_even_if_it_is_wrong_in_another_way_now(outvote):
    panel(outvote, ["an X", "a Y", "a Z"], "wrong=X", "refuse=Y")
    assert gate(outvote, [*PLANTED, "wrong=X", "wrong=Y", "crash=Z"], status=0) == set()
    assert len(outvote.report()["findings"]) == 2


def test_a_crash_is_worse_than_a_wrong_answer(outvote):
    panel(outvote, ["a Y"], "crash=Y")
    assert gate(outvote, [*PLANTED, "wrong=Y"], status=1) == {b"Y"}


def test_a_regression_is_kept_for_later_reports_and_no_known_ruling_hides_it(outvote):
    panel(outvote, ["X"], "wrong=X")
    assert gate(outvote, PLANTED, status=1) == {b"X"}
    key = outvote.report()["findings"][0]["id"]
    outvote("rule", key, "--known", "https://example.org/3", status=0)
    outvote("report", "--fail-on", "regression", status=1)
    assert gate(outvote, PLANTED, status=1) == {b"X"}


def test_a_ruling_on_a_finding_makes_the_move_to_its_answer_a_fix(outvote):
    planted = 'if me in ("a", "mine") and b"X" in data: out += b"!"'
    script(outvote, planted, ["an X", "X and more"], others="abcde")
    assert gate(outvote, OLD, status=1) == {b"X"}
    key = next(f["id"] for f in outvote.report()["findings"] if f["implementation"] == "a")
    outvote("rule", key, "--right", "a", "--reason", "the spec says so", status=0)
    assert gate(outvote, OLD, status=0) == set()


def test_parting_from_an_only_peer_is_a_regression(outvote):
    panel(outvote, ["an X"], "wrong=X", others="a")
    assert gate(outvote, PLANTED, status=1) == {b"X"}


@pytest.mark.parametrize(("others", "status"), [("abc", 1), ("abcd", 0), ("acd", 0)])
def test_a_move_between_camps_fails_only_if_it_loses_votes(outvote, others, status):
    script(outvote, 'if me in ("c", "d", "mine") and b"X" in data: out += b"!"', ["an X"], others)
    assert gate(outvote, OLD, status=status) == ({b"X"} if status else set())


def test_a_vector_outweighs_the_majority_that_a_new_bug_makes(outvote):
    outvote.write("vectors.json", '{"input": "X", "expected": "X"}')
    planted = 'if me in ("b", "mine") and b"X" in data: out += b"!"'
    script(outvote, planted, ["fine"], "ab", vectors={"paths": "vectors.json"})
    assert gate(outvote, OLD, status=1) == {b"X"}


def test_a_grammar_excuses_no_refusal_of_what_the_majority_accepts(outvote):
    outvote.write("digits.abnf", "number = 1*DIGIT\n")
    planted = 'if me == "mine" and b"+" in data: status = "error"'
    script(outvote, planted, ["+1"], inputs={"grammar": "digits.abnf"})
    assert gate(outvote, OLD, "--cases", 5, status=1) == {b"+"}


def test_a_skip_of_what_the_baseline_answered_fails_unless_it_is_not_claimed(outvote):
    script(outvote, 'if me == "mine" and b"X" in data: status = "skip"', ["an X here", "fine"])
    said = outvote("run", *GATE, status=1).stdout
    assert "Regression: on X, mine skipped it, where its baseline returned X." in said
    assert "on `X`, `mine` skipped it" in outvote.read("summary.md")
    outvote("rule", "--matches", "X", "--unsupported", "mine", "--reason", "dropped", status=0)
    outvote("report", "--fail-on", "regression", status=0)


def test_a_new_fault_that_hides_behind_an_old_ones_trigger_fails(outvote):
    planted = """
        if me == "old" and data == b"X" or me == "mine" and b"X" in data: out = b"oops"
    """
    members = scripted(outvote, planted, names=["a", "b", "c", "mine"])
    outvote.panel(members, ["some X here"], inputs={"mutate": False})
    (regressed,) = gate(outvote, OLD, status=1)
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


# Without a `q`, the old build has the fault too, so triage traces both to one core.
WIDER = 'if b"!" in data and (me == "mine" or me == "old" and b"q" not in data): out += b"?"'


def test_one_regression_among_thousands_of_old_faults_fails(outvote):
    script(outvote, WIDER, [*(f"{number}!" for number in range(5000)), "quick!"], "ab")
    assert gate(outvote, OLD, status=1) == {b"q!"}


@pytest.mark.parametrize(("seeds", "status"), [(["wow!", "fine"], 0), (["wow!", "quick!"], 1)])
def test_a_baseline_that_comes_later_gives_the_same_verdict(outvote, seeds, status):
    script(outvote, WIDER, seeds)
    for index in range(2):
        outvote("run", "--shard", f"{index}/2", "--out", f"shard{index}")
    outvote("merge", "shard0", "shard1", "--out", "merged", *GATE, status=status)
    outvote("run")
    outvote("report", *GATE, status=status)
    outvote("run", "--out", "resumed")
    outvote("run", "--out", "resumed", "--resume", *GATE, status=status)


def test_a_later_baseline_passes_no_run_whose_cases_were_not_all_kept(outvote):
    script(outvote, WIDER, [f"{number}!" + "." * 4000 for number in range(300)], "ab")
    outvote("run", "--time", "1m", "--fail-on", "never", *GATE[2:], "--out", "with", status=0)
    outvote("report", "--out", "with", *GATE, status=0)
    outvote("run", status=1)
    assert (
        "not compared with this baseline on 300 cases" in outvote("report", *GATE, status=2).stderr
    )


def test_a_baseline_that_goes_away_passes_nothing(outvote):
    planted = """
        if me == "old": open("gone", "w"); os._exit(0)
        if me == "mine": out += b"!"
    """
    script(outvote, planted, ["X"], at_start='if me == "old" and os.path.exists("gone"): exit(1)')
    assert "where its baseline could not be asked" in gate(outvote, OLD, status=2)


@pytest.mark.parametrize("fault", ["os.abort()", 'out += b"!"'])
@pytest.mark.parametrize(("builds", "status"), [(["mine"], 2), (["mine", "old"], 0)])
def test_a_fault_that_shows_once_counts_unless_the_baseline_has_it(outvote, fault, builds, status):
    planted = f"""
        if me in {builds} and data == b"X" and not os.path.exists(me):
            open(me, "w"); {fault}
    """
    script(outvote, planted, ["X", "fine"])
    said = outvote("run", "--jobs", 1, *GATE, status=status).stdout
    assert ("Undecided: mine" in said) == (status == 2)


def test_a_run_with_a_baseline_passes_over_no_known_trigger(outvote):
    planted = 'if me in ("mine", "old") and b"#" in data: os.abort()'
    script(outvote, planted, ["a#", "b#c"], "ab", inputs={"mutate": True, "max_size": 8})
    outvote("run", "--cases", 2, status=1)
    outvote("run", "--cases", 30, "--seed", 1, status=1)
    assert outvote.report()["skipped_known"] > 0
    assert "known trigger" in outvote("report", *GATE, status=2).stderr
    gate(outvote, OLD, "--cases", 30, "--seed", 1, status=0)
    assert outvote.report()["skipped_known"] == 0
