"""The CommonMark panel: real Markdown libraries."""

import os

import pytest
from conftest import ROOT

PANEL = ("--panel", ROOT / "fixtures" / "commonmark" / "outvote.toml")

pytestmark = pytest.mark.skipif(
    not os.environ.get("OUTVOTE_TEST_PANELS"), reason="optional panel: run ./dev test --panels"
)


def test_all_ten_pass_the_check(outvote):
    assert "10 of 10 implementations passed" in outvote("check", *PANEL, status=0).stdout


def test_libraries_that_spell_html_differently_pass_the_examples(outvote):
    only = "cmark,commonmark.js,markdown-it,micromark,pulldown-cmark,goldmark"
    assert "652 vectors" in outvote("test", *PANEL, "--only", only, status=0).stdout


@pytest.mark.parametrize(
    ("text", "blamed"),
    [
        ("a\0b", {"pulldown-cmark"}),
        ("#\ra", {"goldmark"}),
        ("a<![CDATA[]]]>", {"cmark", "cmarkgfm", "comrak"}),
    ],
)
def test_a_known_bug_is_pinned_on_its_libraries(outvote, text, blamed):
    (result,) = outvote.votes(*PANEL, outvote.write("case.md", text.encode()), status=1)
    assert set(result["outliers"]) == blamed


def test_the_exception_of_cmarkgfm_is_a_crash(outvote):
    (result,) = outvote.votes(*PANEL, outvote.write("case.md", "&#65535;"), status=1)
    assert result["answers"]["cmarkgfm"]["status"] == "crash"
