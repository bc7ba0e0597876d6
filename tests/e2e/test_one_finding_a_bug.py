"""Each bug is listed once, and none is lost. With a small form of `./dev bench faults`."""

import importlib
import json

import pytest
from conftest import PROGRAM, ROOT, piped
from scripted import notice_on, scripted

CORPUS_ONLY = {"mutate": False}
SOUND = {name: piped() for name in "abc"}


@pytest.fixture
def bench(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests" / "bench" / "faults")
    return importlib.import_module("measure")


def test_faults_that_are_planted_in_a_real_library_are_each_listed(bench, tmp_path):
    score = bench.measure(PROGRAM, bench.libraries.TOMLLIB, 1, tmp_path, 6, tmp_path)
    wrong = [error for error in score.errors if error[0] in ("hidden", "false blames", "mixed")]
    assert wrong == []
    assert score.counts["met"] >= 4
    assert score.counts["findings"] <= 1.5 * score.counts["listed"]
    assert 2 * score.counts["three"] > score.counts["judged"]


def test_the_bug_of_the_starter_is_listed_once(outvote):
    outvote("init", status=0)
    outvote("run", "--cases", 20_000, "--seed", 1, status=1)
    [finding] = outvote.report()["findings"]
    assert finding["implementation"] == "planted"


def test_findings_that_a_person_joins_stay_one_in_another_store(outvote):
    members = SOUND | {"d": piped("wrong=!", "wrong=?"), "e": piped("wrong=#")}
    outvote.panel(members, ["a!", "b?", "c#"], inputs=CORPUS_ONLY)
    outvote("run", status=1)
    ids = {bytes.fromhex(f["input_hex"]): f["id"] for f in outvote.report()["findings"]}
    assert "one implementation" in outvote("rule", ids[b"!"], ids[b"#"], "--same", status=2).stderr
    outvote("rule", ids[b"!"], ids[b"?"], "--same", status=0)

    outvote.panel(members, ["what?", "why?", "so!"], inputs=CORPUS_ONLY)
    outvote("run", "--out", "other", status=1)
    [finding] = outvote.report("other")["findings"]
    assert (finding["cases"], [one["joined_by"] for one in finding["variants"]]) == (3, ["person"])

    outvote("rule", ids[b"?"], "--forget", status=0)
    outvote("report", "--out", "other", status=1)
    assert len(outvote.report("other")["findings"]) == 2


def test_failed_vectors_are_listed_with_their_one_bug(outvote):
    for number in range(6):
        outvote.write(f"v/{number}.in", f"text {number}!")
        outvote.write(f"v/{number}.out", f"text {number}!")
    outvote.panel(SOUND | {"d": piped("wrong=!")}, inputs=CORPUS_ONLY, vectors={"paths": ["v"]})
    outvote("run", status=1)
    [finding] = outvote.report()["findings"]
    assert finding["input_hex"] == b"!".hex()
    assert sum(bool(one["vector"]) for one in finding["variants"]) == 6


def test_a_divergence_that_never_recurs_is_shown_with_both_answers(outvote):
    planted = """
        if me == "e" and not os.path.exists("slipped"):
            open("slipped", "w")
            out = b"a slip"
    """
    outvote.panel(scripted(outvote, planted), ["hello"], inputs=CORPUS_ONLY)
    outvote("run")
    assert outvote.report()["findings"] == []
    notice = notice_on(outvote.report(), "did not happen again")
    assert 'e once returned "a slip", where a returned "hello"' in notice


LOGGING = """
    open("asked", "a").write(me + " " + data.hex() + "\\n")
    if me == "e" and b"7" in data: out = b"wrong"
"""


def asked(outvote, member):
    lines = (line.split(" ") for line in (outvote.folder / "asked").read_text().splitlines())
    return [bytes.fromhex(data) for name, data in lines if name == member]


def test_triage_stays_in_the_grammar_if_the_panel_does(outvote):
    inputs = {"grammar": str(ROOT / "fixtures/json/json.abnf"), "mutate": False, "max_size": 40}
    outvote.panel(scripted(outvote, LOGGING), (), inputs=inputs)
    outvote("run", "--cases", 300, "--seed", 1, status=1)
    assert len(asked(outvote, "e")) > 300
    for data in set(asked(outvote, "e")):
        json.loads(data)


def test_reduce_keeps_to_its_tries(outvote):
    outvote.panel(scripted(outvote, LOGGING))
    outvote.write("big", " ".join(f"w{number}x" for number in range(10, 18)) * 3)
    outvote("reduce", "big", "-o", "small", "--tries", 40, status=1)
    assert len(asked(outvote, "e")) <= 80


def test_a_fault_in_all_characters_of_one_length_has_one_trigger(outvote):
    wide = "[c for c in data.decode(errors='ignore') if ord(c) > 0xFFFF]"
    outvote.write(
        "halves.py",
        f"import outvote\noutvote.serve(lambda data: data + b'!' * len({wide}))\n",
    )
    sdk = {"PYTHONPATH": str(ROOT / "transports" / "sdk")}
    planted = {"pipe": ["python3", "-B", "halves.py"], "env": sdk, "coverage": False}
    seeds = [f"a{chr(point)}b" for point in range(0x10000, 0x20000, 0x401)]
    outvote.panel(SOUND | {"planted": planted}, seeds, inputs=CORPUS_ONLY)
    outvote("run", status=1)
    [finding] = outvote.report()["findings"]
    assert finding["trigger"]["text"] == "<U+10000 or above>"
    assert len(finding["variants"]) < 8
