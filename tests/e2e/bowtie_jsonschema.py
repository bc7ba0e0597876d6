"""Debian's jsonschema, behind as much of Bowtie's protocol as outvote speaks."""

import json
import sys

import jsonschema

DIALECT = "https://json-schema.org/draft/2020-12/schema"

for line in sys.stdin:
    request = json.loads(line)
    if request["cmd"] == "start":
        reply = {"version": 1, "implementation": {"dialects": [DIALECT]}}
    elif request["cmd"] == "run":
        validator = jsonschema.Draft202012Validator(request["case"]["schema"])
        results = [{"valid": validator.is_valid(t["instance"])} for t in request["case"]["tests"]]
        reply = {"seq": request["seq"], "results": results}
    else:
        reply = {"ok": True}
    print(json.dumps(reply), flush=True)
