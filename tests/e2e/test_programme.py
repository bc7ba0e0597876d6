"""The story of docs/guides/programme.md, from a first run to a regression, with planted faults."""

import json
import shlex

from browser import dead_links, start_browser
from conftest import PLANTED, piped

SEEDS = ["plain words", "a wow!", "one #1", "why so?", "50% off", "it costs $5"]
OLD = ["wrong=!", "crash=#", "split=?"]
NEW = ["crash=#", "split=?", "wrong=%"]


def install(outvote, version, faults):
    members = {name: piped(version="1.0") for name in "abc"}
    members["d"] = piped("split=?", "refuse=$", version="1.0")
    members["mine"] = piped(*faults, version=version, team="us")
    outvote.panel(members, SEEDS)


def run(outvote, seed, *flags, status, out="outvote-out"):
    done = outvote("run", "--seed", seed, "--cases", 600, "--out", out, *flags, status=status)
    return done.stdout, {bytes.fromhex(f["input_hex"]): f for f in outvote.report(out)["findings"]}


def listed(outvote, *flags):
    lines = outvote("list", "--json", *flags, status=0).stdout.splitlines()
    return {bytes.fromhex(entry["input_hex"]): entry for entry in map(json.loads, lines)}


def test_a_programme_from_the_first_run_to_a_fix_and_a_regression(outvote):
    install(outvote, "1.0", OLD)
    _, first = run(outvote, 1, status=1)
    assert {key: f["outliers"] for key, f in first.items()} == {
        b"!": ["mine"],
        b"#": ["mine"],
        b"$": ["d"],
        b"?": [],
    }

    ruled = outvote("rule", "--matches", r"\$", "--unsupported", "d", "--reason", "no money")
    assert first[b"$"]["id"] in ruled.stdout
    assert listed(outvote).keys() == {b"!", b"#", b"?"}

    for seed in (2, 3, 4):
        _, again = run(outvote, seed, "--fail-on", "new", status=0)
        assert {key: f["id"] for key, f in again.items()} == {k: f["id"] for k, f in first.items()}
        assert again[b"$"]["topic"] == "settled"

    install(outvote, "1.1", NEW)
    gate = ("--fail-on", "regression", "--baseline", "mine=" + shlex.join([*PLANTED, *OLD]))
    # The second has no state: the crash is found anew there, and passes because it is old.
    for out in ("outvote-out", "empty"):
        text, findings = run(outvote, 5, *gate, status=1, out=out)
        assert "Failed: 1 regression stands." in text
        assert {key for key, f in findings.items() if f["regressed"]} == {b"%"}
        assert findings[b"#"]["outliers"] == ["mine"]
    assert "Failed: 1 new finding" in outvote("report", "--fail-on", "new", status=1).stdout

    assert listed(outvote, "--team", "us").keys() == {b"#", b"%"}
    (fixed,) = listed(outvote, "--state", "fixed").values()
    assert fixed["id"] == first[b"!"]["id"]
    assert fixed["implementations"] == [
        {"name": "mine", "team": "us", "state": "fixed", "since_run": 5, "version": "1.1"}
    ]

    site = outvote.folder / "outvote-out"
    assert dead_links(site) == []
    with start_browser() as browser:
        browser.open(site / "teams/us.html")
        assert "fixed in version 1.1" in browser.texts("#fixed + ul li")[0]
        assert browser.texts(".card:has([data-is=regression]) .input") == ["%"]

        browser.open(site / "history.html")
        assert browser.texts("#run-5 .good + ul code")[0] == "!"
        assert browser.texts("#run-5 .open + ul code")[0] == "%"
        assert "mine is now version 1.1." in browser.texts("#run-5 p")
        browser.one("#run-5 .good + ul a").click()
        assert "mine: fixed in version 1.1 (run 5)" in browser.texts(".life li")

        for row, inputs in ((1, ["#", "%"]), (2, ["!", "#"])):
            browser.open(site / "history.html")
            browser.one(f".history tbody tr:nth-child({row}) td:last-child a").click()
            assert sorted(browser.texts(".list td:nth-child(2)")) == inputs
        assert browser.complaints() == []
