"""The baseline: libFuzzer, through Atheris, on a planted panel's members.

usage: libfuzzer_harness.py PANEL FOLDER [LIBFUZZER OPTION...]

It calls what member.py calls, but in its own process, so it sees the members' coverage and pays
nothing for a crash. Like member.py, it leaves a file in FOLDER for each cause that it meets.
"""

import contextlib
import resource
import signal
import sys
import warnings

import atheris

with atheris.instrument_imports():
    import panels
    import switches

    PLANTED = panels.panel(sys.argv[1])

FAULTS = [panels.faults_of(PLANTED, member) for member in PLANTED.members]
WITNESS = switches.Witness(sys.argv[2])
PATIENCE_SECONDS = 0.2
MOST_BYTES = 2 << 30


def give_up(*_):
    raise TimeoutError


def run(data):
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE_SECONDS)
    # The machines expect what their shapes make. Anything else may raise, or never end.
    with contextlib.suppress(Exception):
        for faults in FAULTS:
            WITNESS.answer(PLANTED.language, faults, data)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)


warnings.simplefilter("ignore")
resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
signal.signal(signal.SIGVTALRM, give_up)
atheris.Setup([sys.argv[0], *sys.argv[3:]], run)
atheris.Fuzz()
