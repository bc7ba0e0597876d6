"""An interpreter for a little language that is written like Python.

Every operation goes through `Machine.apply`, where a planted fault can take its place.
"""

import _ast

from switches import Refused

LIMIT = 1 << 31


class Marked(int):
    """A number that looks right, with a mark that only a later operation trips over."""

    mark = ""


def marked(mark):
    def give(right, *_):
        if type(right) is not int:
            return right
        value = Marked(right)
        value.mark = mark
        return value

    return give


def has_mark(mark, *values):
    return any(getattr(value, "mark", "") == mark for value in values)


def divide(a, b):
    if b == 0:
        raise Refused
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def wrap(value):
    return (value + LIMIT) % (2 * LIMIT) - LIMIT


OPERATIONS = {
    "Add": lambda a, b: wrap(a + b),
    "Sub": lambda a, b: wrap(a - b),
    "Mult": lambda a, b: wrap(a * b),
    "Div": lambda a, b: wrap(divide(a, b)),
    "Mod": lambda a, b: a - b * divide(a, b),
    "LShift": lambda a, b: wrap(a << (b & 31)),
    "BitAnd": lambda a, b: a & b,
    "Lt": lambda a, b: a < b,
    "Eq": lambda a, b: a == b,
    "neg": lambda a: wrap(-a),
    "abs": lambda a: wrap(abs(a)),
    "min": lambda *all_: int(min(all_)),
    "max": lambda *all_: int(max(all_)),
    "sign": lambda a: (a > 0) - (a < 0),
    "length": len,
    "find": lambda text, part: text.find(part),
    "number": lambda text: wrap(int(text)) if text.removeprefix("-").isdecimal() else 0,
    "text": lambda a: str(int(a)),
    "join": lambda a, b: a + b,
    "cut": lambda text, start, end: text[start:end],
    "upper": str.upper,
    "trim": str.strip,
    "repeat": lambda text, count: text * min(count, 3),
    "reverse": lambda text: text[::-1],
    "starts": str.startswith,
    "both": lambda a, b: a and b,
    "either": lambda a, b: a or b,
    "isnt": lambda a: not a,
    "pick": lambda condition, a, b: a if condition else b,
}


class Leave(Exception):
    """break, continue, return or raise on its way out."""


class Machine:
    """Faults see it as their first argument: `inside` names the statements around, outermost
    first, and `done` counts the statements of each kind that have run."""

    def __init__(self, faults, reached):
        self.faults = {}
        for fault in faults:
            for operation in fault.at.split():
                self.faults.setdefault(operation, []).append(fault)
        self.reached = reached
        self.names = {}
        self.output = []
        self.inside = []
        self.done = {}

    def apply(self, operation, right, *operands):
        """`right` is called only if no fault takes over, since it may refuse."""
        for fault in self.faults.get(operation, ()):
            if fault.when(self, *operands):
                self.reached.add(fault.name)
                try:
                    value = right(*operands)
                except Refused:
                    value = None
                return fault.gives(value, *operands)
        return right(*operands)

    def passed(self, operation, value, *details):
        return self.apply(operation, lambda first, *_: first, value, *details)

    def value(self, node):
        kind = type(node)
        if kind is _ast.Constant:
            return node.value
        if kind is _ast.UnaryOp:
            return -node.operand.value
        if kind is _ast.Name:
            return self.passed("read", self.names.get(node.id, 0))
        if kind is _ast.BinOp:
            name, operands = type(node.op).__name__, [node.left, node.right]
        elif kind is _ast.Compare:
            name, operands = type(node.ops[0]).__name__, [node.left, *node.comparators]
        else:
            name, operands = node.func.id, node.args
        values = [self.value(operand) for operand in operands]
        if name == "print":
            return self.output.append(str(self.passed("print", *values)))
        if name in OPERATIONS:
            result = self.apply(name, OPERATIONS[name], *values)
            if result is None:
                raise Refused
            return result
        return self.call(self.names[name], *values)

    def call(self, function, argument):
        self.names[function.args.args[0].arg] = self.passed("argument", argument)
        try:
            self.block("call", function.body)
        except Leave as leave:
            if leave.args[0] != "return":
                raise
            return leave.args[1]
        return 0

    def block(self, name, statements):
        self.inside.append(name)
        try:
            for node in statements:
                kind = type(node).__name__
                getattr(self, "run_" + kind.lower())(node)
                self.done[kind] = self.done.get(kind, 0) + 1
        finally:
            self.inside.pop()

    def run_expr(self, node):
        self.value(node.value)

    def run_assign(self, node):
        self.names[node.targets[0].id] = self.passed("assign", self.value(node.value))

    def run_augassign(self, node):
        operation = type(node.op).__name__
        old, change = self.names.get(node.target.id, 0), self.value(node.value)
        new = self.apply(operation + "=", OPERATIONS[operation], old, change)
        self.names[node.target.id] = new

    def run_if(self, node):
        if self.passed("if", self.value(node.test), bool(node.orelse)):
            self.block("if", node.body)
        else:
            self.block("else", node.orelse)

    def run_for(self, node):
        for count in range(self.passed("for", self.value(node.iter.args[0]))):
            self.names[node.target.id] = self.passed("count", count)
            try:
                self.block("for", node.body)
            except Leave as leave:
                if leave.args[0] == "break":
                    break
                if leave.args[0] != "continue":
                    raise

    def run_break(self, _):
        raise Leave(self.passed("break", "break"))

    def run_continue(self, _):
        raise Leave(self.passed("continue", "continue"))

    def run_return(self, node):
        raise Leave("return", self.passed("return", self.value(node.value)))

    def run_raise(self, node):
        raise Leave("raise", self.passed("raise", self.value(node.exc)))

    def run_functiondef(self, node):
        self.names[node.name] = node

    def run_try(self, node):
        try:
            self.block("try", node.body)
        except Leave as leave:
            if leave.args[0] != "raise" or not node.handlers:
                raise
            self.names[node.handlers[0].name] = self.passed("catch", leave.args[1])
            self.block("except", node.handlers[0].body)
        finally:
            self.block("finally", node.finalbody * self.passed("finally", 1))


def run(faults, data, reached):
    machine = Machine(faults, reached)
    machine.block("top", compile(data, "case", "exec", _ast.PyCF_ONLY_AST).body)
    return " ".join(machine.output).encode()
