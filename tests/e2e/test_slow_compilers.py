"""Panels whose members compile each case: shared and kept builds, helpers, samples and swaps."""

import re
import subprocess
import sys

import pytest

# A "compiler" of shell scripts that notes how many inputs each call gets. It refuses `BAD`, and
# the planted one makes `sum` subtract.
COMPILER = """\
#!/bin/sh
name=$1 output=$2
shift 2
echo "$name $#" >>compiles
if grep -q BAD "$@"; then echo refused >&2; exit 1; fi
index=0
for input; do
  echo "if [ \\"\\$1\\" = $index ]; then"
  if [ "$name" = planted ]; then sed 's/$1 + $2/$1 - $2/' "$input"; else cat "$input"; fi
  printf '\\nfi\\n'
  index=$((index + 1))
done >"$output"
"""

SHAPES = """\
prologue if sum
  sum() { echo $(($1 + $2)); }
prologue if twice
  twice() { sum "$1" "$1"; }
prologue if product
  product() { echo $(($1 * $2)); }

type Program
  :
    echo start
    <Line*1..6>

type Line
  say 6: echo <0..9>
  add: sum <0..9> <0..9>
  double: twice <0..9>
  multiply 3: product <0..9> <0..9>
"""


def compiling(name, **keys):
    compile_ = ["./compiler", name, "{output}", "{input}"]
    return {"compile": compile_, "command": ["sh", "{output}", "{index}"], "batch": 20, **keys}


def set_up(outvote, names=("a", "b", "planted"), name="outvote.toml", **members):
    outvote.write("compiler", COMPILER).chmod(0o755)
    outvote.write("lines.shapes", SHAPES)
    inputs = {"shapes": "lines.shapes", "mutate": False}
    panel = outvote.panel({one: compiling(one) for one in names} | members, (), inputs=inputs)
    panel.rename(outvote.folder / name)


def compiles(outvote, name):
    lines = (line.split() for line in (outvote.folder / "compiles").read_text().splitlines())
    return [int(count) for who, count in lines if who == name]


def test_cases_share_a_compile_and_only_one_that_fails_alone_is_refused(outvote):
    set_up(outvote)
    for number in range(40):
        outvote.write(f"in/{number:02}", "BAD" if number == 25 else f"echo {number}")
    votes = outvote.votes("--only", "a", "in")
    answers = [vote["answers"]["a"] for vote in votes]
    assert [n for n, answer in enumerate(answers) if answer["status"] != "ok"] == [25]
    assert all(bytes.fromhex(answers[n]["hex"]) == b"%d\n" % n for n in range(40) if n != 25)
    assert compiles(outvote, "a")[0] == 20 and len(compiles(outvote, "a")) < 15


def test_a_finding_is_a_short_program_that_cost_few_compiles_and_was_confirmed_alone(outvote):
    set_up(outvote)
    summary = outvote("run", "--cases", 60, "--seed", 1, "--jobs", 1, status=1).stdout
    findings = outvote.report()["findings"]
    assert {finding["implementation"] for finding in findings} == {"planted"}
    assert all(finding["confirmation"]["stability"] == "repeatable" for finding in findings)
    program = bytes.fromhex(findings[0]["input_hex"]).decode()
    assert "sum() {" in program and "product" not in program and len(program.splitlines()) <= 4
    assert "\n      echo start\n" in summary and "sum() {" not in summary
    assert 1 in compiles(outvote, "planted")
    assert len(compiles(outvote, "planted")) < 60 * len(findings)
    script = outvote.folder / "outvote-out" / findings[0]["folder"] / "reproduce.py"
    assert subprocess.run([sys.executable, script], capture_output=True).returncode == 1


@pytest.mark.parametrize(
    ("program", "compiled"),
    [
        ('ls "$TMPDIR"; touch "$TMPDIR/left"', 1),
        ('ls "$TMPDIR"; rm "$TMPDIR/input"', 3),
    ],
)
def test_a_program_is_compiled_once_unless_it_spoils_its_files(outvote, program, compiled):
    set_up(outvote, ["a"], a=compiling("a", batch=1))
    outvote.write("in", program)
    votes = outvote.votes("in", "in", "in")
    assert {bytes.fromhex(vote["answers"]["a"]["hex"]) for vote in votes} == {b"input\noutput\n"}
    assert compiles(outvote, "a") == [1] * compiled


def test_a_batch_needs_its_placeholders(outvote):
    set_up(outvote, ["a"], a=compiling("a", command=["sh", "{output}"]))
    assert "batch needs a compile" in outvote("check", status=2).stderr


def test_several_members_are_swapped_at_once(outvote):
    faulty = {"c": compiling("planted"), "d": compiling("planted")}
    set_up(outvote, "abcdefg", name="mended.toml")
    set_up(outvote, "abefg", **faulty)
    outvote("run", "--cases", 20, "--seed", 1, "--jobs", 1, status=1)
    outvote("replay", status=1)
    done = outvote("replay", "--json", "--swap", "c=mended.toml", "--swap", "d=mended.toml")
    assert done.returncode == 0
    assert len(done.stdout.splitlines()) == len(outvote.report()["findings"]) >= 2
    twice = ("--swap", "c=mended.toml") * 2
    assert "given twice for c" in outvote("replay", *twice, status=2).stderr


def test_sample_prints_or_saves_the_cases_of_a_seed_and_runs_nobody(outvote):
    set_up(outvote, ["a"], a={"pipe": ["./not-built"]})
    shown = outvote("sample", "--cases", 30, "--seed", 4, "--avoid", "multiply", status=0).stdout
    assert len(re.findall(r"^Case \d+ of seed 4", shown, re.MULTILINE)) == 30
    assert "product" not in shown
    outvote("sample", "--cases", 30, "--seed", 4, "--avoid", "multiply", "-o", "some", status=0)
    programs = [(outvote.folder / f"some/4-{number}").read_text() for number in range(1, 31)]
    assert "".join(programs) == "".join(re.findall(r"^  \| (.*\n)", shown, re.MULTILINE))
    for program in programs:
        body = program[program.index("echo start") :]
        assert ("twice() {" in program) == ("twice" in body)
        assert ("sum() {" in program) == ("sum" in body or "twice" in body)
    assert any("twice" in program for program in programs)
    assert "is there already" in outvote("sample", "--seed", 4, "-o", "some", status=2).stderr


def test_sample_says_so_if_the_panel_generates_nothing(outvote):
    outvote.panel({"a": {"command": ["cat"]}}, inputs={"mutate": False})
    assert "generates no cases" in outvote("sample", status=2).stderr
