"""A majority that is all of one team blames no outsider, and the dispute is a full finding."""

import subprocess
import sys

import pytest
from conftest import piped

SHARED_FAULT = "some words with an S in them"


def panel(outvote, **sections):
    ours = {"pipe": ["sh", "ours.sh"], "team": "ours"}
    build(outvote, "wrong=S")
    members = {"ast": ours, "vm": ours, "upstream": piped(team="theirs")}
    outvote.panel(members, [SHARED_FAULT, "fine"], inputs={"mutate": False}, **sections)


def build(outvote, *faults):
    outvote.write("ours.sh", "exec " + " ".join(piped(*faults)["pipe"]))


def test_a_dispute_is_reduced_and_on_the_pages_of_both_sides(outvote):
    panel(outvote)
    outvote("run", status=1)
    report = outvote.report()
    (finding,) = report["findings"]
    assert (finding["topic"], bytes.fromhex(finding["input_hex"])) == ("dispute", b"S")
    assert [row["outliers"] + row["charged"] for row in report["ranking"]] == [0, 0, 0]
    for page in ("ours.md", "theirs.md", "ours.html", "theirs.html"):
        text = outvote.read(f"teams/{page}")
        assert finding["id"] in text and "one team" in text and "reproduce.py" in text


def test_its_reproducer_fails_until_the_sides_agree(outvote):
    panel(outvote)
    outvote("run", status=1)
    (script,) = outvote.folder.glob("outvote-out/findings/*/reproduce.py")
    assert subprocess.run([sys.executable, script]).returncode == 1
    build(outvote)
    assert subprocess.run([sys.executable, script]).returncode == 0
    assert subprocess.run([sys.executable, script, "ast", "vm"]).returncode == 0
    assert subprocess.run([sys.executable, script, "upstream"]).returncode == 1


@pytest.mark.parametrize(("vote", "ours"), [({}, 0), ({"reference": "upstream"}, 1)])
def test_it_fails_the_gate_of_a_team_that_differs_from_the_reference(outvote, vote, ours):
    panel(outvote, vote=vote)
    outvote("run", "--fail-for", "ours", status=ours)
    outvote("report", "--fail-for", "theirs", status=0)
