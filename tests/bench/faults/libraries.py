"""The real libraries that get faults, and the inputs of each."""

import json
import sysconfig
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
INSTALLED = ROOT / "build" / "bench" / "faults"
FIXTURES = ROOT / "fixtures"


@dataclass(frozen=True)
class Library:
    """`files` are globs. `first` is the campaign's first case, by which its process is known."""

    name: str
    runtime: str
    files: list
    first: str
    sections: str
    cases: int
    held_out: bool = False

    def folder(self):
        if self.runtime == "node":
            return INSTALLED / "node_modules"
        if self.runtime == "rust":
            return INSTALLED / "rust" / "vendor"
        if self.runtime == "system":
            return Path(sysconfig.get_path("stdlib"))
        return next((INSTALLED / "python" / "lib").glob("python3*/site-packages"))

    def program(self, script):
        if self.runtime == "node":
            return ["node", str(HERE / f"{script}.cjs")]
        if self.runtime == "rust":
            return ["/usr/bin/python3", "-B", str(HERE / "rust" / f"{script}.py")]
        python = INSTALLED / "python/bin/python" if self.runtime == "python" else "/usr/bin/python3"
        return [str(python), "-B", str(HERE / f"{script}.py")]

    def member(self, faults, *log):
        if self.runtime == "rust":
            return ["env", f"FAULTS={switches(faults)}", str(INSTALLED / "rust/member"), *log]
        return [*self.program("member"), self.name, json.dumps(faults), *log]

    def coverage(self, faults):
        """The keys that name a build which logs nothing."""
        if self.runtime != "rust":
            return f"coverage = {json.dumps(self.member(faults))}\n"
        library = quoted(INSTALLED / "rust/libmember.so")
        return f'coverage = {library}\nenv = {{ FAULTS = "{switches(faults)}" }}\n'


def switches(faults):
    return ",".join(str(fault["switch"]) for fault in faults)


def quoted(path):
    return json.dumps(str(path))


TOML = f"""
[inputs]
corpus = ["first", {quoted(FIXTURES / "toml/seeds")}]
dictionary = {quoted(FIXTURES / "toml/toml.dict")}
valid = "utf-8"
max_size = 120
[compare]
as = "json"
"""

MARKDOWN = f"""
[inputs]
corpus = ["first", "markdown"]
dictionary = {quoted(FIXTURES / "commonmark/commonmark.dict")}
valid = "utf-8"
max_size = 120
[compare]
as = "text"
"""

MARKDOWN_SEEDS = [
    "# Title #\n\nSome *light* and **heavy** text.\n",
    "Title\n=====\n\nA line  \nand `code`, \\* and &amp; &#35;.\n",
    "- one\n- two\n\n  more\n+ three\n",
    "1. one\n2) two\n   * inner\n",
    "> quoted\nlazy\n> > deeper\n\n***\n",
    "```c\nint a;\n```\n\n    indented\n~~~\nx\n~~~\n",
    '[link](/url "title") ![image](<a b> (t))\n',
    "[ref]: /url 'title'\n\n[ref] [text][ref] [ref][]\n",
    "<div>\nraw\n</div>\n\n<b>x</b> <!-- c --> <http://a.b> <a@b.c>\n",
    "_a_ __b__ ***c*** a_b_c\t\n\n##\tTab\n-\titem\n",
]

JSON5 = f"""
[inputs]
corpus = ["first"]
grammar = {quoted(FIXTURES / "json/json.abnf")}
dictionary = {quoted(FIXTURES / "json/json.dict")}
valid = "utf-8"
max_size = 80
[compare]
as = "json"
"""

EXPRESSIONS = f"""
[inputs]
corpus = ["first"]
shapes = {quoted(HERE / "formulas.shapes")}
mutate = false
max_size = 200
[compare]
as = "json"
"""


SEMVER = """
[inputs]
corpus = ["first", "versions"]
valid = "utf-8"
max_size = 80
"""

# A version, a second one to compare it with, and a requirement.
VERSION_SEEDS = [
    "1.2.3|1.2.4|^1.2",
    "0.2.3-alpha.1|0.2.3-alpha.b|>=0.2.3-alpha, <0.3",
    "1.0.0+build.5|1.0.0+build.05a|~1.0.0",
    "2.1.0|2.1.0-0|2.*",
    "0.0.3|0.0.3|^0.0.3",
    "1.2.3-1|1.2.3-10|=1.2.3-1",
    "3.4.5|3.5.4|>3.4.4, <=3.4, 3.x.X",
    "1.1.1-rc|1.1.1|~1.1.1-a",
    "0.1.2|10.1.2|*",
    "2.2.2|2.2.1|<2.2.3, >1, ^2.1.5-b",
]


def jsonpath_sections():
    """Those of the JSONPath panel, less its vectors and its say for the grammar."""
    panel = (FIXTURES / "jsonpath/outvote.toml").read_text()
    sections = panel[panel.index("[inputs.parts") : panel.index("[vote]")]
    for file in ["jsonpath.abnf", "jsonpath.dict", "../json/json.abnf"]:
        sections = sections.replace(f'"{file}"', quoted(FIXTURES / "jsonpath" / file))
    return '[inputs]\ncorpus = ["first"]\n' + sections


LIBRARIES = [
    Library("tomli", "python", ["tomli/_*.py"], "first = 1\n", TOML, 60_000),
    Library(
        "markdown-it-py",
        "python",
        [
            "markdown_it/rules_block/*.py",
            "markdown_it/rules_inline/*.py",
            "markdown_it/helpers/*.py",
        ],
        "first\n",
        MARKDOWN,
        20_000,
    ),
    Library("json5", "node", ["json5/lib/parse.js", "json5/lib/util.js"], '"first"', JSON5, 60_000),
    Library(
        "jsonpath-rfc9535",
        "python",
        ["jsonpath_rfc9535/*.py"],
        "#outvote parts\n#part query\n$.first\n#part document\n{}\n",
        jsonpath_sections(),
        30_000,
        held_out=True,
    ),
    Library(
        "expr-eval",
        "node",
        ["expr-eval/dist/bundle.js"],
        "((7 + 7) + 77)",
        EXPRESSIONS,
        30_000,
        held_out=True,
    ),
    Library(
        "semver",
        "rust",
        [f"semver/src/{name}.rs" for name in ("parse", "eval", "impls", "display")],
        "7.7.7|7.7.7|7",
        SEMVER,
        200_000,
        held_out=True,
    ),
]

# Python's own copy of tomli, which the tests use since it needs no registry.
TOMLLIB = Library("tomllib", "system", ["tomllib/_*.py"], "first = 1\n", TOML, 4000)
