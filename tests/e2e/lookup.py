"""Follows a path such as `.a.b` into a JSON document. Its arguments plant faults.

`falsy` loses a member whose value is false. `digit` refuses a name with a 7 in it. `throw` lets out
an exception on a path of four steps. `log` writes each case to the file "log", as JSON.
"""

import json
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "transports" / "sdk"))
import outvote


def run(path, document):
    if "log" in sys.argv:
        with open("log", "a") as log:
            # One write, or the long lines of two instances would run into each other.
            log.write(json.dumps([path.hex(), document.hex()]) + "\n")
    # Neither is guarded: a case that has lost its form is a crash.
    text, value = path.decode(), json.loads(document)
    if not re.fullmatch(r"(\.[a-z][a-z0-9]*)+", text) or ("digit" in sys.argv and "7" in text):
        raise outvote.Refuse("bad path")
    if "throw" in sys.argv and text.count(".") >= 4:
        raise outvote.Crash from IndexError("planted exception")
    for name in text.split(".")[1:]:
        if not isinstance(value, dict) or name not in value:
            return "nothing"
        value = value[name]
    return "nothing" if "falsy" in sys.argv and value is False else json.dumps(value)


outvote.serve(lambda data: run(**outvote.parts(data)))
