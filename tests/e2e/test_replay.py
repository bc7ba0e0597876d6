"""`outvote replay`, `outvote export`, and the reproducer in a finding's folder."""

import json
import shlex
import sqlite3
import subprocess
import sys

import pytest
from conftest import PLANTED, piped

ECHO_SERVER = """
import http.server, sys
class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        data = self.rfile.read(int(self.headers["Content-Length"]))
        data = data.replace(b"X", b"Y") if open("state").read() == "faulty" else data
        self.send_response(200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)
http.server.ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
"""


def panel(outvote, third, seeds=("X",), **sections):
    members = {"a": piped(), "b": piped(), "c": third}
    outvote.panel(members, seeds=seeds, inputs={"mutate": False}, **sections)


def find(outvote, count=1):
    outvote("run", "--jobs", 1, status=1)
    findings = outvote.report()["findings"]
    assert len(findings) == count
    return max(findings, key=lambda finding: finding["implementation"] or "")


def replay(outvote, *arguments, status):
    return json.loads(outvote("replay", "--json", *arguments, status=status).stdout)


def test_replay_tells_fixed_from_still_there_changed_and_unchecked(outvote):
    panel(outvote, piped("wrong=X"))
    key = find(outvote)["id"]
    for faults, outcome, status in [
        (["wrong=X"], "still there", 1),
        (["crash=X"], "changed", 1),
        (["skip=X"], "unchecked", 125),
        ([], "fixed", 0),
    ]:
        panel(outvote, piped(*faults))
        assert replay(outvote, key[:5], status=status)["outcome"] == outcome
    assert "1 fixed" in outvote("replay", "--only", "c", status=0).stdout
    assert replay(outvote, key, "--only", "a,b", status=125)["outcome"] == "unchecked"
    panel(outvote, piped("wrong=X"))
    assert find(outvote)["novelty"] == "back"


def test_another_build_is_swapped_in_and_both_results_are_recorded(outvote):
    panel(outvote, piped("wrong=X"))
    find(outvote)
    result = replay(outvote, "--swap", "c=" + shlex.join(PLANTED), status=0)
    assert [build["outcome"] for build in result["builds"]] == ["still there", "fixed"]
    with sqlite3.connect(outvote.folder / "outvote-out/outvote.db") as store:
        assert store.execute("SELECT count(*) FROM replay").fetchone() == (2,)
    outvote.write("branch/p.toml", "[[implementation]]\nname = 'c'\ncommand = ['cat']\n")
    outvote("replay", "--swap", "c=branch/p.toml", status=0)
    outvote("replay", "--swap", "c=./not-built", status=125)
    outvote("replay", "--swap", "nobody=cat", status=2)
    assert find(outvote)["novelty"] == "known"

    panel(outvote, {"pipe": ["./not-built"]})
    outvote("replay", status=125)
    outvote.panel({"a": {"pipe": ["./not-built"]}, "b": piped(), "c": piped()})
    outvote("replay", status=2)


def test_a_flaky_finding_is_not_fixed_by_one_good_try(outvote):
    every_third = "n=$(cat n); echo $((n + 1)) > n; [ $((n % 3)) = 0 ] && echo wrong; cat"
    cat = {"command": ["cat"]}
    members = {"a": cat, "b": cat, "c": {"command": ["sh", "-c", every_third]}}
    outvote.panel(members, seeds=["X"], inputs={"mutate": False})
    outvote.write("n", "0")
    assert find(outvote)["flaky"]
    outvote.write("n", "1")
    assert replay(outvote, status=1)["builds"][0]["tries"] == 3
    assert replay(outvote, "--swap", "c=cat -", status=0)["builds"][1]["tries"] >= 10


def test_exported_findings_are_vectors_that_only_the_blamed_fail(outvote):
    panel(outvote, piped("wrong=X"))
    key = find(outvote)["id"]

    def failing():
        outvote("export", "-o", "v", status=0)
        report = json.loads(outvote("test", "--json", "v").stdout)
        assert len(report["vectors"]) == 1
        return [row["name"] for row in report["implementations"] if row["failed"]]

    assert failing() == ["c"]
    outvote("rule", key, "--expect", "planted wrong", "--expect-refusal", "--reason", "r", status=0)
    assert failing() == ["a", "b"]


def reproduce(outvote, finding, name="reproduce.py"):
    script = outvote.folder / "outvote-out/findings" / finding["id"] / name
    return subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("transport", ["pipe", "command", "http"])
def test_the_reproducer_fails_until_the_fault_is_mended(outvote, transport):
    def wrapped(*words):
        plant = '[ "$(cat state)" = faulty ] && set -- "$@" wrong=X; exec "$@"'
        return ["sh", "-c", plant, "sh", *PLANTED, *words]

    server = [sys.executable, str(outvote.write("server.py", ECHO_SERVER)), "{port}"]
    attached = {
        "pipe": {"pipe": wrapped()},
        "command": {"command": wrapped("--once")},
        "http": {"http": "http://127.0.0.1:{port}/", "start": server},
    }
    outvote.write("state", "faulty")
    panel(outvote, attached[transport])
    finding = find(outvote)
    done = reproduce(outvote, finding)
    assert (done.returncode, "c: WRONG" in done.stdout) == (1, True), done.stderr
    outvote.write("state", "mended")
    assert reproduce(outvote, finding).returncode == 0


def test_the_reproducer_calls_a_library(outvote, planted_library):
    panel(outvote, {"ffi": planted_library}, seeds=["fine"])
    outvote("rule", "--input", "seeds/0000", "--expect", "other", "--reason", "r", status=0)
    done = reproduce(outvote, find(outvote, 3))
    assert done.returncode == 1
    assert done.stdout.count("got      ok b'fine'") == 1


def test_a_template_gets_its_values_safely_quoted(outvote):
    hostile = "\"'\\\n{{id}} é😀 $(false) */"
    panel(outvote, piped(), seeds=[hostile], reproducer={"template": "t.py", "file": "check.py"})
    lines = [
        "import json, subprocess  # {{input|comment}}",
        "data = open({{expected|json}}, 'rb').read()",
        "assert {{input|python}} == bytes([{{input|bytes}}]) == data",
        "assert {{input|c}}.encode('latin-1') == data",
        "assert json.loads({{input|json|python}}).encode() == data",
        "command = b'printf %s ' + {{input|shell|python}}",
        "assert subprocess.check_output(command, shell=True) == data",
    ]
    outvote.write("t.py", "\n".join(lines))
    seed = outvote.folder / "seeds/0000"
    outvote("rule", "--input", seed, "--expect", seed, "--reason", "r", status=0)
    done = reproduce(outvote, find(outvote, 3), "check.py")
    assert done.returncode == 0, done.stderr

    outvote.write("t.py", "\n{{input|pyton}}")
    assert 't.py:2: unknown filter "pyton"' in outvote("run", status=2).stderr


def run_reproducer(outvote, *names):
    (script,) = outvote.folder.glob("outvote-out/findings/*/reproduce.py")
    done = subprocess.run([sys.executable, script, *names], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


PIPE_LOOP = 'while read id verb rest; do [ $verb = run ] && { %s; }; echo "$id ok $rest"; done'
BROKEN = {
    "pipe": ({"pipe": ["sh", "it.sh"]}, PIPE_LOOP % "exit 3"),
    "convention": (
        {"command": ["sh", "it.sh"], "preset": "json-test-suite"},
        "! grep -q X $1",
    ),
    "lines": (
        {"pipe": ["sh", "it.sh"], "preset": "json-lines", "options": {"request": "{{input|hex}}"}},
        "read line",
    ),
}


@pytest.mark.parametrize("kind", BROKEN)
def test_a_reproducer_cannot_tell_if_the_adapter_cannot_start(outvote, kind):
    member, script = BROKEN[kind]
    file = outvote.write("it.sh", script)
    panel(outvote, member, compare={"as": "json" if kind == "lines" else "status"})
    find(outvote)
    assert run_reproducer(outvote)[0] == 1
    file.unlink()
    status, said = run_reproducer(outvote)
    assert (status, "cannot start" in said, "WRONG" in said) == (125, True, False)


def test_a_reproducer_sees_a_sanitizers_report_and_prints_no_raw_escape(outvote):
    report = r"printf '::a.c:1:2: runtime error: \033[2J\n' >&2"
    outvote.write("it.sh", PIPE_LOOP % report)
    panel(outvote, {"pipe": ["sh", "it.sh"]})
    find(outvote)
    status, said = run_reproducer(outvote)
    assert (status, "\x1b" in said) == (1, False)
    assert r"  | ::a.c:1:2: runtime error: \x1b[2J" in said


def test_a_reproducer_runs_no_rival_that_has_the_same_fault(outvote):
    members = dict.fromkeys("abcd", piped()) | dict.fromkeys(("mine", "rival"), piped("wrong=X"))
    outvote.panel(members, seeds=["X"], inputs={"mutate": False})
    find(outvote, count=2)
    for finding in outvote.report()["findings"]:
        script = outvote.folder / "outvote-out/findings" / finding["id"] / "reproduce.py"
        said = subprocess.run([sys.executable, script], capture_output=True, text=True).stdout
        assert [line for line in said.splitlines() if "WRONG" in line] == [
            f"{finding['implementation']}: WRONG"
        ]
