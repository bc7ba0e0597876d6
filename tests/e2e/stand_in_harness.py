"""A stand-in for programs that speak JSON messages, with faults planted for the tests.

usage: stand_in_harness.py lines|bowtie|http [PORT]

Under `lines` and `http` the request's "params" holds one text that says what to do. Under `bowtie`
it is the instance. While the file "mended" exists or $MENDED is set, it gives plain answers.
"""

import http.server
import json
import os
import sys
import time

greeted = False


def is_mended():
    return "MENDED" in os.environ or os.path.exists("mended")


def misbehave(order):
    if order == "die":
        print("planted death", file=sys.stderr)
        os._exit(7)
    if order == "hang":
        time.sleep(600)


def call(line):
    """Gives an HTTP status, and the lines to write."""
    global greeted
    request = json.loads(line)
    if "id" not in request:
        return 204, []
    head = f'{{"jsonrpc": "2.0", "id": {request["id"]}, '
    if request["method"] == "hello":
        greeted = True
        return 200, [head + '"result": {"version": "4.5"}}']
    if request["method"] != "do" or ("NEEDS_HELLO" in os.environ and not greeted):
        return 404, [head + '"error": {"code": -32601, "message": "unknown"}}']
    order = "plain" if is_mended() else str(request["params"][0])
    misbehave(order)
    replies = {
        "exact": (200, [head + '"result": {"a": 18446744073709551617, "a": 1.10e400}}']),
        "refuse": (500, [head + '"error": {"code": -32602, "message": "no"}, "result": null}']),
        "unread": (200, ['{"id": null, "error": {"code": -32700, "message": "what"}}']),
        "chatty": (200, ["a log", '{"method": "progress"}', head + '"result": 1}']),
        "stranger": (200, ['{"id": 5, "result": 1}']),
        "hollow": (200, [head + '"other": 1}']),
        "deep": (200, [head + '"result": ' + "[" * 2000 + "]" * 2000 + "}"]),
        "page": (500, ['{"error": "Internal Server Error"}']),
        "plain": (200, [head + '"result": "plain"}']),
    }
    return replies.get(order, (200, [head + f'"result": {json.dumps(request["params"])}}}']))


def bowtie(line):
    request = json.loads(line)
    if request["cmd"] == "start":
        about = {"version": "1.2", "dialects": ["https://json-schema.org/draft/2020-12/schema"]}
        return {"version": request["version"], "implementation": about}
    if request["cmd"] == "dialect":
        return {"ok": "EXPLICIT_ONLY" not in os.environ}
    if request["cmd"] == "stop":
        sys.exit(0)
    # As in real harnesses, a case without these ends the process.
    case = request["case"]
    assert request.get("output") == (None if "OLDER" in os.environ else "flag")
    assert case["description"] and "schema" in case
    orders = ["plain" if is_mended() else str(test["instance"]) for test in case["tests"]]
    misbehave(orders[0])
    if orders[0] == "registry":
        return {"seq": request["seq"], "results": [{"uris": sorted(case["registry"])}]}
    if orders[0] == "skip all":
        return {"seq": request["seq"], "skipped": True, "message": "known bug"}
    results = {
        "skip": {"skipped": True, "message": "not this one"},
        "err": {"errored": True, "context": {"message": "it threw"}},
        "bad": {"valid": False},
    }
    return {"seq": request["seq"], "results": [results.get(o, {"valid": True}) for o in orders]}


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        status, lines = call(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/":
            status, lines = 404, ["no such page"]
        if self.headers["Content-Type"] != "application/json":
            status, lines = 415, []
        body = "".join(lines[-1:]).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if sys.argv[1] == "http":
    http.server.ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Handler).serve_forever()
for each in sys.stdin:
    for reply in [json.dumps(bowtie(each))] if sys.argv[1] == "bowtie" else call(each)[1]:
        print(reply, flush=True)
