"""Coverage feedback, the grown corpus, and that guided runs repeat."""

import shutil
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest
from conftest import ROOT

MAGIC = bytes.fromhex("a9c37e5afe89")
CASES = 1_000_000
CLANG = shutil.which("clang-19") or shutil.which("clang")
GCC_EDGES = ("gcc", "-fsanitize-coverage=trace-pc")


def magic_panel(outvote, planted_library, compiler, *flags, **inputs):
    if compiler is None:
        pytest.skip("clang is not installed")
    source = Path(__file__).with_name("magic.c")
    build = [compiler, "-shared", "-fPIC", *flags, f"-I{ROOT}/transports/sdk", source]
    subprocess.run([*build, "-o", outvote.folder / "magic.so"], check=True)
    sound = {"ffi": planted_library}
    panel = {"a": sound, "b": sound, "faulty": {"ffi": "magic.so"}}
    outvote.panel(panel, seeds=["random"], inputs={"max_size": 8, **inputs})


def grown(outvote, out="outvote-out"):
    return sorted(file.read_bytes() for file in (outvote.folder / out / "corpus").iterdir())


def query(outvote, sql, out="outvote-out"):
    store = outvote.folder / out / "outvote.db"
    with closing(sqlite3.connect(f"{store.as_uri()}?mode=ro", uri=True)) as database:
        return database.execute(sql).fetchall()


@pytest.mark.parametrize(
    "build",
    [
        GCC_EDGES,
        ("gcc", "-fsanitize-coverage=trace-pc,trace-cmp", "-DWIDE"),
        (CLANG, "-fsanitize-coverage=trace-pc-guard"),
        (CLANG, "-fsanitize=fuzzer-no-link"),
    ],
    ids=lambda build: " ".join(build[1:]),
)
def test_coverage_finds_a_fault_behind_a_six_byte_magic_value(outvote, planted_library, build):
    magic_panel(outvote, planted_library, *build)
    outvote("run", "--cases", CASES, "--seed", 1, "--jobs", 1, status=1)
    assert any(case.startswith(MAGIC) for case in grown(outvote))
    assert outvote.report()["ranking"][-1]["name"] == "faulty"


def test_without_coverage_the_magic_value_is_not_found(outvote, planted_library):
    magic_panel(outvote, planted_library, "gcc")
    outvote("run", "--cases", CASES, "--seed", 1, "--jobs", 1, status=0)


def test_an_unguided_run_grows_no_corpus(outvote, planted_library):
    magic_panel(outvote, planted_library, *GCC_EDGES, guided=False)
    outvote("run", "--cases", 1000, status=0)
    assert query(outvote, "SELECT guided FROM run") == [(0,)]
    assert not (outvote.folder / "outvote-out/corpus").exists()


def test_a_later_run_starts_from_the_grown_corpus(outvote, planted_library):
    magic_panel(outvote, planted_library, *GCC_EDGES)
    outvote("run", "--cases", CASES, "--seed", 1, "--jobs", 1, "--out", "first", status=1)
    magic_panel(outvote, planted_library, "gcc", corpus=["first/corpus"], mutate=False)
    outvote("run", status=1)


def test_a_killed_run_with_other_jobs_resumes_to_the_same_state(outvote, planted_library):
    magic_panel(outvote, planted_library, *GCC_EDGES)
    with outvote.start("run", "--seed", 5, "--jobs", 3) as process:
        done = 0
        while done == 0:
            assert process.poll() is None
            time.sleep(0.1)
            with suppress(sqlite3.OperationalError, IndexError):
                done = query(outvote, "SELECT cases FROM run")[0][0]
        process.kill()
    # However early the kill, the run must be long enough for its corpus to grow.
    cases = max(query(outvote, "SELECT cases FROM run")[0][0] + 100_000, CASES // 2)
    outvote("run", "--resume", "--cases", cases, "--jobs", 2)
    outvote("run", "--seed", 5, "--cases", cases, "--jobs", 1, "--out", "whole")
    assert len(grown(outvote)) > 5
    for sql in ("SELECT * FROM tally", "SELECT * FROM pool", "SELECT * FROM parent ORDER BY 2"):
        assert query(outvote, sql) == query(outvote, sql, "whole")
