"""Fixtures for tests that drive the built program as a user would."""

import compileall
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("OUTVOTE", str(ROOT / "build" / "outvote"))
PLANTED = [sys.executable, "-B", "-S", str(Path(__file__).with_name("planted.py"))]


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def piped(*faults, **keys):
    """The panel keys of an echo adapter with planted faults, such as "crash=X"."""
    return {"pipe": [*PLANTED, *faults], **keys}


def exact_counts(report):
    """The ranking, less what depends on how many cases triage had the time to examine."""
    return [row | {"charged_estimated": None} for row in report["ranking"]]


class Outvote:
    """Runs the program in a folder of the test's own."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=None, stdin=b"", env=None):
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            env={**os.environ, **(env or {})},
            timeout=600,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode in ((0, 1, 2, 125) if status is None else (status,)), (
            done.stdout + done.stderr
        )
        return done

    def start(self, *arguments):
        return subprocess.Popen(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def panel(self, implementations, seeds=("some words",), **sections):
        """Writes outvote.toml. `implementations` maps names to keys; `sections` are tables."""
        for number, seed in enumerate(seeds):
            self.write(f"seeds/{number:04}", seed)
        corpus = {"corpus": ["seeds"]} if seeds else {}
        sections["inputs"] = {**corpus, **sections.get("inputs", {})}
        # Generous, so that a loaded machine fails no test.
        sections["defaults"] = {"timeout": "30s", **sections.get("defaults", {})}
        tables = [(f"[{name}]", keys) for name, keys in sections.items()]
        tables += [
            ("[[implementation]]", {"name": name, **keys}) for name, keys in implementations.items()
        ]
        lines = ['name = "test"']
        for heading, keys in tables:
            lines += [heading, *(f"{key} = {toml(value)}" for key, value in keys.items())]
        return self.write("outvote.toml", "\n".join(lines) + "\n")

    def votes(self, *arguments, **options):
        lines = self("vote", "--json", *arguments, **options).stdout.splitlines()
        return [json.loads(line) for line in lines]

    def read(self, name, out="outvote-out"):
        return (self.folder / out / name).read_text()

    def report(self, out="outvote-out"):
        return json.loads(self.read("report.json", out))


@pytest.fixture(scope="session", autouse=True)
def quick_python(tmp_path_factory):
    """Most of the suite's time goes to starting adapters in Python, so each start is made cheap.

    The helper is compiled once, and `python3` is this interpreter, not a version manager's script.
    """
    compileall.compile_file(ROOT / "transports/sdk/outvote.py", quiet=2)
    folder = tmp_path_factory.mktemp("bin")
    (folder / "python3").symlink_to(sys.executable)
    os.environ["PATH"] = f"{folder}:{os.environ['PATH']}"


@pytest.fixture
def outvote(tmp_path):
    return Outvote(tmp_path)


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"the public test data is not at {folder}")
    return folder


@pytest.fixture(scope="session")
def planted_library(tmp_path_factory):
    library = tmp_path_factory.mktemp("ffi") / "libplanted.so"
    source = Path(__file__).with_name("planted.c")
    include = f"-I{ROOT}/transports/sdk"
    subprocess.run(["cc", "-shared", "-fPIC", include, "-o", library, source], check=True)
    return str(library)


@pytest.fixture(scope="session")
def troubled(tmp_path_factory):
    program = tmp_path_factory.mktemp("troubled") / "troubled"
    subprocess.run(["cc", "-o", program, Path(__file__).with_name("troubled.c")], check=True)
    return str(program)
