"""The harness that a user would write instead: group by reason, reduce a few, list the results."""

import re
from collections import Counter

from adapter import differ

NOISE = re.compile(rb"""\d+|'[^']*'|"[^"]*\"""")
TOKEN = re.compile(rb"[A-Za-z]+|[^A-Za-z0-9]")


def symptom(own, right):
    """How two answers differ, and why. None if they do not."""
    if not differ(own, right):
        return None
    if own[0] == right[0] == "ok":
        return "value", frozenset(TOKEN.findall(own[1])) ^ frozenset(TOKEN.findall(right[1]))
    message = right[1] if own[0] == "ok" else own[1]
    return own[0], NOISE.sub(b"", message.strip().rpartition(b"\n")[2])


def reduce(data, keeps):
    size = len(data) // 2
    while size:
        at = 0
        while at < len(data):
            shorter = data[:at] + data[at + size :]
            data, at = (shorter, at) if keeps(shorter) else (data, at + size)
        size //= 2
    return data


def find_cores(cases, faulty, sound):
    """Reduces the 1st, 2nd, 4th... case of each symptom. Returns the cores and the tries."""
    seen, cores, tried = Counter(), set(), set()

    def symptom_of(data):
        return symptom(faulty(data), sound(data))

    for data in cases:
        wanted = symptom_of(data)
        seen[wanted] += 1
        if seen[wanted].bit_count() == 1:
            cores.add(reduce(data, lambda one, w=wanted: tried.add(one) or symptom_of(one) == w))
    return cores, len(tried)
