"""`check` names each planted mistake, and accuses no correct adapter."""

import re
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from scripted import scripted

PYTHON = [sys.executable, "-B", "-S"]
SEEDS = ("some words", "few")
PARSER = f"""
import json, sys
sys.path.insert(0, {str(ROOT / "transports" / "sdk")!r})
import outvote

def run(data):
    if "--stops-at-nul" in sys.argv:
        data = data.partition(b"\\0")[0]
    try:
        return json.dumps(json.loads(data.decode()))
    except ValueError as error:
        raise outvote.Refuse(error)

outvote.serve(run)
"""


def mistaken(*arguments, **keys):
    return {"pipe": [*PYTHON, str(Path(__file__).with_name("mistaken.py")), *arguments], **keys}


def remarks(output):
    """By implementation: the headings of what is said about it."""
    found = {}
    for line in output.splitlines():
        if heading := re.fullmatch(r"(\S+).*: (ok|FAILED|left out)", line):
            current = found[heading[1]] = []
        elif re.match(r"  (problem|note): ", line):
            current.append(line.strip())
    return found


def check(outvote, suspect, status, **sections):
    outvote.panel({"suspect": suspect, "sound": mistaken("none")}, seeds=SEEDS, **sections)
    output = outvote("check", status=status).stdout
    assert remarks(output)["sound"] == []
    return remarks(output)["suspect"], " ".join(output.split())


@pytest.mark.parametrize(
    ("mistake", "title", "words"),
    [
        ("id", "a wrong id", "Copy each request's id"),
        ("status", "a malformed reply", '"OK"'),
        ("nul", "truncation at NUL", "input's length"),
        ("utf8", "mangled invalid UTF-8", "bytes as they are"),
        ("strict-utf8", "failure on invalid UTF-8", "UnicodeDecodeError"),
        ("empty", "failure on empty input", "IndexError"),
        ("large", "failure on large input", "line too long"),
        ("random", "differing answers to the same input", "random numbers"),
        ("leak", "state leaks between cases", "reset it"),
        ("crash", "failure on every input tried", "always dies"),
    ],
)
def test_a_mistake_is_named_with_its_cure(outvote, mistake, title, words):
    found, output = check(outvote, mistaken(mistake), status=2)
    # A sampled mutant may trip the same mistake, and that is only a note.
    assert [one for one in found if not one.startswith("note:")] == [f"problem: {title}"]
    assert words in output


def test_a_missing_flush_is_told_from_a_hang(outvote):
    hangs = {"pipe": ["sleep", "600"], "start_timeout": "100ms"}
    outvote.panel({"buffers": mistaken("flush", start_timeout="5s"), "hangs": hangs})
    found = remarks(outvote("check", status=2).stdout)
    assert found == {"buffers": ["problem: no flush"], "hangs": ["problem: cannot start"]}


def test_logs_on_stdout_break_binary_framing(outvote):
    found, output = check(outvote, mistaken("logs", "--binary", framing="binary"), status=2)
    assert found == ["problem: logs on stdout"]
    assert "parsing the input now" in output


def test_logs_on_stdout_are_only_noted_under_hex_framing(outvote):
    found, output = check(outvote, mistaken("logs"), status=0)
    assert found == ["note: logs on stdout"]
    assert "parsing the input now" in output


def test_the_others_are_checked_when_one_cannot_start(outvote):
    found, output = check(outvote, {"pipe": ["./no-such-adapter"]}, status=2)
    assert found == ["problem: cannot start"]
    assert "no-such-adapter" in output
    assert "1 of 2 implementations passed; 1 failed" in output


def test_an_optional_one_may_be_missing(outvote):
    found, _ = check(outvote, {"pipe": ["./no-such-adapter"], "optional": True}, status=0)
    assert found == ["note: cannot start"]


def test_a_difference_that_the_comparison_passes_over_is_no_mistake(outvote):
    found, _ = check(outvote, mistaken("random"), status=0, compare={"as": "status"})
    assert found == []


def test_damaged_inputs_need_not_be_survived_if_none_is_ever_sent(outvote):
    found, _ = check(outvote, mistaken("empty"), status=0, inputs={"mutate": False})
    assert found == ["note: failure on empty input"]


def test_a_lone_run_need_not_be_survived_if_every_case_is_a_sequence(outvote):
    outvote.panel({"machine": mistaken("empty")}, seeds=("#outvote steps\nrun 61\n",))
    found = remarks(outvote("check", status=0).stdout)
    assert found == {"machine": ["note: failure on empty input"]}


def test_a_parser_that_takes_nul_for_the_end_passes_with_a_note(outvote):
    parser = [*PYTHON, str(outvote.write("parser.py", PARSER))]
    panel = {"strict": {"pipe": parser}, "lenient": {"pipe": [*parser, "--stops-at-nul"]}}
    outvote.panel(panel, seeds=("[", '["some words"]'))
    found = remarks(outvote("check", status=0).stdout)
    assert found == {"strict": [], "lenient": ["note: truncation at NUL"]}


def test_correct_adapters_of_other_kinds_pass(outvote, planted_library):
    outvote.panel(
        {
            "library": {"ffi": planted_library},
            "command": {"command": ["cat"]},
            "constant": {"command": ["echo", "same"]},
        }
    )
    found = remarks(outvote("check", status=0).stdout)
    assert found == {"library": [], "command": [], "constant": []}


def test_a_compiler_passes(outvote):
    compiler = {"command": ["cc", "-fsyntax-only", "-w", "{input}"], "suffix": ".c"}
    outvote.panel({"cc": compiler}, seeds=("int main(void) { return 0; }\n",))
    assert remarks(outvote("check", status=0).stdout) == {"cc": []}


def test_an_unsteady_compiled_program_is_not_held_against_an_adapter(outvote):
    noise = ["od", "-N16", "/dev/urandom"]
    outvote.panel({"compiler": {"compile": ["cp", "{input}", "{output}"], "command": noise}})
    found = remarks(outvote("check", status=0).stdout)
    assert found == {"compiler": ["note: differing answers to the same input"]}


def test_a_first_start_that_is_slow_is_not_taken_for_a_missing_flush(outvote):
    cold = 'if not os.path.exists("warm"): open("warm", "w"); time.sleep(600)'
    members = scripted(outvote, "pass", "a", at_start=cold)
    outvote.panel(members, defaults={"start_timeout": "3s"})
    said = outvote("check", status=2).stdout
    assert "problem: slow start" in said and "`start_timeout`" in said and "flush" not in said
