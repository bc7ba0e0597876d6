"""Random panels with old bugs, rulings, followers, shards and trouble, and one gated build.

That build is either unchanged or has one more fault. If the run met that fault, the gate must not
pass. If the build is unchanged, the gate must not fail, and must pass unless something that it
needs was missing. OUTVOTE_SEEDS=FIRST-LAST runs other seeds than the usual few.
"""

import os
import random
import shlex
from collections import Counter

import pytest

FIRST, LAST = map(int, os.environ.get("OUTVOTE_SEEDS", "1-16").split("-"))
# In the order in which they act.
OLD_WORDS = {"crash": "CRS", "hang": "HNG", "skip": "SKP", "refuse": "REF", "wrong": "WRG"}
NEW, QUESTION, INVALID = "NEW", "AMB", "INV"


def answer(keys, text):
    """What troubled.c makes of an input, when it meets no trouble."""
    shown = [
        fault
        for fault in OLD_WORDS
        if (keys.get("like") == fault and NEW in text)
        or (keys.get(fault, "\0") in text and keys.get("unless", "\0") not in text)
    ]
    if shown and shown[0] != "wrong":
        return shown[0]
    return ("other" in keys and QUESTION in text, bool(shown))


class Story:
    def __init__(self, seed, outvote, program):
        self.chance = chance = random.Random(seed)
        self.seed, self.outvote, self.program = seed, outvote, program
        self.gate = chance.choice(["regression"] * 3 + ["new", "known"])
        fewest = 1 if self.gate == "regression" else 3
        self.others = {name: {"name": name} for name in "abcde"[: chance.randint(fewest, 5)]}
        self.old = {"name": "old"}
        self.plant_old_bugs()
        self.mine = self.old | {"name": "mine"}
        self.inputs = self.make_inputs()
        if chance.random() < 0.55:
            self.plant_new_fault()
        names = [*self.others, "mine"]
        self.followers = chance.sample(names, chance.choice([0, 0, 1, min(2, len(names) - 1)]))
        self.shards = chance.choice([1, 1, 1, 2, 3])
        self.flags = ["--seed", seed, "--jobs", chance.randint(1, 2)]
        self.lacks_something = False

    def plant_old_bugs(self):
        chance, builds = self.chance, [self.old, *self.others.values()]
        for fault, word in OLD_WORDS.items():
            if chance.random() < (0.08 if fault == "hang" else 0.5):
                for keys in chance.sample(builds, chance.randint(1, max(1, len(builds) // 3))):
                    keys[fault] = word
        if chance.random() < 0.3:
            for keys in chance.sample(builds, len(builds) // 2):
                keys["other"] = QUESTION
        # So the new fault can look just like an old one, and stand beside its trigger.
        if chance.random() < 0.5:
            self.old["unless"] = NEW

    def make_inputs(self):
        inputs = [[f"case {number}"] for number in range(24)]
        for word in [*OLD_WORDS.values(), QUESTION, INVALID]:
            for words in self.chance.sample(inputs, 1 if word == "HNG" else 3):
                words.insert(self.chance.randint(0, len(words)), word)
        return [" ".join(words) for words in inputs]

    def is_a_fault(self, text):
        """Whether the gate's own terms make the new answer to this input a step back."""
        now, before = answer(self.mine, text), answer(self.old, text)
        votes = Counter(answer(keys, text) for keys in self.others.values())
        if INVALID in text or before in ("crash", "hang", "skip") or now == before:
            return False
        if self.gate == "regression":
            return now in ("crash", "hang", "skip") or votes[before] > votes[now]
        return votes[before] == len(self.others)

    def plant_new_fault(self):
        chance = self.chance
        faults = ["wrong"] * 4 + ["crash"] * 3 + ["refuse"] * 2 + ["hang"]
        fault = chance.choice(faults + ["skip"] * 2 * (self.gate == "regression"))
        self.mine |= {"new": NEW, "like": fault}
        if fault == "crash" or (fault == "wrong" and self.gate == "regression"):
            self.mine["once"] = int(chance.random() < 0.3)
        places = [at for at, text in enumerate(self.inputs) if self.is_a_fault(f"{text} {NEW}")]
        for at in chance.sample(places, min(len(places), chance.randint(1, 2))):
            self.inputs[at] += f" {NEW}"

    def plant_trouble(self):
        chance = self.chance
        for keys in [self.old, self.mine, *self.others.values()]:
            keys["seed"] = chance.randrange(10**9)
            keys["kill"] = chance.choice([0, 0, 5, 30])
            keys["stall"] = chance.choice([0, 0, 0, 3])
        if chance.random() < 0.2:
            keys = chance.choice([self.old, self.mine, *self.others.values()])
            keys |= {"drop": chance.randint(1, 40), "away": chance.choice([50, 10**7])}
            # A build that answers as its baseline does needs no third party to say so.
            is_needed = keys["name"] in ("old", "mine") or self.gate != "regression"
            self.lacks_something |= is_needed or len(self.others) == 1
        if self.shards == 1 and chance.random() < 0.08:
            chance.choice([self.mine, *self.others.values()])["slow"] = 10000
            self.flags += ["--time", f"{chance.randint(100, 400)}ms"]
            self.lacks_something = True

    def command(self, keys):
        return [self.program, *(f"{key}={value}" for key, value in keys.items())]

    def write_panel(self, mine):
        members = {
            name: {"pipe": self.command(keys), "follow": name in self.followers}
            for name, keys in (self.others | {"mine": mine}).items()
        }
        settings = {"inputs": {"mutate": False}, "defaults": {"timeout": "80ms"}}
        self.outvote.panel(members, self.inputs, **settings)

    def look_back(self):
        """What came before the change: a run of the old build, and rulings."""
        outvote, chance = self.outvote, self.chance
        self.write_panel(self.old)
        if chance.random() < 0.4:
            outvote("rule", "--matches", INVALID, "--invalid", "--reason", "undefined", status=0)
        if self.gate == "regression" and chance.random() < 0.7:
            return
        outvote("run", "--jobs", 1)
        own = [f["id"] for f in outvote.report()["findings"] if f["implementation"] == "mine"]
        if own and self.gate != "new":
            outvote("rule", *own, "--known", "https://tracker.test/1", status=0)

    def run(self):
        outvote, chance = self.outvote, self.chance
        self.write_panel(self.mine)
        baseline = ["--baseline", "mine=" + shlex.join(self.command(self.old))]
        gate = {
            "regression": ["--fail-on", "regression"],
            "new": ["--fail-on", "new", "--fail-for", "mine"],
            "known": ["--fail-for", "mine"],
        }[self.gate]
        if self.gate != "regression":
            baseline = []
        if self.shards == 1:
            return outvote("run", *self.flags, *gate, *baseline), gate
        # A shard that had no baseline leaves the comparison to the merge.
        is_early = chance.random() < 0.6 or self.mine.get("once")
        folders = [f"shard{index}" for index in range(self.shards)]
        for index, folder in enumerate(folders):
            shard = ["--shard", f"{index}/{self.shards}", "--out", folder, "--fail-on", "never"]
            outvote("run", *self.flags, *shard, *(baseline if is_early else []))
        if chance.random() < 0.15:
            folders.pop()
            self.lacks_something = True
        return outvote("merge", *folders, *gate, *baseline), gate

    def met_the_new_fault(self):
        log = self.outvote.folder / "mine.met"
        lines = log.read_text().splitlines() if log.exists() else []
        met = {bytes.fromhex(line.split()[1]).decode("latin-1") for line in lines if NEW in line}
        # Where time ran out, the last answers may never have been read.
        counted = self.outvote.report()["cases"] if "--time" in self.flags else len(self.inputs)
        return bool(met & set(self.inputs[:counted]))


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_a_gate_stops_a_new_fault_and_passes_an_unchanged_build(outvote, troubled, seed):
    story = Story(seed, outvote, troubled)
    story.look_back()
    story.plant_trouble()
    done, gate = story.run()
    told = f"{vars(story)}\n{done.stdout}{done.stderr}"

    if "Reports:" not in done.stdout:
        # Somebody had gone for good before a shard or the merge began.
        assert done.returncode == 2, told
        assert any("away" in keys for keys in [story.old, story.mine, *story.others.values()]), told
        return
    if story.met_the_new_fault():
        assert done.returncode != 0, told
    if "new" not in story.mine:
        assert done.returncode in ((0, 2) if story.lacks_something else (0,)), told
    assert outvote("report", *gate).returncode == done.returncode, told
