"""`outvote bench`. Times are only bounded from below, by sleeps, or compared with huge margins."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

from conftest import PLANTED, piped

MACHINE = [sys.executable, "-B", "-S", str(Path(__file__).with_name("machine.py"))]
PROGRAM = "#outvote steps\ncall set 1\ncompile 2\nrun 5\n"
FEW = ("--repeats", 7, "--warm-up", 1)


def machine(*faults):
    return {"pipe": [*MACHINE, *faults]}


def timings(outvote, *arguments, status):
    result = json.loads(outvote("bench", "--json", *arguments, status=status).stdout)
    return result["inputs"][0]["timings"]


def test_compile_and_run_are_timed_apart_without_start_up_or_set_up(outvote):
    slow = machine("slow_start=1", "slow_set=0.3", "slow_compile=0.3")
    outvote.panel({"quick": machine(), "slow": slow}, seeds=[PROGRAM])
    times = timings(outvote, "--repeats", 7, "--warm-up", 0, status=0)["slow"]
    assert times["outcome"] == "timed"
    assert 0.3 <= times["compile"]["gross"] < 0.6
    assert 0.005 <= times["run"]["gross"] < 0.3
    assert times["run"]["nop"] > 0
    assert times["run"]["repeats"] == 7


def test_a_wrong_answer_on_one_repeat_disqualifies(outvote):
    outvote.panel({"a": machine(), "b": machine(), "c": machine("wrong_run=5")}, seeds=[PROGRAM])
    times = timings(outvote, *FEW, status=1)
    assert times["c"] == {
        "outcome": "disqualified",
        "reason": "its answer was outvoted, at step 3, on pass 5",
        "compile": None,
        "run": None,
    }
    assert times["a"]["outcome"] == "timed"
    ranking = json.loads(outvote.read("bench.json"))["ranking"]
    assert (ranking[-1]["name"], ranking[-1]["run"]) == ("c", None)


def test_bench_replaces_its_own_files_and_no_others(outvote):
    outvote.panel({"a": machine(), "b": machine(), "c": machine()}, seeds=[PROGRAM])
    outvote("bench", *FEW, status=0)
    outvote("run", "--cases", 1, status=0)
    assert json.loads(outvote.read("bench.json"))["ranking"]
    outvote("bench", *FEW, status=0)
    outvote.write("outvote-out/bench.svg", "<svg>my own</svg>")
    assert "bench.svg, which has been edited" in outvote("bench", *FEW, status=2).stderr
    assert outvote.read("bench.svg") == "<svg>my own</svg>"


def test_a_crash_disqualifies_and_a_skip_gets_no_time(outvote):
    outvote.panel(
        {"a": piped(), "b": piped(), "dies": piped("crash=words"), "shy": piped("skip=words")}
    )
    times = timings(outvote, *FEW, status=1)
    assert (times["dies"]["outcome"], times["dies"]["run"]) == ("disqualified", None)
    assert (times["shy"]["outcome"], times["shy"]["run"]) == ("skipped", None)
    assert times["a"]["run"]["repeats"] == 7


def test_a_dispute_disqualifies_nobody_but_is_marked(outvote):
    outvote.panel({"a": piped(), "b": piped("wrong=words")})
    times = timings(outvote, *FEW, status=1)
    assert [timing["outcome"] for timing in times.values()] == ["unconfirmed"] * 2


def test_one_that_changes_its_answer_is_disqualified_even_alone(outvote):
    outvote.panel({"alone": machine("wrong_run=4")}, seeds=[PROGRAM])
    assert "changed its answer" in timings(outvote, *FEW, status=1)["alone"]["reason"]


def test_nothing_is_subtracted_where_a_nop_does_not_travel(outvote):
    start = [*PLANTED, "--http", "{port}"]
    outvote.panel(
        {
            "batched": {
                "http": "http://127.0.0.1:{port}/batch",
                "framing": "binary",
                "start": start,
            },
            "plain": {"http": "http://127.0.0.1:{port}/", "start": start},
            "command": {"command": [*PLANTED, "--once"]},
            "verbless": {"pipe": ["sed", "-u", r"s/ [a-z]*/ ok/"]},
        }
    )
    times = timings(outvote, *FEW, status=0)
    assert [name for name in times if times[name]["run"]["nop"]] == ["batched"]
    assert times["command"]["run"]["median"] == times["command"]["run"]["gross"]


def test_the_bench_list_replaces_the_corpus_and_names_stay_text(outvote):
    outvote.write("heavy/<b>&.txt", "x")
    outvote.write("heavy/other", "y")
    outvote.panel({"<a>": piped(), "b": piped()}, bench={"inputs": ["heavy"]})
    table = outvote("bench", *FEW, status=0).stdout
    assert "heavy/other" in table and "Sum of medians over the 2 inputs" in table
    assert "seeds" not in table
    words = "".join(ElementTree.fromstring(outvote.read("bench.svg")).itertext())
    assert "heavy/<b>&.txt" in words and "<a>" in words


def test_a_call_that_cannot_be_met_is_explained(outvote):
    outvote.panel({"a": piped()}, seeds=())
    assert "nothing to time" in outvote("bench", status=2).stderr
    assert "7" in outvote("bench", "--repeats", 2, status=2).stderr
    outvote.write("idle", "#outvote steps\nnop\n")
    assert "nothing was timed" in outvote("bench", "idle", status=2).stderr


def test_a_ruling_disqualifies_even_the_majority(outvote):
    outvote.panel({"a": piped(), "b": piped(), "right": piped("wrong=words")})
    outvote("rule", "--input", "seeds/0000", "--expect", "planted wrong", "--reason", "a test")
    times = timings(outvote, *FEW, status=1)
    assert "a ruling" in times["a"]["reason"] and times["b"]["run"] is None
    assert times["right"]["outcome"] == "timed"
