"""Builds panels of small adapters whose behaviour is a few lines of Python."""

import sys
import textwrap

ADAPTER = """\
import os, signal, sys, time
me = sys.argv[1]
{at_start}
for line in sys.stdin:
    ident, verb, *rest = line.split()
    out = data = bytes.fromhex("".join(rest))
    status = "ok" if verb == "run" else "skip"
    if verb == "run":
{planted}
    print(ident, status, out.hex(), flush=True)
"""


def scripted(outvote, planted, names="abcde", at_start=""):
    """Members that echo, unless `planted` changes `out` or `status`, given `me` and `data`."""
    planted = textwrap.indent(textwrap.dedent(planted), " " * 8)
    outvote.write("adapter.py", ADAPTER.format(planted=planted, at_start=textwrap.dedent(at_start)))
    return {name: {"pipe": [sys.executable, "-SE", "adapter.py", name]} for name in names}


def blamed(report):
    """Those whom a confirmed finding or the ranking holds to be at fault."""
    confirmed = [finding for finding in report["findings"] if finding["topic"] != "unconfirmed"]
    return {name for finding in confirmed for name in finding["outliers"]} | {
        row["name"] for row in report["ranking"] if row["charged"]
    }


def notice_on(report, words):
    """The one notice that holds `words`."""
    (notice,) = (notice for notice in report["notices"] if words in notice)
    return notice
