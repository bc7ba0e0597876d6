"""Reports say only what happened."""

import json

import pytest
from conftest import piped

CORPUS_ONLY = {"mutate": False}
PADDING = {"registers": [0] * 60}


def answering(value):
    return {"command": ["echo", json.dumps(value)]}


def test_a_summary_shows_the_members_own_values_beside_a_ruled_one(outvote):
    members = dict.fromkeys("abc", answering({**PADDING, "status": "panic"}))
    outvote.panel(members, inputs=CORPUS_ONLY, compare={"as": "json"})
    ruled = json.dumps({**PADDING, "status": "fault"})
    outvote("rule", "--input", "seeds/0000", "--expect", ruled, "--reason", "it faults", status=0)
    lines = [" ".join(line.split()) for line in outvote("run", status=1).stdout.splitlines()]
    assert 'a, b and c has /status "panic"' in lines
    assert any("must return" in line and '"fault"' in line for line in lines)


def test_values_are_cut_around_their_difference_and_the_cut_is_marked_once(outvote):
    right, wrong = ({"text": "x" * 90 + word + "x" * 90} for word in ("right", "wrong"))
    members = {"a": answering(right), "b": answering(right), "c": answering(wrong)}
    outvote.panel(members, inputs=CORPUS_ONLY, compare={"as": "json"})
    outvote.write("vectors/1.in", "")
    outvote.write("vectors/1.out", json.dumps(right))
    for command in (["run"], ["test", "vectors"]):
        said = outvote(*command, status=1).stdout
        assert "xright" in said and "xwrong" in said
        assert "‹…›" in said and "U+2039" not in said


def test_only_a_first_run_is_said_to_repeat_without_its_store(outvote):
    outvote.panel({"a": piped(), "b": piped()}, inputs=CORPUS_ONLY)
    for words in ("With a new folder for --out", "only with the store as it was"):
        outvote("run", status=0)
        assert words in outvote.read("index.html")


@pytest.mark.parametrize("role", ["advise", "ignore"])
def test_an_input_is_outside_the_grammar_only_if_that_has_a_say(outvote, role):
    outvote.write("g.abnf", 'word = 1*"a"\n')
    members = {"a": piped(), "b": piped(), "c": piped("wrong=X")}
    outvote.panel(members, ["X"], inputs={"grammar": "g.abnf"}, vote={"grammar": role})
    outvote("run", "--cases", 1, status=1)
    assert ("Outside the grammar" in outvote.read("teams/c.md")) == (role == "advise")
