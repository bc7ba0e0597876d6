"""The JSONPath panel: real libraries, on cases of two parts."""

import os

import pytest
from conftest import ROOT

PANEL = ("--panel", ROOT / "fixtures" / "jsonpath" / "outvote.toml")

pytestmark = pytest.mark.skipif(
    not os.environ.get("OUTVOTE_TEST_PANELS"), reason="optional panel: run ./dev test --panels"
)


def vote(outvote, query, document):
    parts = ("--part", f"query={query}", "--part", f"document={document}")
    return outvote.votes(*PANEL, *parts)[0]


def test_all_seven_pass_the_check(outvote):
    assert "7 of 7 implementations passed" in outvote("check", *PANEL, status=0).stdout


def test_five_libraries_pass_the_whole_suite(outvote):
    only = "jsonpath-rfc9535-py,python-jsonpath,json-p3,theory,serde_json_path"
    assert "687 vectors" in outvote("test", *PANEL, "--only", only, status=0).stdout


@pytest.mark.parametrize(
    ("query", "document", "blamed"),
    [
        ("$[?@==0.5]", "[0.5]", {"json-p3"}),
        ("$[?@==1e999]", "[0]", {"jsonpath-rfc9535-py", "python-jsonpath"}),
        ("$[:0-1]", "[0]", {"jsonpath-rfc9535-py", "python-jsonpath", "json-p3", "theory"}),
        ("$[-3:]", "[1,2]", {"jsonpath-rfc9535-js"}),
    ],
)
def test_a_known_bug_is_pinned_on_its_libraries(outvote, query, document, blamed):
    assert set(vote(outvote, query, document)["outliers"]) == blamed


def test_no_ruling_takes_a_bracket_in_a_string_for_the_end_of_a_call(outvote):
    assert vote(outvote, "$[?count(@[')]'])>0]", "[0]")["verdict"] == "agree"


def test_nobody_is_blamed_for_the_order_of_members(outvote):
    result = vote(outvote, "$.*", '{"b":1,"a":2,"1":3}')
    assert len({answer["hex"] for answer in result["answers"].values()}) > 2
    assert result["verdict"] == "agree"
