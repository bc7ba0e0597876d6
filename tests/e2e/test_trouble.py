"""Small panels with known faults, under random trouble from the machine.

Two things must hold for every seed: the faultless are never blamed, and a fault that was met is
listed, or else named by a gate that does not pass.
OUTVOTE_SEEDS=FIRST-LAST runs other seeds than the usual few.
"""

import os
import random

import pytest

FIRST, LAST = map(int, os.environ.get("OUTVOTE_SEEDS", "1-12").split("-"))
WORDS = {"wrong": "WRG", "crash": "CRS", "hang": "HNG"}
OPEN_QUESTION = "AMB"


def plant_faults(chance, members):
    """Some get a fault, one may be unsteady, and the panel splits evenly on an open question."""
    names = chance.sample(list(members), len(members))
    sides = list(names)
    if chance.random() < 0.3:
        rate = members[names.pop()]["unsteady"] = chance.choice([50, 300, 1000])
        # One that never gives the same answer twice takes no side.
        sides = names if rate == 1000 else sides
    for name in chance.sample(sides, len(members) // 2):
        members[name]["other"] = OPEN_QUESTION
    for fault in chance.sample(["wrong", "wrong", "crash", "crash", "hang"], chance.randint(0, 2)):
        if not any(fault in keys for keys in members.values()):
            members[chance.choice(names)][fault] = WORDS[fault]


def plant_trouble(chance, members):
    """Returns the flags of the run."""
    for keys in members.values():
        keys["seed"] = chance.randrange(10**9)
        keys["kill"] = chance.choice([0, 0, 5, 50])
        keys["stall"] = chance.choice([0, 0, 0, 3, 10])
    for name in chance.sample(list(members), chance.choice([0, 0, 1, 2])):
        members[name] |= {"drop": chance.randint(1, 120), "away": chance.choice([50, 500, 10**7])}
    flags = ["--jobs", chance.randint(1, 3)]
    if chance.random() < 0.25:
        members[chance.choice(list(members))]["slow"] = chance.choice([2000, 10000])
        flags += ["--time", f"{chance.randint(100, 600)}ms"]
    return flags


def make_inputs(chance):
    inputs = [[f"case {number}"] for number in range(60)]
    for word in [*WORDS.values(), OPEN_QUESTION]:
        for words in chance.sample(inputs, chance.randint(1, 2 if word == WORDS["hang"] else 8)):
            words.insert(chance.randint(0, len(words)), word)
    return [" ".join(words) for words in inputs]


def met_faults(outvote, members, counted):
    """The members and words whose fault was set off by one of the `counted` inputs."""
    for name in members:
        log = outvote.folder / f"{name}.met"
        for line in log.read_text().splitlines() if log.exists() else []:
            word, input_hex = line.split()
            if word != OPEN_QUESTION and bytes.fromhex(input_hex).decode("latin-1") in counted:
                yield name, word


def is_listed(report, name, word):
    """Whether some finding's input holds the word, and sets the member apart from all others."""
    cores = [core for finding in report["findings"] for core in [finding, *finding["variants"]]]
    return any(
        word.encode() in bytes.fromhex(core["input_hex"])
        and ([name] in core["camps"] or core["answers"][name]["status"] in ("crash", "timeout"))
        for core in cores
    )


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_the_faultless_are_not_blamed_and_no_fault_vanishes(outvote, troubled, seed):
    chance = random.Random(seed)
    members = {name: {"name": name} for name in "abcdefg"[: chance.randint(5, 7)]}
    plant_faults(chance, members)
    flags = plant_trouble(chance, members)
    inputs = make_inputs(chance)
    outvote.panel(
        {
            name: {"pipe": [troubled, *(f"{key}={value}" for key, value in keys.items())]}
            for name, keys in members.items()
        },
        seeds=inputs,
        inputs={"mutate": False},
        defaults={"timeout": "60ms"},
    )

    done = outvote("run", "--seed", seed, *flags)
    report = outvote.report()
    story = f"{members} {flags}\n{done.stdout}"

    faultless = {name for name, keys in members.items() if not keys.keys() & {*WORDS, "unsteady"}}
    for finding in report["findings"]:
        for core in [finding, *finding["variants"]] if finding["topic"] != "unconfirmed" else []:
            assert not faultless & set(core["outliers"]), story
    for row in report["ranking"]:
        assert row["name"] not in faultless or row["charged"] == row["findings"] == 0, story

    for name, word in set(met_faults(outvote, members, inputs[: report["cases"]])):
        if not is_listed(report, name, word):
            gate = outvote("report", "--fail-for", name)
            assert gate.returncode != 0 and name in gate.stdout.rpartition("Reports:")[2], story
