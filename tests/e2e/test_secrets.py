"""Secrets reach no store, report or message, and their masks change no vote."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from conftest import piped

SECRET = "planted-Qx7Lm2Vb9/Rt4Kw8Zn3Hc6"
BLABBING = [sys.executable, "-B", "-S", str(Path(__file__).with_name("blabbing.py"))]
BY_NAME = {"KEY": {"env": "PASSED"}}
PASSED = {"PASSED": SECRET}


def blabbing(place, variable="KEY", env=BY_NAME):
    return {"pipe": [*BLABBING, variable, place], "env": env}


def write_panel(outvote, panel, seeds=("hello",), **sections):
    outvote.panel(panel, seeds=seeds, inputs={"mutate": False}, **sections)


def assert_kept(outvote, *calls):
    texts = {str(call.args): (call.stdout + call.stderr).encode() for call in calls}
    for path in outvote.folder.rglob("*"):
        if path.is_file() and path.name != "outvote.toml":
            texts[path] = path.read_bytes()
    pieces = [SECRET[at : at + 12].encode() for at in range(len(SECRET) - 11)]
    pieces += [piece.hex().encode() for piece in pieces]
    assert [name for name, text in texts.items() if any(piece in text for piece in pieces)] == []


def text_of(answer):
    return bytes.fromhex(answer["hex"]).decode()


def reproduce(outvote, env):
    (script,) = outvote.folder.glob("outvote-out/findings/*/reproduce.py")
    return subprocess.run([sys.executable, script], env={**os.environ, **env}).returncode


@pytest.mark.parametrize(
    ("variable", "env", "inherited"),
    [
        ("KEY", BY_NAME, PASSED),
        ("API_TOKEN", {"API_TOKEN": SECRET}, {}),
        ("API_TOKEN", {}, {"API_TOKEN": SECRET}),
    ],
    ids=["by name", "literal", "inherited"],
)
def test_an_echo_in_an_answer_a_refusal_a_version_or_a_log_is_masked(
    outvote, variable, env, inherited
):
    leaks = {place: blabbing(place, variable, env) for place in ("answer", "refusal")}
    write_panel(outvote, {**dict.fromkeys("abcd", piped()), **leaks}, seeds=["hello", "crash"])
    assert_kept(outvote, outvote("run", status=1, env=inherited))
    findings = outvote.report()["findings"]
    assert {name for finding in findings for name in finding["outliers"]} == set(leaks)
    assert "dying with [secret " in outvote.read("teams/answer.md")
    assert_kept(outvote, outvote("report", status=1))


def test_no_other_command_shows_a_secret(outvote):
    write_panel(outvote, {"a": piped(), "b": piped(), "c": blabbing("answer")})
    outvote.write("vectors/one.in", "hello")
    outvote.write("vectors/one.out", "hello")
    commands = [
        "run",
        "vote seeds",
        "vote seeds --json",
        "test vectors",
        "test vectors --json",
        "reduce seeds/0000 -o small",
        "replay",
        "replay --json",
        "check",
        "rule --input seeds/0000 --right c --reason planted",
    ]
    calls = [outvote(*command.split(), env=PASSED) for command in commands]
    assert [call.returncode for call in calls] == [1] * 8 + [0, 0]
    assert_kept(outvote, *calls)


def test_the_last_words_of_one_that_cannot_start_are_masked(outvote):
    dying = {"pipe": ["sh", "-c", 'echo "bad $KEY" >&2'], "env": BY_NAME, "optional": True}
    write_panel(outvote, {"a": piped(), "b": piped(), "c": dying})
    done = outvote("run", status=0, env=PASSED)
    assert "bad [secret PASSED]" in outvote.report()["notices"][0]
    assert_kept(outvote, done)


def test_a_service_takes_a_secret_by_name_and_its_log_is_masked(outvote):
    panel = outvote.panel({"a": piped(), "b": piped(needs="db")})
    service = """[[service]]
        name = "db"
        start = ["sh", "-c", "echo $KEY"]
        ready = "socket"
        env = {KEY = {env = "PASSED", prefix = "pre "}}"""
    panel.write_text(panel.read_text() + service)
    assert "pre [secret PASSED]" in outvote("run", status=2, env=PASSED).stderr
    assert "variable PASSED" in outvote("run", status=2).stderr


def test_a_variable_that_is_not_set_is_named(outvote):
    write_panel(outvote, {"a": piped(), "b": blabbing("answer")})
    message = outvote("run", status=2).stderr
    assert "outvote.toml:" in message and "variable PASSED" in message


def test_a_mask_hides_no_divergence(outvote):
    other = blabbing("answer", env={"KEY": {"env": "OTHER"}})
    lookalike = {"command": ["printf", "got [secret PASSED]"]}
    majority = dict.fromkeys("abcd", blabbing("answer"))
    write_panel(outvote, {**majority, "other": other, "lookalike": lookalike})
    (vote,) = outvote.votes("seeds", env={**PASSED, "OTHER": SECRET + "!"})
    assert vote["outliers"] == ["other", "lookalike"]
    assert text_of(vote["answers"]["a"]) == "got [secret PASSED]"
    assert text_of(vote["answers"]["other"]) == "got [secret OTHER]"


def test_a_mask_creates_no_divergence(outvote):
    panel = {"a": blabbing("json"), "b": blabbing("json"), "c": blabbing("escapes")}
    write_panel(outvote, panel, compare={"as": "json"})
    outvote("run", status=0, env=PASSED)
    assert outvote.report()["verdicts"]["agree"] == 1


UNRELATED = {"DB_PASSWORD": "123456"}


def numbers(*seconds):
    """Each spaces its JSON in its own way, and a mask on the first number leaves no JSON."""
    texts = [f"[123456,{' ' * at}{second}]" for at, second in enumerate(seconds)]
    return {name: {"command": ["echo", text]} for name, text in zip("abcde", texts, strict=False)}


@pytest.mark.parametrize("seconds", [(0, 0, 0, 0, 1), (0, 1)], ids=["outvoted", "disputed"])
def test_a_mask_hides_no_regression(outvote, seconds):
    members = numbers(*seconds)
    write_panel(outvote, members, compare={"as": "json"})
    gate = ("--fail-on", "regression")
    baseline = f"{list(members)[-1]}=echo [123456,0.0]"
    outvote("run", *gate, "--baseline", baseline, status=1, env=UNRELATED)
    outvote("report", *gate, status=1)


def test_a_mask_splits_no_camp_when_a_ruling_takes_a_member_out(outvote):
    write_panel(outvote, numbers(0, 0, 0, 1, 2), compare={"as": "json"})
    outvote("rule", "--matches", "^", "--unsupported", "e", "--reason", "r", status=0)
    for command, env in (("run", UNRELATED), ("report", {})):
        outvote(command, status=1, env=env)
        standing = [finding for finding in outvote.report()["findings"] if finding["stands"]]
        assert [finding["implementation"] for finding in standing] == ["d"]


def test_a_masked_answer_meets_a_vector(outvote):
    outvote.write("vectors/1.in", "hello")
    outvote.write("vectors/1.out", "[123456, 1.0]")
    write_panel(outvote, numbers(0, 1), compare={"as": "json"}, vectors={"paths": "vectors"})
    outvote("run", status=1, env=UNRELATED)
    assert [finding["implementation"] for finding in outvote.report()["findings"]] == ["a"]


def test_a_masked_answer_is_expected_of_nobody_elsewhere(outvote):
    write_panel(outvote, {"a": blabbing("answer"), "b": blabbing("answer"), "c": piped()})
    outvote("run", status=1, env=PASSED)
    assert not list(outvote.folder.glob("outvote-out/findings/*/reproduce.py"))
    assert "holds a secret" in outvote("export", status=0).stderr


@pytest.mark.parametrize("decision", [("--right", "c"), ("--expect", f"got {SECRET}")])
def test_a_ruling_is_met_by_the_answer_behind_a_mask(outvote, decision):
    write_panel(outvote, {"a": piped(), "b": piped(), "c": blabbing("answer")}, seeds=[""])
    outvote("rule", "--input", "seeds/0000", *decision, "--reason", "planted", env=PASSED)
    assert outvote.votes("seeds", env=PASSED)[0]["outliers"] == ["a", "b"]
    outvote("run", env=PASSED)
    assert sorted(f["implementation"] for f in outvote.report()["findings"]) == ["a", "b"]
    # Without the secret the ruling may go unchecked, but it must not turn against everybody.
    outvote("report")
    assert all(len(finding["outliers"]) < 3 for finding in outvote.report()["findings"])


@pytest.mark.parametrize(
    ("env", "source"), [(BY_NAME, "PASSED"), ({"KEY": SECRET}, "KEY")], ids=["by name", "literal"]
)
def test_a_reproducer_takes_its_secret_from_the_environment(outvote, env, source):
    write_panel(outvote, {"a": piped(), "b": piped(), "c": blabbing("answer", env=env)})
    outvote("run", status=1, env=PASSED)
    assert reproduce(outvote, {source: SECRET}) == 1
    assert reproduce(outvote, {}) == 125


def test_a_secret_among_the_arguments_reaches_no_reproducer(outvote):
    write_panel(outvote, {"a": piped(), "b": piped(), "c": piped("wrong=", f"--key={SECRET}")})
    assert_kept(outvote, outvote("run", status=1, env={"API_TOKEN": SECRET}))


@pytest.mark.parametrize("flag", [["--api-key", SECRET], [f"--password={SECRET}"]])
def test_the_value_of_a_flag_that_names_a_secret_is_published_nowhere(outvote, flag):
    telling = {"command": ["echo", *flag]}
    write_panel(outvote, {"a": piped(), "b": piped(), "c": telling})
    assert_kept(outvote, outvote("run", status=1), outvote("report", status=1))
    assert "[secret " in outvote.read("teams/c.md")


def test_a_secret_in_the_command_of_another_build_is_not_shown(outvote):
    write_panel(outvote, {"a": piped(), "b": piped(), "c": {"command": ["echo"]}})
    build = f"c=echo --api-key {SECRET}"
    calls = [outvote("run", "--baseline", build, status=1), outvote("replay", "--swap", build)]
    assert "[secret api-key]" in calls[1].stdout
    assert not any(SECRET in call.stdout + call.stderr for call in calls)
    assert_kept(outvote)


def test_a_credential_in_a_presets_message_is_published_nowhere(outvote):
    options = {"request": f'{{"api_key": "{SECRET}", ' + '"text": {{input|string}} }'}
    echo = {"pipe": ["cat"], "preset": "json-lines", "options": options}
    write_panel(outvote, {"a": piped(), "b": piped(), "c": echo})
    assert_kept(outvote, outvote("run", status=1))


class HeaderEcho(BaseHTTPRequestHandler):
    """Answers with the status that the input names, and with the request's credentials."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(int(body) if body.isdigit() else 200)
        self.end_headers()
        self.wfile.write(f"{self.headers['Authorization']} at {self.path}".encode())

    def log_message(self, *_):
        pass


@pytest.mark.parametrize(
    ("query", "header"),
    [
        ("", {"env": "PASSED", "prefix": "Bearer "}),
        ("", f"Bearer {SECRET}"),
        (f"?v=1&api_key={SECRET}", "none"),
    ],
    ids=["by name", "literal", "query"],
)
def test_credentials_that_a_server_echoes_are_masked_and_it_is_still_blamed(outvote, query, header):
    with HTTPServer(("127.0.0.1", 0), HeaderEcho) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/{query}"
        web = {"http": url, "headers": {"Authorization": header}}
        write_panel(outvote, {"a": piped(), "b": piped(), "web": web}, ["200", "400", "500", "401"])
        done = outvote("run", env=PASSED)
        server.shutdown()
    assert outvote.report()["verdicts"]["outlier"] == 3
    assert "[secret " in outvote.read("teams/web.md")
    assert_kept(outvote, done)
