"""Runs outvote on copies of one library, some of which have planted faults."""

import json
import subprocess

import libraries

SOUND = ["a", "b", "c"]


def write_panel(library, faults_by_member, folder, logging=True):
    """With `logging`, the first sound member and the faulty ones log what they are asked."""
    corpora = {"markdown": libraries.MARKDOWN_SEEDS, "versions": libraries.VERSION_SEEDS}
    for name, seeds in (corpora | {"first": [library.first]}).items():
        (folder / name).mkdir(parents=True)
        for number, seed in enumerate(seeds):
            (folder / name / str(number)).write_text(seed)
    (folder / "logs").mkdir()
    text = library.sections + '[defaults]\nframing = "binary"\ntimeout = "300ms"\n'
    for name, faults in ({name: [] for name in SOUND} | faults_by_member).items():
        log = [f"logs/{name}"] if logging and name not in SOUND[1:] else []
        text += f'[[implementation]]\nname = "{name}"\n'
        text += f"pipe = {json.dumps(library.member(faults, *log))}\n"
        text += library.coverage(faults)
    (folder / "outvote.toml").write_text(text)


def logs(folder, member):
    return [file.read_text().splitlines() for file in (folder / "logs").glob(f"{member}.*")]


def run(outvote, library, faults_by_member, seed, cases, folder):
    """Returns the report, the campaign's cases, and how often triage asked a faulty member."""
    write_panel(library, faults_by_member, folder)
    command = [outvote, "run", "--seed", str(seed), "--cases", str(cases), "--jobs", "1"]
    # A crash of the library itself, in every copy, would leave any other gate undecided.
    command += ["--fail-on", "never"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    first = library.first.encode().hex()
    asked = max((log for log in logs(folder, SOUND[0]) if log[:1] == [first]), key=len)
    tries = sum(sum(map(len, logs(folder, member))) - len(asked) for member in faults_by_member)
    report = json.loads((folder / "outvote-out" / "report.json").read_text())
    return report, [bytes.fromhex(line) for line in asked], tries
