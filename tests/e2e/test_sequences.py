"""Cases of several steps, over each transport that has all the verbs."""

import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

MACHINE = [sys.executable, "-B", "-S", str(Path(__file__).with_name("machine.py"))]
# The value after each run: 3, 5, 12, 14.
STEPS = "#outvote steps\ncall reset\ncall set 1\ncompile 2\nrun\nnop\nrun\ncall set 10\nrun\nrun\n"
TRANSPORTS = ("pipe", "ffi", "http")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("ffi") / "libmachine.so"
    source = Path(__file__).with_name("machine.c")
    include = f"-I{ROOT}/transports/sdk"
    subprocess.run(["cc", "-shared", "-fPIC", include, "-o", path, source], check=True)
    return str(path)


def machines(library, faulty=None, fault=None):
    """One machine per transport, named after it. `fault` is such as "wrong_at=5"."""
    panel = {
        "pipe": {"pipe": [*MACHINE]},
        "ffi": {"ffi": library},
        "http": {
            "http": "http://127.0.0.1:{port}/batch",
            "framing": "binary",
            "start": [*MACHINE, "--http", "{port}"],
        },
    }
    if faulty == "ffi":
        panel["ffi"]["env"] = dict([fault.upper().split("=")])
    elif faulty:
        panel[faulty]["pipe" if faulty == "pipe" else "start"].append(fault)
    return panel


def test_state_carries_from_step_to_step_on_every_transport(outvote, library):
    outvote.panel(machines(library), seeds=[STEPS, "\ufeff" + STEPS.replace("\n", "\r\n")])
    for vote in outvote.votes("seeds", status=0):
        assert {answer["hex"] for answer in vote["answers"].values()} == {b"14".hex()}


@pytest.mark.parametrize("faulty", TRANSPORTS)
def test_a_wrong_step_is_named_though_the_last_agrees(outvote, library, faulty):
    outvote.panel(machines(library, faulty, "wrong_at=5"), seeds=[STEPS])
    [vote] = outvote.votes("seeds", status=1)
    assert (vote["outliers"], vote["step"]) == ([faulty], 5)
    assert "step 6 of 9" in outvote("vote", "seeds").stdout


@pytest.mark.parametrize("faulty", TRANSPORTS)
def test_a_crash_is_replayed_from_the_first_step(outvote, library, faulty):
    harmless = "#outvote steps\ncall reset\ncompile 7\nrun\n"
    outvote.panel(machines(library, faulty, "crash_at=5"), seeds=[harmless, STEPS, harmless])
    before, crashed, after = outvote.votes("seeds", status=1)
    assert (before["verdict"], after["verdict"]) == ("agree", "agree")
    assert (crashed["answers"][faulty]["status"], crashed["step"]) == ("crash", 5)


@pytest.mark.parametrize(
    ("faulty", "fault"),
    [
        ("ffi", "crash_at=5"),
        ("pipe", "wrong_at=5"),
        ("http", "wrong_at=5"),
    ],
)
def test_reduction_drops_steps(outvote, library, faulty, fault):
    outvote.panel(machines(library, faulty, fault), seeds=[STEPS])
    outvote("reduce", "seeds/0000", "-o", "small")
    steps = (outvote.folder / "small").read_text().splitlines()[1:]
    assert steps[0] == "call reset" and len(steps) <= 5 and "nop" not in steps
    assert outvote.votes("small", status=1)[0]["outliers"] == [faulty]
