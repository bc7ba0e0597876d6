"""What a user would write in ten minutes: plain_harness.py JOB, where JOB is a JSON file.

It mutates the seeds, asks the same adapters as outvote does, and prints each core with the time.
"""

import json
import random
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from adapter import Adapter
from baseline import Lister

job = json.loads(Path(sys.argv[1]).read_text())
random.seed(job["seed"])


def piece():
    kind = random.randrange(8)
    if kind == 0:
        return chr(random.randrange(random.choice([0x100, 0x3000, 0x20000, 0x110000])))
    if kind < 3:
        return chr(random.randrange(128))
    if kind < 6:
        return random.choice(job["words"])
    donor = random.choice(job["seeds"])
    at = random.randrange(len(donor) + 1)
    return donor[at : at + random.randrange(12)]


def mutant():
    text = random.choice(job["seeds"])
    for _ in range(random.choice([1, 1, 2, 3, 5])):
        at = random.randrange(len(text) + 1)
        text = text[:at] + piece() + text[at + random.choice([0, 0, 1, 2, 8]) :]
    return text[: job["max_size"]].encode(errors="ignore")


with ExitStack() as stack:
    members = {name: stack.enter_context(Adapter(words)) for name, words in job["members"].items()}
    listers = {name: Lister(members[name], members["a"]) for name in "xy"}
    cases = 0
    while time.time() < job["end"]:
        batch = [mutant() for _ in range(256)]
        answers = {name: member.ask(batch) for name, member in members.items()}
        for name, lister in listers.items():
            for data, own, right in zip(batch, answers[name], answers["a"], strict=True):
                if own != right and (core := lister.add(data)) is not None:
                    print(time.time(), core.hex(), flush=True)
        cases += len(set(batch))
        for member in members.values():
            member.known.clear()
    print("cases", cases)
