"""Published suites, read as they are by a few settings."""

import json
import re
import sys
import tomllib
from pathlib import Path

import pytest
from conftest import ROOT, piped

BOWTIE = [sys.executable, "-B", str(Path(__file__).with_name("bowtie_jsonschema.py"))]


def outcomes(outvote, *arguments, status=None):
    report = json.loads(outvote("test", "--json", *arguments, status=status).stdout)
    return [next(iter(vector["results"].values()))["outcome"] for vector in report["vectors"]]


def suite(outvote, content, **settings):
    outvote.write("v.JSON", json.dumps(content))
    vectors = {"paths": "v.JSON", **settings}
    outvote.panel({"it": piped("refuse=R")}, vectors=vectors)


def test_tests_share_their_groups_fields_and_an_input_may_have_several(outvote):
    groups = [
        {"key": 1, "cases": {"x": {"m": 2, "out": {"k": 1, "m": 2}}}},
        {"key": 3, "cases": {"y": {"key": 4, "m": 5, "out": {"k": 3, "m": 5}}}},
        {"off": True, "cases": {"z": {"m": 0, "out": 0}}},
    ]
    picks = {"input": {"k": "/key", "m": "/m"}, "expected": "/out", "disabled": "/off"}
    suite(outvote, {"groups": groups}, list="/groups/*/cases", **picks)
    assert outcomes(outvote) == ["passed", "failed"]
    done = outvote("test", status=1)
    assert "v.JSON#/groups/1/cases/y" in done.stdout and "1 test marked as disabled" in done.stderr
    assert outcomes(outvote, "--input", '{k = "/key"}', "--list", "/**/cases") == ["failed"] * 2


def test_marks_ask_for_a_refusal_or_allow_one_and_comments_are_passed_over(outvote):
    tests = [
        "a comment",
        {"comment": "another"},
        {"i": "R", "is": "bad"},
        {"i": "A", "is": "bad", "o": "A"},
        {"i": "R", "is": "odd", "o": "R"},
        {"i": "A", "is": "odd", "o": "B"},
        {"i": "A", "all": ["B", "A"]},
        {"i": "C", "all": ["B", "A"]},
    ]
    marks = {"refused": '/is == "bad"', "may_refuse": '/is == "odd"'}
    suite(outvote, tests, input="/i", expected="/o", any_of="/all", **marks)
    assert outcomes(outvote) == ["passed", "failed"] * 3


def test_a_suite_that_says_only_what_is_valid_asks_for_any_value(outvote):
    tests = [["A", True], ["R", True], ["R", False], ["A", False]]
    suite(outvote, tests, input="/0", refused="/1 == false")
    assert outcomes(outvote) == ["passed", "failed"] * 2


def test_input_and_answer_have_encodings_of_their_own(outvote):
    suite(outvote, [{"input": "2241", "output": '"A'}], input_strings="hex")
    assert outcomes(outvote) == ["passed"]
    suite(outvote, [{"input": '"A"', "output": "A"}], expected_strings="json")
    assert outcomes(outvote) == ["passed"]


def test_a_marker_file_asks_for_a_refusal_and_endings_have_any_case(outvote):
    outvote.panel({"it": piped("refuse=R")})
    files = {"1/in.y": "A", "1/out.J": "A", "2/in.Y": "R", "2/out.j": "partly", "2/error": ""}
    for name, content in {**files, "3/in.y": "A", "3/error": ""}.items():
        outvote.write(f"v/{name}", content)
    flags = ["--input-suffix", "in.y", "--output-suffix", "out.j", "--refused-suffix", "error"]
    assert outcomes(outvote, "v", *flags) == ["passed", "passed", "failed"]


def test_toml_tests_folders_need_no_setting_under_its_preset(outvote):
    decoder = [sys.executable, "-B", "-S", str(ROOT / "fixtures/toml/decode.py")]
    outvote.panel({"it": {"command": decoder, "preset": "toml-test"}})
    files = {
        "version.toml": "toml-version = '1.0.0'",
        "valid/a.toml": "a = 1",
        "valid/a.json": '{"a": {"type": "integer", "value": "1"}}',
        "invalid/key/b.toml": "= 1",
        "invalid/key/new.toml": "a = 1",
        "invalid/key/all.multi": "a = 1",
        "files": "valid/a.toml\r\nvalid/a.json\r\ninvalid/key/b.toml\r\n",
    }
    for name, content in files.items():
        outvote.write(f"tests/{name}", content)
    assert outcomes(outvote, "tests") == ["passed", "passed", "failed"]
    assert outcomes(outvote, "tests", "--listed-in", "tests/files", status=0) == ["passed"] * 2


def test_an_empty_list_of_errors_expects_none(outvote):
    tests = [{"text": "A", "value": "A"}, {"text": "any"}, {"text": "R", "errors": ["syntax"]}]
    picks = {"input": "/text", "expected": "/value", "refused": "/errors"}
    suite(outvote, {"errors": [], "tests": tests}, list="/tests", **picks)
    assert outcomes(outvote, status=0) == ["passed"] * 3


def manuals_settings(heading):
    manual = (ROOT / "docs/reference/vectors.md").read_text()
    block = re.search(rf"^### [^\n]*{heading}.*?```toml\n(.*?)```", manual, re.M | re.S)[1]
    return tomllib.loads(block)["vectors"]


def test_the_manuals_settings_read_a_tree_like_yaml_test_suites(outvote):
    files = {
        "AAAA": {"in.yaml": "1 2", "in.json": "1\n2\n", "out.yaml": "", "===": ""},
        "BBBB/00": {"in.yaml": "R", "in.json": "1", "error": ""},
        "BBBB/01": {"in.yaml": "no JSON can hold this"},
    }
    for test, contents in files.items():
        for name, content in contents.items():
            outvote.write(f"data/{test}/{name}", content)
    (outvote.folder / "data/name").mkdir()
    (outvote.folder / "data/name/two-documents").symlink_to("../AAAA")
    settings = manuals_settings("yaml-test-suite")
    outvote.panel({"it": piped("refuse=R")}, vectors=settings, compare={"as": "json"})
    assert outcomes(outvote, "data", status=0) == ["passed"] * 3


def test_vectors_serve_as_a_corpus(outvote):
    tests = [{"input": word, "output": word} for word in ("first word", "second word")]
    outvote.write("v.json", json.dumps(tests))
    members = {"a": piped(), "b": piped(), "odd": piped("wrong=cond wor")}
    outvote.panel(members, seeds=(), vectors={"paths": "v.json", "corpus": True})
    outvote("run", "--cases", 200, "--seed", 1, status=1)
    assert b"cond wor".hex() in [finding["input_hex"] for finding in outvote.report()["findings"]]


def test_files_that_nothing_reads_are_described(outvote):
    outvote.panel({"it": piped()})
    tests = [{"text": "A", "result": "A"}, {"text": "R", "fails": True}]
    outvote.write("v.json", json.dumps({"all": tests}))
    for name in ("a.src", "a.ast", "b.src"):
        outvote.write(f"files/{name}", "")
    keys = "2 objects at /all, with the keys text, fails (in 1), result (in 1)"
    assert keys in outvote("test", "v.json", status=2).stderr
    endings = "2 files ending in .src, 1 file ending in .ast"
    assert endings in outvote("test", "files", status=2).stderr


def test_json_schemas_suite_needs_no_setting_under_the_bowtie_preset(outvote, shared_data):
    outvote.panel({"jsonschema": {"pipe": BOWTIE, "preset": "bowtie"}})
    file = shared_data / "vector-files/json-schema/type.json"
    count = sum(len(group["tests"]) for group in json.loads(file.read_text()))
    assert outcomes(outvote, file, status=0) == ["passed"] * count


def test_a_schema_that_needs_the_suites_remotes_gets_them_or_is_skipped(outvote):
    outvote.write("remotes/d/outer.json", '{"$ref": "inner.json"}')
    outvote.write("remotes/d/inner.json", '{"type": "integer"}')
    tests = [{"data": 1, "valid": True}, {"data": "", "valid": False}]
    groups = [{"schema": {"$ref": "http://localhost:1234/d/outer.json"}, "tests": tests}]
    outvote.write("ref.json", json.dumps(groups))
    for options, outcome in (({}, "skipped"), ({"remotes": "remotes"}, "passed")):
        outvote.panel({"jsonschema": {"pipe": BOWTIE, "preset": "bowtie", "options": options}})
        assert outcomes(outvote, "ref.json") == [outcome] * 2


@pytest.mark.parametrize(
    ("name", "heading", "count", "refusals"),
    [
        ("jsonpath/cts.json", "JSONPath", 703, 247),
        ("json-patch/tests.json", "JSON Patch", 92, 30),
        ("url/urltestdata.json", "URL", 891, 267),
    ],
)
def test_the_manuals_settings_read_the_public_suites(
    outvote, shared_data, name, heading, count, refusals
):
    outvote.panel({"it": piped("refuse=")}, vectors=manuals_settings(heading))
    results = outcomes(outvote, shared_data / "vector-files" / name, status=1)
    assert (len(results), results.count("passed")) == (count, refusals)
