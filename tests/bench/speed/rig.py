"""Runs the oracle and the baselines, and reads off what they cost."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / "build"
CORES = len(os.sched_getaffinity(0))
SEED_TEXT = b"the quick brown fox jumps over the lazy dog, 0123456"

Keys = Mapping[str, object]


@dataclass(frozen=True)
class Run:
    cases: int
    divergent: int
    seconds: float
    peak_mib: float
    store_mib: float
    findings: list[dict]

    @property
    def rate(self) -> float:
        return self.cases / self.seconds


def toml_value(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key} = {toml_value(own)}" for key, own in value.items()) + "}"
    return json.dumps(value, default=str)


def toml_table(header: str, keys: Keys) -> str:
    return "".join([f"{header}\n", *(f"{key} = {toml_value(own)}\n" for key, own in keys.items())])


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@contextmanager
def echo_server(mode: str) -> Iterator[int]:
    with subprocess.Popen([BUILD / "speed_echo_server", mode], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout is not None
            yield int(server.stdout.readline())
        finally:
            server.kill()


def side_by_side(commands: Sequence[Sequence[object]], env: Keys) -> list[str]:
    """The output of each."""
    whole_env = {**os.environ, **{name: str(value) for name, value in env.items()}}

    def run(command: Sequence[object]) -> str:
        done = subprocess.run(list(map(str, command)), env=whole_env, capture_output=True)
        if done.returncode != 0:
            raise SystemExit(f"{command[0]} failed:\n{done.stderr.decode(errors='replace')}")
        return done.stdout.decode()

    with ThreadPoolExecutor(len(commands)) as pool:
        return list(pool.map(run, commands))


def run_oracle(folder: Path, *options: str) -> Run:
    return call_oracle(folder, "run", "--seed=1", *options)


def call_oracle(folder: Path, *words: str) -> Run:
    # A child of this process would start with this one's peak.
    command = ["/usr/bin/time", "--quiet", "-f%M", "-opeak", str(BUILD / "outvote"), *words]
    with (folder / "log").open("wb") as log:
        process = subprocess.run(command, cwd=folder, stdout=log, stderr=log)
    if process.returncode not in (0, 1):
        raise SystemExit(f"outvote failed:\n{(folder / 'log').read_text()}")
    out = folder / "outvote-out"
    report = json.loads((out / "report.json").read_text())
    store = sum(file.stat().st_size for file in out.glob("outvote.db*"))
    divergent = report["cases"] - report["verdicts"]["agree"]
    sizes = (int((folder / "peak").read_text()) / 1024, store / 2**20)
    return Run(report["cases"], divergent, report["seconds"], *sizes, report["findings"])


@dataclass(frozen=True)
class Rig:
    scratch: Path
    seconds: float

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def baseline(self, *words: object, copies: int = 1, env: Keys | None = None) -> float:
        command = [BUILD / "speed_baselines", self.seconds, *words]
        return sum(map(float, side_by_side([command] * copies, env or {})))

    def oracle(
        self,
        members: Sequence[Keys],
        *,
        inputs: Keys | None = None,
        jobs: int = CORES,
        cases: int | None = None,
    ) -> Run:
        folder = self.write_panel(members, inputs or {}, "bytes")
        return run_oracle(
            folder, f"--jobs={jobs}", f"--cases={cases}" if cases else f"--time={self.seconds}s"
        )

    def write_panel(self, members: Sequence[Keys], inputs: Keys, compare: str) -> Path:
        """By default the cases are guided mutants of a text of 52 bytes."""
        folder = self.new_folder()
        (folder / "seed").write_bytes(SEED_TEXT)
        tables = [
            toml_table("[inputs]", {"corpus": "seed", **inputs}),
            toml_table("[compare]", {"as": compare}),
            *(
                toml_table("[[implementation]]", {"name": f"m{number}", **keys})
                for number, keys in enumerate(members)
            ),
        ]
        (folder / "outvote.toml").write_text("".join(tables))
        return folder
