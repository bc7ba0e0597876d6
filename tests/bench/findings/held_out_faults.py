"""Further faults for interpreter.py. They were written after the method was tuned, and it must not
be tuned on them: they say how well it does on faults that it has not seen."""

from interpreter import has_mark, marked
from machine_faults import const, numbers, one_more, opposite
from switches import Fault, crash, refuse

# fmt: off
EXPRESSIONS = [
    Fault("subtract-twins", "c", "Sub", lambda m, a, b: a == b != 0, const(1)),
    Fault("add-255", "e", "Add", lambda m, a, b: 255 in (a, b), lambda right, *_: right & 255),
    Fault("multiply-negatives", "b", "Mult", lambda m, a, b: a < 0 and b < 0, lambda r, *_: -r),
    Fault("divide-by-one", "c", "Div", lambda m, a, b: b == 1 and a > 9, one_more),
    Fault("divide-by-itself", "c", "Div", lambda m, a, b: a == b == 7, const(0)),
    Fault("mask-unsigned", "d", "BitAnd", lambda m, a, b: a < 0 and b < 0, lambda r, *_: abs(r)),
    Fault("shift-negative", "b", "LShift", lambda m, a, b: b < 0, refuse),
    Fault("min-is-max", "e", "min", lambda m, *all_: min(all_) < -2, lambda r, *all_: max(all_)),
    Fault("find-from-the-end", "d", "find", lambda m, t, p: p and t.count(p) > 1,
          lambda right, t, p: t.rfind(p)),
    Fault("text-drops-sign", "b", "text", lambda m, a: a < 0, lambda right, a: right[1:]),
    Fault("reverse-keeps-pairs", "c", "reverse", lambda m, t: len(t) == 2, lambda right, t: t),
    Fault("upper-is-ascii", "e", "upper", lambda m, t: not t.isascii(), lambda right, t: t),
    Fault("repeat-once-more", "d", "repeat", lambda m, t, n: n == 0, lambda right, t, n: t),
    Fault("both-is-first", "b", "both", lambda m, a, b: a and not b, opposite),
    Fault("equal-in-16-bits", "e", "Eq", lambda m, a, b: abs(a - b) == 65536, opposite),
    Fault("pick-empty", "d", "pick", lambda m, c, a, b: c and a == "", lambda right, c, a, b: b),
    Fault("number-is-stale", "c", "number", lambda m, t: t.isalpha(), marked("stale")),
    Fault("number-is-stale", "c", "neg abs sign min max text Lt", lambda m, *all_:
          numbers(*all_) and has_mark("stale", *all_), crash("fatal: stale value")),
    Fault("join-twins", "b", "join", lambda m, a, b: a == b == "abc", crash("rope.c:7: cycle")),
    Fault("join-accents", "b", "join", lambda m, a, b: a == "é", crash("utf8.c:31: bad length")),
    Fault("split-trim-zeros", "ce", "number", lambda m, t: t == "12", const(18)),
]

STATEMENTS = [
    Fault("print-in-call", "d", "print", lambda m, a: "call" in m.inside and a == 3, one_more),
    Fault("assign-in-else", "b", "assign", lambda m, a: m.inside[-1] == "else", const(0)),
    Fault("add-to-negative", "c", "Add=", lambda m, a, b: b < 0, lambda right, a, b: a - b),
    Fault("take-from-zero", "e", "Sub=", lambda m, a, b: a == 0, const(0)),
    Fault("scale-by-two", "d", "Mult=", lambda m, a, b: b == 2, lambda right, a, b: a + 2),
    Fault("two-rounds", "b", "for", lambda m, n: n == 2, const(1)),
    Fault("loop-in-try", "c", "for", lambda m, n: m.inside[-1] == "try" and n, const(0)),
    Fault("continue-breaks", "e", "continue", lambda m, _: True, const("break")),
    Fault("if-in-loop", "d", "if", lambda m, test, _: m.inside[-1] == "for" and test, const(False)),
    Fault("argument-nine", "b", "argument", lambda m, a: a == 9, const(8)),
    Fault("return-negative", "e", "return", lambda m, a: a < 0, const(0)),
    Fault("catch-zero", "c", "catch", lambda m, a: a == 0, const(1)),
    Fault("finally-skipped-in-if", "b", "finally", lambda m, _: "if" in m.inside, const(0)),
    Fault("abs-keeps-sign", "c", "abs", lambda m, a: a < 0, lambda right, a: a),
    Fault("raise-in-loop", "d", "raise", lambda m, a: "for" in m.inside, crash("loop.c:5: frame")),
    Fault("split-add-wraps", "de", "Add", lambda m, a, b: a + b > 2147483647, refuse),
]
# fmt: on
