"""The SQL panel: Vitess's interpreter and VM against a real MySQL."""

import json
import os

import pytest
from conftest import ROOT

PANEL = ROOT / "fixtures" / "sql" / "outvote.toml"

pytestmark = pytest.mark.skipif(
    not os.environ.get("OUTVOTE_TEST_PANELS"), reason="optional panel: run ./dev test --panels"
)


def vote(outvote, *expressions):
    files = [outvote.write(f"cases/{n:02}", text) for n, text in enumerate(expressions)]
    done = outvote("vote", "--json", "--panel", PANEL, *files)
    assert done.returncode in (0, 1), done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def statuses(result):
    return [answer["status"] for answer in result["answers"].values()]


def test_all_three_give_the_same_typed_answers(outvote):
    expected = {
        "CONCAT(NULL)": ("null", None),
        "CONCAT('NULL')": ("text", "NULL"),
        "CONCAT('')": ("text", ""),
        "1 + 1": ("signed", "2"),
        "CAST(-1 AS UNSIGNED)": ("unsigned", "18446744073709551615"),
        "1 / 4": ("decimal", "0.2500"),
        "1e0 / 3": ("double", "0.3333333333333333"),
        "UNHEX('00ff')": ("binary", "00ff"),
        "UPPER('é')": ("text", "É"),
        "COLLATION(CONCAT('a'))": ("text", "utf8mb4_0900_ai_ci"),
    }
    answers = [
        [json.loads(bytes.fromhex(answer["hex"])) for answer in result["answers"].values()]
        for result in vote(outvote, *expected)
    ]
    assert answers == [[{"type": kind, "value": value}] * 3 for kind, value in expected.values()]


def test_shared_refusals_agree_and_limits_are_skips(outvote):
    overflow, unsupported, huge = vote(
        outvote, "9223372036854775807 + 1", "SOUNDEX('a')", "LENGTH(REPEAT('a', 70000000))"
    )
    assert (overflow["verdict"], statuses(overflow)) == ("agree", ["error"] * 3)
    assert statuses(unsupported) == ["skip", "skip", "ok"]
    assert statuses(huge) == ["ok", "ok", "skip"]


def test_either_evaluator_can_be_outvoted_and_both_against_mysql_are_a_dispute(outvote):
    results = vote(outvote, "255 - LENGTH(NULL)", "ROUND(0.0)", "1e308 * -7")
    assert [result["outliers"] for result in results] == [["vitess-vm"], ["vitess-ast"], []]
    assert statuses(results[0]) == ["ok", "crash", "ok"]
    assert statuses(results[2]) == ["ok", "ok", "error"]
    assert results[2]["verdict"] == "disputed"


def test_damage_to_shared_state_is_charged_to_the_case_that_did_it(outvote):
    culprit, bystander = vote(outvote, "(1 IN (1 + 0, 2)) - 1", "NOT TRUE")
    assert statuses(culprit) == ["ok", "crash", "ok"]
    assert bystander["verdict"] == "agree"


def test_a_short_run_mostly_agrees_and_vitess_does_not_outvote_mysql(outvote):
    outvote("run", "--panel", PANEL, "--cases", 1000, "--seed", 1, "--jobs", 1, status=1)
    report = outvote.report()
    assert report["verdicts"]["agree"] >= 800 and report["verdicts"]["disputed"] > 0
    outvoted = {row["name"] for row in report["ranking"] if row["outliers"] > 0}
    assert "vitess-vm" in outvoted and "mysql" not in outvoted
    assert "one team" in outvote.read("teams/mysql.md")
