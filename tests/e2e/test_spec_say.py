"""What the panel's grammar and its test vectors count for, with planted faults."""

import json
from pathlib import Path

from conftest import piped

GRAMMAR = 'list = item *("," item)\nitem = 1*DIGIT / name\nname = 1*ALPHA\n'


def panel(outvote, seeds, role=None, inputs=None, **faulty):
    outvote.write("list.abnf", GRAMMAR)
    inputs = {"grammar": "list.abnf", "mutate": False, **(inputs or {})}
    vote = {"grammar": role} if role else {}
    outvote.panel({name: piped() for name in "abcde"} | faulty, seeds, inputs=inputs, vote=vote)


def vote(outvote, text, status):
    return outvote.votes("-", stdin=text, status=status)[0]


def findings(outvote, *flags, status):
    outvote("run", "--jobs", 1, "--cases", 40, "--seed", 1, *flags, status=status)
    return outvote.report()["findings"]


def test_by_default_blame_for_refusing_what_the_grammar_forbids_is_weak_and_says_why(outvote):
    panel(outvote, ["1;2"], e=piped("refuse=;"))
    (finding,) = findings(outvote, status=1)
    assert (finding["outliers"], finding["confidence"]) == (["e"], "weak")
    assert "grammar forbids this input" in outvote.read("teams/e.md")
    assert vote(outvote, b"1;2", status=1)["confidence"] == "weak"
    panel(outvote, ["1;2"], "ignore", e=piped("refuse=;"))
    assert vote(outvote, b"1;2", status=1)["confidence"] == "strong"


def test_a_question_that_the_grammar_answers_is_listed_apart(outvote):
    panel(outvote, ["1;2"], d=piped("refuse=;"), e=piped("refuse=;"))
    (finding,) = findings(outvote, status=1)
    before, after = outvote.read("spec-questions.md").split("# Answered by the grammar")
    assert finding["id"] in after
    assert "raised no question" in before


def test_a_grammar_that_decides_forces_refusal_and_never_acceptance(outvote):
    panel(outvote, ["12,ab+7"], "decide", **{name: piped("refuse=;", "refuse=99") for name in "de"})
    assert vote(outvote, b"1;2", status=1)["outliers"] == ["a", "b", "c"]
    assert vote(outvote, b"99", status=1)["verdict"] == "ambiguous"
    assert vote(outvote, b"1+2", status=1)["basis"] == "grammar"
    unanimous = [f["input_hex"] for f in findings(outvote, status=1) if len(f["outliers"]) == 5]
    assert unanimous == [b"+".hex()] * 5
    findings(outvote, "--fail-on", "new", status=0)


def test_what_an_override_leaves_out_is_not_forbidden(outvote):
    panel(outvote, ["abc"], "decide", inputs={"overrides": {"name": '"x"'}})
    assert vote(outvote, b"abc", status=0)["verdict"] == "agree"
    assert vote(outvote, b"ab;", status=1)["basis"] == "grammar"


def test_a_class_can_be_named_by_a_rule_of_the_grammar(outvote):
    panel(outvote, ["12,7", "ab,Q"], e=piped("refuse=Q", "refuse=7"))
    outvote("rule", "--uses", "NAME", "--unsupported", "e", "--reason", "only numbers", status=0)
    topics = {bytes.fromhex(f["input_hex"]): f["topic"] for f in findings(outvote, status=1)}
    assert topics == {b"Q": "settled", b"7": "outlier"}


def with_vectors(outvote, **faulty):
    for name, text, expected in [("split", "an X", "an X"), ("lone", "a Y", "planted wrong")]:
        outvote.write(f"vectors/{name}.in", text)
        outvote.write(f"vectors/{name}.out", expected)
    members = {name: piped() for name in "abcde"} | faulty
    outvote.panel(members, inputs={"mutate": False}, vectors={"paths": ["vectors"]})


def test_a_vector_rules_on_its_input_unless_a_clear_majority_contradicts_it(outvote):
    with_vectors(outvote, c=piped("wrong=X"), d=piped("wrong=X"), e=piped("wrong=X", "wrong=Y"))
    found = {f["implementation"]: f for f in findings(outvote, status=1)}
    assert found.keys() == {"c", "d", "e", None}
    for name in "cde":
        assert (found[name]["input_hex"], found[name]["basis"]) == (b"X".hex(), "vector")
        assert [Path(one["vector"]).stem for one in found[name]["variants"]] == ["split"]
    assert (found[None]["outliers"], found[None]["doubts_vector"]) == ([], True)
    assert "Is the test vector or the majority right" in outvote.read("spec-questions.md")
    passed = {row["name"]: row["vectors_passed"] for row in outvote.report()["ranking"]}
    assert passed == {"a": 1, "b": 1, "c": 0, "d": 0, "e": 1}
    assert vote(outvote, b"an X", status=1)["outliers"] == ["c", "d", "e"]

    with_vectors(outvote, d=piped("wrong=X"), e=piped("wrong=X", "wrong=Y"))
    findings(outvote, "--fail-on", "new", status=0)
    assert outvote.report()["events"] == [
        {"kind": "fixed", "finding": found["c"]["id"], "names": ["c"]}
    ]


def test_test_honours_known_failures_and_reports_one_that_now_passes(outvote):
    right = {name: piped("wrong=Y") for name in "abcde"}
    with_vectors(outvote, **right | {"e": piped("wrong=Y", "wrong=X")})
    vectors = json.loads(outvote("test", "--json", status=1).stdout)["vectors"]
    (name,) = (v["name"] for v in vectors if v["results"]["e"]["outcome"] == "failed")
    outvote("rule", "--vector", name, "--known", "https://example.org/7", status=0)
    assert "1 (1 known)" in outvote("test", status=0).stdout
    outvote("test", "--only", "e", status=0)

    with_vectors(outvote, **right | {"d": piped("wrong=Y", "wrong=X")})
    text = outvote("test", status=1).stdout
    assert f"passing now\n  {name}  e" in text
