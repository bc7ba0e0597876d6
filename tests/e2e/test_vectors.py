"""`outvote test`: the layouts, the comparison, and vectors that the panel contradicts."""

import json

import pytest
from conftest import piped

CAT = {"command": ["cat"]}


def results(outvote, *arguments, status):
    return json.loads(outvote("test", "--json", *arguments, status=status).stdout)


def counts(report):
    return {
        row["name"]: (row["passed"], row["failed"], row["skipped"])
        for row in report["implementations"]
    }


def test_one_implementation_is_held_against_pairs_and_error_texts_do_not_count(outvote):
    outvote.panel({"one": piped("refuse=R", "wrong=W")})
    files = {"a.in": "A", "a.out": "A", "é b.js": "B", "é b.js.expected": "B"}
    for name, content in {**files, "r.in": "R", "r.refused": "E42"}.items():
        outvote.write(f"v/{name}", content)
    assert counts(results(outvote, "v", status=0)) == {"one": (3, 0, 0)}
    outvote.write("v/w.in", "W")
    assert "w.in has no expected answer" in outvote("test", "v", status=2).stderr
    outvote.write("v/w.out", "W")
    shown = outvote("test", "v/w.in", status=1).stdout
    assert "expected W, got planted wrong" in shown
    assert "Contradicted" not in shown


def test_json_vectors_keep_their_numbers_and_may_be_compared_in_part(outvote):
    outvote.panel({"a": CAT, "b": CAT}, compare={"as": "json"}, vectors={"paths": ["v.json"]})
    big = 2**64 - 1
    vectors = [{"name": n, "gas": big, "pc": 1, "expected-gas": big - n} for n in (0, 1)]
    outvote.write("v.json", json.dumps(vectors, indent=1).replace("\n", "\r\n").encode("utf-16"))
    assert counts(results(outvote, status=1))["a"] == (0, 2, 0)
    right, wrong = results(outvote, "--partial", status=1)["vectors"]
    assert right["results"]["a"] == {"outcome": "passed"}
    assert wrong["contradicted"] == {"by": ["a", "b"], "fields": ["/gas"]}


def test_parts_are_picked_by_pointer_and_may_be_hex(outvote):
    outvote.panel({"one": CAT})
    outvote.write("v.json", '{"t": {"msg": "0x00ff", "digest": "00FF"}}')
    picks = ["v.json", "--input", "/t/msg", "--expected", "/t/digest"]
    outvote("test", *picks, status=1)
    outvote("test", *picks, "--strings", "hex", status=0)


def test_names_say_what_is_accepted_and_a_crash_never_passes(outvote):
    outvote.panel({"strict": piped("refuse=R"), "frail": piped("crash=R", "skip=A")})
    for name, content in {"y_1": "A", "n_1": "R", "i_1": "R"}.items():
        outvote.write(f"v/{name}.json", content)
    assert counts(results(outvote, "v", status=1)) == {"strict": (3, 0, 0), "frail": (0, 2, 1)}
    outvote("test", "v", "--only", "strict", "--accept", "n_*", status=1)
    assert "skipped every" in outvote("test", "v", "--accept", "y_*", status=2).stderr


def test_a_sequence_fails_at_its_first_wrong_step(outvote):
    outvote.panel({"good": piped(), "bad": piped("wrong=W")})
    steps = "#outvote steps\nrun 1\n#expect ok 1\nrun x\nrun W\n#expect error\n#expect ok hex:57\n"
    outvote.write("s.steps", steps)
    outcome = results(outvote, "s.steps", status=1)["vectors"][0]["results"]
    assert (outcome["good"]["outcome"], outcome["bad"]["step"]) == ("passed", 2)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.json", '{\n"input": }', "v.json:2: not valid JSON"),
        ("v.json", '[{"input": 1, "output": 1}, {"input": 2}]', "v.json[1]: it has no expected"),
        ("v.steps", "#outvote steps\n#expect ok\nrun", "v.steps:2: #expect must follow"),
        ("v.txt", "words", "found no test vector"),
    ],
)
def test_a_faulty_vector_is_named_with_the_cause(outvote, name, content, message):
    outvote.panel({"one": CAT})
    outvote.write(name, content)
    assert message in outvote("test", name, status=2).stderr


def test_the_public_suites_are_read_without_any_flag(outvote, shared_data):
    outvote.panel({"echo": piped()})
    assert counts(results(outvote, shared_data / "json-test-suite", status=1)) == {
        "echo": (95 + 35, 188, 0)
    }
    assert len(results(outvote, shared_data / "pvm-vectors", status=1)["vectors"]) == 307


def test_pairs_and_inputs_to_refuse_by_name_run_in_one_call(outvote):
    outvote.panel({"one": piped("refuse=R")})
    for name, content in {"valid/a.toml": "A", "valid/a.json": "A", "invalid/r.toml": "R"}.items():
        outvote.write(f"v/{name}", content)
    layout = ["--input-suffix", ".toml", "--output-suffix", ".json", "--refuse", "invalid/*"]
    assert counts(results(outvote, "v", *layout, status=0)) == {"one": (2, 0, 0)}


def test_a_vector_with_steps_gives_one_for_each_assertion_in_either_form(outvote):
    later = [{"set-reg": {"is-odd": 1}}, {"assert": {"n": 1}}, {"run": {}}, {"assert": {"n": 3}}]
    earlier = [{"kind": "set-reg", "is_odd": 1}, {"kind": "assert", "n": 1}]
    for name, steps in (("later", later), ("earlier", earlier)):
        outvote.write(f"v/{name}.json", json.dumps({"name": name, "program": [0], "steps": steps}))
    count = 'select(keys == ["program", "steps"] and .steps[0] == {"set-reg": {"is-odd": 1}})'
    jq = ["jq", count + " | {n: (.steps | length)}"]
    outvote.panel({"one": {"command": jq}}, (), compare={"as": "json"})
    report = json.loads(outvote("test", "--json", "v", status=1).stdout)
    assert {v["name"]: v["results"]["one"]["outcome"] for v in report["vectors"]} == {
        "v/earlier.json": "passed",
        "v/later.json": "passed",
        "v/later.json assertion 2": "failed",
    }


def test_vectors_that_do_not_all_stay_in_memory_are_tested_and_have_their_say(outvote):
    outvote.panel({name: {"command": ["cat"]} for name in "abc"}, vectors={"paths": ["many"]})
    for number in range(40):
        text = str(number % 10) * 200_000 + str(number)
        outvote.write(f"many/{number:02}.in", text)
        outvote.write(f"many/{number:02}.out", "other" if number == 35 else text)
    done = outvote("test", "--json", status=1)
    assert [row["passed"] for row in json.loads(done.stdout)["implementations"]] == [39] * 3
    outvote.write("copy", "5" * 200_000 + "35")
    assert "many/35.in" in outvote("vote", "copy", status=1).stderr
