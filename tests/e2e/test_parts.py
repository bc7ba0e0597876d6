"""Cases with named parts, and inputs that keep their form."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import piped

PYTHON = [sys.executable, "-B", "-S"]
GRAMMAR = 'path = 1*("." name)\nname = %x61-7A *6(%x61-7A / DIGIT)\n'
DOCUMENTS = [{"colour": {"tint": False, "hue": 3}, "size": [1, 2]}, {"owner": "é", "sold": False}]
PATH = {"grammar": "path.abnf", "valid": "utf-8", "words_from": "document", "word_rules": "name"}
DOCUMENT = {"corpus": "documents", "valid": "json", "default": "null"}


def lookup(*faults):
    return {"pipe": [*PYTHON, str(Path(__file__).with_name("lookup.py")), *faults]}


def panel(outvote, members, path=PATH, document=DOCUMENT, inputs=None, **sections):
    outvote.write("path.abnf", GRAMMAR)
    for number, value in enumerate(DOCUMENTS):
        outvote.write(f"documents/{number}.json", json.dumps(value))
    inputs = {"parts": {"path": path, "document": document}, **(inputs or {})}
    outvote.panel(members, seeds=(), inputs=inputs, **sections)


def trio(outvote, *faults, **keys):
    panel(outvote, {"a": lookup(), "b": lookup(), "odd": lookup(*faults)}, **keys)


def logged(outvote):
    lines = (outvote.folder / "log").read_text().splitlines()
    return [[bytes.fromhex(text) for text in json.loads(line)] for line in lines]


def cores(outvote):
    return sorted(
        tuple(bytes.fromhex(text).decode() for text in finding["parts_hex"].values())
        for finding in outvote.report()["findings"]
    )


@pytest.mark.parametrize("seed", [1, 2])
def test_each_fault_is_one_finding_whose_parts_are_reduced_together(outvote, seed):
    trio(outvote, "falsy", "digit", path={**PATH, "max_size": 100})
    outvote("run", "--cases", 1500, "--seed", seed, status=1)
    assert cores(outvote) == [(".a", '{"a":false}'), (".a7", "null")]
    report = outvote.report()
    assert all(row["crashes"] == 0 for row in report["ranking"]) and report["skipped_by_all"] == 0
    triggers = sorted(finding["trigger"]["text"] for finding in report["findings"])
    assert sum("document: <anything>" in trigger for trigger in triggers) == 1
    page = outvote.read("teams/odd.md")
    assert (
        'document: {"a":false}' in page
        and "#part" not in page.replace("printf", "\0").split("\0")[0]
    )
    for finding in report["findings"]:
        folder = outvote.folder / "outvote-out/findings" / finding["id"]
        assert outvote.votes(folder / "input")[0]["outliers"] == ["odd"]
        assert subprocess.run([sys.executable, folder / "reproduce.py"]).returncode == 1


def test_a_part_that_draws_on_another_names_keys_that_exist(outvote):
    def hits(path):
        panel(outvote, {"a": lookup("log")}, path=path, inputs={"guided": False})
        (outvote.folder / "log").unlink(missing_ok=True)
        outvote("run", "--cases", 600, "--seed", 1)
        cases = [(path.split(b".")[-1], text) for path, text in logged(outvote)]
        return sum(len(name) > 2 and b'"' + name + b'"' in text for name, text in cases)

    assert hits(PATH) > 100
    assert hits({"grammar": "path.abnf", "valid": "utf-8"}) < 5


def test_the_seed_fixes_the_cases_and_each_part_is_both_mutated_and_left_alone(outvote):
    panel(outvote, {"a": lookup("log")})
    runs = []
    for jobs in (1, 2):
        (outvote.folder / "log").unlink(missing_ok=True)
        outvote("run", "--cases", 800, "--seed", 3, "--jobs", jobs, "--out", f"out{jobs}")
        runs.append(sorted(logged(outvote)))
    assert runs[0] == runs[1]
    documents = [json.loads(document) for _, document in runs[0]]
    assert 80 < sum(document in DOCUMENTS for document in documents) < 720
    assert any(not path.decode().isascii() for path, _ in runs[0])


def test_a_ruling_on_one_part_does_not_look_at_the_others(outvote):
    trio(outvote, "falsy", "digit")
    outvote("rule", "--part", "document", "--matches", "7", "--invalid", "--reason", "r", status=0)
    outvote("vote", "--part", "path=.a7", status=1)
    outvote("rule", "--part", "path", "--matches", r"\d$", "--invalid", "--reason", "r", status=0)
    outvote("vote", "--part", "path=.a7", status=0)
    outvote("vote", "--part", "path=.a", "--part", 'document={"a":false}', status=1)
    done = outvote("rule", "--part", "pth", "--uses", "name", "--known", "http://x", status=2)
    assert 'no part "pth"; it has path, document' in done.stderr


def test_a_rule_of_a_part_can_be_avoided(outvote):
    panel(outvote, {"a": lookup("log")}, inputs={"mutate": False})
    outvote("run", "--cases", 300, "--avoid", "path:digit")
    assert not any(byte in b"0123456789" for path, _ in logged(outvote) for byte in path)
    assert "there is no rule" in outvote("run", "--avoid", "document:digit", status=2).stderr


def test_an_attached_generator_makes_one_part(outvote):
    script = "import sys; print('.' + 'xy'[int(sys.argv[1]) % 2], end='')"
    panel(outvote, {"a": lookup("log"), "b": lookup()}, path={})
    with (outvote.folder / "outvote.toml").open("a") as file:
        command = json.dumps([*PYTHON, "-c", script, "{seed}"])
        print(f'[[generator]]\nname = "g"\npart = "path"\ncommand = {command}', file=file)
    outvote("run", "--cases", 20, "--seed", 1, status=0)
    assert {path for path, _ in logged(outvote)} == {b".x", b".y"}


def test_an_exception_that_an_adapter_reports_is_a_crash_with_its_text(outvote):
    trio(outvote, "throw")
    outvote("run", "--cases", 300, "--seed", 1, status=1)
    assert cores(outvote) == [(".a.a.a.a", "null")]
    assert "IndexError: planted exception" in outvote.read("teams/odd.md")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_case_is_read_however_it_was_saved_and_in_any_order(outvote, encoding):
    trio(outvote, "falsy")
    text = '#outvote parts\r\n#part document\r\n{"a":\r\nfalse}\r\n#part path\r\n.a'
    assert outvote.votes(outvote.write("case", text.encode(encoding)))[0]["outliers"] == ["odd"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (".a", "case:1: a case with parts starts with the line"),
        ("#outvote parts\n#part document\n1\n", "lacks the part path"),
        ("#outvote parts\n#part path\n.a\n#part path\n.b\n", "case:4: an earlier part has"),
        ("#outvote parts\n#part path\n.a\n#part document\n{\n", "the part document is not JSON"),
        ("#outvote parts\n#part query\n.a\n", 'no part "query"'),
    ],
)
def test_a_faulty_case_is_named_with_the_cause(outvote, text, message):
    trio(outvote)
    assert message in outvote("vote", outvote.write("case", text), status=2).stderr


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"path": {**PATH, "words_from": "doc"}}, 'no part "doc"'),
        ({"path": {**PATH, "word_rules": "nam"}}, "the nearest name is 'name'"),
        ({"document": {**DOCUMENT, "default": "{"}}, "default is not what `valid` asks for"),
        ({"inputs": {"grammar": "path.abnf"}}, "belongs under [inputs.parts.NAME]"),
    ],
)
def test_a_faulty_part_is_named_with_the_cause(outvote, keys, message):
    trio(outvote, **keys)
    assert message in outvote("run", "--cases", 1, status=2).stderr


def test_a_command_gets_a_file_for_each_part_and_a_template_a_value(outvote):
    request = '{"r": [{{input/path|string}}, {{input/document/a|value}}]}'
    script = 'printf \'["%s",%s]\' "$(cat "$1")" "$(cut -c6-8 "$2")"'
    members = {
        "files": {"command": ["sh", "-c", script, "sh", "{input.path}", "{input.document}"]},
        "json": {
            "pipe": ["cat"],
            "preset": "json-lines",
            "options": {"request": request, "result": "/r"},
        },
    }
    panel(outvote, members)
    [vote] = outvote.votes("--part", "path=.é", "--part", 'document={"a":[1]}', status=0)
    assert vote["camps"] == [["files", "json"]]


def test_a_whole_input_can_be_kept_valid_while_it_is_mutated_and_reduced(outvote):
    members = {"a": piped("note="), "b": piped(), "odd": piped("wrong=é")}
    outvote.panel(members, seeds=["über é 😀"], inputs={"valid": "utf-8"})
    outvote("run", "--cases", 1500, "--seed", 1, status=1)
    texts = {bytes.fromhex(line).decode() for line in (outvote.folder / "noted").open()}
    assert len(texts) > 700
    assert [finding["input_hex"] for finding in outvote.report()["findings"]] == [
        "é".encode().hex()
    ]


def test_a_run_warns_if_all_skip_many_cases(outvote):
    for seed, is_wasted in (("no envelope: S", True), ("fine", False)):
        outvote.panel({"a": piped("skip=S"), "b": piped("skip=S")}, seeds=[seed])
        shown = outvote("run", "--cases", 300, "--seed", 1, "--out", f"out{is_wasted}").stdout
        assert ("Every implementation skipped" in shown) == is_wasted
