"""An adapter that echoes, but for the faults planted by its arguments.

Each argument is FAULT=TRIGGER, and acts on any input that holds TRIGGER; `note` is no fault, and
only logs the input in the file `noted`. With `--once` it answers
standard input and exits; with `--http PORT` it serves HTTP.
"""

import os
import sys
import time

FAULTS = [argument.split("=", 1) for argument in sys.argv[1:] if "=" in argument]


def run(data):
    for fault, trigger in FAULTS:
        if os.fsencode(trigger) not in data:
            continue
        if fault == "note":
            with open("noted", "a") as noted:
                print(data.hex(), file=noted)
            continue
        if fault == "crash":
            print("planted crash", file=sys.stderr, flush=True)
            os.abort()
        if fault == "hang":
            time.sleep(600)
        if fault == "refuse":
            raise outvote.Refuse("planted refusal")
        if fault == "skip":
            raise outvote.Skip("planted skip")
        return b"planted " + fault.encode()
    return data


if "--once" in sys.argv:
    sys.stdout.buffer.write(run(sys.stdin.buffer.read()))
else:
    sys.path.insert(0, os.path.join(os.path.dirname(__file__), "../../transports/sdk"))
    import outvote

    outvote.serve(run)
