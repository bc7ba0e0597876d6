"""`outvote rule`, the rulings file, and what a ruling does to reports and exit statuses."""

import shutil
import sys
import tomllib

import pytest
from conftest import ROOT, piped

WHY = ("--reason", "the spec says so", "--cite", "section 4")


def panel(outvote, *faults, seeds=("X", "fine"), **members):
    members = {"a": piped(), "b": piped(), "c": piped(*faults), **members}
    outvote.panel(members, seeds=seeds, inputs={"mutate": False})


def run(outvote, *arguments, status):
    outvote("run", "--jobs", 1, *arguments, status=status)
    return outvote.report()["findings"]


def rulings(outvote):
    return tomllib.loads((outvote.folder / "rulings.toml").read_text())["ruling"]


def charged(outvote):
    return {row["name"]: row["charged"] for row in outvote.report()["ranking"]}


def test_a_ruling_for_the_minority_reverses_the_blame_everywhere(outvote):
    panel(outvote, "wrong=X")
    (finding,) = run(outvote, status=1)
    key = finding["id"]
    assert charged(outvote) == {"a": 0, "b": 0, "c": 1}
    assert key not in outvote.read("teams/a.md")
    outvote("report", "--fail-for", "a", status=0)
    outvote("report", "--fail-for", "c", status=1)

    assert "It blames a and b." in outvote("rule", key[:4], "--right", "c", *WHY, status=0).stdout
    outvote("report", "--fail-for", "c", status=0)
    outvote("report", "--fail-for", "a", status=1)
    blames = [(f["implementation"], f["confidence"]) for f in outvote.report()["findings"]]
    assert sorted(blames) == [("a", "strong"), ("b", "strong")]
    assert charged(outvote) == {"a": 1, "b": 1, "c": 0}
    ranking = outvote.read("ranking.md")
    assert ranking.index("teams/c.md") < ranking.index("teams/a.md")
    assert "section 4" in outvote.read("teams/a.md")
    assert outvote.votes("seeds/0000", status=1)[0]["outliers"] == ["a", "b"]
    assert outvote.votes("seeds/0000", "--no-rulings", status=1)[0]["outliers"] == ["c"]

    # As on another machine: no store, other names, and a campaign that never meets the input.
    shutil.rmtree(outvote.folder / "outvote-out")
    shutil.rmtree(outvote.folder / "seeds")
    outvote.panel({"x": piped(), "y": piped()}, seeds=["fine"], inputs={"mutate": False})
    blames = [(f["implementation"], f["former_ids"]) for f in run(outvote, status=1)]
    assert sorted(blames) == [("x", [key]), ("y", [key])]
    assert outvote.report()["cases"] == 1


STRICT_ABOUT_SIGNS = """\
import sys, outvote

def run(text):
    for sign, name in zip("~^$%&", ["tilde", "caret", "dollar", "percent", "ampersand"]):
        if sign.encode() in text:
            raise outvote.Refuse(f"a {name} is reserved")
    if b"!" in text or ("strict" in sys.argv and (b"<<" in text or b";" in text)):
        raise outvote.Refuse("stray sign")
    return text

outvote.serve(run)
"""


def test_a_finding_that_rulings_have_made_of_two_stays_whole_when_it_is_tracked(outvote):
    outvote.write("signs.py", STRICT_ABOUT_SIGNS)
    keys = {"env": {"PYTHONPATH": str(ROOT / "transports/sdk")}, "coverage": False}
    members = {
        name: {"pipe": [sys.executable, "-B", "signs.py", name], **keys}
        for name in ["a", "b", "strict"]
    }
    reserved = [sign + str(number) for sign in "~^$%&!" for number in range(4)]
    outvote.panel(members, seeds=["<<", ";", *reserved], inputs={"mutate": False})
    ids = [finding["id"] for finding in run(outvote, status=1)]
    assert len(ids) == 2
    outvote("rule", *ids, "--right", "strict", *WHY, status=0)
    outvote("report", status=1)
    joined = outvote.report()["findings"]
    assert [len(finding["variants"]) for finding in joined] == [1, 1]
    outvote(
        "rule", *(finding["id"] for finding in joined), "--known", "https://a.invalid", status=0
    )
    outvote("report", status=0)


def test_a_ruling_answers_a_question_for_the_spec(outvote):
    panel(outvote, "wrong=X", d=piped("wrong=X"))
    (finding,) = run(outvote, status=1)
    question = outvote.read("spec-questions.md")
    assert finding["id"] in question
    outvote("rule", finding["id"], "--right", "c", *WHY, status=0)
    outvote("report", status=1)
    assert [finding["topic"] for finding in outvote.report()["findings"]] == ["outlier"] * 2
    assert charged(outvote) == {"a": 1, "b": 1, "c": 0, "d": 0}
    assert outvote.read("spec-questions.md") != question
    for decision in (["--allow", "a,c"], ["--invalid"]):
        outvote("rule", finding["id"], *decision, *WHY, status=0)
        outvote("report", status=0)
        assert set(charged(outvote).values()) == {0}
    assert [ruling["kind"] for ruling in rulings(outvote)] == ["invalid"]
    outvote("rule", finding["id"], "--forget", status=0)
    outvote("report", status=1)


def test_everybody_can_be_wrong_alike_and_stays_so_once_that_is_known(outvote):
    panel(outvote)
    assert run(outvote, status=0) == []
    outvote("rule", "--input", "-", "--expect-refusal", *WHY, stdin=b"\0\xff", status=0)
    assert rulings(outvote)[0]["input_hex"] == "00ff"
    outvote("report", status=1)
    keys = {finding["implementation"]: finding["id"] for finding in outvote.report()["findings"]}
    assert sorted(keys) == ["a", "b", "c"]
    outvote("rule", keys["a"], "--known", "https://example.org/1", status=0)
    outvote("report", "--fail-for", "a", status=0)
    outvote("report", "--fail-for", "b", status=1)
    outvote("rule", keys["b"], keys["c"], "--known", "https://example.org/2", status=0)
    assert run(outvote, status=0)[0]["outliers"] == ["a", "b", "c"]


def test_an_answer_that_nobody_gives_is_not_held_against_the_findings_other_cases(outvote):
    panel(outvote, "wrong=X", seeds=["X", "1X", "X2", "3X3"])
    (finding,) = run(outvote, status=1)
    outvote("rule", finding["id"], "--expect", "neither", *WHY, status=0)
    outvote("report", status=1)
    assert outvote.report()["findings"][0]["outliers"] == ["a", "b", "c"]
    assert charged(outvote)["a"] <= 1
    assert charged(outvote)["c"] == 4


def test_a_known_finding_fails_no_run_goes_stale_and_can_come_back(outvote):
    panel(outvote, "wrong=X")
    (finding,) = run(outvote, status=1)
    outvote("rule", finding["id"], "--known", "https://example.org/7", status=0)
    assert run(outvote, status=0)[0]["novelty"] == "known"
    panel(outvote)
    assert run(outvote, status=0) == []
    assert [ruling["link"] for ruling in outvote.report()["stale"]] == ["https://example.org/7"]
    panel(outvote, "wrong=X")
    assert run(outvote, status=0)[0]["novelty"] == "back"


@pytest.mark.parametrize(
    "text", ["", "'''\"\"\"\\", "#include\n[[ruling]]\n'", "a \r\n\tb\n", "\n# é\n", "\u202e\x7f"]
)
def test_any_input_and_everybodys_comments_survive_a_rewrite(outvote, text):
    outvote.panel({"cat": {"command": ["cat"]}})
    outvote.write("in", text)
    outvote("rule", "--input", "in", "--expect", "wrong", *WHY, status=0)
    path = outvote.folder / "rulings.toml"
    edited = path.read_text().replace('"expect"', '"expect"  # beside\n# among')
    edited += "\n# about the next\n[[ruling]]\nkind   = 'invalid'\ninput = '#'"
    path.write_bytes(edited.replace("\n", "\r\n").encode("utf-8-sig"))
    assert outvote.votes("in", status=1)[0]["outliers"] == ["cat"]

    outvote("rule", "--input", "in", "--expect-file", "in", *WHY, status=0)
    assert outvote.votes("in", status=0)[0]["verdict"] == "agree"
    assert len(rulings(outvote)) == 2
    for kept in (b"# beside\r\n", b"# among\r\n", b"# about the next\r\n[[ruling]]\r\nkind   = "):
        assert kept in path.read_bytes()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("kind = 'expect'\ninput = 'a'", ':1: a ruling of kind "expect" needs answer'),
        ("kind = 'known'\ninput_hex = 'f'", ":3: input_hex must be pairs of hex digits"),
        ("kind = 'known'\ninput = ''\nlnk = ''", ':4: unknown key "lnk"'),
        ("kind = 'known'\ninput = ''\nfinding = '../x'", ":4: finding must be"),
        ("kind = ", ":2: not valid TOML"),
    ],
)
def test_a_faulty_file_is_refused_before_the_run_and_left_alone(outvote, keys, message):
    outvote.panel({"cat": {"command": ["cat"]}})
    path = outvote.write("rulings.toml", f"[[ruling]]\n{keys}\n")
    assert "rulings.toml" + message in outvote("run", "--cases", 1, status=2).stderr
    assert not (outvote.folder / "outvote-out").exists()
    outvote("rule", "--input", "seeds/0000", "--invalid", *WHY, status=2)
    assert path.read_text() == f"[[ruling]]\n{keys}\n"


def test_a_bad_call_records_nothing(outvote):
    panel(outvote, "crash=X")
    key = run(outvote, status=1)[0]["id"]
    for arguments, message in [
        ([key, "--right", "c", *WHY], "c gave no answer"),
        ([key, "--right", "aa", *WHY], 'the nearest is "a"'),
        ([key, "--right", "a"], "--reason"),
        ([key, "--right", "a", "--invalid", *WHY], "give one of"),
        (["zz", "--invalid", *WHY], "no stored finding"),
    ]:
        assert message in outvote("rule", *arguments, status=2).stderr
    assert not (outvote.folder / "rulings.toml").exists()


def test_commands_that_run_at_once_keep_every_ruling(outvote):
    panel(outvote)
    old = '[[ruling]]\nkind = "invalid"\nmatches = "old{}"\nreason = "r"\n'
    outvote.write("rulings.toml", "".join(map(old.format, range(300))))
    started = [outvote.start("rule", "--matches", f"new{n}", "--invalid", *WHY) for n in range(12)]
    for process in started:
        process.communicate()
    assert [process.returncode for process in started] == [0] * 12
    assert len(rulings(outvote)) == 312
