"""Past each limit of docs/reference/limits.md, one message names it before anything runs."""

import os
import subprocess

import pytest
from conftest import PROGRAM, piped

MIB = 1 << 20
PAIR = {"a": piped(), "b": piped()}


def sparse(outvote, name, size):
    os.truncate(outvote.write(name, ""), size)


def refusal(outvote, *arguments):
    (message,) = outvote(*arguments, status=2).stderr.splitlines()
    return message


@pytest.mark.parametrize("command", [("run",), ("vote", "seeds")])
def test_an_input_that_is_too_large_is_named(outvote, command):
    outvote.panel(PAIR)
    sparse(outvote, "seeds/large", 256 * MIB + 1)
    assert "large is too large: an input may be at most 256 MiB" in refusal(outvote, *command)


def test_an_input_or_a_panel_without_end_is_refused(outvote):
    outvote.panel(PAIR)
    assert "an input may be at most" in refusal(outvote, "vote", "/dev/zero")
    assert "a text file may be at most" in refusal(outvote, "run", "--panel", "/dev/zero")


def test_a_corpus_that_is_too_large_is_refused_unread(outvote):
    outvote.panel(PAIR)
    for number in range(17):
        sparse(outvote, f"seeds/large{number}", 256 * MIB)
    assert "`corpus` may hold at most 4 GiB" in refusal(outvote, "run")


@pytest.mark.parametrize(
    ("sections", "limit"),
    [
        ({"inputs": {"max_size": "257MiB"}}, "max_size is at most 256MiB"),
        ({"defaults": {"output_limit": "3GiB"}}, "output_limit is at most 2GiB"),
        ({"defaults": {"instances": 1025}}, "1024"),
    ],
)
def test_a_setting_past_its_limit_is_named(outvote, sections, limit):
    outvote.panel(PAIR, **sections)
    assert limit in refusal(outvote, "run")


def test_a_panel_that_is_too_large_is_refused(outvote):
    outvote.panel({f"n{number}": piped() for number in range(251)})
    assert "at most 250 implementations" in refusal(outvote, "run")


@pytest.mark.parametrize("form", ["[{}]", "{} = 1", "x = {{ {} = 1 }}"])
@pytest.mark.parametrize("part", ["a", '"a" '])
def test_a_name_with_too_many_dots_is_refused(outvote, form, part):
    dots = "." * 99
    harmless = f'name = """\n{dots}""" # {dots}\n'
    outvote.write("outvote.toml", harmless + form.format(".".join([part] * 200_000)))
    assert "outvote.toml:3: a dotted name may have at most 16 parts" in refusal(outvote, "run")


def test_running_out_of_memory_is_named(outvote):
    def limited(*arguments):
        command = ["sh", "-c", 'ulimit -v 200000; exec "$@"', "sh", PROGRAM, *arguments]
        return subprocess.run(command, cwd=outvote.folder, capture_output=True, text=True)

    if limited("--version").returncode != 0:
        pytest.skip("a build with sanitizers cannot start under a limit on address space")
    outvote.panel({"a": piped(), "b": piped()})
    sparse(outvote, "seeds/large", 250 * MIB)
    done = limited("run")
    assert (done.returncode, "outvote: out of memory" in done.stderr) == (2, True), done.stderr


def test_a_panel_that_nests_too_deeply_is_refused(outvote):
    outvote.write("outvote.toml", "name = " + "[" * 100_000)
    assert "outvote.toml:1:" in refusal(outvote, "run")


@pytest.mark.parametrize(
    ("key", "text", "limit"),
    [
        ("grammar", 'a = "a"\n' + ";\n" * MIB, "at most 1 MiB"),
        ("grammar", "a = " + "(" * 101 + '"a"' + ")" * 101, "at most 100 deep"),
        ("grammar", 'a = 1000001"a"', "at most 1000000"),
        ("shapes", "type A\n  = a\n" + "#\n" * MIB, "at most 1 MiB"),
        ("shapes", "depth 33\ntype A\n  = a\n", "from 1 to 32"),
        ("shapes", "".join(f"type T{n}\n  = a\n" for n in range(2001)), "more than 2000 types"),
    ],
    ids=["abnf size", "abnf nesting", "abnf count", "shapes size", "shapes depth", "shapes types"],
)
def test_a_grammar_past_a_limit_is_refused(outvote, key, text, limit):
    outvote.write("source", text)
    outvote.panel(PAIR, inputs={key: "source"})
    assert limit in refusal(outvote, "run")


def test_an_answer_that_nests_too_deeply_is_compared_as_bytes(outvote):
    outvote.panel(PAIR, seeds=["[" * 200_000 + "]" * 200_000], compare={"as": "json"})
    assert outvote.votes("seeds", status=0)[0]["verdict"] == "agree"


def test_a_vector_that_nests_too_deeply_is_refused(outvote):
    outvote.panel(PAIR)
    outvote.write("deep.json", '{"input": 1, "expected": ' + "[" * 200_000 + "]" * 200_000 + "}")
    assert "nested too deeply" in refusal(outvote, "test", "deep.json")
