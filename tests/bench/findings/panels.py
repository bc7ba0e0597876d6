"""The planted panels."""

NAMES = [
    "expressions",
    "statements",
    "bytes-6",
    "bytes-31",
    "held-out-expressions",
    "held-out-statements",
]


class Panel:
    """`inputs` names a shapes file, or is None for mutated settings."""

    def __init__(self, language, faults, members, inputs, cases):
        self.language, self.faults, self.members = language, faults, members
        self.inputs, self.cases = inputs, cases
        self.max_size = 400 if inputs else 64


def panel(name):
    """Imports only what that panel needs, since a planted member is started very often."""
    if name.startswith("bytes"):
        import settings

        members = [f"m{index:02}" for index in range(int(name.split("-")[1]))]
        faults = settings.dealt(settings.FAULTS, members)
        return Panel(settings.run, faults, members, None, 180_000 // len(members))
    import interpreter

    language = name.removeprefix("held-out-")
    table = __import__("machine_faults" if language == name else "held_out_faults")
    faults = getattr(table, language.upper())
    return Panel(interpreter.run, faults, list("abcde"), f"{language}.shapes", 10_000)


def faults_of(planted, member):
    return [fault for fault in planted.faults if member in fault.members]
