"""Lists the small faults that could be put into Python files: sites.py FOLDER FILE...

Prints a JSON list. Each fault replaces the bytes from `begin` to `end` of `file` by `with`. Its
`functions` are the first and the last line of the one that it is in, or for a table outside any
function, of each that uses the table.
"""

import ast
import json
import sys
from pathlib import Path

MOVED_BOUND = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}


def leaves_early(statement):
    return isinstance(statement, ast.Raise | ast.Return | ast.Break | ast.Continue)


def without_each(items):
    return [items[:index] + items[index + 1 :] for index in range(len(items))]


def changes(node):
    """Each is the kind of fault, the node that it replaces, and what stands there instead."""
    if isinstance(node, ast.If) and not node.orelse and leaves_early(node.body[-1]):
        yield "check", node.test, ast.Constant(False)
    if isinstance(node, ast.BoolOp):
        for rest in without_each(node.values):
            yield "condition", node, ast.BoolOp(node.op, rest)
    if isinstance(node, ast.Compare):
        for index, operator in enumerate(node.ops):
            if moved := MOVED_BOUND.get(type(operator)):
                operators = [*node.ops[:index], moved(), *node.ops[index + 1 :]]
                yield "bound", node, ast.Compare(node.left, operators, node.comparators)
    is_list = isinstance(node, ast.Tuple | ast.Set | ast.List) and len(node.elts) > 1
    if is_list and all(isinstance(item, ast.Constant) for item in node.elts):
        for rest in without_each(node.elts):
            yield "member", node, type(node)(elts=rest)
    if isinstance(node, ast.Dict) and len(node.keys) > 1:
        for keys, values in zip(without_each(node.keys), without_each(node.values), strict=True):
            yield "member", node, ast.Dict(keys, values)
    is_set = isinstance(node, ast.Call) and ast.unparse(node.func) == "frozenset" and node.args
    if is_set and isinstance(text := node.args[0], ast.Constant):
        for rest in without_each(text.value):
            yield "member", text, ast.Constant(rest)


def functions_at(line, tree):
    def holds_it(node):
        return node.lineno <= line <= node.end_lineno

    def names_in(node):
        return {getattr(part, "id", None) or getattr(part, "attr", None) for part in ast.walk(node)}

    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    found = list(filter(holds_it, functions))[-1:]
    if not found:
        tables = [node for node in ast.walk(tree) if isinstance(node, ast.Assign | ast.AnnAssign)]
        names = set()
        for table in tables:
            if holds_it(table) or table.value and names & names_in(table.value):
                is_local = any(f.lineno <= table.lineno <= f.end_lineno for f in functions)
                target = table.targets[0] if isinstance(table, ast.Assign) else table.target
                names |= set() if is_local else names_in(target) - {None}
        found = [function for function in functions if names & names_in(function)]
    return [[function.lineno, function.end_lineno] for function in found]


def sites(folder, file):
    source = (Path(folder) / file).read_bytes()
    starts = [0]
    for line in source.splitlines(keepends=True):
        starts.append(starts[-1] + len(line))
    tree = ast.parse(source)
    for node in ast.walk(tree):
        for kind, old, new in changes(node):
            yield {
                "file": file,
                "line": old.lineno,
                "functions": functions_at(old.lineno, tree),
                "kind": kind,
                "begin": starts[old.lineno - 1] + old.col_offset,
                "end": starts[old.end_lineno - 1] + old.end_col_offset,
                "with": f"({ast.unparse(new)})",
            }


if __name__ == "__main__":
    print(json.dumps([site for file in sys.argv[2:] for site in sites(sys.argv[1], file)]))
