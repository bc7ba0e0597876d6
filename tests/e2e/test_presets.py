"""Presets, on programs from Debian and on stand-ins with planted faults."""

import base64
import json
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, piped

PYTHON = [sys.executable, "-B", "-S"]
STAND_IN = [*PYTHON, str(Path(__file__).with_name("stand_in_harness.py"))]
TOMLLIB = {"command": [*PYTHON, str(ROOT / "fixtures/toml/decode.py")], "preset": "toml-test"}
BOWTIE = {"pipe": [*STAND_IN, "bowtie"], "preset": "bowtie"}
HELLO = '{"jsonrpc": "2.0", "id": 1, "method": "hello"}'
PELIX_SERVER = """
import sys
from jsonrpclib.SimpleJSONRPCServer import SimpleJSONRPCServer
server = SimpleJSONRPCServer(("127.0.0.1", int(sys.argv[1])))
server.register_function(lambda a, b: a + b, "add")
server.serve_forever()
"""


def rpc(transport, options=None, **keys):
    attached = {
        "pipe": {"pipe": [*STAND_IN, "lines"]},
        "http": {"http": "http://127.0.0.1:{port}/", "start": [*STAND_IN, "http", "{port}"]},
    }
    options = {"method": "do", "params": "[{{input|string}}]", **(options or {})}
    return {**attached[transport], "preset": "json-rpc", "options": options, **keys}


def lines(**options):
    return {"pipe": ["cat"], "preset": "json-lines", "options": options}


def decoder(script):
    """Accepts the first input that it is tried with; `script` deals with any other."""
    first = '[ "$(cat)" = "a = 1" ] && { echo {}; exit; }; '
    return {"command": ["sh", "-c", first + script], "preset": "toml-test"}


def vote(outvote, members, inputs, **sections):
    outvote.panel(members, **sections)
    return outvote.votes(*(outvote.write(f"in/{n:02}", each) for n, each in enumerate(inputs)))


def brief(answer):
    return answer["status"], bytes.fromhex(answer["hex"]).decode()


def ask(outvote, member, *inputs):
    return [brief(each["answers"]["it"]) for each in vote(outvote, {"it": member}, inputs)]


def statuses(answers):
    return [status for status, _ in answers]


def start_error(outvote, member):
    outvote.panel({"it": member})
    return outvote("vote", outvote.write("in", "1"), status=2).stderr


def test_decoders_agree_by_value_and_so_does_an_adapter_beside_them(outvote):
    spelled = {
        "f": {"type": "float", "value": "1e+03"},
        "n": {"value": "-nan", "type": "float"},
        "t": {"type": "datetime", "value": "2020-01-01T00:00:00Z"},
    }
    members = {
        "real": TOMLLIB,
        "same": decoder(f"echo '{json.dumps(spelled)}'"),
        "off": decoder(f"echo '{json.dumps(spelled).replace(':00Z', ':01Z')}'"),
    }
    (result,) = vote(outvote, members, ["f = 1000.0\nn = nan\nt = 2020-01-01 02:00:00+02:00"])
    assert result["outliers"] == ["off"]
    members = {"adapter": piped(), "same": members["same"]}
    (result,) = vote(outvote, members, [json.dumps(spelled).replace("1e+03", "1000")])
    assert result["verdict"] == "agree"


def test_a_decoder_refuses_with_1_or_on_standard_error_and_crashes_otherwise(outvote):
    expected = {
        "exit 1": "error",
        "echo bad >&2": "error",
        "echo warning >&2; echo {}": "error",
        "exit 2": "crash",
        "kill -SEGV $$": "crash",
        "echo '{'": "crash",
    }
    members = {script: decoder(script) for script in expected}
    members["mapped"] = {**decoder("exit 2"), "exit_codes": {"2": "error"}}
    (result,) = vote(outvote, members, ["b = 2"])
    answers = {name: answer["status"] for name, answer in result["answers"].items()}
    assert answers == {**expected, "mapped": "error"}
    answers = ask(outvote, TOMLLIB, "a = ", f"a = {2**63 - 1}", f"a = [{2**63}]")
    assert statuses(answers) == ["error", "ok", "skip"]
    answers = ask(outvote, TOMLLIB, "a = -2e3_08", "a = 1e-400", "a = [inf, 0e-400, 5e-324]")
    assert statuses(answers) == ["skip", "skip", "ok"]


def test_json_test_suite_parsers_get_a_path_or_standard_input_and_give_only_a_status(outvote):
    planted = "grep -q 2 $0 && exit 2; yes | head -c 99999; case $0 in *.json) ;; *) exit 1; esac"
    members = {
        "python": {"command": [*PYTHON, "-m", "json.tool"]},
        "yajl": {"command": ["json_verify"], "options": {"stdin": True}},
        "planted": {"command": ["sh", "-c", planted], "output_limit": 100},
    }
    results = vote(outvote, members, ["[1]", "[1,]", "[2]"], defaults={"preset": "json-test-suite"})
    assert [[answer["status"] for answer in each["answers"].values()] for each in results] == [
        ["ok", "ok", "ok"],
        ["error", "error", "ok"],
        ["ok", "ok", "crash"],
    ]
    assert [each["verdict"] for each in results] == ["agree", "outlier", "outlier"]


def test_any_bytes_reach_a_real_program_whole_or_are_skipped(outvote):
    texts = ['", "id": 1, "x": "', "a\nb\r\0\\", "é\u2028😀", "{{id}}", "", "x" * 200_000]
    member = {
        "pipe": ["jq", "-c", "--unbuffered", "{n: .id, out: [.s, .h, .b]}"],
        "preset": "json-lines",
        "options": {
            "request": '{"id": "case-{{id}}",\n"s": {{input|string}}, "h": "0x{{input|hex}}",'
            ' "b": {{input|base64}}}',
            "id": "/n",
            "result": "/out",
        },
    }
    *answers, invalid = ask(outvote, member, *texts, b"\xff")
    assert [json.loads(value) for _, value in answers] == [
        [text, "0x" + text.encode().hex(), base64.b64encode(text.encode()).decode()]
        for text in texts
    ]
    assert invalid == ("skip", "not sent: the input is not UTF-8")


def test_embedded_json_stays_exact_and_what_readers_trip_over_is_skipped(outvote):
    unportable = ['{"a":1,"a":2}', '["\\ud800"]', "1e999", "[" * 51 + "]" * 51]
    inputs = ['[18446744073709551617,\n1.10, "é"]', '1}, {"v": 2', "", *unportable]
    answers = ask(outvote, lines(request='{"v": {{input|value}}}', result="/v"), *inputs)
    assert answers[0] == ("ok", '[18446744073709551617,1.10,"é"]')
    assert statuses(answers[1:]) == ["skip"] * 6
    answers = ask(outvote, lines(request="{{input|any_value}}"), *unportable)
    assert answers == [("ok", each) for each in unportable]
    member = lines(request="[{{input/a|value}}, {{input/b|hex}}]")
    answers = ask(outvote, member, '{"a": {}, "b": "A"}', '{"a": 1}', '{"a": 1, "b": 2}')
    assert answers[0] == ("ok", '[{},"41"]') and statuses(answers[1:]) == ["skip", "skip"]


def test_marks_give_the_status_and_the_words(outvote):
    marks = {"skipped": '/s == "later"', "errored": ["/e", "/all/*/e"], "crashed": "/panic"}
    member = lines(request="{{input|value}}", result="/r", result_is_text=True, **marks)
    expected = {
        '{"r": "a\\nb", "e": null, "s": "now", "panic": false}': ("ok", "a\nb"),
        '{"r": "a", "e": "why"}': ("error", "why"),
        '{"all": [{}, {"e": true}]}': ("error", '{"all":[{},{"e":true}]}'),
        '{"s": "later", "e": 1}': ("skip", '{"s":"later","e":1}'),
        '{"panic": 1}': ("crash", "its reply is marked as a crash at /panic"),
    }
    assert ask(outvote, member, *expected) == list(expected.values())


@pytest.mark.parametrize("transport", ["pipe", "http"])
def test_json_rpc_replies_are_read_exactly_and_the_handshake_is_replayed(outvote, transport):
    options = {"handshake": HELLO, "notify": '{"method": "ready"}', "version": "/result/version"}
    member = rpc(transport, options, env={"NEEDS_HELLO": "1"})
    expected = {
        "exact": ("ok", '{"a":18446744073709551617,"a":1.10e400}'),
        "refuse": ("error", '{"code":-32602,"message":"no"}'),
        "unread": ("skip", '{"code":-32700,"message":"what"}'),
        "die": ("crash", "exited with status 7"),
        "after a restart": ("ok", '["after a restart"]'),
        "chatty": ("ok", "1"),
        "stranger": ("crash", "its reply has the id of another request"),
        "hollow": ("crash", "its reply has no mark, and no result at /result"),
        "deep": ("skip", "its reply nests too deeply to be compared"),
    }
    assert ask(outvote, member, *expected) == list(expected.values())
    assert "it (4.5): ok" in outvote("check", status=0).stdout


def test_a_hang_is_a_timeout_but_a_slow_start_is_not(outvote):
    slow = rpc("pipe", timeout="1s")
    slow["pipe"] = ["sh", "-c", '[ -e up ] || sleep 1.5; touch up; exec "$@"', "sh", *slow["pipe"]]
    assert statuses(ask(outvote, slow, "a", "hang")) == ["ok", "timeout"]


def test_a_json_service_is_read_by_its_status_unless_the_body_is_the_reply(outvote):
    request = '{"id": 1, "method": "do", "params": [{{input|string}}]}'
    options = {"request": request, "result": "/result", "errored": "/error"}
    member = {**rpc("http"), "preset": "json-http", "options": options}
    answers = ask(outvote, member, "a", "page", "unread", "hollow", b"\xff")
    assert statuses(answers) == ["ok", "crash", "error", "crash", "skip"]
    assert statuses(ask(outvote, rpc("http"), "page", "refuse")) == ["crash", "error"]
    assert statuses(ask(outvote, rpc("http", {"method": "other"}), "a")) == ["skip"]


def test_a_real_json_rpc_server_attaches_by_its_method_alone(outvote):
    start = [sys.executable, "-c", PELIX_SERVER, "{port}"]
    member = {**rpc("http", start=start), "options": {"method": "add"}}
    answers = ask(outvote, member, f"[{2**70}, 1]", '{"a": "x", "b": "é"}', "[1]", "1", "[")
    assert answers[:2] == [("ok", str(2**70 + 1)), ("ok", '"xé"')]
    assert statuses(answers[2:]) == ["error", "skip", "skip"]
    member["options"] = {"method": "{{input/0|string}}", "params": "{{input/1|structure}}"}
    answers = ask(outvote, member, '["add", [1, 2]]', '["subtract", [1, 2]]')
    assert answers[0] == ("ok", "3") and answers[1][0] == "skip"


def test_a_bowtie_harness_gets_only_well_formed_cases(outvote):
    def case(*instances, **keys):
        return json.dumps({"schema": {}, "tests": [{"instance": i} for i in instances], **keys})

    expected = {
        case(1, "bad"): ("ok", '[{"valid":true},{"valid":false}]'),
        '{"schema": true, "instance": "die"}': ("crash", "exited with status 7"),
        '{"schema": {}, "tests": [{"data": null, "valid": false}]}': ("ok", '[{"valid":true}]'),
        case(1, "skip"): ("ok", '[{"valid":true},{"skipped":true}]'),
        case("skip"): ("skip", "not this one"),
        case("skip all"): ("skip", "known bug"),
        case("err"): ("skip", "it threw"),
    }
    malformed = ["[", "[]", case(), case(1, schema=3), case(1, tests=[{}]), case(1, registry=[])]
    malformed.append(case(1, schema={"$schema": "urn:other"}))
    answers = ask(outvote, BOWTIE, *expected, *malformed)
    assert answers[: len(expected)] == list(expected.values())
    assert statuses(answers[len(expected) :]) == ["skip"] * len(malformed)
    strict = {
        **BOWTIE,
        "env": {"OLDER": "1"},
        "options": {"errors_vote": True, "send_output": False},
    }
    assert ask(outvote, strict, case("err")) == [("error", "it threw")]
    named = case(1, schema={"$schema": "https://json-schema.org/draft/2020-12/schema"})
    answers = ask(outvote, {**BOWTIE, "env": {"EXPLICIT_ONLY": "1"}}, case(1), named)
    assert statuses(answers) == ["ok", "ok"]


@pytest.mark.parametrize(
    ("member", "words"),
    [
        ({**TOMLLIB, "command": [*PYTHON, "-c", "import absent"]}, "No module named 'absent'"),
        ({"command": ["false"], "preset": "json-test-suite"}, "valid input `[1]`, it refused"),
        (rpc("pipe", pipe=[*PYTHON, "absent.py"]), "did not read its standard input: exited"),
        (rpc("pipe", {"handshake": HELLO.replace("hello", "hi")}), "refused message 1 of the"),
        (rpc("http", http="http://127.0.0.1:{port}/wrong"), "HTTP 404: check the URL's path"),
        ({**BOWTIE, "env": {"OLDER": "1"}}, "set `send_output = false`"),
        ({**BOWTIE, "options": {"dialect": "urn:mine"}}, "lacks the dialect urn:mine"),
    ],
)
def test_a_wrong_set_up_is_an_error_and_never_a_finding(outvote, member, words):
    assert words in start_error(outvote, member)


@pytest.mark.parametrize(
    ("keys", "line", "words"),
    [
        ("", 4, "needs options = {request ="),
        ("[implementation.options]\nreqest = '1'", 6, 'the nearest is "request"'),
        ("options.request = '[{{input}}]'", 5, "as in {{input|string}}"),
        ("options.request = '\"{{input|value}}\"'", 5, "take away the quotes"),
        ("options.request = '[{{input|hex}}'", 5, "it is not JSON: expected ',' or ']'"),
        ("options.request = '[1]'", 5, "it does not use the input"),
        ("options.request = {a = 1}", 5, "write JSON in quotes"),
        ("options.request = '[{{id}}, {{input|hex}}]'", 5, 'id = "/id"'),
        ("options = {request = '[{{id}}, {{input|hex}}]', id = '/0'}", 4, "would hold the id"),
        ("options.request = '{{input|hex}}'\noptions.handshake = ['1',\n'{']", 7, "not JSON"),
        ("options.request = '{{input|hex}}'\noptions.errored = 'error'", 6, "errored: "),
        ("options.request = '{{input|hex}}'\nframing = 'binary'", 6, "its own framing"),
    ],
)
def test_a_mistake_in_the_options_names_its_line_and_the_cure(outvote, keys, line, words):
    head = "[[implementation]]\nname = 'it'\npipe = ['cat']\npreset = 'json-lines'\n"
    outvote.write("outvote.toml", head + keys)
    message = outvote("check", status=2).stderr
    assert f"outvote.toml:{line}: " in message and words in message


def test_a_comparison_that_would_wrong_a_preset_is_refused(outvote):
    outvote.panel({"a": {"command": ["true"], "preset": "json-test-suite"}, "b": piped()})
    assert 'set as = "status"' in outvote("check", status=2).stderr
    outvote.panel({"a": TOMLLIB}, compare={"as": "bytes"})
    assert 'set as = "toml-test"' in outvote("check", status=2).stderr


def test_default_options_go_only_with_the_default_preset(outvote):
    defaults = {"preset": "json-lines", "options": {"request": "{{input|value}}"}}
    members = {"lines": {"pipe": ["cat"]}, "own": piped(preset="none"), "cat": {"command": ["cat"]}}
    (result,) = vote(outvote, {**members, "other": BOWTIE}, ["[1, 2]"], defaults=defaults)
    assert result["verdict"] == "agree" and result["answers"]["other"]["status"] == "skip"


def test_a_run_is_not_resumed_with_other_options(outvote):
    for request, status in [("{{input|hex}}", 0), ("{{input|base64}}", 2)]:
        outvote.panel({name: lines(request=request) for name in "ab"})
        done = outvote("run", "--cases", 5, *(["--resume"] if status else []), status=status)
    assert "have changed since" in done.stderr


def test_check_takes_a_harness_as_it_is_but_fails_one_that_never_answers(outvote):
    fragile = {**TOMLLIB, "command": ["sh", "-c", "iconv -f utf8 >/dev/null || exit 2; echo {}"]}
    outvote.panel({"fragile": fragile, "real": TOMLLIB}, seeds=['a = "b"'])
    assert "note: failure on invalid UTF-8" in outvote("check", status=0).stdout
    for other in (b"\xff", "refuse"):
        outvote.panel({"it": rpc("pipe", {"result": "/wrong"})}, seeds=[other, "a"])
        report = " ".join(outvote("check", status=2).stdout.split())
        assert "no result at /wrong" in report and "`params` in `options`" in report


def mendable_decoder(right, wrong):
    tag = """echo '{"a": {"type": "%s", "value": "%s"}}'"""
    return decoder(f"if [ -e mended ] || [ $MENDED ]; then {tag % right}; else {tag % wrong}; fi")


INSTANT = ("datetime", "2020-01-01T00:00:00Z")
REPRODUCED = {
    "float": (mendable_decoder(("float", "1e0"), ("float", "2")), TOMLLIB, "a = 1.0"),
    "instant": (
        mendable_decoder(INSTANT, ("datetime", "2020-01-01T00:00:00+02:00")),
        TOMLLIB,
        "a = 2020-01-01T02:00:00.0001+02:00",
    ),
    "path": (
        {
            "command": ["sh", "-c", '[ -e mended ] || [ $MENDED ] || grep -q 1 "$0" || exit 3'],
            "preset": "json-test-suite",
        },
        None,
        "[]",
    ),
    "bowtie": (BOWTIE, None, '{"schema": {}, "instance": "bad"}'),
    "pipe": (rpc("pipe", {"handshake": HELLO}, env={"NEEDS_HELLO": "1"}), None, "die"),
    "http": (rpc("http", {"handshake": HELLO}, env={"NEEDS_HELLO": "1"}), None, "refuse"),
}


@pytest.mark.parametrize("name", REPRODUCED)
def test_replay_and_the_reproducer_fail_until_the_fault_is_mended(outvote, name):
    faulty, sound, seed = REPRODUCED[name]
    sound = sound or {**faulty, "env": {"MENDED": "1"}}
    members = {"a": sound, "b": sound, "c": faulty}
    outvote.panel(members, seeds=[seed], inputs={"mutate": False}, reduce={"tries": 0})
    outvote("run", "--jobs", 1, status=1)
    (finding,) = outvote.report()["findings"]
    script = outvote.folder / "outvote-out/findings" / finding["id"] / "reproduce.py"
    for status, word in [(1, "c: WRONG"), (0, "c: right")]:
        done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
        assert (done.returncode, word in done.stdout) == (status, True), done.stdout + done.stderr
        outvote("replay", status=status)
        outvote.write("mended", "")


def test_a_bowtie_harness_that_errs_on_one_test_is_still_outvoted_on_the_next(outvote):
    def rewriting(script):
        return {
            **BOWTIE,
            "pipe": ["sh", "-c", f"sed -u '{script}' | \"$@\"", "sh", *BOWTIE["pipe"]],
        }

    members = {"a": BOWTIE, "b": BOWTIE, "c": rewriting("s/hard/err/; s/tricky/bad/")}
    cases = [
        json.dumps({"schema": {}, "tests": [{"instance": "hard"}, {"instance": second}]})
        for second in ("plain", "tricky")
    ]
    outvote.panel(members, cases, inputs={"mutate": False}, reduce={"tries": 0})
    plain, tricky = outvote.votes("seeds", status=1)
    assert (plain["verdict"], tricky["outliers"]) == ("agree", ["c"])
    outvote("run", status=1)
    (script,) = outvote.folder.glob("outvote-out/findings/*/reproduce.py")
    assert subprocess.run([sys.executable, script], capture_output=True).returncode == 1


def test_a_bowtie_harness_that_throws_fails_the_vector(outvote):
    outvote.panel({"it": BOWTIE})
    for data, status in (("plain", 0), ("err", 1)):
        tests = [{"data": "plain", "valid": True}, {"data": data, "valid": True}]
        outvote.write("suite.json", json.dumps([{"schema": {}, "tests": tests}]))
        outvote("test", "suite.json", status=status)


def test_a_bowtie_harness_gets_no_remote_of_another_draft(outvote):
    for folder in ("", "draft7/", "draft2019-09/", "draft2020-12/"):
        outvote.write(f"remotes/{folder}a.json", "{}")
    case = {"schema": {"$ref": "http://localhost:1234/a.json"}, "instance": "registry"}
    (answer,) = ask(outvote, {**BOWTIE, "options": {"remotes": "remotes"}}, json.dumps(case))
    uris = ["http://localhost:1234/a.json", "http://localhost:1234/draft2020-12/a.json"]
    assert json.loads(answer[1]) == [{"uris": uris}]
