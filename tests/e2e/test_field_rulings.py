"""A ruling on one field of an answer, over a class of inputs."""

import json

import pytest

# Each echoes a JSON input, with planted faults: an `id` below 0 loses its sign, or gas is lost.
WIDE = "."
NARROW = 'if has("id") and .id < 0 then .id += 256 else . end'
THRIFTY = "if .gas == 7 then .gas = 6 else . end"
CLASS = ("--matches", '"id": -1', "--field", "/id", "--reason", "it is sign-extended")


def panel_of(outvote, **programs):
    members = {name: {"command": ["jq", program]} for name, program in programs.items()}
    outvote.panel(members, (), compare={"as": "json"})


def outliers_on(outvote, **case):
    [vote] = outvote.votes("-", stdin=json.dumps(case).encode())
    return vote["outliers"]


@pytest.mark.parametrize("decision", [("--expect=-1",), ("--right", "c")])
def test_it_holds_whatever_the_other_fields_are(outvote, decision):
    panel_of(outvote, a=NARROW, b=NARROW, c=WIDE)
    assert outliers_on(outvote, id=-1, gas=100) == ["c"]
    outvote("rule", *CLASS, *decision, status=0)
    for gas in (100, 5):
        assert outliers_on(outvote, id=-1, gas=gas) == ["a", "b"]
    assert outliers_on(outvote, id=-2, gas=100) == ["c"]


def test_the_other_fields_are_still_voted_on(outvote):
    panel_of(outvote, a=NARROW, b=NARROW, c=THRIFTY, d=WIDE)
    outvote("rule", *CLASS, "--right", "c", status=0)
    assert outliers_on(outvote, id=-1, gas=7) == ["a", "b", "c"]
    assert outliers_on(outvote, id=-1, gas=8) == ["a", "b"]
    assert outliers_on(outvote, inner={"id": -1}, gas=7) == ["c"]


def test_it_holds_against_everybody_and_turns_the_findings_of_a_run(outvote):
    panel_of(outvote, a=NARROW, b=NARROW, c=NARROW)
    outvote("rule", *CLASS, "--expect=-1", status=0)
    assert outliers_on(outvote, id=-1) == ["a", "b", "c"]
    members = {"a": NARROW, "b": NARROW, "c": WIDE}
    outvote.panel(
        {name: {"command": ["jq", program]} for name, program in members.items()},
        ['{"id": -1, "gas": 3}'],
        compare={"as": "json"},
        inputs={"mutate": False},
        reduce={"tries": 1},
    )
    outvote("run", status=1)
    assert {finding["implementation"] for finding in outvote.report()["findings"]} == {"a", "b"}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--expect", "minus one"), "the right value of /id must be JSON"),
        (("--invalid",), "a ruling on a field says which values are right"),
    ],
)
def test_one_that_names_no_value_is_refused(outvote, flags, cause):
    panel_of(outvote, a=WIDE)
    assert cause in outvote("rule", *CLASS, *flags, status=2).stderr
