"""A differential harness for Atheris: atheris_harness.py JOB [LIBFUZZER OPTION...].

It holds the two faulty copies of a library and one sound copy in its own process, is guided by the
sound one's coverage, and prints each core with the time.
"""

import importlib.machinery
import json
import signal
import sys
import time
from pathlib import Path

import atheris
import member
from baseline import Lister

job = json.loads(Path(sys.argv[1]).read_text())
sys.path.insert(0, job["packages"])
PATIENCE_SECONDS = 0.3


def give_up(*_):
    raise TimeoutError


def load(faults):
    loader = importlib.machinery.SourceFileLoader
    before, get_code = set(sys.modules), loader.get_code
    member.plant(faults)
    function, refusal = member.LIBRARIES[job["library"]]()
    loader.get_code = get_code
    for name in sys.modules.keys() - before:
        if job["packages"] in (getattr(sys.modules[name], "__file__", None) or ""):
            del sys.modules[name]

    def answer(data):
        signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE_SECONDS)
        try:
            return "ok", function(data).encode()
        except refusal as error:
            return "error", str(error).encode(errors="replace")
        except (RecursionError, UnicodeError):
            return "skip", b""
        except Exception as error:
            return "crash", type(error).__name__.encode()
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    return answer


faulty = [load(faults) for faults in job["faults"].values()]
with atheris.instrument_imports():
    sound = load([])
listers = [Lister(one, sound) for one in faulty]


def run(data):
    data = data.decode(errors="ignore").encode()
    right = sound(data)
    for one, lister in zip(faulty, listers, strict=True):
        if one(data) != right and (core := lister.add(data)) is not None:
            print(time.time(), core.hex(), flush=True)


signal.signal(signal.SIGVTALRM, give_up)
atheris.Setup([sys.argv[0], *sys.argv[2:]], run)
atheris.Fuzz()
