"""Runs outvote on a planted panel, and holds its findings against the switches."""

import itertools
import json
import shutil
import statistics
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import panels
import settings
import switches

HERE = Path(__file__).resolve().parent


@dataclass
class Score:
    """What one run got right and wrong. The lists hold what a person needs to look into it."""

    ids: set = field(default_factory=set)
    causes: set = field(default_factory=set)
    # A cause that two members share is a bug of each.
    bugs: set = field(default_factory=set)
    early_causes: set = field(default_factory=set)
    hidden: list = field(default_factory=list)
    false_blames: list = field(default_factory=list)
    false_questions: list = field(default_factory=list)
    mixed: list = field(default_factory=list)


def write_seeds(folder, seeds, words):
    (folder / "seeds").mkdir()
    for index, seed in enumerate(seeds):
        (folder / "seeds" / str(index)).write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in words)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))


def write_panel(name, folder, keys=""):
    """`keys` are further lines for [inputs]."""
    planted = panels.panel(name)
    (folder / "shown").mkdir(parents=True)
    # From a copy, Python may keep its compiled files, and starts several times as fast.
    shutil.copytree(HERE, folder / "code", ignore=shutil.ignore_patterns("build"))
    text = f"[inputs]\n{keys}max_size = {planted.max_size}\n"
    if planted.inputs:
        text += f'shapes = "code/{planted.inputs}"\n'
    else:
        write_seeds(folder, settings.SEEDS, settings.WORDS)
        text += 'corpus = "seeds"\ndictionary = "words"\n'
    for member in planted.members:
        command = [sys.executable, "-SE", "code/member.py", name, member, "shown"]
        text += f'\n[[implementation]]\nname = "{member}"\npipe = {json.dumps(command)}\n'
    (folder / "outvote.toml").write_text(text)


def run_outvote(outvote, folder, *flags):
    done = subprocess.run(
        [outvote, "run", *map(str, flags)], cwd=folder, capture_output=True, text=True
    )
    if done.returncode not in (0, 1):
        raise RuntimeError(done.stderr)
    return json.loads((folder / "outvote-out" / "report.json").read_text())


def cores_of(finding):
    return [finding, *finding.get("variants", [])]


def judge_core(planted, core, implementation, score):
    """Returns the causes that this core shows to whoever reads it."""
    data = bytes.fromhex(core["input_hex"])
    voters = [member for member in planted.members if member not in core.get("set_aside", [])]
    causes = {
        member: switches.causes(planted.language, panels.faults_of(planted, member), data)
        for member in voters
    }
    if innocent := [member for member in core["outliers"] if not causes[member]]:
        score.false_blames.append((data, innocent))
    shown = set(causes.get(implementation, ()))
    if not implementation:
        behind = set().union(*causes.values())
        splits = {cause for cause in behind if cause.startswith("split")}
        if not splits:
            score.false_questions.append((data, sorted(behind)))
        shown |= splits
    return shown


def score_run(name, folder, report):
    planted = panels.panel(name)
    score = Score()
    for place, finding in enumerate(report["findings"]):
        score.ids.add(finding["id"])
        own = finding["implementation"]
        by_core = [judge_core(planted, core, own, score) for core in cores_of(finding)]
        shown = set().union(*by_core)
        if finding["topic"] == "unconfirmed":
            continue
        if len(shown) > 1 and not shown.intersection(*filter(None, by_core)):
            score.mixed.append((finding["id"], sorted(shown)))
        score.causes |= shown
        score.bugs |= {(own, cause) for cause in shown}
        if place < 20:
            score.early_causes |= shown
    met = sorted((folder / "shown").iterdir())
    score.hidden = [(file.name, file.read_bytes()) for file in met if file.name not in score.causes]
    return score


def measure(outvote, name, seed, folder, cases=None):
    write_panel(name, folder)
    cases = cases or panels.panel(name).cases
    return score_run(name, folder, run_outvote(outvote, folder, "--seed", seed, "--cases", cases))


def recurrence(id_sets):
    """The share of one run's ids that another has too, over all pairs of runs."""
    return statistics.mean(len(a & b) / len(a) for a, b in itertools.permutations(id_sets, 2))
