"""What a CI job relies on: the gate, junit.xml, the summary, badges and the schema."""

import json
from xml.etree import ElementTree

import jsonschema
import pytest
from conftest import piped

PANEL = {
    "alder": piped("wrong=oak"),
    "birch": piped(),
    "cedar": piped(),
    "larch": piped("crash=fir", team="conifers"),
}


@pytest.fixture
def first_run(outvote):
    outvote.panel(PANEL, ["oak", "fine"], inputs={"mutate": False})
    outvote("run", "--jobs", 1, status=1)
    [finding] = outvote.report()["findings"]
    return finding


def failures(outvote):
    suites = ElementTree.fromstring(outvote.read("junit.xml"))
    for suite in suites:
        assert int(suite.get("tests")) == len(suite)
        assert int(suite.get("failures")) == len(suite.findall("*/failure"))
    tests = suites.findall("*/testcase[failure]")
    return [(test.get("classname"), test.get("name")) for test in tests]


def validate(outvote, report):
    schema = json.loads(outvote.read("report.schema.json"))
    jsonschema.Draft202012Validator.check_schema(schema)
    jsonschema.validate(report, schema)


def test_the_gate_can_be_turned_off_or_limited_to_a_team(outvote, first_run):
    outvote("report", "--fail-on", "any", status=1)
    outvote("report", "--fail-on", "never", status=0)
    assert "Passed" in outvote("report", "--fail-for", "conifers", status=0).stdout
    assert "against alder" in outvote("report", "--fail-for", "alder", status=1).stdout
    assert first_run["id"] in outvote.read("summary.md")


def test_only_a_new_finding_fails_a_gate_on_new_ones(outvote, first_run):
    outvote("run", "--jobs", 1, "--fail-on", "new", status=0)
    outvote.write("seeds/more", "fir")
    outvote("run", "--jobs", 1, "--fail-on", "new", status=1)
    outvote("report", "--fail-on", "new", "--fail-for", "alder", status=0)
    outvote("report", "--fail-on", "new", "--fail-for", "conifers", status=1)
    validate(outvote, outvote.report())


def test_a_known_finding_fails_nothing(outvote, first_run):
    assert failures(outvote) == [("alder", first_run["id"])]
    outvote("rule", first_run["id"], "--known", "https://tracker.test/1")
    outvote("report", status=0)
    outvote("report", "--fail-on", "new", "--fail-for", "alder", status=0)
    assert failures(outvote) == []
    validate(outvote, outvote.report())


def test_a_mistyped_gate_is_refused_before_the_run(outvote):
    outvote.panel(PANEL)
    assert "the teams are alder" in outvote("run", "--fail-for", "larch", status=2).stderr
    assert "any, new, regression or never" in outvote("run", "--fail-on", "all", status=2).stderr
    assert not (outvote.folder / "outvote-out").exists()


def test_a_gate_on_a_team_that_answered_nothing_does_not_pass(outvote):
    outvote.panel({**PANEL, "idle": piped("skip=")}, inputs={"mutate": False})
    assert "answered no case" in outvote("run", "--fail-for", "idle", status=2).stderr
    assert "not ranked" in outvote.read("badges/idle.svg")


def test_a_badge_counts_findings(outvote, first_run):
    def label(name):
        return ElementTree.fromstring(outvote.read(f"badges/{name}.svg")).get("aria-label")

    assert (label("alder"), label("birch")) == ("alder: 1 finding", "birch: no findings")


def test_the_schema_refuses_a_report_that_lacks_a_field(outvote, first_run):
    report = outvote.report()
    validate(outvote, report)
    del report["findings"][0]["camps"]
    with pytest.raises(jsonschema.ValidationError):
        validate(outvote, report)


def test_hidden_names_are_kept_from_a_team(outvote, first_run):
    assert "birch" in outvote.read("teams/alder.html")
    outvote("report", "--hide-names", status=1)
    for page in map(outvote.read, ("teams/alder.html", "teams/alder.md")):
        assert "3 other implementations" in page
        assert not [name for name in ("birch", "cedar", "larch", "conifers") if name in page]


def test_show_prints_a_finding_by_the_start_of_its_id(outvote, first_run):
    text = outvote("show", first_run["id"][:4], status=0).stdout
    assert "alder gives planted wrong for oak, not oak" in text
    assert "planted wrong" in text and "\x1b" not in text
    assert "starts with 'zz'" in outvote("show", "zz", status=2).stderr


def test_hidden_names_stay_hidden_and_take_in_those_in_versions(outvote):
    members = {"a": piped(version="lib-alpha 2.1"), "b": piped(), "c": piped("wrong=X")}
    outvote.panel(members, ["X"], inputs={"mutate": False})
    outvote("run", "--hide-names", status=1)
    key = outvote.report()["findings"][0]["id"]
    outvote("rule", key, "--right", "a", "--reason", "as Lib-Alpha does", status=0)
    outvote("report", status=1)
    assert "as [hidden] does" in outvote.read("teams/c.html")
    outvote("report", "--show-names", status=1)
    assert "as Lib-Alpha does" in outvote.read("teams/c.html")

    outvote.panel(members, ["X"], inputs={"mutate": False}, reports={"hide_names": True})
    outvote("run", status=1)
    assert "alpha" not in outvote.read("teams/c.html").lower()


def test_no_foreign_text_becomes_a_command_of_the_ci_system(outvote):
    forged = "::error::forged ##[error]forged"
    refusing = {"command": ["sh", "-c", 'printf "no\\n%s" "$0" >&2; exit 1', forged]}
    outvote.panel({"a": piped(), "b": piped(), "c": refusing}, [forged], inputs={"mutate": False})
    calls = [outvote("run"), outvote("check")]
    calls.append(outvote("show", outvote.report()["findings"][0]["id"]))
    reason = "see\n" + f"{forged} " * 9
    outvote("rule", "--input", "seeds/0000", "--invalid", "--reason", reason, status=0)
    calls += [outvote("vote", "seeds"), outvote("vote", f"no\n{forged}")]
    said = "".join(call.stdout + call.stderr for call in calls)
    assert "forged" in said and "##[" not in said
    assert [line for line in said.splitlines() if line.lstrip().startswith("::")] == []
