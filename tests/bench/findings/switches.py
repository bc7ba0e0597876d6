"""Planted faults, each behind a switch. What cures an input is the label of that input."""

import os


class Refused(Exception):
    """The input is not in the language, or has no value."""


class Crash(Exception):
    """A planted crash, with what it prints as it dies."""


class Fault:
    """`members` have it. In a machine it sits in the operations named by `at`: where `when` holds
    for the operands, `gives` takes the place of the right result."""

    def __init__(self, name, members, at=None, when=None, gives=None):
        self.name, self.members, self.at, self.when, self.gives = name, members, at, when, gives


def refuse(*_):
    raise Refused


def crash(message):
    def die(*_):
        raise Crash(message)

    return die


def answer(language, faults, data):
    """The status and value with `faults` switched on, and the names of those that were reached."""
    reached = set()
    try:
        return ("ok", language(faults, data, reached)), reached
    except (Refused, RecursionError):
        return ("error", b""), reached
    except Crash as death:
        return ("crash", str(death).encode()), reached


def causes(language, faults, data):
    """The switches that each cure the answer, or failing those, the ones that change it."""
    given, reached = answer(language, faults, data)
    if not reached:
        return set()
    right = answer(language, [], data)[0]
    if given == right:
        return set()
    without = {
        name: answer(language, [fault for fault in faults if fault.name != name], data)[0]
        for name in reached
    }
    cures = {name for name in reached if without[name] == right}
    return cures or {name for name in reached if without[name] != given} or reached


class Witness:
    """Answers, and for each fault that changes an answer leaves a file of that name in `folder`."""

    def __init__(self, folder):
        self.folder = folder
        self.shown = set(os.listdir(folder))

    def answer(self, language, faults, data):
        given, reached = answer(language, faults, data)
        for cause in causes(language, faults, data) - self.shown if reached - self.shown else ():
            self.shown.add(cause)
            path = os.path.join(self.folder, cause)
            # Its time is that of the first sighting, by whichever process.
            if not os.path.exists(path):
                with open(path, "wb") as file:
                    file.write(data)
        return given
