"""Replies that a well-made HTTP library would not send, from a server on bare sockets."""

import gzip
import socket
import struct
import threading
import time
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import piped


class Planted(BaseHTTPRequestHandler):
    """Echoes, unless the input names one of the methods below."""

    def do_POST(self):
        self.server.paths.append(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        getattr(self, "plant_" + body.decode(), lambda: self.reply(200, body))()

    do_GET = do_OPTIONS = do_POST

    def reply(self, code, body, **headers):
        self.send_response(code)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def plant_reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.rfile.close()
        self.connection.close()

    def plant_onereset(self):
        if self.server.was_reset:
            return self.reply(200, b"onereset")
        self.server.was_reset = True
        return self.plant_reset()

    def plant_short(self):
        self.reply(200, b"short", Content_Length=100)

    def plant_huge(self):
        self.reply(200, b"x" * 200_000, Content_Length=4 << 30)

    def plant_bomb(self):
        self.reply(200, gzip.compress(bytes(1 << 24), 1), Content_Encoding="gzip")

    def plant_gzip(self):
        self.reply(200, gzip.compress(b"gzip"), Content_Encoding="gzip")

    def plant_members(self):
        self.reply(200, gzip.compress(b"mem") + gzip.compress(b"bers"), Content_Encoding="gzip")

    def plant_headless(self):
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Encoding: deflate\r\n\r\n")
        self.wfile.write(zlib.compress(b"headless", wbits=-15))

    def plant_found(self):
        self.reply(302, b"", Location="/elsewhere")

    def plant_moved(self):
        self.reply(308, b"", Location="/elsewhere")

    def plant_garbage(self):
        self.wfile.write(b"Out of memory\r\n\r\n")

    def plant_headers(self):
        self.wfile.write(b"HTTP/1.1 200 OK\r\n")
        self.wfile.write((b"X-More: " + b"x" * 1000 + b"\r\n") * 4000)

    def plant_line(self):
        self.wfile.write(b"HTTP/1.1 200 OK\r\nX-More: " + b"x" * 4_000_000)

    def plant_phrase(self):
        self.wfile.write(b"HTTP/1.1 400 " + b"x" * 200_000 + b"\r\n\r\n")

    def plant_chunk(self):
        self.wfile.write(
            b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + b"0" * 4_000_000
        )

    def after_interim(self, word, *interim):
        self.wfile.write(b"".join(b"HTTP/1.1 " + head + b"\r\n\r\n" for head in interim))
        self.reply(200, word)

    def plant_processing(self):
        self.after_interim(b"processing", b"102 Processing", b"102 Processing")

    def plant_hints(self):
        self.after_interim(b"hints", b"103 Early Hints\r\nLink: </style.css>; rel=preload")

    def plant_continue(self):
        self.after_interim(b"continue", b"100 Continue\r\nServer: planted\r\nX-More: 1")

    def plant_trailers(self):
        self.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nTrailer: X-Sum\r\n\r\n")
        self.wfile.write(b"7\r\ntrailer\r\n1;x=y\r\ns\r\n0\r\nX-Sum: 1\r\nX-More: 2\r\n\r\n")

    def plant_unfinished(self):
        self.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n0\r\n")

    def plant_capitals(self):
        self.reply(200, gzip.compress(b"capitals"), Content_Encoding="GZIP")

    def plant_alias(self):
        self.reply(200, gzip.compress(b"alias"), Content_Encoding="identity, x-gzip")

    def plant_compress(self):
        self.reply(200, b"\x1f\x9d\x90", Content_Encoding="compress")

    def busy_until(self, word, form):
        """Busy for longer than the retries last, unless the date is understood."""
        self.server.free_at = self.server.free_at or int(time.time()) + 4
        if time.time() >= self.server.free_at:
            return self.reply(200, word)
        return self.reply(
            503, b"", Retry_After=time.strftime(form, time.gmtime(self.server.free_at))
        )

    def plant_imf(self):
        self.busy_until(b"imf", "%a, %d %b %Y %H:%M:%S GMT")

    def plant_rfc850(self):
        self.busy_until(b"rfc850", "%A, %d-%b-%y %H:%M:%S GMT")

    def plant_asctime(self):
        self.busy_until(b"asctime", "%a %b %e %H:%M:%S %Y")

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Planted) as server:
        server.paths, server.was_reset, server.free_at = [], False, None
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def answer_to(outvote, server, fault):
    """Also checks that the cases before and after it are unharmed."""
    web = {"http": f"http://127.0.0.1:{server.server_port}/", "output_limit": 100_000}
    outvote.panel({"a": piped(), "b": piped(), "web": web})
    names = [outvote.write(str(at), text) for at, text in enumerate(["before", fault, "after"])]
    before, vote, after = outvote.votes(*names)
    assert before["camps"] == after["camps"] == [["a", "b", "web"]]
    answer = vote["answers"]["web"]
    return answer["status"], bytes.fromhex(answer["hex"]).decode(), vote["outliers"]


def test_a_reset_that_does_not_recur_blames_nobody(outvote, server):
    assert answer_to(outvote, server, "onereset") == ("ok", "onereset", [])


@pytest.mark.parametrize("fault", ["reset", "short", "garbage", "unfinished"])
def test_a_broken_reply_is_a_crash_on_its_own_case(outvote, server, fault):
    status, _, outliers = answer_to(outvote, server, fault)
    assert (status, outliers) == ("crash", ["web"])


@pytest.mark.parametrize(
    "form",
    "gzip members capitals alias processing hints continue trailers imf rfc850 asctime".split(),
)
def test_a_valid_reply_is_read_whatever_its_form(outvote, server, form):
    assert answer_to(outvote, server, form) == ("ok", form, [])


@pytest.mark.parametrize("fault", ["huge", "bomb"])
def test_a_body_past_the_limit_blames_nobody_and_names_the_setting(outvote, server, fault):
    status, reason, outliers = answer_to(outvote, server, fault)
    assert (status, outliers) == ("absent", []) and "`output_limit`" in reason


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        *[(form, "8 KiB a line") for form in ("headers", "line", "phrase", "chunk")],
        ("compress", "Content-Encoding: compress"),
        ("headless", "stopped before the end"),
    ],
)
def test_a_reply_that_the_library_cannot_read_blames_nobody(outvote, server, form, cause):
    status, reason, outliers = answer_to(outvote, server, form)
    assert (status, outliers) == ("absent", []) and "cpp-httplib, cannot read" in reason
    assert cause in reason


@pytest.mark.parametrize("fault", ["found", "moved"])
def test_a_redirect_is_not_followed_and_blames_nobody(outvote, server, fault):
    status, reason, outliers = answer_to(outvote, server, fault)
    assert (status, outliers) == ("absent", []) and "redirects are not followed" in reason
    assert set(server.paths) == {"/"}
