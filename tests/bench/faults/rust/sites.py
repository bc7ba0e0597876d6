"""As ../sites.py, for Rust: sites.py FOLDER FILE...

A build for each fault would take too long. So with --plant first, it rewrites the files in a copy
of the crate instead, with every fault behind a switch that the variable FAULTS turns on.
"""

import json
import re
import sys
from itertools import count
from pathlib import Path

CONDITION = re.compile(r"^ *(?:\} else )?(?:if|return) (?!let )([^{};\n]+?)( \{|;)$", re.MULTILINE)
FUNCTION = re.compile(r"^( *)(?:pub\S* )?fn .*?^\1\}", re.MULTILINE | re.DOTALL)
MOVED_BOUND = {" < ": " <= ", " <= ": " < ", " > ": " >= ", " >= ": " > "}


def changes(match):
    condition = match[1]
    next_line = match.string[match.end() :].lstrip()
    if match[2] != ";" and next_line.startswith(("return", "break", "continue")):
        yield "check", "false"
    for operator in (" && ", " || "):
        terms = condition.split(operator)
        if len(terms) > 1 and all(term.count("(") == term.count(")") for term in terms):
            for index in range(len(terms)):
                yield "condition", operator.join(terms[:index] + terms[index + 1 :])
    for bound in re.finditer("|".join(MOVED_BOUND), condition):
        moved = MOVED_BOUND[bound[0]]
        yield "bound", condition[: bound.start()] + moved + condition[bound.end() :]


def sites(file, source, switches):
    def line_of(offset):
        return source.count("\n", 0, offset) + 1

    functions = [[line_of(at) for at in match.span()] for match in FUNCTION.finditer(source)]
    for match in CONDITION.finditer(source):
        line = line_of(match.start())
        for kind, instead in changes(match):
            yield {
                "file": file.partition("/")[2],
                "line": line,
                "functions": [span for span in functions if span[0] <= line <= span[1]],
                "kind": kind,
                "begin": match.start(1),
                "end": match.end(1),
                "with": instead,
                "switch": next(switches),
            }


def planted(source, faults):
    for begin, end in sorted({(fault["begin"], fault["end"]) for fault in faults}, reverse=True):
        own = [fault for fault in faults if fault["begin"] == begin]
        arms = "".join(f"if crate::is_on({f['switch']}) {{ {f['with']} }} else " for f in own)
        source = f"{source[:begin]}({arms}{{ {source[begin:end]} }}){source[end:]}"
    return source


def main(*arguments):
    plants = arguments[0] == "--plant"
    folder, *files = arguments[plants:]
    switches, found = count(), []
    for file in sorted(files):
        path = Path(folder, file)
        own = list(sites(file, path.read_text(), switches))
        found += own
        if plants:
            path.write_text(planted(path.read_text(), own))
    if not plants:
        print(json.dumps(found))


main(*sys.argv[1:])
