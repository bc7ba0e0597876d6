"""Confirming and reducing, with real processes."""

import sys
from pathlib import Path

import pytest
from conftest import ROOT, piped

UNSTEADY = [sys.executable, "-B", "-S", str(Path(__file__).with_name("unsteady.py"))]
FIXED = {"mutate": False}


def with_third(**keys):
    return {"a": piped(), "b": piped(), "c": keys}


def only_finding(outvote):
    (finding,) = outvote.report()["findings"]
    return finding, bytes.fromhex(finding["input_hex"])


def test_a_fault_in_28_percent_of_runs_is_one_flaky_finding(outvote):
    seeds = [f"case {number}!" for number in range(80)]
    outvote.panel(with_third(pipe=[*UNSTEADY, "use-after-free"]), seeds, inputs=FIXED)
    outvote("run", "--jobs", 1, status=1)
    findings = outvote.report()["findings"]
    assert all(finding["flaky"] and finding["outliers"] == ["c"] for finding in findings)
    assert "21" in [finding["input_hex"] for finding in findings]


@pytest.mark.parametrize("fault", ["wrong-later", "crash-later"])
def test_a_fault_that_needs_an_earlier_case_comes_with_the_shortest_sequence(outvote, fault):
    seeds = [f"case {number}" for number in range(60)]
    seeds[5], seeds[50] = "one < two", "two > one"
    outvote.panel(with_third(pipe=[*UNSTEADY, fault]), seeds, inputs=FIXED)
    outvote("run", "--jobs", 1, status=1)
    finding, smallest = only_finding(outvote)
    assert (finding["outliers"], finding["flaky"]) == (["c"], False)
    assert smallest == b"#outvote steps\nrun <\nrun >\n"
    (vote,) = outvote.votes(f"outvote-out/findings/{finding['id']}/input", status=1)
    assert vote["outliers"] == ["c"]


def test_reduce_writes_one_core_and_shows_the_other(outvote):
    outvote.panel({**with_third(**piped("wrong=xy")), "d": piped(), "e": piped("refuse=x")})
    outvote.write("big", "some words, (xy) and more")
    shown = outvote("reduce", "big", "-o", "small", status=1).stdout
    assert (outvote.folder / "small").read_bytes() == b"x"
    assert "c (outlier)" in shown.partition("another cause")[2]


def test_reduce_leaves_an_input_that_does_not_diverge(outvote):
    outvote.panel(with_third(**piped()))
    outvote.write("big", "fine")
    assert "nothing to reduce" in outvote("reduce", "big", "-o", "small", status=0).stderr
    assert not (outvote.folder / "small").exists()


def test_reduce_gives_no_verdict_on_a_mixture_that_it_had_no_tries_to_part(outvote):
    outvote.panel({**with_third(**piped("wrong=!")), "d": piped("wrong=?")})
    outvote.write("big", "one ! two ? three")
    done = outvote("reduce", "big", "-o", "small", "--tries", 1, status=1)
    assert "may still hold several faults" in done.stdout
    assert {"!", "?"} <= set((outvote.folder / "small").read_text())


def test_the_validity_command_guards_reduction_and_blame(outvote):
    panel = {**with_third(**piped("wrong=!")), "d": piped("wrong=undefined")}
    validity = {"validity": ["grep", "-q", "VALID", "{input}"]}
    outvote.panel(panel, ["a VALID case!", "undefined"], inputs=FIXED, reduce=validity)
    outvote("run", status=1)
    finding, smallest = only_finding(outvote)
    assert (finding["outliers"], smallest) == (["c"], b"VALID!")
    report = outvote.report()
    assert report["verdicts"]["inconclusive"] == 1
    assert {row["name"]: row["outliers"] for row in report["ranking"]}["d"] == 0


def test_a_large_document_reduces_to_its_leading_zero(outvote, shared_data):
    panel = ROOT / "fixtures" / "json" / "outvote.toml"
    source = shared_data / "leading-zero.json"
    outvote("reduce", "--panel", panel, source, "-o", "small", "--tries", 300, status=1)
    assert (outvote.folder / "small").read_bytes() == b"00"
