"""Campaigns fed by a grammar or by a user's own generator."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from conftest import ROOT, piped, toml

SUMS = [sys.executable, "-B", str(Path(__file__).with_name("sums.py"))]
JSON_GRAMMAR = {"grammar": str(ROOT / "fixtures" / "json" / "json.abnf"), "mutate": False}
# Python's parser, with its extensions off. It shares nothing with the grammar.
STRICT_JSON = f"""
import json, sys
sys.path.insert(0, {str(ROOT / "transports" / "sdk")!r})
import outvote

def run(data):
    json.loads(data.decode(), parse_int=str, parse_constant=sys.exit)
    return data

sys.setrecursionlimit(10_000)
outvote.serve(run)
"""


def panel_with_fault(outvote, trigger, generator=None, **sections):
    members = {"a": piped(), "b": piped(), "planted": piped(f"wrong={trigger}")}
    panel = outvote.panel(members, seeds=(), **sections)
    if generator:
        keys = "".join(f"{key} = {toml(value)}\n" for key, value in generator.items())
        panel.write_text(f'{panel.read_text()}[[generator]]\nname = "mine"\n{keys}')


def run(outvote, cases, *arguments, status):
    return outvote("run", "--cases", cases, "--seed", 1, "--jobs", 1, *arguments, status=status)


def smallest_inputs(outvote):
    return [bytes.fromhex(finding["input_hex"]) for finding in outvote.report()["findings"]]


def test_an_independent_parser_accepts_all_that_the_json_grammar_gives(outvote):
    strict = {"pipe": [sys.executable, "-B", str(outvote.write("strict.py", STRICT_JSON))]}
    outvote.panel({"echo": piped(), "strict": strict}, seeds=(), inputs=JSON_GRAMMAR)
    run(outvote, 20_000, status=0)
    assert outvote.report()["verdicts"]["agree"] == 20_000


@pytest.mark.parametrize(("trigger", "size"), [("\\u", 8), ("null}", 9), ("E-", 4)])
def test_a_reduced_finding_stays_in_its_grammar(outvote, trigger, size):
    """The trigger alone would show the fault too, but is no JSON. An escape has two smallest
    forms, `"\\u0000"` and a shorter one behind another backslash."""
    panel_with_fault(outvote, trigger, inputs=JSON_GRAMMAR)
    run(outvote, 3000, status=1)
    inputs = smallest_inputs(outvote)
    for text in inputs:
        json.loads(text)
    assert min(map(len, inputs)) <= size


def test_a_reduced_finding_stays_in_the_language_of_an_attached_generator(outvote):
    panel_with_fault(outvote, "Z)+", {"pipe": SUMS})
    run(outvote, 1000, status=1)
    inputs = smallest_inputs(outvote)
    assert inputs
    assert all(re.fullmatch(rb"\(\(\w\+Z\)\+\w\)", text) for text in inputs), inputs


def test_avoiding_a_rule_hides_its_fault(outvote):
    panel_with_fault(outvote, "\\", inputs=JSON_GRAMMAR)
    run(outvote, 1000, status=1)
    run(outvote, 1000, "--avoid", "ESCAPE", status=0)
    assert "open" in outvote("list", status=0).stdout


def test_a_fault_in_the_grammar_is_a_set_up_error_with_its_line(outvote):
    outvote.write("my grammár.abnf", "a = b\r\n\r\nb = <anything>\r\n".encode("utf-16"))
    panel_with_fault(outvote, "1", inputs={"grammar": "my grammár.abnf"})
    assert "my grammár.abnf:3: <anything> is prose" in run(outvote, 10, status=2).stderr
    panel_with_fault(outvote, "1", inputs={"grammar": "my grammár.abnf", "overrides": {"b": "BIT"}})
    run(outvote, 50, status=1)


def test_an_attached_generator_feeds_a_campaign_and_avoids_a_shape(outvote):
    panel_with_fault(outvote, "+Z", {"pipe": SUMS})
    run(outvote, 500, status=1)
    run(outvote, 500, "--avoid", "letter", status=0)


def test_a_generator_that_crashes_ends_the_run_and_blames_nobody(outvote):
    panel_with_fault(outvote, "never", {"pipe": [*SUMS, "crash"]})
    done = run(outvote, 500, status=2)
    assert "generator 'mine' crashed on choices" in done.stderr
    assert "planted in the generator" in done.stderr


def test_a_command_is_given_a_seed_for_each_case(outvote):
    panel_with_fault(outvote, "7!", {"command": ["echo", "{seed}!"]})
    run(outvote, 100, status=1)
    assert 0 < outvote.report()["verdicts"]["outlier"] < 50


@pytest.mark.skipif(not shutil.which("node"), reason="the page's panel needs Node")
def test_the_guide_to_inputs_leads_to_the_finding_that_it_promises(outvote):
    page = (ROOT / "docs/guides/inputs.md").read_text()
    section = page.split("\n## A grammar from an RFC\n")[1].split("\n## ")[0]
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL))
    outvote.write("time.abnf", blocks["abnf"])
    outvote.write("outvote.toml", blocks["toml"])
    outvote(*blocks["sh"].split()[1:], status=1)
    assert any(
        finding["outliers"] == ["python"] and bytes.fromhex(finding["input_hex"]).endswith(b"z")
        for finding in outvote.report()["findings"]
    )


def test_a_generators_cases_are_damaged_on_request_and_a_run_says_if_none_was_refused(outvote):
    maker = f"""
import sys
sys.path.insert(0, {str(ROOT / "transports" / "sdk")!r})
import outvote
outvote.serve_generator(lambda choices: f"[{{choices.below(100)}}]")
"""
    generator = {"pipe": [sys.executable, "-B", str(outvote.write("maker.py", maker))]}
    panel_with_fault(outvote, "]]", generator)
    assert "malformed input was not tested" in " ".join(run(outvote, 200, status=0).stdout.split())
    panel_with_fault(outvote, "]]", generator, inputs={"mutate": False})
    assert "malformed" not in run(outvote, 200, status=0).stdout
    panel_with_fault(outvote, "]]", generator, inputs={"mutate": True})
    run(outvote, 3000, status=1)
    assert smallest_inputs(outvote) == [b"]]"]
