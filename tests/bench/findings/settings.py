"""A recogniser for lines of settings, such as `size=12;tags=["a",on];`. It only accepts or refuses.

Each `self.has(name)` is a place where a planted fault can make it go the other way.
"""

from switches import Crash, Fault, Refused

LETTERS = b"abcdefghijklmnopqrstuvwxyz"
DIGITS = b"0123456789"


class Recogniser:
    def __init__(self, faults, data, reached):
        self.faults = {fault.name for fault in faults}
        self.reached = reached
        self.data = data
        self.at = 0

    def has(self, name):
        if name in self.faults:
            self.reached.add(name)
        return name in self.faults

    def refuse_if(self, condition, name):
        """Only the fault refuses."""
        if condition and self.has(name):
            raise Refused

    def need(self, condition, name=None):
        """Only the fault lets it pass."""
        if not condition and not self.has(name):
            raise Refused

    def peek(self):
        return self.data[self.at : self.at + 1]

    def take(self, text):
        found = self.data.startswith(text, self.at)
        self.at += len(text) * found
        return found

    def run_of(self, allowed):
        start = self.at
        while self.at < len(self.data) and self.data[self.at] in allowed:
            self.at += 1
        return self.data[start : self.at]

    def blanks(self):
        self.run_of(b" ")
        while self.peek() == b"\t" and self.has("split-tabs"):
            self.run_of(b" \t")

    def document(self):
        keys = []
        self.blanks()
        while self.at < len(self.data):
            if self.peek() == b"\0" and self.has("ends-at-nul"):
                return
            if self.peek() == b";" and keys and self.has("doubled-semicolon"):
                self.at += 1
                continue
            key = self.key()
            self.need(key not in keys, "duplicate-key")
            keys.append(key)
            self.refuse_if(len(keys) == 4, "fourth-setting")
            self.blanks()
            self.need(
                self.take(b"=") or (self.peek() == b":" and self.has("colon") and self.take(b":"))
            )
            self.value(0)
            self.need(self.take(b";") or (not self.peek() and self.has("last-semicolon")))
            self.blanks()

    def key(self):
        start = self.at
        self.need(self.run_of(LETTERS) or (self.peek().isupper() and self.has("capital-key")))
        self.at += self.at == start
        self.run_of(LETTERS + DIGITS + b"_")
        key = self.data[start : self.at]
        self.refuse_if(key.endswith(b"_"), "key-ends-in-underscore")
        self.refuse_if(len(key) > 9, "long-key")
        return key

    def value(self, depth):
        self.blanks()
        if self.take(b'"'):
            self.string()
        elif self.take(b"["):
            self.items(depth + 1)
        elif self.peek().isalpha():
            word = self.run_of(LETTERS + LETTERS.upper())
            self.need(word.lower() in (b"on", b"off"))
            self.need(word.islower(), "capital-word")
        else:
            self.number()
        self.blanks()

    def number(self):
        negative = self.take(b"-")
        if not negative and self.peek() == b"+" and self.has("plus-sign"):
            self.at += 1
        digits = self.run_of(DIGITS)
        self.need(digits, "bare-minus" if negative else None)
        self.need(len(digits) < 2 or digits[0] != ord("0"), "leading-zero")
        self.refuse_if(negative and digits == b"0", "minus-zero")
        self.refuse_if(len(digits) > 5 or int(digits or 0) > 65535, "sixteen-bits")
        if self.take(b"."):
            fraction = self.run_of(DIGITS)
            self.need(fraction, "bare-point")
            self.refuse_if(len(fraction) > 1 and fraction.endswith(b"0"), "trailing-zero")

    def string(self):
        start = self.at
        while not self.take(b'"'):
            byte = self.peek()
            self.need(byte)
            self.at += 1
            if byte == b"\\":
                self.escape()
            self.need(byte >= b" ", "control-in-string")
            self.refuse_if(byte >= b"\x80", "split-high-bytes")
            self.refuse_if(byte == b";", "semicolon-in-string")
        self.refuse_if(self.at == start + 1, "empty-string")

    def escape(self):
        byte = self.peek()
        self.at += 1
        if byte == b"0" and self.has("crash-escaped-zero"):
            raise Crash("escape.c:12: unescape: Assertion `code != 0' failed.")
        if byte == b"u" and self.has("crash-escaped-u"):
            raise Crash("panic: not implemented in read_code_point")
        self.need(byte in (b"n", b'"', b"\\"), "unknown-escape")

    def items(self, depth):
        self.refuse_if(depth == 3, "third-level")
        count = 0
        self.blanks()
        while not self.take(b"]"):
            if count:
                self.need(self.take(b","), "missing-comma")
                self.blanks()
                if self.peek() == b"]" and self.has("trailing-comma"):
                    continue
            self.value(depth)
            count += 1
        self.refuse_if(count == 0 and depth > 1, "empty-inner-list")


def run(faults, data, reached):
    Recogniser(faults, data, reached).document()
    return b""


SEEDS = [
    b"a=1;",
    b"size=120;ratio=-0.5;",
    b'name="box";note="a\\n\\"b";',
    b"tags=[on,off,7];",
    b'grid = [[1,2],["x"]] ; b_2=off;',
    b"width=6000;a=1;ab=2.25;",
    b"shortname=0;",
]
WORDS = [b"[", b"]", b",", b";", b"=", b'"', b"\\", b"0", b"-", b"+", b"."]

# Names in the order in which they are dealt out to the members. Neighbours that are joined by a
# plus go to one member: siblings, or a rare fault and a common one.
FAULTS = """
leading-zero+plus-sign bare-minus bare-point minus-zero sixteen-bits trailing-zero
control-in-string semicolon-in-string empty-string unknown-escape
crash-escaped-zero+crash-escaped-u third-level missing-comma trailing-comma empty-inner-list
last-semicolon+doubled-semicolon ends-at-nul duplicate-key fourth-setting colon capital-key
key-ends-in-underscore long-key capital-word split-tabs split-high-bytes
""".split()


def dealt(names, members):
    """The first member gets none. In a large panel a fault goes to up to three."""
    others = members[1:]
    faults = []
    for index, group in enumerate(names):
        shares = 1 + index % 3 if len(members) > 9 else 1
        if group.startswith("split"):
            shares = len(members) // 2
        owners = [others[(3 * index + 7 * share) % len(others)] for share in range(shares)]
        faults += [Fault(name, owners) for name in group.split("+")]
    return faults
