"""One member of a planted panel, over a pipe: member.py PANEL MEMBER FOLDER.

For each fault that changes one of its answers, it leaves a file of that name in FOLDER.
"""

import os
import sys

import panels
import switches


def main(name, member, folder):
    planted = panels.panel(name)
    faults = panels.faults_of(planted, member)
    witness = switches.Witness(folder)
    for line in sys.stdin:
        ident, verb, *payload = line.split()
        data = bytes.fromhex("".join(payload))
        status, value = "skip", b""
        if verb == "run":
            status, value = witness.answer(planted.language, faults, data)
        if status == "crash":
            os.write(2, value + b"\n")
            os._exit(70)
        print(ident, status, value.hex(), flush=True)


main(*sys.argv[1:])
