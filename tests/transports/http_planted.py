"""An echo server with planted faults, for http_test.cpp."""

import os
import signal
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "transports" / "sdk"))
import outvote

state = {"kept": b"", "poisoned": False}


def run(data):
    if data == b"die" or state["poisoned"]:
        print("last words")
        os.kill(os.getpid(), signal.SIGKILL)
    if data == b"poison":
        state["poisoned"] = True
    if data == b"throw":
        raise ValueError("planted exception")
    if data == b"overflow":
        print("parse.c:3:9: runtime error: signed integer overflow", file=sys.stderr, flush=True)
    if data == b"hang":
        time.sleep(600)
    if data == b"slow":
        time.sleep(0.2)
    return str(os.getpid()) if data == b"pid" else data


outvote.serve(
    run,
    init=lambda: "planted 1.0",
    compile=run,
    calls={"set": lambda data: state.update(kept=data), "get": lambda _: state["kept"]},
)
