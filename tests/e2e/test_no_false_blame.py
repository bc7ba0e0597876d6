"""Nobody is blamed for what the harness or the machine did."""

import json
import os
import sys

import pytest
from conftest import piped
from scripted import blamed, notice_on, scripted

CORPUS_ONLY = {"mutate": False}
E_IS_WRONG = 'if me == "e" and b"bug" in data: out += b"!"\n'


@pytest.fixture
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


@pytest.mark.usefixtures("one_core")
def test_a_member_that_is_starved_of_the_processor_does_not_hang(outvote):
    work = """
        start = time.process_time()
        while me == "a" and time.process_time() - start < 0.04: pass
    """
    seeds = [str(number) for number in range(40)]
    members = scripted(outvote, work, "abc")
    outvote.panel(members, seeds, inputs=CORPUS_ONLY, defaults={"timeout": "100ms"})
    outvote("run", "--jobs", 20, status=0)
    report = outvote.report()
    assert report["verdicts"]["outlier"] == 0 and report["verdicts"]["agree"] > 0
    assert "a ran out of time" in "".join(n for n in report["notices"] if "oversubscribed" in n)


def test_a_member_that_spins_for_ever_still_hangs(outvote):
    members = scripted(outvote, 'while me == "a": pass', "abc")
    members["a"]["timeout"] = "100ms"
    outvote.panel(members)
    (vote,) = outvote.votes("seeds", status=1)
    assert (vote["outliers"], vote["answers"]["a"]["status"]) == (["a"], "timeout")


@pytest.mark.parametrize("kills", [{1}, {1, 2}, {3, 4, 10}, {4, 6, 8, 9, 12, 20, 21}])
def test_kills_from_outside_blame_nobody_and_hide_no_dissent(outvote, kills):
    killed = f"""
if me == "a":
    with open("count", "a") as count: count.write("x"); number = count.tell()
    if number in {kills}: os.kill(os.getpid(), signal.SIGKILL)
"""
    outvote.panel(scripted(outvote, E_IS_WRONG + killed), ["a bug", "fine"], inputs=CORPUS_ONLY)
    outvote("run", "--jobs", 1, status=1)
    report = outvote.report()
    assert blamed(report) == {"e"}
    assert {row["name"] for row in report["ranking"] if row["outliers"]} == {"e"}
    assert [finding["votes"] for finding in report["findings"]] == [[4, 1]]


def test_a_kill_that_one_input_always_brings_is_a_weak_finding(outvote):
    greedy = 'if me == "a" and b"big" in data: os.kill(os.getpid(), signal.SIGKILL)'
    outvote.panel(scripted(outvote, greedy), ["too big", "fine"], inputs=CORPUS_ONLY)
    assert "weak, killed from outside" in outvote("run", "--jobs", 1, status=1).stdout
    (finding,) = outvote.report()["findings"]
    assert (finding["outliers"], finding["confidence"]) == (["a"], "weak")


def test_those_who_are_left_of_an_even_split_are_not_blamed(outvote):
    members = scripted(
        outvote,
        """
        if me in "ab" and data == b"die": open("down", "w"); os._exit(0)
        if me in "de" and b"split" in data: out += b"!"
        """,
        at_start='if me in "ab" and os.path.exists("down"): sys.exit(1)',
    )
    outvote.panel(members, ["fine", "die", *(f"split {n}" for n in range(20))], inputs=CORPUS_ONLY)
    said = outvote("run", "--jobs", 1, "--fail-for", "c", status=2).stdout
    report = outvote.report()
    assert not blamed(report) and report["verdicts"]["outlier"] == 0
    (finding,) = report["findings"]
    assert finding["verdict"] == "disputed" and finding["awaits_absent"]
    assert "others absent" in said and "absent to judge c on 20 cases" in said
    assert '"die"' in notice_on(report, "a failed once (exited with status 0)")


def test_missing_programs_behind_a_wrapper_do_not_vote_or_pass_the_check(outvote):
    lost = {"command": ["sh", "-c", "./no-such-decoder"]}
    outvote.panel({"good": {"command": ["cat"]}, "lost1": lost, "lost2": lost})
    done = outvote("vote", "--json", "seeds", status=2)
    assert json.loads(done.stdout)["outliers"] == []
    assert "lost1 could not be asked" in done.stderr and "no-such-decoder" in done.stderr
    assert "lost1: FAILED" in outvote("check", status=2).stdout


def test_a_pattern_on_standard_error_tells_a_traceback_from_a_refusal(outvote):
    program = "import sys; data = input(); 1 / (data != 'zero'); sys.exit('no: ' + data)"
    member = {"command": [sys.executable, "-Sc", program], "crash_pattern": "^Traceback"}
    outvote.panel({"a": member, "b": piped("refuse=")}, ["zero", "one"])
    answers = [vote["answers"]["a"] for vote in outvote.votes("seeds")]
    assert [answer["status"] for answer in answers] == ["crash", "error"]
    assert "ZeroDivisionError" in answers[0]["log"]
    outvote.panel({"a": {**member, "crash_pattern": "("}})
    assert "outvote.toml:" in outvote("vote", "seeds", status=2).stderr


def test_a_member_that_accepted_nothing_gets_a_notice(outvote):
    members = {"a": piped(), "b": piped("refuse=one"), "c": piped("refuse=")}
    outvote.panel(members, ["one", "two"], inputs=CORPUS_ONLY)
    outvote("run", status=1)
    assert notice_on(outvote.report(), "accepted none").startswith("c accepted none of the 2 cases")


@pytest.fixture
def machines(outvote):
    """Each counts the steps since `reset`. c has a planted crash and a planted wrong value."""
    machine = """\
import os, sys
steps = 0
for line in sys.stdin:
    ident, verb, *rest = line.split()
    data = bytes.fromhex("".join(rest))
    steps = 0 if data.startswith(b"reset") else steps + 1
    if sys.argv[1] == "c" and b"boom" in data: os.abort()
    out = b"%d %d" % (steps, sys.argv[1] == "c" and b"mul" in data)
    print(ident, "ok", out.hex(), flush=True)
"""
    outvote.write("machine.py", machine)
    return {name: {"pipe": [sys.executable, "-SE", "machine.py", name]} for name in "abc"}


def test_a_sequence_keeps_its_set_up_step_through_mutation_and_reduction(outvote, machines):
    start = "#outvote steps\ncall reset\n"
    outvote.panel(machines, [start + "run a\nrun mul\nrun a\n", start + "run boom\n"])
    outvote("run", "--cases", 150, "--seed", 1, "--jobs", 1, status=1)
    found = {
        (bytes.fromhex(finding["input_hex"]).decode(), finding["confirmation"]["stability"])
        for finding in outvote.report()["findings"]
    }
    assert found == {(start + "run mul\n", "repeatable"), (start + "run boom\n", "repeatable")}


def test_sequences_that_read_leftover_state_make_nobody_flaky(outvote, machines):
    # After its crash, c has counted fewer steps than the others.
    seeds = [f"#outvote steps\nrun {word}\n" for word in ("boom", "a", "b", "c")]
    outvote.panel(machines, seeds, inputs=CORPUS_ONLY)
    outvote("run", "--jobs", 1, status=1)
    (finding,) = outvote.report()["findings"]
    assert (finding["outliers"], finding["confirmation"]["stability"]) == (["c"], "repeatable")


def test_optional_members_that_could_not_start_leave_open_what_they_could_overturn(outvote):
    missing = {"pipe": ["./no-such-adapter"], "optional": True}
    members = {"a": missing, "b": missing, "c": piped(), "d": piped("wrong="), "e": piped("wrong=")}
    outvote.panel(members, inputs=CORPUS_ONLY)
    for command in ("run", "report"):
        outvote(command, "--fail-for", "c", status=0)
        assert [finding["topic"] for finding in outvote.report()["findings"]] == ["dispute"]
    outvote("run", "--only", "c,d,e", "--fail-for", "c", status=1)
    outvote("report", "--fail-for", "c", status=1)
