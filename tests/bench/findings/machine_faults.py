"""The faults that are planted in interpreter.py. Of the members a to e, a has none."""

from interpreter import LIMIT, has_mark, marked
from switches import Fault, crash, refuse

ARITHMETIC = "Add Sub Mult Div Mod LShift BitAnd"


def numbers(*values):
    return all(isinstance(value, int) for value in values)


def one_more(right, *_):
    return right if right is None else right + 1


def opposite(right, *_):
    return not right


def const(value):
    return lambda *_: value


# fmt: off
EXPRESSIONS = [
    # They depend on values, which only a computation may reach.
    Fault("add-saturates", "b", "Add", lambda m, a, b: a + b >= LIMIT, const(LIMIT - 1)),
    Fault("multiply-42", "c", "Mult", lambda m, a, b: a * b == 42, one_more),
    Fault("divide-floors", "d", "Div", lambda m, a, b: b and a % b and (a < 0) != (b < 0),
          lambda right, a, b: a // b),
    Fault("shift-unmasked", "e", "LShift", lambda m, a, b: b >= 32, const(0)),
    Fault("abs-of-least", "c", "abs", lambda m, a: a == -LIMIT, refuse),
    Fault("sign-of-zero", "e", "sign", lambda m, a: a == 0, const(1)),
    Fault("length-in-bytes", "b", "length", lambda m, t: not t.isascii(),
          lambda right, t: len(t.encode())),
    Fault("min-drops-third", "d", "min", lambda m, *all_: len(all_) == 3,
          lambda right, a, b, c: int(min(a, b))),
    Fault("number-unsigned", "e", "number", lambda m, t: t.startswith("-"),
          lambda right, t: abs(right)),
    Fault("trim-left-only", "c", "trim", lambda m, t: t.endswith(" "), lambda right, t: t.lstrip()),
    Fault("long-join", "d", "join", lambda m, a, b: len(a + b) > 8, lambda right, a, b: right[:8]),
    Fault("before-ignores-case", "b", "Lt", lambda m, a, b: not numbers(a, b),
          lambda right, a, b: a.lower() < b.lower()),
    Fault("either-is-exclusive", "c", "either", lambda m, a, b: a and b, opposite),
    Fault("remainder-by-zero", "b", "Mod", lambda m, a, b: b == 0, const(0)),
    # Siblings in one operator.
    Fault("cut-from-start", "e", "cut", lambda m, t, a, b: a == 0 and b == 1, lambda r, t, *_: t),
    Fault("cut-to-minus-one", "e", "cut", lambda m, t, a, b: a > 0 and b == -1,
          lambda right, t, a, b: t[a:]),
    Fault("cut-backwards", "b", "cut", lambda m, t, a, b: 0 <= b < a < len(t),
          lambda right, t, a, b: t[b:a]),
    # A rare one behind a common one, in one member.
    Fault("upper-does-nothing", "d", "upper", lambda m, t: True, lambda right, t: t),
    Fault("max-of-twins", "d", "max", lambda m, *all_: all_[0] == all_[1] > 4, one_more),
    # One fault with many triggers.
    Fault("65536-on-the-left", "c", "Sub BitAnd", lambda m, a, b: a == 65536, const(7)),
    # Latent: right alone, and wrong under any arithmetic.
    Fault("find-is-boxed", "b", "find", lambda m, t, part: part not in t, marked("boxed")),
    Fault("find-is-boxed", "b", ARITHMETIC, lambda m, *all_: has_mark("boxed", *all_),
          const(99)),
    # Two crashes in one place.
    Fault("repeat-negative", "e", "repeat", lambda m, t, n: n == -7,
          crash("text.c:88: repeat: Assertion `count >= 0' failed.")),
    Fault("repeat-huge", "e", "repeat", lambda m, t, n: n == LIMIT - 1,
          crash("fatal: out of memory in grow_buffer")),
    # Two members with a fault each, and the same wrong value.
    Fault("neg-keeps-sign", "b", "neg", lambda m, a: a == 3, const(3)),
    Fault("neg-of-odd", "d", "neg", lambda m, a: a in (3, 5, 7, 9), lambda right, a: a),
    # True splits.
    Fault("split-remainder-sign", "de", "Mod", lambda m, a, b: b and a < 0 and a % b,
          lambda right, a, b: a % b),
    Fault("split-empty-prefix", "bcd", "starts", lambda m, t, part: part == "", opposite),
]

STATEMENTS = [
    Fault("print-negative", "b", "print", lambda m, a: a == -7, const(7)),
    Fault("print-in-finally", "c", "print", lambda m, a: m.inside[-1] == "finally" and a > 8,
          const(0)),
    Fault("assign-truncates", "d", "assign", lambda m, a: a == 256, const(0)),
    Fault("add-to-saturates", "e", "Add=", lambda m, a, b: a + b >= LIMIT, const(LIMIT - 1)),
    Fault("take-from-swapped", "b", "Sub=", lambda m, a, b: True, lambda right, a, b: b - a),
    Fault("scale-by-zero", "c", "Mult=", lambda m, a, b: b == 0, lambda right, a, b: a),
    Fault("empty-loop-runs", "d", "for", lambda m, n: n == 0, const(1)),
    Fault("nested-loop-short", "e", "for", lambda m, n: "for" in m.inside and n == 3, const(2)),
    Fault("fourth-count", "b", "count", lambda m, n: n == 3, const(4)),
    Fault("break-in-try", "c", "break", lambda m, _: m.inside[-1] == "try", const("continue")),
    Fault("continue-in-if", "d", "continue", lambda m, _: m.inside[-1] == "if", const("break")),
    Fault("else-never-runs", "e", "if", lambda m, test, other: other and not test, const(True)),
    Fault("argument-unsigned", "c", "argument", lambda m, a: a < 0, lambda right, a: -a),
    Fault("return-100", "d", "return", lambda m, a: a == 100, one_more),
    Fault("catch-loses-value", "b", "catch", lambda m, a: a > 5, const(5)),
    Fault("finally-twice-in-loop", "e", "finally", lambda m, _: "for" in m.inside, const(2)),
    Fault("equal-refuses", "c", "Eq", lambda m, a, b: a == b == 0, refuse),
    # Siblings in one operator.
    Fault("multiply-by-minus-one", "e", "Mult", lambda m, a, b: b == -1, lambda right, a, b: a),
    Fault("multiply-overflow", "e", "Mult", lambda m, a, b: a * b >= LIMIT, const(0)),
    # A rare one behind a common one, in one member.
    Fault("abs-adds-one", "d", "abs", lambda m, a: True, one_more),
    Fault("add-to-nine", "d", "Add", lambda m, a, b: a == b == 9, one_more),
    # Latent: it shows only when the value is read from a name.
    Fault("remainder-is-boxed", "b", "Mod", lambda m, a, b: a % b == 2, marked("boxed")),
    Fault("remainder-is-boxed", "b", "read", lambda m, a: has_mark("boxed", a), const(0)),
    # Two crashes in one place.
    Fault("raise-negative", "c", "raise", lambda m, a: a == -1,
          crash("unwind.c:41: throw: Assertion `code >= 0' failed.")),
    Fault("raise-huge", "c", "raise", lambda m, a: a == LIMIT - 1,
          crash("panic: index out of range in handler_table")),
    # True splits.
    Fault("split-remainder-sign", "de", "Mod", lambda m, a, b: a < 0 and a % b,
          lambda right, a, b: a % b),
    Fault("split-less-or-equal", "bcd", "Lt", lambda m, a, b: a == b, opposite),
]
# fmt: on
