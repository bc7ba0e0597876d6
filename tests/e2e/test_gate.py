"""A gate passes only on evidence, and a `known` ruling covers only what its author saw."""

import json

import pytest
from conftest import ROOT, piped
from scripted import scripted

CORPUS_ONLY = {"mutate": False}
GATES = [[], ["--fail-on", "new"], ["--fail-for", "c"]]
LINK = "https://tracker.test/1"


def run(outvote, planted, seeds, *flags, status, names="abc", at_start="", **sections):
    members = scripted(outvote, planted, names, at_start)
    outvote.panel(members, seeds, **({"inputs": CORPUS_ONLY} | sections))
    return outvote("run", "--jobs", 1, *flags, status=status)


def ids(outvote):
    return [finding["id"] for finding in outvote.report()["findings"]]


def states(outvote):
    lines = outvote("list", "--state", "all", "--json").stdout.splitlines()
    return [json.loads(line)["state"] for line in lines]


def once(fault):
    return f'if me == "c" and data == b"X" and not os.path.exists(me): open(me, "w"); {fault}'


@pytest.mark.parametrize("fault", ["os.abort()", 'out += b"!"'])
def test_a_fault_that_shows_once_leaves_every_gate_undecided(outvote, fault):
    run(outvote, once(fault), ["X", "fine"], "--fail-on", "never", status=0)
    for gate in GATES:
        why = outvote("report", *gate, status=2).stderr
        assert why.startswith("outvote: c ") and " X" in why
    outvote("report", "--fail-for", "a", status=0)
    outvote("rule", "--matches", "X", "--known", LINK, status=0)
    outvote("report", status=0)


def test_a_kill_from_outside_turns_no_gate(outvote):
    run(outvote, once("os.kill(os.getpid(), signal.SIGKILL)"), ["X", "fine"], status=0)


def test_an_input_that_kills_everybody_at_a_later_step_passes_no_gate(outvote):
    seeds = ["fine", "#outvote steps\ncall reset\nrun boom\n"]
    planted = 'if data == b"boom": os.abort()'
    members = scripted(outvote, planted, "abc")
    outvote.write("adapter.py", outvote.read("adapter.py", ".").replace('else "skip"', 'else "ok"'))
    outvote.panel(members, seeds, inputs=CORPUS_ONLY)
    assert "which nobody answered" in outvote("run", status=2).stderr
    assert outvote.report()["verdicts"]["agree"] == 1
    outvote("rule", "--matches", "boom", "--invalid", "--reason", "it is undefined", status=0)
    outvote("report", status=0)


def test_a_member_that_is_stuck_when_time_is_up_passes_no_gate(outvote):
    members = {"a": piped(), "b": piped(), "c": piped("hang=stuck")}
    outvote.panel(members, ["fine", "stuck"], inputs=CORPUS_ONLY)
    outvote("run", "--cases", 1, status=0)
    outvote("run", "--resume", "--cases", 2, "--time", "3s", "--jobs", 1, status=2)
    assert "on stuck, and could not be asked again" in outvote.read("summary.md").replace("`", "")

    outvote.panel(members | {"c": piped()}, ["fine", "stuck"], inputs=CORPUS_ONLY)
    outvote("run", "--resume", "--time", "5m", status=0)


def test_a_member_that_answers_alone_is_not_passed(outvote):
    planted = 'if me != "c" and data != b"0": open("down", "w"); os._exit(0)'
    at_start = 'if me != "c" and os.path.exists("down"): exit(1)'
    done = run(outvote, planted, "0123", "--fail-for", "c", status=2, at_start=at_start)
    assert "absent to judge c on 3 cases" in done.stderr


def test_a_merge_that_lacks_a_shard_passes_no_gate(outvote):
    run(outvote, "pass", "0123", "--shard", "0/2", "--out", "first", status=0)
    assert "1 shard is missing" in outvote("merge", "first", status=2).stderr
    outvote("report", status=2)
    outvote("run", "--shard", "1/2", "--out", "second", status=0)
    outvote("merge", "outvote-out", "second", status=0)


def test_a_later_merge_keeps_what_an_earlier_one_confirmed(outvote):
    planted = 'if me == "c" and b"X" in data: out += b"!"; open("lock", "w")'
    at_start = 'if me == "c" and os.path.exists("lock") and os.environ.get("LOCKS"): exit(1)'
    outvote.panel(scripted(outvote, planted, "abc", at_start), ["an X", "fine"], inputs=CORPUS_ONLY)
    outvote("run", "--shard", "0/2", "--jobs", 1, "--out", "first", env={"LOCKS": "1"})
    assert [f["topic"] for f in outvote.report("first")["findings"]] == ["unconfirmed"]
    outvote("run", "--shard", "1/2", "--out", "second", status=0)
    outvote("merge", "first", status=1)
    for out in ("outvote-out", "elsewhere"):
        outvote("merge", "outvote-out", "second", "--no-triage", "--out", out, status=1)
        assert [(f["topic"], f["cases"]) for f in outvote.report(out)["findings"]] == [
            ("outlier", 1)
        ]


def test_no_gate_passes_without_the_vectors(outvote):
    said = run(outvote, "pass", ["fine"], status=2, vectors={"paths": "suite"})
    assert "test vectors were run" in said.stderr and "suite is missing" in said.stdout
    outvote.write("suite/1.json", '{"input": "a", "expected": "a"}')
    outvote("run", status=0)
    outvote.write("suite/2.json", '{"input": "b", "expec')
    assert "2.json:1: not valid JSON" in outvote("run", "--fail-on", "never", status=2).stderr


WRONG = 'if me == "c" and b"X" in data: out += b"!"'
REFUSES = 'if me == "c" and b"X" in data: status, out = "error", b"{}"'


@pytest.mark.parametrize("on_class", [False, True])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (WRONG, 'if me == "c" and b"X" in data: os.abort()'),
        (WRONG, WRONG.replace('me == "c"', 'me in "cd"')),
        (REFUSES.format("bad letter"), REFUSES.format("out of memory")),
    ],
)
def test_a_known_ruling_covers_no_other_symptom_or_member(outvote, on_class, before, after):
    run(outvote, before, ["an X"], status=1, names="abcdef")
    outvote("rule", *(["--matches", "X"] if on_class else ids(outvote)), "--known", LINK, status=0)
    outvote("run", status=0)
    run(outvote, after, ["an X"], status=1, names="abcdef")


def test_a_class_in_which_nothing_was_seen_cannot_be_known(outvote):
    run(outvote, WRONG, ["an X"], status=1)
    assert "have been seen" in outvote("rule", "--matches", "Y", "--known", LINK, status=2).stderr
    assert not (outvote.folder / "rulings.toml").exists()


@pytest.mark.parametrize("about", [["--vector", "suite/1.in"], ["--matches", "X"]])
def test_a_known_failure_of_a_vector_covers_no_crash(outvote, about):
    outvote.write("suite/1.in", "X")
    outvote.write("suite/1.out", "X")
    outvote.panel({"mine": piped("wrong=X")}, [], vectors={"paths": "suite"})
    outvote("rule", *about, "--known", LINK, status=0)
    outvote("test", status=0)
    outvote.panel({"mine": piped("crash=X")}, [], vectors={"paths": "suite"})
    outvote("test", status=1)


def test_a_known_ruling_on_a_class_keeps_who_is_right_and_why(outvote):
    run(outvote, 'if me in "cd" and b"X" in data: status = "error"', ["X"], status=1, names="abcd")
    outvote("rule", "--matches", "X", "--right", "a", "--reason", "it is a letter", "--cite", "2.1")
    outvote("rule", "--matches", "X", "--known", LINK, status=0)
    outvote("report", status=0)
    findings = outvote.report()["findings"]
    assert sorted(finding["implementation"] for finding in findings) == ["c", "d"]
    rulings = outvote.read("rulings.toml", ".")
    assert all(line in rulings for line in ('right = ["a"]', '"it is a letter"', 'cite = "2.1"'))


def test_a_ruling_that_names_a_stranger_is_an_error(outvote):
    run(outvote, WRONG, ["an X"], status=1)
    outvote("rule", "--matches", "X", "--right", "c", "--reason", "the spec says so", status=0)
    outvote("run", "--only", "a,b", status=0)
    said = run(outvote, WRONG, ["an X"], status=2, names=["a", "b", "cc"]).stderr
    assert 'rulings.toml:3: this ruling names "c"' in said


def test_a_second_crash_in_the_same_function_is_new(outvote):
    planted = """
        if me == "c" and any(word.encode() in data for word in os.environ["WORDS"].split()):
            print("util.c:42: fatal: internal error", file=sys.stderr, flush=True); os.abort()
    """
    outvote.panel(scripted(outvote, planted, "abc"), ["no. #1", "a zq b"], inputs=CORPUS_ONLY)
    for words, status in (("#", 1), ("#", 0), ("# zq", 1), ("# zq", 0)):
        outvote("run", "--fail-on", "new", env={"WORDS": words}, status=status)
    assert len(ids(outvote)) == 1


@pytest.mark.parametrize("command", ["replay", "run"])
def test_a_fix_for_just_the_smallest_input_is_none(outvote, command):
    planted = 'if me == "c" and len(data) > {}: out = b"cut"'
    run(outvote, planted.format(3), ["a rather long line"], status=1)
    outvote.panel(scripted(outvote, planted.format(6), "abc"), ["ok"], inputs=CORPUS_ONLY)
    outvote(command)
    assert states(outvote) == ["open"]
    scripted(outvote, "pass")
    outvote(command, status=0)
    assert states(outvote) == ["fixed"]


@pytest.mark.parametrize("command", ["replay", "run"])
def test_a_bug_that_the_majority_gains_is_withdrawn_and_not_fixed(outvote, command):
    run(outvote, WRONG, ["an X"], status=1)
    scripted(outvote, WRONG.replace('me == "c" and ', ""))
    outvote(command, status=0)
    assert states(outvote) == ["withdrawn"]


def test_stored_and_ruled_inputs_gain_a_part_that_is_added_later(outvote):
    planted = """
        if data.count(b"#part ") != int(open("parts").read()): status = "error"
        out = b"wrong" if me == "c" and b"X" in data else b"right"
    """
    members = scripted(outvote, planted, "abc")

    def use_parts(*names):
        outvote.write("parts", str(len(names)))
        parts = {name: {"default": "none"} for name in names}
        seeds = ["#outvote parts\n#part query\nan X\n"]
        outvote.panel(members, seeds, inputs=CORPUS_ONLY | {"parts": parts})

    use_parts("query")
    outvote("run", "--cases", 1, status=1)
    outvote("rule", *ids(outvote), "--known", LINK, status=0)
    use_parts("query", "options")
    assert "still there" in outvote("replay", *ids(outvote), status=1).stdout
    outvote("run", "--cases", 1, status=0)
    assert states(outvote) == ["ruled"]


def test_vote_applies_a_ruling_on_a_finding_of_a_generator(outvote):
    planted = 'if me == "c" and b"-" in data: out += b"!"'
    generator = """\
import sys
sys.path.insert(0, {!r})
import outvote
outvote.serve_generator(lambda choices: f"call {{choices.below(9) - 4}}")
"""
    outvote.write("generator.py", generator.format(str(ROOT / "transports/sdk")))
    panel = outvote.panel(scripted(outvote, planted, "abc"), [], inputs=CORPUS_ONLY)
    with panel.open("a") as file:
        file.write('[[generator]]\nname = "calls"\npipe = ["python3", "-B", "generator.py"]\n')
    outvote("run", "--cases", 30, "--seed", 1, status=1)
    said = outvote("rule", *ids(outvote), "--right", "c", "--reason", "it keeps the sign").stdout
    assert "like" in said
    outvote.write("other", "call -57")
    assert outvote.votes("other")[0]["outliers"] == ["a", "b"]
