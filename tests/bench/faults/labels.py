"""Finds the faults behind a member's answers, by switching each off."""

from contextlib import ExitStack

from adapter import Adapter, differ
from draw import name_of


class Labeller(ExitStack):
    def __init__(self, library, faults):
        super().__init__()

        def start(some):
            return self.enter_context(Adapter(library.member(some)))

        self.sound, self.faulty = start([]), start(faults)
        self.alone = {name_of(fault): start([fault]) for fault in faults}
        self.without = {
            name_of(fault): start([f for f in faults if f != fault]) for fault in faults
        }

    def wrong(self, inputs):
        answers = zip(inputs, self.faulty.ask(inputs), self.sound.ask(inputs), strict=True)
        return [data for data, own, right in answers if differ(own, right)]

    def causes(self, data):
        """The switches that each cure the answer, or failing those, the faults that show alone."""
        right = self.sound(data)
        if not differ(self.faulty(data), right):
            return frozenset()
        cures = [name for name, member in self.without.items() if not differ(member(data), right)]
        return frozenset(cures or [n for n, one in self.alone.items() if differ(one(data), right)])

    def ends_crash(self, data):
        """The switches that end a crash, even if a second fault then spoils the answer."""
        if self.faulty(data)[0] != "crash":
            return frozenset()
        return frozenset(name for name, one in self.without.items() if one(data)[0] != "crash")

    def all_causes(self, inputs):
        for member in self.without.values():
            member.ask(inputs)
        return [self.causes(data) for data in inputs]
