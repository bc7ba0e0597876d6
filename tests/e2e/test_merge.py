"""`outvote merge`: shards add up, in any order and however often they are given."""

import itertools
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from conftest import Outvote, exact_counts, piped

FAULTY = {"a": piped(), "b": piped(), "c": piped("wrong=!"), "d": piped("refuse=?")}
SHARDS = ("s0", "s1", "s2")
CASES = 3001
LINES = [sys.executable, "-B", "-S", str(Path(__file__).with_name("planted_lines.py"))]


def run(outvote, out, *arguments):
    outvote("run", "--jobs", 1, "--fail-on", "never", "--out", out, *arguments, status=0)


def run_shards(outvote, count, *arguments):
    for index in range(count):
        run(outvote, f"s{index}", "--shard", f"{index}/{count}", *arguments)


def merged(outvote, *folders, out="merged", status=1):
    outvote("merge", *folders, "--out", out, status=status)
    return outvote.read("report.json", out)


def counts(report):
    keys = ("cases", "finished", "verdicts", "agreement", "unsteered")
    return {key: report[key] for key in keys} | {"ranking": exact_counts(report)}


def sql(outvote, out, statement):
    with closing(sqlite3.connect(outvote.folder / out / "outvote.db")) as database, database:
        return database.execute(statement).fetchall()


def snapshot(outvote, *folders):
    paths = (path for folder in folders for path in (outvote.folder / folder).rglob("*"))
    return {path: path.read_bytes() for path in paths if path.is_file()}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """Three shards, the unsharded run, and in `early` a copy of shard 1 before it was resumed."""
    outvote = Outvote(tmp_path_factory.mktemp("campaign"))
    outvote.panel(FAULTY, seeds=["some words!", "why?", "plain"], inputs={"guided": False})
    run(outvote, "s1", "--shard", "1/3", "--cases", 300)
    shutil.copytree(outvote.folder / "s1", outvote.folder / "early")
    run_shards(outvote, 3, "--cases", CASES, "--resume")
    run(outvote, "whole", "--seed", 0, "--cases", CASES)
    return outvote.folder


@pytest.fixture
def campaign(outvote, finished):
    shutil.copytree(finished, outvote.folder, dirs_exist_ok=True)
    return outvote


def test_unguided_shards_add_up_to_exactly_the_unsharded_run(campaign):
    before = snapshot(campaign, *SHARDS)
    merged(campaign, *SHARDS)
    report, whole = campaign.report("merged"), campaign.report("whole")
    assert counts(report) == counts(whole)
    assert (report["cases"], report["notices"], report["command"]) == (CASES, [], whole["command"])
    tallies = "SELECT signature, cases FROM tally WHERE run = 1"
    assert sql(campaign, "merged", tallies) == sql(campaign, "whole", tallies)
    ids = sorted(finding["id"] for finding in report["findings"])
    assert len(ids) == 2 and ids == sorted(finding["id"] for finding in whole["findings"])
    assert snapshot(campaign, *SHARDS) == before


def test_the_order_of_the_folders_changes_no_byte(campaign):
    reports = set()
    for number, order in enumerate(itertools.permutations(SHARDS)):
        # Under new names, so that sorting the arguments would not be enough.
        names = [f"{number}-{place}" for place in range(3)]
        for shard, name in zip(order, names, strict=True):
            shutil.copytree(campaign.folder / shard, campaign.folder / name)
        reports.add(merged(campaign, *names, out=f"merged-{number}"))
    assert len(reports) == 1


def test_a_shard_counts_once_and_its_furthest_copy_wins(campaign):
    expected = merged(campaign, *SHARDS)
    shutil.copytree(campaign.folder / "s1", campaign.folder / "a copy é")
    assert merged(campaign, "early", *SHARDS, "s0", "./s0/", "a copy é", out="twice") == expected
    merged(campaign, "s0", "early", out="half")
    assert merged(campaign, "half", "s1", "s2", out="grown") == expected
    assert merged(campaign, "merged", "half", "s2", out="of merges") == expected
    assert merged(campaign, "half", "s1", "s2", out="half") == expected


def test_merging_again_replaces_the_merge_and_keeps_its_replays(campaign):
    expected = merged(campaign, *SHARDS)
    rows = "SELECT (SELECT count(*) FROM run), (SELECT count(*) FROM example)"
    before = sql(campaign, "merged", rows)
    assert merged(campaign, *SHARDS) == expected
    assert sql(campaign, "merged", rows) == before
    campaign("replay", "--out", "merged", status=1)
    assert merged(campaign, "merged") == expected
    assert sql(campaign, "merged", "SELECT after_run FROM replay") == [(1,), (1,)]


def test_another_campaign_merged_into_the_folder_is_compared_with_the_last(campaign):
    merged(campaign, *SHARDS)
    run(campaign, "next", "--seed", 9, "--cases", 3)
    campaign("merge", "next", "--out", "merged", "--fail-on", "new", status=0)
    report = campaign.report("merged")
    assert (report["cases"], report["previous"]["cases"]) == (3, CASES)


def test_missing_and_unfinished_shards_are_named(campaign):
    assert "shards 0-1" in campaign("merge", "s2", status=1).stdout.replace("\n", " ")
    sql(campaign, "early", "UPDATE run SET finished = 0")
    merged(campaign, "s0", "early")
    report = campaign.report("merged")
    assert (report["cases"], report["finished"]) == (1001 + 100, False)
    assert report["notices"] == [
        "missing from this merge of 3 shards, and so not counted: shard 2",
        "unfinished, and counted only in part: shard 1",
        "the shards were not all given the same --cases",
    ]


@pytest.mark.parametrize("left", ["folder", "lock", "empty file", "no run"])
def test_a_shard_killed_before_its_first_commit_is_named_as_unfinished(campaign, left):
    (campaign.folder / "killed").mkdir()
    if left == "no run":
        shutil.copy(campaign.folder / "s1/outvote.db", campaign.folder / "killed")
        sql(campaign, "killed", "DELETE FROM run")
    elif left != "folder":
        campaign.write("killed/.lock" if left == "lock" else "killed/outvote.db", "")
    assert "nothing to merge" in campaign("merge", "killed", status=2).stderr
    assert "one of the shards" in campaign("merge", "s0", "killed", "--out", "killed").stderr
    merged(campaign, "killed", "s0", "s2")
    report = campaign.report("merged")
    assert (report["cases"], report["finished"]) == (CASES - 1000, False)
    assert report["notices"] == [
        "missing from this merge of 3 shards, and so not counted: shard 1",
        "unfinished, with nothing stored yet: the shard in killed",
    ]


def test_versions_that_differ_between_shards_are_named(campaign):
    sql(campaign, "s1", "UPDATE member SET version = '2.0' WHERE name = 'c'")
    merged(campaign, *SHARDS)
    (notice,) = campaign.report("merged")["notices"]
    assert notice.startswith("c ran in several versions") and "'2.0' in shard 1" in notice


def test_the_smallest_input_of_a_finding_wins(campaign):
    expected = "SELECT cause.id, input FROM cause JOIN example ON example.id = smallest"
    smallest = set(sql(campaign, "s1", expected))
    for shard in ("s0", "s2"):
        sql(campaign, shard, "UPDATE example SET input = ' ' || input")
    merged(campaign, *SHARDS)
    # The other shards may have met variants of their own.
    assert smallest and set(sql(campaign, "merged", expected + " WHERE run = 1")) >= smallest


def test_an_unconfirmed_pattern_joins_the_cause_that_another_shard_found(campaign):
    for table in ["cause", "cause_trigger", "symptom_trace", "pending"]:
        sql(campaign, "s0", f"DELETE FROM {table}")
    merged(campaign, "s0", out="alone", status=None)
    alone = {finding["id"] for finding in campaign.report("alone")["findings"]}
    whole = {finding["id"] for finding in campaign.report("whole")["findings"]}
    assert alone and alone.isdisjoint(whole)
    merged(campaign, *SHARDS)
    assert {finding["id"] for finding in campaign.report("merged")["findings"]} == whole
    assert counts(campaign.report("merged")) == counts(campaign.report("whole"))


@pytest.mark.parametrize(
    ("flags", "seeds", "cause"),
    [
        (["--shard", "1/3", "--seed", 7], [], "different seeds, 7 and 0"),
        (["--shard", "1/2"], [], "different shard counts, 2 and 3"),
        (["--shard", "1/3", "--only", "a,b"], [], "implementations, (a, b) and (a, b, c, d)"),
        (["--shard", "1/3"], ["another"], "differ in the inputs"),
    ],
)
def test_a_store_of_another_campaign_is_refused_and_nothing_changes(campaign, flags, seeds, cause):
    merged(campaign, *SHARDS)
    before = snapshot(campaign, "merged")
    for seed in seeds:
        campaign.write("seeds/more", seed)
    run(campaign, "other", "--cases", 1, *flags)
    for out in ("merged", "fresh"):
        error = campaign("merge", "s0", "other", "--out", out, status=2).stderr
        assert "cannot merge other and s0" in error and cause in error
    assert snapshot(campaign, "merged") == before
    assert not (campaign.folder / "fresh").exists()


def test_a_bad_call_is_refused_before_anything_is_written(campaign):
    campaign.write("junk/outvote.db", "not a database" * 100)
    campaign.write("other.toml", campaign.read("outvote.toml", ".").replace('"test"', '"other"'))
    before = snapshot(campaign, ".")
    for arguments, message in [
        (["s0", "s9"], "cannot merge s9"),
        (["s0", "junk"], "damaged"),
        (["s0", "s1", "--out", "./s1"], "one of the shards"),
        (["s0", "--fail-for", "nobody"], "no team 'nobody'"),
        (["s0", "--panel", "other.toml"], "are of the panel 'test'"),
    ]:
        assert message in campaign("merge", *arguments, status=2).stderr
    assert snapshot(campaign, ".") == before


def test_a_merged_run_is_reported_like_any_other_but_not_resumed(campaign):
    campaign("merge", *SHARDS, "--fail-for", "a", status=0)
    campaign("merge", *SHARDS, "--fail-for", "c", status=1)
    expected = campaign.read("report.json")
    assert "merged from shards" in campaign("run", "--resume", status=2).stderr
    campaign("report", "--fail-for", "c", status=1)
    assert campaign.read("report.json") == expected
    run(campaign, "outvote-out", "--cases", 1)
    assert campaign.report()["previous"]["cases"] == CASES


def test_a_ruled_input_that_every_shard_asked_is_one_finding_each(outvote):
    outvote.panel(FAULTY, seeds=["!", "fine"], inputs={"mutate": False})
    run(outvote, "first")
    key = outvote.report("first")["findings"][0]["id"]
    outvote("rule", key, "--out", "first", "--right", "c", "--reason", "so specified", status=0)
    outvote.write("seeds/0000", "fine too")
    run_shards(outvote, 2)
    merged(outvote, "s0", "s1")
    findings = outvote.report("merged")["findings"]
    assert sorted(finding["implementation"] for finding in findings) == ["a", "b", "d"]
    assert all(key in finding["former_ids"] for finding in findings)


def test_grown_corpora_and_rule_use_are_joined(outvote):
    outvote.write("list.abnf", 'list = 1*4item\nitem = fig / saw\nfig = "fig"\nsaw = "saw"\n')
    outvote.panel({"a": piped(), "b": piped()}, seeds=(), inputs={"grammar": "list.abnf"})
    run_shards(outvote, 2, "--cases", 3000)
    merged(outvote, "s0", "s1", out="first", status=0)
    merged(outvote, "first", status=0)

    def grown(out):
        return {path.name for path in (outvote.folder / out / "corpus").iterdir()}

    def uses(out):
        return dict(sql(outvote, out, "SELECT name, cases FROM rule_use WHERE run = 1"))

    assert grown("merged") == grown("s0") | grown("s1") != grown("s0")
    assert uses("merged") == {rule: cases + uses("s1")[rule] for rule, cases in uses("s0").items()}
    assert uses("merged")[b"fig"] > 0


def test_repair_counts_add_up(outvote):
    strict = {"pipe": [*LINES, "strict"], "may_reject": True, "repair": r":(\d+): error"}
    panel = {"a": {"pipe": LINES}, "b": {"pipe": LINES}, "strict": strict}
    seeds = ["fine\n", "loose\nfine\n", "fine\nloose\nfine\n", "loose\n"]
    outvote.panel(panel, seeds=seeds, inputs={"mutate": False})
    run_shards(outvote, 2)
    run(outvote, "whole")
    merged(outvote, "s0", "s1", status=0)
    assert outvote.report("merged")["repairs"] == outvote.report("whole")["repairs"] != []
