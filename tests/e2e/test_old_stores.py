"""Stores of every format version open, whole."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from conftest import piped

# The panel that all the stores are of.
FAULTY = {name: piped() for name in "abc"} | {
    "d": piped("wrong=!", "split=?"),
    "e": piped("crash=#", "split=?"),
}


def restore(outvote, version):
    (outvote.folder / "outvote-out").mkdir()
    file = outvote.folder / "outvote-out" / "outvote.db"
    with closing(sqlite3.connect(file)) as store:
        store.executescript(
            (Path(__file__).parent / "stores" / f"format-{version}.sql").read_text()
        )
    return file


def ids_by_input(outvote):
    return {bytes.fromhex(f["input_hex"]): f["id"] for f in outvote.report()["findings"]}


@pytest.mark.parametrize("version", [1, 2, 3, 4, 5])
def test_a_store_is_reported_and_takes_a_new_run(outvote, version):
    outvote.panel({name: piped() for name in "abcde"})
    restore(outvote, version)

    outvote("report", status=1)
    report = outvote.report()
    assert report["cases"] == 4
    assert sorted(
        (bytes.fromhex(finding["input_hex"]), finding["verdict"], finding["outliers"])
        for finding in report["findings"]
    ) == [(b"!", "outlier", ["d"]), (b"#", "outlier", ["e"]), (b"?", "ambiguous", [])]
    assert [finding["cases"] for finding in report["findings"]] == [1, 1, 1]
    assert {row["name"]: row["charged"] for row in report["ranking"] if row["charged"]} == {
        "d": 1,
        "e": 1,
    }

    outvote("run", "--cases", 5, "--jobs", 1, status=0)
    assert outvote.report()["previous"]
    assert len(outvote("list", "--state", "fixed", status=0).stdout.splitlines()) == 3


@pytest.mark.parametrize("version", [1, 2, 3, 4, 5])
def test_the_open_findings_of_a_store_stay_listed_when_a_new_run_misses_them(outvote, version):
    outvote.panel(FAULTY, inputs={"mutate": False})
    restore(outvote, version)
    outvote("run", "--fail-on", "new", status=0)
    assert ids_by_input(outvote).keys() == {b"!", b"#", b"?"}
    assert len(outvote("list", "--state", "all", status=0).stdout.splitlines()) == 3


def test_reading_a_store_of_format_1_leaves_it_as_it_is(outvote):
    outvote.panel(FAULTY)
    file = restore(outvote, 1)
    with closing(sqlite3.connect(file)) as store:
        [[finding]] = store.execute("SELECT id FROM cause LIMIT 1")
    before = file.read_bytes()
    assert finding in outvote("show", finding, status=0).stdout
    assert file.read_bytes() == before


def test_the_ids_of_format_1_still_resolve_and_their_findings_are_not_new(outvote):
    outvote.panel(FAULTY, seeds=["why?", "wow!", "no. #1"], inputs={"mutate": False})
    restore(outvote, 1)
    outvote("report", status=1)
    old = ids_by_input(outvote)

    outvote("run", "--fail-on", "new", status=0)
    new = ids_by_input(outvote)
    # The member that refused `#` now crashes on it, which is another fault.
    assert {data for data in old if new[data] == old[data]} == {b"!", b"?"}
    assert outvote.report()["previous"]["not_met_now"] == [old[b"#"]]
    assert new[b"!"] in outvote("show", old[b"!"], status=0).stdout
    outvote("replay", old[b"!"], status=1)
    outvote("rule", old[b"!"], "--invalid", "--reason", "It is undefined.", status=0)
    outvote("report", "--fail-for", "d", status=0)


def test_a_store_of_format_4_keeps_what_its_baseline_answered(outvote):
    outvote.panel(FAULTY)
    with closing(sqlite3.connect(restore(outvote, 4))) as store, store:
        store.execute("INSERT INTO baseline VALUES (1, 3, 'old', '')")
        # The input is named by the start of the hash of `!`, which the baseline echoes.
        store.execute("INSERT INTO baseline_answer VALUES (1, 3, '5fbb498e55', 0, x'21')")
    outvote("report", "--fail-on", "regression", status=1)
    regressed = [f["input_hex"] for f in outvote.report()["findings"] if f["regressed"] == ["d"]]
    assert regressed == ["21"]
