"""A TOML decoder over a pipe, with answers as toml-test has them: tomlkit_member.py [FOLDER].

FOLDER holds a release of tomlkit. Without it, the decoder is Python's own tomllib.
"""

import datetime
import json
import sys

if sys.argv[1:]:
    sys.path.insert(0, sys.argv[1])
    from tomlkit import loads
else:
    from tomllib import loads


def tag(value):
    """tomlkit's values are subclasses of the plain ones, or wrap them."""
    if isinstance(value, dict):
        return {str(key): tag(value[key]) for key in list(value.keys())}
    if isinstance(value, list):
        return [tag(item) for item in value]
    if isinstance(value, datetime.datetime):
        kind = "datetime" if value.tzinfo else "datetime-local"
        return {"type": kind, "value": value.isoformat()}
    for plain, kind in [(datetime.date, "date-local"), (datetime.time, "time-local")]:
        if isinstance(value, plain):
            return {"type": kind, "value": value.isoformat()}
    for plain, kind in [(bool, "bool"), (int, "integer"), (float, "float"), (str, "string")]:
        if isinstance(value, plain):
            return {"type": kind, "value": str(plain(value))}
    return tag(value.value)


for line in sys.stdin:
    ident, verb, *payload = line.split()
    status, answer = "skip", ""
    if verb == "run":
        try:
            status, answer = "ok", json.dumps(tag(loads(bytes.fromhex("".join(payload)).decode())))
        except Exception as error:  # Old releases refuse with all kinds of exception.
            status, answer = "error", type(error).__name__
    print(ident, status, answer.encode().hex(), flush=True)
