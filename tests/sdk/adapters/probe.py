"""The probe adapter that test_protocol.py describes, on the Python helper."""

import os
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "transports" / "sdk"))
import outvote

print("noise while loading", flush=True)
state = {"value": b""}


def run(data):
    if data == b"refuse":
        raise outvote.Refuse("refused é")
    if data == b"skip":
        raise outvote.Skip("skipped")
    if data == b"throw":
        raise ValueError("planted exception")
    if data == b"report":
        raise outvote.Crash from ValueError("planted exception")
    if data == b"print":
        print("1 ok 00")
        os.write(1, b"2 ok 00\n")
    if data == b"slow":
        time.sleep(0.02)
    if data == b"hang":
        time.sleep(600)
    return data


outvote.serve(
    run,
    init=lambda: "probe 1.0",
    compile=lambda data: b"compiled " + data,
    calls={
        "set": lambda data: state.update(value=data),
        "get": lambda _: state["value"],
        "part": lambda data: outvote.unordered(outvote.parts(data)["b"]),
    },
)
