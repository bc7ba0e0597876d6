"""Fails if two of the files named define a C++ type of one name in one namespace.

The linker says nothing about that. It keeps one of the two sets of inline members, so that an
object of one type is destroyed as the other.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# clang-format leaves unindented all that stands at namespace level.
OPENING = re.compile(r"namespace ?([\w:]*) \{$")
DEFINITION = re.compile(r"(?:class|struct|enum class) (\w+)(?: final)? [:{]")


def types_in(file: Path) -> Iterator[str]:
    scopes: list[str] = []
    for line in file.read_text().splitlines():
        if opening := OPENING.match(line):
            scopes.append(opening[1] or str(file))
        elif line.startswith("}  // namespace"):
            scopes.pop()
        elif (definition := DEFINITION.match(line)) and scopes:
            yield "::".join([*scopes, definition[1]])


def main(names: list[str]) -> int:
    places = defaultdict(list)
    for name in names:
        for defined in types_in(Path(name)):
            places[defined].append(name)
    clashes = {defined: files for defined, files in places.items() if len(files) > 1}
    for defined, files in clashes.items():
        print(f"{defined} is defined in {' and in '.join(files)}")
    return 1 if clashes else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
