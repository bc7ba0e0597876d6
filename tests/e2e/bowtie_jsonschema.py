"""Debian's jsonschema, behind the Bowtie commands that outvote sends. It fetches nothing."""

import json
import sys

import jsonschema

DIALECT = "https://json-schema.org/draft/2020-12/schema"


def fetch(uri):
    raise LookupError(f"{uri} is not in the registry")


def results(case):
    schema, handlers = case["schema"], {"http": fetch, "https": fetch}
    resolver = jsonschema.RefResolver.from_schema(
        schema, store=case.get("registry", {}), handlers=handlers
    )
    validator = jsonschema.Draft202012Validator(schema, resolver=resolver)
    return [{"valid": validator.is_valid(test["instance"])} for test in case["tests"]]


for line in sys.stdin:
    request = json.loads(line)
    if request["cmd"] == "start":
        reply = {"version": 1, "implementation": {"dialects": [DIALECT]}}
    elif request["cmd"] == "run":
        reply = {"seq": request["seq"], "results": results(request["case"])}
    else:
        reply = {"ok": True}
    print(json.dumps(reply), flush=True)
