"""One table of what a status or an exit code means, for the oracle and for reproduce.py alike."""

import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import piped

HTTP = {
    "ok": [200, 201, 226],
    "error": [400, 422, 409],
    "skip": [413, 501],
    "crash": [500, 505, 599],
    "absent": [301, 304, 401, 403, 405, 415, 429, 502, 503, 504],
}
EXIT = {
    "ok": ["exit 0"],
    "error": ["exit 1", "exit 125", "exit 128", "exit 255", "exit 130"],
    "skip": ["exit 3"],
    "crash": ["exit 134", "exit 139", "kill -SEGV $$", "echo panic >&2; exit 1", "echo panic >&2"],
    "absent": ["exit 126", "exit 127"],
}
# On the input "bug" the right answer is a value, and `ok` here gives it.
SCRIPT_EXIT = {"ok": 0, "error": 1, "crash": 1, "skip": 125, "absent": 125}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        code, body = self.server.planted if b"bug" in body else (self.server.usual, body)
        self.send_response(code)
        self.send_header("Content-Length", len(body))
        self.send_header("Retry-After", "3600")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.planted, server.usual = (200, b"planted"), 200
        server.member = {"http": f"http://127.0.0.1:{server.server_port}/"}
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def find_the_bug(outvote, member):
    outvote.panel({"a": piped(), "b": piped(), "it": member}, ["bug"], inputs={"mutate": False})
    outvote("run", "--jobs", 1, status=1)


def judgements(outvote):
    """The oracle's status, then the script's, then the script's exit status."""
    (script,) = outvote.folder.glob("outvote-out/findings/*/reproduce.py")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    own = done.stdout.partition("got ")[2].split()[0] if done.returncode else "ok"
    (vote,) = outvote.votes("seeds")
    return vote["answers"]["it"]["status"], own, done.returncode


def test_both_judge_each_http_status_alike(outvote, server):
    find_the_bug(outvote, {**server.member, "statuses": {"409": "error"}})
    for status, codes in HTTP.items():
        for code in codes:
            server.planted = code, b"bug" if code != 304 else b""
            assert judgements(outvote) == (status, status, SCRIPT_EXIT[status]), code


def test_both_judge_each_way_to_exit_alike(outvote):
    script = outvote.write("it.sh", "sed s/bug/planted/")
    codes = {"3": "skip", "130": "error"}
    find_the_bug(
        outvote, {"command": ["sh", "it.sh"], "exit_codes": codes, "crash_pattern": "^pan"}
    )
    for status, endings in EXIT.items():
        for ending in endings:
            script.write_text("cat; " + ending)
            assert judgements(outvote) == (status, status, SCRIPT_EXIT[status]), ending


def test_a_404_for_one_input_is_a_refusal_that_the_script_reproduces(outvote, server):
    server.planted = 404, b"no such item"
    find_the_bug(outvote, server.member)
    assert judgements(outvote) == ("error", "error", 1)


def test_the_script_cannot_tell_what_a_404_means_that_its_finding_did_not_show(outvote, server):
    find_the_bug(outvote, server.member)
    server.planted = 404, b"no such item"
    assert judgements(outvote) == ("error", "absent", 125)


def test_a_404_for_every_input_is_no_answer(outvote, server):
    class Vanishing(Handler):
        def do_POST(self):
            super().do_POST()
            self.server.usual = 404

    server.RequestHandlerClass = Vanishing
    outvote.panel({"a": piped(), "b": piped(), "it": server.member})
    (vote,) = outvote.votes("seeds")
    assert (vote["answers"]["it"]["status"], vote["outliers"]) == ("absent", [])
