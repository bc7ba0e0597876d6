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


class Lister:
    """Reduces the 1st, 2nd, 4th... case of each symptom, and keeps the cores and the tries."""

    def __init__(self, faulty, sound):
        self.symptom_of = lambda data: symptom(faulty(data), sound(data))
        self.seen, self.cores, self.tried = Counter(), set(), set()

    def add(self, data):
        """Returns the core, if the case is wrong and is one of those to reduce."""
        wanted = self.symptom_of(data)
        self.seen[wanted] += 1
        if wanted is None or self.seen[wanted].bit_count() > 1:
            return None
        core = reduce(data, lambda one: self.tried.add(one) or self.symptom_of(one) == wanted)
        self.cores.add(core)
        return core
