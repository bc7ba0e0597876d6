"""Findings against planted causes: a small form of `./dev bench findings`, and what is stored."""

import importlib
import sqlite3
from contextlib import closing

import pytest
from conftest import PROGRAM, ROOT, piped
from scripted import scripted


@pytest.fixture
def bench(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests" / "bench" / "findings")
    return importlib.import_module("planted_run")


@pytest.mark.parametrize(("panel", "cases"), [("expressions", 300), ("bytes-6", 1000)])
def test_planted_causes_are_listed_once_and_nobody_sound_is_blamed(bench, tmp_path, panel, cases):
    score = bench.measure(PROGRAM, panel, 1, tmp_path / "panel", cases)
    assert (score.false_blames, score.false_questions) == ([], [])
    assert len(score.causes) >= 8
    assert len(score.ids) <= 1.3 * len(score.bugs)


@pytest.mark.parametrize("panel", ["statements", "held-out-statements"])
def test_planted_causes_in_programs_are_listed_and_nobody_sound_is_blamed(bench, tmp_path, panel):
    score = bench.measure(PROGRAM, panel, 1, tmp_path / "panel", 100)
    assert score.false_blames == []
    assert len(score.causes) >= 6
    assert len(score.ids) <= 2.5 * len(score.bugs)


CONDITION_ON_A_PARAMETER = b"""def fn_1(int_2):
  if (int_2 < 2147483647):
    int_2 = 0
  else:
    int_2 += -7
  return int_2
print(fn_1(2147483647))
"""
CONDITION_ON_A_CALL = b"""def fn_1(int_2):
  print(0)
  return 0
for counter_3 in range(2):
  if (0 < fn_1(0)):
    break
  else:
    continue
"""


@pytest.mark.parametrize(
    "program", [CONDITION_ON_A_PARAMETER, CONDITION_ON_A_CALL], ids=["parameter", "call"]
)
def test_a_value_that_uses_names_is_reduced_apart_from_its_statement(bench, tmp_path, program):
    """Three planted members take `<` for `<=`, and a fourth never runs an `else`. Together they
    outvote the one that has no fault."""
    bench.write_panel("statements", tmp_path, 'corpus = "seeds"\n')
    bench.write_seeds(tmp_path, [program], [])
    report = bench.run_outvote(PROGRAM, tmp_path, "--cases", 1)
    score = bench.score_run("statements", tmp_path, report)
    assert score.false_blames == []
    assert "split-less-or-equal" in score.causes
    assert all(finding["minimal"] for finding in report["findings"])


NEIGHBOURING_FAULTS = {
    "split-remainder-sign": b"print((-1 % 3))\nprint(0)\n",
    "multiply-overflow": b"print((2147483647 * 2))\nprint(0)\n",
    "multiply-by-minus-one": b"print(0)\nprint((6 * -1))\nprint(0)\n",
    "print-negative": b"print(-7)\nprint(0)\n",
    "take-from-swapped": b"int_1 = 5\nint_1 -= 3\nprint(int_1)\n",
    "remainder-is-boxed": b"int_1 = (8 % 3)\nprint(9)\nprint(int_1)\n",
}


def test_a_fault_is_not_lost_to_one_that_its_reduction_could_reach(bench, tmp_path):
    """The product could become the remainder, which is a question, and any value could be -7."""
    bench.write_panel("statements", tmp_path, 'corpus = "seeds"\n')
    bench.write_seeds(tmp_path, list(NEIGHBOURING_FAULTS.values()), [])
    report = bench.run_outvote(PROGRAM, tmp_path, "--cases", len(NEIGHBOURING_FAULTS), "--jobs", 1)
    score = bench.score_run("statements", tmp_path, report)
    assert score.causes >= set(NEIGHBOURING_FAULTS)
    assert score.false_blames == []
    assert not any("print-negative" in causes for _, causes in score.mixed)


def test_reports_show_the_trigger_a_near_miss_and_a_crash_by_its_message(outvote):
    outvote.write("sums.shapes", "type Sum\n  : <Digit>*<Digit>\n\ntype Digit\n  : <0..9>\n")
    members = {name: piped() for name in "abc"} | {"d": piped("wrong=*7"), "e": piped("crash=3*3")}
    outvote.panel(members, seeds=(), inputs={"shapes": "sums.shapes", "mutate": False})
    outvote("run", "--cases", 600, "--seed", 1, status=1)
    wrong, crash = sorted(outvote.report()["findings"], key=lambda finding: finding["outliers"])

    assert wrong["trigger"]["text"] == "<any Digit>*7"
    near_miss = bytes.fromhex(wrong["trigger"]["near_miss"]["input_hex"]).decode()
    assert "*7" not in near_miss
    for text in [outvote("show", wrong["id"]).stdout, outvote.read("teams/d.md")]:
        assert "<any Digit>*7" in text
        assert near_miss in text
    assert "e crashes on 3*3: planted crash" in outvote("show", crash["id"]).stdout


def test_siblings_are_variants_that_are_shown_and_replayed(outvote):
    outvote.write("sums.shapes", "type Sum\n  : <Digit>*<Digit>\n\ntype Digit\n  : <0..9>\n")
    sound = {name: piped() for name in "abc"}
    inputs = {"shapes": "sums.shapes", "mutate": False}
    outvote.panel(sound | {"d": piped("wrong=1*2", "wrong=5*6")}, seeds=(), inputs=inputs)
    outvote("run", "--cases", 1500, "--seed", 1, status=1)
    [finding] = outvote.report()["findings"]
    [variant] = finding["variants"]
    assert (finding["input_hex"], variant["input_hex"]) == (b"1*2".hex(), b"5*6".hex())
    assert "5*6" in outvote("show", variant["id"]).stdout
    assert outvote.read(f"{finding['folder']}/variants/{variant['id']}") == "5*6"

    outvote.panel(sound | {"d": piped("wrong=5*6")}, seeds=(), inputs=inputs)
    outvote("replay", finding["id"], status=1)
    outvote.panel(sound | {"d": piped()}, seeds=(), inputs=inputs)
    outvote("replay", finding["id"], status=0)


@pytest.mark.parametrize("command", ["resume", "merge"])
def test_triage_goes_on_with_the_cases_that_were_left_waiting(outvote, command):
    outvote.panel({"a": piped(), "b": piped(), "c": piped("wrong=!")}, seeds=["so!", "fine"])
    outvote("run", "--cases", 2, "--out", "first", status=1)
    # As a run that was killed before triage got to its one divergent case.
    with closing(sqlite3.connect(outvote.folder / "first" / "outvote.db")) as store:
        store.executescript("""
            INSERT INTO pending
              (run, symptom, signature, seconds, origin, aliases, is_sequence, choices, input)
              SELECT run, symptom, signature, 0, 2, '', 0, x'', CAST('so!' AS BLOB)
              FROM symptom_tally;
            DELETE FROM symptom_trace; DELETE FROM cause_trigger; DELETE FROM cause;
            DELETE FROM run_cause;
        """)
    outvote("report", "--out", "first", status=1)
    assert outvote.report("first")["unexplained"] == 1

    out = "first" if command == "resume" else "merged"
    arguments = ["run", "--resume"] if command == "resume" else ["merge", "first"]
    outvote(*arguments, "--out", out, status=1)
    report = outvote.report(out)
    assert [(f["input_hex"], f["topic"]) for f in report["findings"]] == [("21", "outlier")]
    assert (report["unexplained"], report["ranking"][-1]["charged"]) == (0, 1)


def test_a_team_sees_its_standard_error_and_the_end_of_its_long_refusal(outvote):
    planted = """
        if me == "e" and b"X" in data:
            print("warning: X is untested", file=sys.stderr, flush=True)
            out = b"oops"
        if me == "e" and b"Y" in data:
            print(ident, "error", (b"at frame " * 200 + b"the real reason").hex(), flush=True)
            continue
    """
    outvote.panel(scripted(outvote, planted), ["an X", "a Y"], inputs={"mutate": False})
    assert "the real reason" in outvote("run", status=1).stdout
    for page in ("teams/e.md", "teams/e.html"):
        assert "warning: X is untested" in outvote.read(page)
        assert "the real reason" in outvote.read(page)


def test_a_shape_that_is_empty_is_a_part_of_a_trigger_like_any_literal(outvote):
    shapes = 'type Move\n  : move(<Path>,<Path>)\n\ntype Path\n  : <"">\n  : /<Key>\n\n'
    outvote.write("moves.shapes", shapes + "type Key\n  key = a | b\n")
    members = {"a": piped(), "b": piped(), "c": piped("wrong=(,")}
    outvote.panel(members, seeds=(), inputs={"shapes": "moves.shapes", "mutate": False})
    outvote("run", "--cases", 100, "--seed", 1, status=1)
    assert [f["trigger"]["text"] for f in outvote.report()["findings"]] == ["move(,<any Path>)"]
