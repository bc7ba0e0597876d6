"""Makes an outvote adapter out of one function. Copy this file next to the adapter.

    import outvote

    def run(data: bytes) -> str:
        if not data.isdigit():
            raise outvote.Refuse("not a number")
        return str(int(data))

    outvote.serve(run)

The adapter speaks hex or binary framing on a pipe, whichever it is sent. Started with
`--http PORT` it serves HTTP on loopback instead: frames at /batch, plain POSTs at any other path.

It tells outvote, when asked, which lines an input runs, so that a finding can name its suspects.

Importing this module points standard output at standard error, so that nothing printed afterwards,
by Python or by native code, can be taken for a reply.
"""

from __future__ import annotations

import binascii
import contextlib
import functools
import os
import struct
import sys
import time
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

# An adapter is started again for each crash and each confirmation, so modules that are slow to load
# are imported only where they are used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any, BinaryIO, NoReturn, TypeVar

    _Item = TypeVar("_Item")

__all__ = ["Choices", "Crash", "Refuse", "Skip", "parts", "serve", "serve_generator", "unordered"]

Value = bytes | bytearray | memoryview | str | None
Handler = Callable[[bytes], Value]

_INIT, _NOP, _COMPILE, _RUN, _CALL, _COVER, _SOURCE = range(7)
_OK, _ERROR, _SKIP, _CRASH = range(4)
_VERB_WORDS = (b"init", b"nop", b"compile", b"run", b"call", b"cover", b"source")
_VERBS = {word: verb for verb, word in enumerate(_VERB_WORDS)}
_STATUS_WORDS = (b"ok", b"error", b"skip", b"crash")
_HTTP_STATUSES = (200, 422, 501, 500)
_HEADER = struct.Struct("<III")

# Replies are gathered, since a write for each would cost more than most cases do. After this many
# seconds of work they are sent, so that the time of several cases never adds up to a timeout.
_FLUSH_INTERVAL = 0.002

_PROTOCOL_OUTPUT = os.dup(1)
os.dup2(2, 1)
sys.stdout = sys.stderr


class Refuse(Exception):
    """Raise this when the implementation refuses the input: the answer is `error`."""


class Skip(Exception):
    """Raise this for what is not supported, or past a resource limit: the answer is `skip`."""


class Crash(Exception):
    """Raise this from an exception that the implementation should not have let out.

    The answer is `crash`, as if the exception had ended the process, but no restart is needed.
    """


def serve(
    run: Handler,
    *,
    init: Callable[[], Value] | None = None,
    compile: Handler | None = None,
    calls: Mapping[str, Handler] | None = None,
) -> None:
    """Answers requests until the input ends.

    Each function returns bytes, text (sent as UTF-8) or None (an empty value). `init` runs once and
    may return a version. Any exception but Refuse, Skip and Crash ends the process.
    """
    adapter = _Adapter(run, init, compile, calls or {})
    if "--http" in sys.argv:
        _serve_http(adapter, _port_argument())
    else:
        _serve_pipe(adapter)


def parts(data: bytes) -> dict[str, bytes]:
    """The parts of a case by name, as in `serve(lambda data: run(**parts(data)))`."""
    mark, *sections = data.removesuffix(b"\n").split(b"\n#part ")
    if mark != b"#outvote parts":
        raise Skip("the input has no parts")
    found = {}
    for section in sections:
        heading, _, text = section.partition(b"\n")
        name, _, coding = heading.decode().partition(" ")
        found[name] = binascii.unhexlify(text) if coding else text
    return found


def unordered(value: Value) -> bytes:
    """Marks a value whose order the spec leaves open for this input."""
    return b"#outvote unordered\n" + _to_bytes(value)


class Choices:
    """A generator's decisions, read from bytes. Zeros give 0, so put the simplest option first."""

    def __init__(self, data: bytes, avoided: Collection[str] = ()) -> None:
        self.data = data
        self.avoided = avoided
        self.used = 0
        self.shapes: set[str] = set()
        self.spans: list[tuple[int, int, str]] = []

    def take(self, count: int) -> bytes:
        """The next `count` bytes; past the end, zeros."""
        taken = self.data[self.used : self.used + count]
        self.used += len(taken)
        return taken.ljust(count, b"\0")

    def below(self, count: int) -> int:
        """A number from 0 to `count` - 1."""
        if count < 1:
            raise ValueError("there is nothing to choose from")
        size = ((count - 1).bit_length() + 7) // 8
        return int.from_bytes(self.take(size), "big") * count >> 8 * size

    def chance(self, probability: float) -> bool:
        """False for a zero, so a loop on it ends."""
        return self.below(256) >= max(1, 256 * (1 - probability))

    def pick(self, items: Sequence[_Item]) -> _Item:
        return items[self.below(len(items))]

    def shape(self, *names: str) -> str:
        """Picks one of the names that are not avoided, and notes it for the reports."""
        allowed = [name for name in names if name not in self.avoided]
        if not allowed:
            raise Refuse(f"all of {', '.join(names)} are avoided")
        name = self.pick(allowed)
        self.shapes.add(name)
        return name

    @contextlib.contextmanager
    def span(self, label: str) -> Iterator[None]:
        """Marks one part of the case, which can be deleted or swapped for one of its label."""
        begin = self.used
        yield
        self.spans.append((begin, self.used, label))


def serve_generator(
    generate: Callable[[Choices], Value],
    *,
    shapes: Collection[str] = (),
    render: Handler | None = None,
    accepts: Handler | None = None,
) -> None:
    """Serves `generate`, which makes a case from its Choices and from nothing else.

    `shapes` lists the names that it gives to `Choices.shape`. `render` makes an input readable.
    `accepts` raises Refuse for an input outside the generator's language.
    """
    avoided: set[str] = set()

    @functools.lru_cache(maxsize=1)
    def made(data: bytes) -> tuple[Value, Choices]:
        choices = Choices(data, avoided)
        return generate(choices), choices

    def avoid(names: bytes) -> None:
        avoided.update(names.decode().split("\n"))
        made.cache_clear()

    def spans(data: bytes) -> str:
        return "".join(
            f"{begin} {end} {zlib.crc32(label.encode())}\n"
            for begin, end, label in reversed(made(data)[1].spans)
        )

    calls: dict[str, Handler] = {
        "shapes": lambda _: "\n".join(shapes),
        "uses": lambda data: "\n".join(made(data)[1].shapes),
        "used": lambda data: str(made(data)[1].used),
        "spans": spans,
        "avoid": avoid,
    }
    if render is not None:
        calls["render"] = render
    if accepts is not None:
        calls["accepts"] = accepts
    serve(lambda data: made(data)[0], calls=calls)


class _Adapter:
    def __init__(
        self,
        run: Handler,
        init: Callable[[], Value] | None,
        compile: Handler | None,
        calls: Mapping[str, Handler],
    ) -> None:
        self._calls = {name.encode(): handler for name, handler in calls.items()}
        self._handlers: dict[int, Handler] = {_RUN: run, _NOP: lambda _: None, _CALL: self._call}
        coverage = _Coverage(run)
        self._handlers.update({_COVER: coverage.cover, _SOURCE: coverage.source})
        if init is not None:
            init_once = functools.cache(init)
            self._handlers[_INIT] = lambda _: init_once()
        if compile is not None:
            self._handlers[_COMPILE] = compile

    def answer(self, verb: int, payload: bytes) -> tuple[int, bytes]:
        handler = self._handlers.get(verb)
        if handler is None:
            return _SKIP, b""
        try:
            return _OK, _to_bytes(handler(payload))
        except Refuse as refusal:
            return _ERROR, _to_bytes(str(refusal))
        except Skip as skip:
            return _SKIP, _to_bytes(str(skip))
        except Crash as crash:
            return _CRASH, _to_bytes(_account_of(crash.__cause__ or crash))

    def _call(self, payload: bytes) -> Value:
        name, _, argument = payload.partition(b" ")
        if name not in self._calls:
            raise Skip(f"no call named {name.decode(errors='replace')}")
        return self._calls[name](argument)


class _Coverage:
    """Answers `cover` and `source`. The branch "12.9" is a step from line 9 to line 12."""

    def __init__(self, run: Handler) -> None:
        self._run = run
        self._paths: dict[str, str] = {}

    def cover(self, data: bytes) -> str:
        functions: dict[int, tuple[CodeType, str, set[tuple[int, int]]]] = {}

        def enter(frame: FrameType, _event: str, _argument: object) -> Any:
            code = frame.f_code
            if id(code) not in functions:
                functions[id(code)] = code, frame.f_globals.get("__name__", ""), set()
            steps, before = functions[id(code)][2], 0

            def follow(frame: FrameType, event: str, _argument: object) -> Any:
                nonlocal before
                if event == "line" and frame.f_lineno:
                    steps.add((frame.f_lineno, before))
                    before = frame.f_lineno
                return follow

            return follow

        earlier = sys.gettrace()
        with contextlib.suppress(Exception):
            sys.settrace(enter)
            try:
                self._run(data)
            finally:
                sys.settrace(earlier)
        lines = ["#outvote coverage"]
        for code, module, steps in functions.values():
            if module != __name__ and not code.co_filename.startswith("<"):
                # A lambda or a comprehension counts as the function that it stands in.
                names = getattr(code, "co_qualname", code.co_name).split(".")
                name = ".".join(name for name in names if not name.startswith("<"))
                branches = " ".join([f"{line}.{before}" for line, before in steps])
                file = self._file_name(code.co_filename, module)
                mark = "\tadapter" if module == "__main__" else ""
                lines.append(f"{file}\t{name}\t{branches}{mark}")
        return "\n".join(lines)

    def source(self, name: bytes) -> str:
        import linecache

        return "".join(linecache.getlines(self._paths.get(name.decode(), "")))

    def _file_name(self, path: str, module: str) -> str:
        """From its package on, as in "json/decoder.py"."""
        depth = module.count(".") + 1 + path.endswith("__init__.py")
        name = "/".join(path.split(os.sep)[-depth:])
        self._paths[name] = path
        return name


def _account_of(error: BaseException) -> str:
    """Its last line names where it was raised, so that crashes there are one finding."""
    import traceback

    text = "".join(traceback.format_exception(type(error), error, error.__traceback__)).rstrip()
    for frame in traceback.extract_tb(error.__traceback__)[-1:]:
        text += f" at {os.path.basename(frame.filename)}:{frame.lineno}"
    return text


def _to_bytes(value: Value) -> bytes:
    if isinstance(value, bytes):
        return value
    if isinstance(value, str):
        return value.encode("utf-8", "surrogatepass")
    if isinstance(value, bytearray | memoryview):
        return bytes(value)
    if value is None:
        return b""
    raise TypeError(f"an adapter returns bytes, str or None, not {type(value).__name__}")


def _binary_replies(adapter: _Adapter, pending: bytearray) -> Iterator[bytes]:
    """Answers the whole frames in `pending`, and removes them from it."""
    start = 0
    while len(pending) - start >= _HEADER.size:
        request_id, verb, size = _HEADER.unpack_from(pending, start)
        end = start + _HEADER.size + size
        if end > len(pending):
            break
        status, value = adapter.answer(verb, bytes(pending[end - size : end]))
        yield _HEADER.pack(request_id, status, len(value)) + value
        start = end
    del pending[:start]


def _hex_replies(adapter: _Adapter, pending: bytearray) -> Iterator[bytes]:
    """Answers the whole lines in `pending`, and removes them from it."""
    end = pending.rfind(b"\n") + 1
    lines = bytes(pending[:end]).splitlines()
    del pending[:end]
    for line in filter(None, lines):
        request_id, verb, *digits = line.split()
        payload = binascii.unhexlify(digits[0]) if digits else b""
        status, value = adapter.answer(_VERBS.get(verb, -1), payload)
        yield b"%b %b %b\n" % (request_id, _STATUS_WORDS[status], binascii.hexlify(value))


def _send_promptly(replies: Iterator[bytes], output: BinaryIO) -> None:
    flushed = time.monotonic()
    try:
        for reply in replies:
            output.write(reply)
            if time.monotonic() - flushed > _FLUSH_INTERVAL:
                output.flush()
                flushed = time.monotonic()
    finally:
        output.flush()


def _serve_pipe(adapter: _Adapter) -> None:
    # An implementation that reads standard input must not eat the requests.
    requests = os.dup(0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)

    pending = bytearray()
    replies_to = None
    with open(_PROTOCOL_OUTPUT, "wb", buffering=1 << 16) as output:
        try:
            while chunk := os.read(requests, 1 << 20):
                pending += chunk
                if replies_to is None and len(pending) >= 6:
                    # The sixth byte is the second of a binary verb; no hex line holds a NUL.
                    replies_to = _binary_replies if pending[5] == 0 else _hex_replies
                in_long_line = replies_to is _hex_replies and b"\n" not in chunk
                if replies_to is not None and not in_long_line:
                    _send_promptly(replies_to(adapter, pending), output)
        except Exception as error:
            _crash(error)


def _crash(error: BaseException) -> NoReturn:
    sys.__excepthook__(type(error), error, error.__traceback__)
    sys.stderr.flush()
    # A plain exit would wait for the implementation's threads, and look like a timeout.
    os._exit(1)


def _port_argument() -> int:
    port = "".join(sys.argv[sys.argv.index("--http") + 1 :][:1])
    if not port.isdecimal() or int(port) > 65535:
        sys.exit(f"--http takes a port number, not '{port}'")
    return int(port)


def _http_reply(adapter: _Adapter, path: str, body: bytes) -> tuple[int, bytes]:
    try:
        if path.partition("?")[0] == "/batch":
            return 200, b"".join(_binary_replies(adapter, bytearray(body)))
        adapter.answer(_INIT, b"")
        status, value = adapter.answer(_RUN, body)
        return _HTTP_STATUSES[status], value
    except (Exception, SystemExit):
        import traceback

        # A 500 is a crash too, and leaves a server that was started by hand to its other clients.
        traceback.print_exc()
        return 500, _to_bytes(traceback.format_exc())


def _serve_http(adapter: _Adapter, port: int) -> None:
    import threading
    from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

    one_at_a_time = threading.Lock()

    class RequestHandler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with one_at_a_time:
                status, reply = _http_reply(adapter, self.path, body)
            self.send_response_only(status)
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", port), RequestHandler) as server:
        server.serve_forever()
