"""One protocol test for the adapter helpers of every language.

A language joins with a line in PROBES and an adapter that does this:

  on loading  prints a line to standard output
  init        gives "probe 1.0"
  compile X   gives "compiled X"
  call        `set X` keeps X, and `get` gives it back; `part X` gives the part b of the case X,
              marked as unordered
  run         gives back its input, except that `refuse` is refused with "refused é", `skip` is
              skipped with "skipped", `throw` fails with "planted exception", `print` first prints
              "1 ok 00" and writes "2 ok 00" to descriptor 1, `slow` takes 20 ms and `hang` hangs
"""

import contextlib
import ctypes
import http.client
import io
import os
import re
import shutil
import socket
import struct
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

ADAPTERS = Path(__file__).parent / "adapters"
SDK = ADAPTERS.parents[2] / "transports" / "sdk"
PROBES = {
    "python": [sys.executable, "-B", ADAPTERS / "probe.py"],
    "node": ["node", ADAPTERS / "probe.cjs"],
    "node-async": ["node", ADAPTERS / "probe.cjs", "--async"],
    "rust": ADAPTERS / "probe.rs",
    "go": ADAPTERS / "go",
    "java": ADAPTERS / "Probe.java",
    "c": ADAPTERS / "probe.c",
    "c++": ADAPTERS / "probe.c",
}
WITHOUT_HTTP = {"rust", "go", "java", "c", "c++"}
VERBS = ["init", "nop", "compile", "run", "call"]
STATUSES = ["ok", "error", "skip", "crash"]
AWKWARD_INPUTS = [b"", b"\0", b"a\0b\r\n", b"\xff\xc0\x80", bytes(range(256)) * 40960]
CONVERSATION = [
    (("init", b""), ("ok", b"probe 1.0")),
    (("nop", b""), ("ok", b"")),
    (("compile", b"x"), ("ok", b"compiled x")),
    (("run", b"refuse"), ("error", "refused é".encode())),
    (("run", b"skip"), ("skip", b"skipped")),
    (("call", b"set a b\0"), ("ok", b"")),
    (("call", b"get"), ("ok", b"a b\0")),
    (("call", b"toString "), ("skip", b"no call named toString")),
    *(
        (("call", b"part #outvote parts\n" + parts), ("ok", b"#outvote unordered\n" + text))
        for parts, text in [
            ("#part bb\nno\n#part b\n é\n\n#b\n\n#part c\nno\n".encode(), " é\n\n#b\n".encode()),
            (b"#part a hex\n00\n#part b hex\n000dff7a\n", b"\0\r\xffz"),
            (b"#part b\n\n#part c\n\n", b""),
            (b"#part b\n\n", b""),
        ]
    ),
]
# In binary framing this id starts with the bytes "0 ", as a hex line would.
FIRST_ID = 0x2030


class Hex:
    @staticmethod
    def request(number, verb, payload):
        return f"{number} {verb} {payload.hex()}".strip().encode() + b"\n"

    @staticmethod
    def reply(stream):
        number, status, *digits = stream.readline().decode().split()
        return int(number), status, bytes.fromhex("".join(digits))


class Binary:
    @staticmethod
    def request(number, verb, payload):
        return struct.pack("<III", number, VERBS.index(verb), len(payload)) + payload

    @staticmethod
    def reply(stream):
        number, status, size = struct.unpack("<III", stream.read(12))
        return number, STATUSES[status], stream.read(size)


def encode(framing, requests):
    return b"".join(framing.request(n, *request) for n, request in enumerate(requests, FIRST_ID))


def decode(framing, output):
    stream = io.BytesIO(output)
    replies = []
    while stream.tell() < len(output):
        number, *reply = framing.reply(stream)
        assert number == FIRST_ID + len(replies)
        replies.append(tuple(reply))
    return replies


def converse(probe, framing, requests):
    data = encode(framing, requests)
    result = subprocess.run(probe, input=data, capture_output=True, timeout=60)
    return decode(framing, result.stdout), result


@contextlib.contextmanager
def running(command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        # Turns a reply that never comes into a failed read.
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def build_rust(folder, *options):
    if not shutil.which("rustc"):
        pytest.skip("rustc is not installed")
    version = subprocess.run(["rustc", "--version"], capture_output=True, text=True).stdout
    if [int(part) for part in re.findall(r"\d+", version)[:2]] < [1, 82]:
        pytest.skip(f"the Rust helper needs rustc 1.82, not '{version.strip()}'")
    command = ["rustc", "--edition", "2021", *options, "-o", folder / "probe", PROBES["rust"]]
    subprocess.run(command, check=True)
    return folder / "probe"


def build_go(folder):
    if not shutil.which("go"):
        pytest.skip("go is not installed")
    command = ["go", "build", "-buildvcs=false", "-o", folder / "probe"]
    subprocess.run(command, cwd=PROBES["go"], env={**os.environ, "CGO_ENABLED": "0"}, check=True)
    return folder / "probe"


def build_java(folder):
    subprocess.run(["javac", "-d", folder, SDK / "Outvote.java", PROBES["java"]], check=True)
    return ["java", "-cp", folder, "Probe"]


def build_c(folder, language, source=None, include=SDK):
    compiler = ["cc", "-std=c99"] if language == "c" else ["c++"]
    strict = ["-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror", f"-I{include}"]
    source = ["-x", language, source or PROBES[language]]
    subprocess.run([*compiler, *strict, "-o", folder / "probe", *source], check=True)
    return folder / "probe"


def test_the_c_helper_serves_without_outvote_h(tmp_path):
    shutil.copy(SDK / "outvote_pipe.h", tmp_path)
    lines = (SDK / "outvote_pipe.h").read_text().partition("Conventions")[0].splitlines()
    example = [line.removeprefix(" *") for line in lines if line.startswith(" *  ")]
    source = tmp_path / "echo.c"
    source.write_text("\n".join(['#include "outvote_pipe.h"', *example, ""]))
    echo = build_c(tmp_path, "c", source, include=tmp_path)
    assert subprocess.check_output([echo], input=b"1 run 6162\n") == b"1 ok 6162\n"


@pytest.fixture(params=PROBES, scope="module")
def language(request):
    return request.param


@pytest.fixture(scope="module")
def probe(language, tmp_path_factory):
    if language == "rust":
        return [build_rust(tmp_path_factory.mktemp("rust"))]
    if language == "go":
        return [build_go(tmp_path_factory.mktemp("go"))]
    if language == "java":
        return build_java(tmp_path_factory.mktemp("java"))
    if language in ("c", "c++"):
        return [build_c(tmp_path_factory.mktemp("c"), language)]
    return PROBES[language]


@pytest.fixture(scope="module")
def http_probe(language, probe):
    if language in WITHOUT_HTTP:
        pytest.skip(f"the {language} helper serves no HTTP")
    return probe


@pytest.fixture(params=[Hex, Binary])
def framing(request):
    return request.param


@pytest.fixture(scope="module")
def post(http_probe):
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]

    def send(path, body):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("POST", path, body)
            response = connection.getresponse()
            return response.status, response.read()

    with running([*http_probe, "--http", str(port)]) as server:
        while server.poll() is None:
            with contextlib.suppress(ConnectionRefusedError):
                send("/", b"")
                break
            time.sleep(0.02)
        yield send


def test_every_verb_is_answered_and_the_end_of_input_ends_the_adapter(probe, framing):
    replies, result = converse(probe, framing, [request for request, _ in CONVERSATION])
    assert replies == [reply for _, reply in CONVERSATION]
    assert result.returncode == 0


def test_inputs_arrive_intact_whatever_their_bytes_size_and_number(probe, framing):
    inputs = AWKWARD_INPUTS + [b"%d" % number for number in range(10_000)]
    replies, _ = converse(probe, framing, [("run", data) for data in inputs])
    assert replies == [("ok", data) for data in inputs]


def test_prints_go_to_standard_error(language, probe, framing):
    replies, result = converse(probe, framing, [("run", b"print")])
    assert replies == [("ok", b"print")]
    assert b"noise while loading" in result.stderr and b"1 ok 00" in result.stderr
    # Java can point descriptor 1 only at /dev/null.
    assert (b"2 ok 00" in result.stderr) == (language != "java")


def test_an_exception_kills_the_adapter_after_the_finished_replies(probe, framing):
    replies, result = converse(probe, framing, [("run", b"a"), ("run", b"throw"), ("run", b"b")])
    assert replies == [("ok", b"a")]
    assert result.returncode != 0
    assert b"planted exception" in result.stderr


def test_a_reported_crash_holds_the_exception_and_the_process_goes_on(language, probe, framing):
    if language in WITHOUT_HTTP - {"java"}:
        pytest.skip(f"the {language} helper has no Crash")
    replies, _ = converse(probe, framing, [("run", b"report"), ("run", b"b")])
    assert [status for status, _ in replies] == ["crash", "ok"]
    assert b"planted exception" in replies[0][1]


def test_a_reply_comes_without_more_input_even_if_its_request_came_in_pieces(probe, framing):
    with running(probe) as process:
        for number in range(2):
            for byte in framing.request(number, "run", b"a"):
                process.stdin.write(bytes([byte]))
                process.stdin.flush()
                time.sleep(0.005)
            assert framing.reply(process.stdout) == (number, "ok", b"a")


def test_the_reply_to_a_slow_case_does_not_wait_for_the_next_case(probe, framing):
    with running(probe) as process:
        process.stdin.write(encode(framing, [("run", b"slow"), ("run", b"hang")]))
        process.stdin.flush()
        assert framing.reply(process.stdout) == (FIRST_ID, "ok", b"slow")


def test_plain_http_maps_answers_to_statuses(post):
    assert post("/", b"refuse") == (422, "refused é".encode())
    assert post("/", b"skip") == (501, b"skipped")
    status, trace = post("/", b"throw")
    assert status == 500
    assert b"planted exception" in trace
    for data in AWKWARD_INPUTS:
        assert post("/", data) == (200, data)


def test_batched_http_answers_every_verb(post):
    status, body = post("/batch", encode(Binary, [request for request, _ in CONVERSATION]))
    assert status == 200
    assert decode(Binary, body) == [reply for _, reply in CONVERSATION]


def test_a_bad_port_is_named(http_probe):
    result = subprocess.run([*http_probe, "--http", "web"], capture_output=True, timeout=60)
    assert result.returncode != 0
    assert b"--http takes a port number, not 'web'" in result.stderr


def test_the_rust_macro_exports_every_function_and_respects_the_room(tmp_path):
    library = ctypes.CDLL(build_rust(tmp_path, "--crate-type", "cdylib"))

    def ask(verb, payload, room=64):
        out, size = ctypes.create_string_buffer(64), ctypes.c_size_t(room)
        function = library[f"outvote_{verb}"]
        status = function(payload, ctypes.c_size_t(len(payload)), out, ctypes.byref(size))
        return STATUSES[status], out.raw[: size.value]

    for request, reply in CONVERSATION:
        assert request[0] == "nop" or ask(*request) == reply
    assert ask("run", b"abc", room=2) == ("ok", b"\0\0\0")
