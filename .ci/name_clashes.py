"""Fails on two kinds of clash between C++ names that the compiler may let pass.

Two types of one name in one namespace: the linker keeps one of the two sets of inline members, so
that an object of one type is destroyed as the other.

Two files of one folder that use a name, one of them privately: a folder is compiled as one unit, in
which two such functions become overloads, and a call may reach the other file's.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# clang-format leaves unindented all that stands at namespace level.
OPENING = re.compile(r"namespace ?([\w:]*) \{$")
TYPE = re.compile(r"(?:class|struct|enum class) (\w+)(?: final)? [:{]")
# The compiler does refuse two aliases that differ.
DECLARATION = re.compile(
    r"(?![#/} ]|namespace|using|template|extern|static_assert|[A-Z_]+\()"
    r"[^=({;]*?([\w:]+)(?: final| :|\s*[=({;])"
)
UNITY_BUILT = re.compile(
    r"(tests/)?(core|transports|voting|reports|oracle|cli)/(?!ffi/host/).*\.cpp"
)


@dataclass
class Line:
    scopes: list[str]
    """The namespaces around it. An unnamed one is empty."""
    text: str


def lines_of(file: str) -> Iterator[Line]:
    scopes: list[str] = []
    for line in Path(file).read_text().splitlines():
        if opening := OPENING.match(line):
            scopes = [*scopes, opening[1]]
        elif line.startswith("}  // namespace"):
            scopes = scopes[:-1]
        elif scopes:
            yield Line(scopes, line)


def type_clashes(files: list[str]) -> Iterator[str]:
    places = defaultdict(list)
    for file in files:
        for line in lines_of(file):
            if (found := TYPE.match(line.text)) and "" not in line.scopes:
                places["::".join([*line.scopes, found[1]])].append(file)
    for name, found_in in places.items():
        if len(found_in) > 1:
            yield f"{name} is defined in {' and in '.join(found_in)}"


def folder_clashes(files: list[str]) -> Iterator[str]:
    places = defaultdict(set)
    private = set()
    for file in filter(UNITY_BUILT.fullmatch, files):
        for line in lines_of(file):
            if (found := DECLARATION.match(line.text)) and "::" not in found[1]:
                key = (Path(file).parent, found[1])
                places[key].add(file)
                if "" in line.scopes:
                    private.add(key)
    for key in sorted(private):
        if len(places[key]) > 1:
            yield f"{key[1]} is in {' and in '.join(sorted(places[key]))}, which are one unit"


if __name__ == "__main__":
    clashes = [*type_clashes(sys.argv[1:]), *folder_clashes(sys.argv[1:])]
    sys.exit("\n".join(clashes) or 0)
