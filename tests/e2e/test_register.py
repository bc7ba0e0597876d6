"""What becomes of a planted finding over several runs in one store."""

import json
import sqlite3
import sys
from contextlib import closing

from conftest import piped
from scripted import scripted


def panel(outvote, seeds=("fine",), **faulty):
    members = {name: piped() for name in "abcdef"} | faulty
    for old in (outvote.folder / "seeds").glob("*"):
        old.unlink()
    outvote.panel(members, seeds, inputs={"mutate": False})


def run(outvote, *flags, status):
    outvote("run", "--jobs", 1, *flags, status=status)
    return outvote.report()["findings"]


def register(outvote):
    lines = outvote("list", "--json", "--state", "all", status=0).stdout.splitlines()
    return {entry["id"]: entry for entry in map(json.loads, lines)}


def parts(entry):
    return {part["name"]: part["state"] for part in entry["implementations"]}


def test_a_finding_that_the_cases_miss_stays_on_its_teams_page(outvote):
    panel(outvote, ["an X"], f=piped("wrong=X"))
    (first,) = run(outvote, status=1)
    panel(outvote, f=piped("wrong=X"))
    (again,) = run(outvote, "--fail-on", "new", status=0)
    assert (again["id"], again["cases"], again["novelty"]) == (first["id"], 0, "known")
    assert first["id"] in outvote.read("teams/f.md")


def test_each_implementation_is_fixed_and_back_by_itself_under_its_own_id(outvote):
    def listed(*flags, status):
        return {f["id"]: f["novelty"] for f in run(outvote, *flags, status=status)}

    panel(outvote, ["an X"], e=piped("wrong=X"), f=piped("wrong=X"))
    keys = {finding["implementation"]: finding["id"] for finding in run(outvote, status=1)}
    of_e, of_f = keys["e"], keys["f"]

    panel(outvote, ["an X"], e=piped(version="2"), f=piped("wrong=X"))
    assert listed("--fail-on", "new", status=0) == {of_f: "known"}
    assert parts(register(outvote)[of_e]) == {"e": "fixed"}
    assert "fixed in version `2`" in outvote.read("teams/e.md")

    panel(outvote, e=piped("wrong=X"), f=piped("wrong=X"))
    assert listed("--fail-on", "new", status=1) == {of_e: "back", of_f: "known"}
    outvote("report", "--fail-on", "new", "--fail-for", "f", status=0)

    panel(outvote)
    assert run(outvote, status=0) == []
    assert register(outvote)[of_e]["state"] == "fixed"
    assert "fixed in run 4" in outvote("show", of_e, status=0).stdout

    panel(outvote, f=piped("wrong=X"))
    assert listed(status=1) == {of_f: "back"}


def test_a_skip_or_an_absence_is_no_fix(outvote):
    panel(outvote, ["an X"], f=piped("wrong=X"))
    key = run(outvote, status=1)[0]["id"]
    run(outvote, "--only", "a,b,c", status=0)
    run(outvote, "--only", "a,f", status=1)
    panel(outvote, f=piped("skip=X"))
    run(outvote, status=0)
    assert parts(register(outvote)[key]) == {"f": "open"}
    assert "could not check" in outvote.read("teams/f.md")
    assert key in outvote("replay", "--all", status=125).stdout

    panel(outvote, f=piped("wrong=X"))
    assert [f["id"] for f in run(outvote, "--fail-on", "new", status=0)] == [key]
    outvote("replay", "--all", status=1)
    panel(outvote)
    outvote("replay", "--all", status=0)
    assert register(outvote)[key]["state"] == "fixed"


def test_another_fault_on_the_same_input_is_new_and_no_fix(outvote):
    panel(outvote, ["an X"], f=piped("wrong=X"))
    key = run(outvote, status=1)[0]["id"]
    panel(outvote, f=piped("crash=X"))
    (crash,) = run(outvote, "--fail-on", "new", status=1)
    assert crash["id"] != key
    assert register(outvote)[key]["state"] == "withdrawn"


def test_a_finding_splits_when_only_one_variant_is_cured(outvote):
    def install(triggers):
        planted = f"""
            if me == "e" and any(word in data for word in {triggers}):
                print("parse.c:12: assertion failed", file=sys.stderr, flush=True)
                os.abort()
        """
        outvote.panel(scripted(outvote, planted), ["a <", "b @"], inputs={"mutate": False})

    install([b"<", b"@"])
    (finding,) = run(outvote, status=1)
    assert len(finding["variants"]) == 1
    install([b"@"])
    (rest,) = run(outvote, "--fail-on", "new", status=0)
    assert (rest["id"], rest["input_hex"], rest["variants"]) == (finding["id"], b"@".hex(), [])
    states = {entry["input_hex"]: entry["state"] for entry in register(outvote).values()}
    assert states == {b"<".hex(): "fixed", b"@".hex(): "open"}

    install([b"<", b"@"])
    assert [f["novelty"] for f in run(outvote, "--fail-on", "new", status=1)] == ["back"]


def test_a_flaky_finding_stays_open_until_it_is_steady(outvote):
    flaky = 'if me == "e" and b"X" in data and os.urandom(1)[0] < 128: out = b"oops"'
    outvote.panel(scripted(outvote, flaky), [f"X{n}" for n in range(30)], inputs={"mutate": False})
    keys = {f["id"] for f in run(outvote, status=1)}
    outvote.panel(scripted(outvote, flaky), ["fine"] * 30, inputs={"mutate": False})
    assert {f["id"] for f in run(outvote, "--fail-on", "new", status=0)} == keys
    scripted(outvote, "pass")
    run(outvote, status=0)
    assert {entry["state"] for entry in register(outvote).values()} == {"fixed"}


def test_a_settled_id_does_not_keep_the_others_from_being_replayed(outvote):
    panel(outvote, ["an X", "a Y"], f=piped("wrong=X", "crash=Y"))
    settled, other = (finding["id"] for finding in run(outvote, status=1))
    outvote("rule", settled, "--invalid", "--reason", "undefined", status=0)
    done = outvote("replay", settled, other, status=1)
    assert other in done.stdout and f"settled {settled}" in done.stderr


def test_a_merge_asks_the_earlier_findings_that_its_shards_did_not_know(outvote):
    panel(outvote, ["an X", "a Y"], f=piped("wrong=X", "crash=Y"))
    keys = {f["input_hex"]: f["id"] for f in run(outvote, status=1)}
    panel(outvote, ["fine", "good"], f=piped("wrong=X"))
    for shard in (0, 1):
        outvote("run", "--shard", f"{shard}/2", "--out", shard, status=0)
    outvote("merge", 0, 1, "--fail-on", "new", status=0)
    states = {key: entry["state"] for key, entry in register(outvote).items()}
    assert states == {keys[b"X".hex()]: "open", keys[b"Y".hex()]: "fixed"}


def test_an_earlier_run_is_reported_apart_from_the_latest(outvote):
    panel(outvote, ["an X"], f=piped("wrong=X"))
    key = run(outvote, status=1)[0]["id"]
    panel(outvote)
    run(outvote, status=0)
    outvote("report", "--run", 1, status=1)
    assert [f["id"] for f in outvote.report("outvote-out/runs/1")["findings"]] == [key]
    assert outvote.report()["findings"] == []
    assert "the latest run" in outvote("report", "--run", 3, status=2).stderr


def test_a_command_states_its_version(outvote):
    tell = [sys.executable, "-c", "print('tool 4.2'); print('more')"]
    members = {
        "a": {"command": ["cat"], "version": tell},
        "b": {"command": ["cat"], "version": "9.1"},
        "c": {"command": ["cat"], "version": ["false"]},
    }
    outvote.panel(members, inputs={"mutate": False})
    run(outvote, status=0)
    report = outvote.report()
    assert {row["name"]: row["version"] for row in report["ranking"]} == {
        "a": "tool 4.2",
        "b": "9.1",
        "c": "",
    }
    assert any(
        "c has no version, since its version command failed" in notice
        for notice in report["notices"]
    )


def test_runs_that_repeat_share_their_cores_and_leave_the_register_as_if_each_were_scored(outvote):
    def stored(statement):
        with closing(sqlite3.connect(outvote.folder / "outvote-out/outvote.db")) as store, store:
            return store.execute(statement).fetchall()

    def shown():
        outvote("report", status=1)
        return register(outvote), outvote.report(), outvote.read("index.html")

    # e's fault is fixed after the first stretch, and is back after the second.
    for faults in (["wrong=X"], [], ["wrong=X"]):
        panel(outvote, ["an X", "a Y"], e=piped(*faults), f=piped("wrong=Y"))
        for _ in range(7):
            run(outvote, "--seed", 1, status=1)
    assert stored("SELECT count(*) FROM cause")[0][0] <= 8
    assert stored("SELECT sum(repeats) FROM run")[0][0] >= 12
    quickly = shown()
    assert sorted(parts(entry).popitem() for entry in quickly[0].values()) == [
        ("e", "back"),
        ("f", "open"),
    ]
    stored("UPDATE run SET repeats = 0")
    assert shown() == quickly
    outvote("report", "--run", 5, status=1)
    assert len(outvote.report("outvote-out/runs/5")["findings"]) == 2
