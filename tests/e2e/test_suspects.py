"""A finding points at the code, in each language that can give coverage.

The planted library echoes a list of words. Its fault is in the function for words that start with
`#`, which drops the rest of such a word.
"""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT, piped

SDK = ROOT / "transports" / "sdk"
SEEDS = ["one #tag two", "plain words", "@name and 12", "more of them", "x"]
SOUND = {name: piped() for name in "abc"}

PYTHON = """\
def plain(word):
    return word


def tag(word):
    if len(word) > 1:
        return word[:1]  # planted
    return word


def echo(text):
    return b" ".join(tag(w) if w.startswith(b"#") else plain(w) for w in text.split(b" "))
"""

JAVASCRIPT = """\
function plain(word) { return word; }

function tag(word) {
  if (word.length > 1) {
    return word[0]; // planted
  }
  return word;
}

exports.echo = (text) => text.split(" ").map((w) => (w[0] === "#" ? tag(w) : plain(w))).join(" ");
"""

C = """\
#include <stddef.h>
#include <stdint.h>

static int tag(size_t place) {
  if (place > 0) {
    return 0; // planted
  }
  return 1;
}

size_t echo(const uint8_t* in, size_t size, uint8_t* out) {
  size_t used = 0, start = 0;
  for (size_t at = 0; at < size; ++at) {
    if (in[at] == ' ') start = at + 1;
    if (start > at || in[start] != '#' || tag(at - start)) out[used++] = in[at];
  }
  return used;
}
"""

GO = """\
package words

import "bytes"

func tag(word []byte) []byte {
\tif len(word) > 1 {
\t\treturn word[:1] // planted
\t}
\treturn word
}

func Echo(text []byte) ([]byte, error) {
\twords := bytes.Split(text, []byte(" "))
\tfor at, word := range words {
\t\tif bytes.HasPrefix(word, []byte("#")) {
\t\t\twords[at] = tag(word)
\t\t}
\t}
\treturn bytes.Join(words, []byte(" ")), nil
}
"""


def python_member(outvote, library=PYTHON):
    outvote.write("words.py", library)
    outvote.write("adapter.py", "import outvote, words\noutvote.serve(words.echo)\n")
    return {"pipe": [sys.executable, "-B", "adapter.py"], "env": {"PYTHONPATH": str(SDK)}}


def node_member(outvote, library=JAVASCRIPT):
    outvote.write("words.js", library)
    run = '(input) => Buffer.from(require("./words.js").echo(input.toString("latin1")), "latin1")'
    outvote.write("adapter.cjs", f'require("{SDK}/outvote.cjs").serve({run});')
    return {"pipe": ["node", "adapter.cjs"]}


def mapped_node_member(outvote):
    """Its code stands three lines lower than in the source that its map holds."""
    source_map = {
        "version": 3,
        "sources": ["src/words.ts"],
        "sourcesContent": [JAVASCRIPT],
        "names": [],
        "mappings": ";;;AAAA" + ";AACA" * JAVASCRIPT.count("\n"),
    }
    outvote.write("words.js.map", json.dumps(source_map))
    built = JAVASCRIPT.replace(" // planted", "")
    return node_member(outvote, f"\n\n\n{built}//# sourceMappingURL=words.js.map\n")


def c_member(outvote, flags=("-g", "-fsanitize-coverage=trace-pc")):
    outvote.write("words.c", C)
    outvote.write(
        "adapter.c",
        """#include "outvote.h"
        size_t echo(const uint8_t* in, size_t size, uint8_t* out);
        int outvote_run(const uint8_t* in, size_t size, uint8_t* out, size_t* out_size) {
          *out_size = echo(in, size, out);
          return OUTVOTE_OK;
        }""",
    )
    for name, own in (("plain.so", ()), ("coverage.so", flags)):
        command = ["cc", "-shared", "-fPIC", f"-I{SDK}", *own, "-o", name, "adapter.c", "words.c"]
        subprocess.run(command, cwd=outvote.folder, check=True)
    return {"ffi": "plain.so", "coverage": "coverage.so"}


def go_member(outvote):
    version = shutil.which("go") and subprocess.check_output(["go", "version"], text=True)
    if not version or int(re.search(r"go1\.(\d+)", version)[1]) < 20:
        pytest.skip("coverage needs Go 1.20")
    outvote.write("words/words.go", GO)
    outvote.write(
        "go.mod", f"module app\ngo 1.20\nrequire outvote v0.0.0\nreplace outvote => {SDK}/go"
    )
    outvote.write(
        "main.go",
        'package main\nimport ("app/words"; "outvote")\n'
        "func main() { outvote.Serve(outvote.Adapter{Run: words.Echo}) }",
    )
    command = [
        "go",
        "build",
        "-buildvcs=false",
        "-covermode=atomic",
        "-coverpkg=./...",
        "-o",
        "app",
    ]
    subprocess.run(command, cwd=outvote.folder, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
    return {"pipe": ["./app"]}


def findings_of(outvote, member, seeds=SEEDS, *flags):
    outvote.panel(SOUND | {"mine": member}, seeds, inputs={"mutate": False})
    outvote("run", "--jobs", 1, *flags, status=1)
    return outvote.report()["findings"]


@pytest.mark.parametrize(
    ("make", "file"),
    [
        (python_member, "words.py"),
        (node_member, "words.js"),
        (mapped_node_member, "src/words.ts"),
        (c_member, "words.c"),
        (go_member, "app/words/words.go"),
    ],
)
def test_the_faulty_function_is_the_first_suspect_and_its_lines_are_shown(outvote, make, file):
    [finding] = findings_of(outvote, make(outvote))
    first = finding["suspects"][0]
    assert first["function"] == "tag" and first["file"].endswith(file)
    assert "planted" in outvote.read(f"{finding['folder']}/issue.md")
    assert (
        f"Suspect: {first['file']}:{first['line']}, in tag" in outvote("show", finding["id"]).stdout
    )


def test_a_suspect_follows_its_line_when_the_file_is_edited(outvote):
    [before] = findings_of(outvote, python_member(outvote))
    [after] = findings_of(outvote, python_member(outvote, "\n" * 20 + PYTHON))
    assert after["id"] == before["id"]
    assert after["suspects"][0]["line"] == before["suspects"][0]["line"] + 20


def test_an_adapter_that_takes_every_verb_for_run_loses_only_its_suspects(outvote):
    outvote.write(
        "old.py",
        "import sys\n"
        "for line in sys.stdin:\n"
        "    number, _, *rest = line.split()\n"
        "    data = bytes.fromhex(''.join(rest)).replace(b'#', b'')\n"
        "    print(number, 'ok', data.hex(), flush=True)\n",
    )
    [finding] = findings_of(outvote, {"pipe": [sys.executable, "old.py"]})
    assert finding["suspects"] == [] and outvote.report()["notices"] == []


def test_coverage_can_be_switched_off(outvote):
    [finding] = findings_of(outvote, python_member(outvote) | {"coverage": False})
    assert finding["suspects"] == []


def test_a_coverage_build_that_lacks_its_flag_gets_a_notice(outvote):
    findings_of(outvote, c_member(outvote, flags=["-g"]))
    [notice] = outvote.report()["notices"]
    assert notice.startswith("mine has no suspects") and "flag" in notice


ONE_BUG_IN_TWO_FORMS = """\
def shout(text):
    return text + b"!"  # planted


def echo(text):
    return shout(text) if b"<<" in text or b"%;" in text else text
"""


@pytest.mark.parametrize(("coverage", "joins"), [(True, [["suspect"]]), (False, [[], []])])
def test_two_cores_that_one_branch_predicts_are_one_finding(outvote, coverage, joins):
    member = python_member(outvote, ONE_BUG_IN_TWO_FORMS) | {"coverage": coverage}
    findings = findings_of(outvote, member, ["a << b", "c %; d", *SEEDS])
    assert [[one["joined_by"] for one in finding["variants"]] for finding in findings] == joins


TWO_BUGS_WITH_ONE_MESSAGE = """\
import os, outvote

IS_FAULTY = "FAULTY" in os.environ


def angles(text):
    if IS_FAULTY and b"<<" in text:
        raise outvote.Refuse("out of place")  # planted


def percent(text):
    if IS_FAULTY and b"%;" in text:
        raise outvote.Refuse("out of place")  # planted


def echo(text):
    for sign, message in [(b"~", "a tilde"), (b"^", "a caret"), (b"$", "a dollar")]:
        if sign in text:
            raise outvote.Refuse(message)
    b"<" in text and angles(text) or b"%" in text and percent(text)
    return text
"""


@pytest.mark.parametrize(("coverage", "count"), [(True, 2), (False, 1)])
def test_two_bugs_with_one_reason_are_told_apart(outvote, coverage, count):
    sound = python_member(outvote, TWO_BUGS_WITH_ONE_MESSAGE)
    faulty = sound | {"env": sound["env"] | {"FAULTY": "1"}, "coverage": coverage}
    seeds = ["~", "^", "$", "a << b", "c %; d", *SEEDS]
    outvote.panel(dict.fromkeys("abc", sound) | {"mine": faulty}, seeds, inputs={"mutate": False})
    outvote("run", "--jobs", 1, status=1)
    assert len(outvote.report()["findings"]) == count


def test_with_hidden_names_a_page_has_only_its_own_suspects(outvote):
    mine = python_member(outvote)
    outvote.panel(
        SOUND | {"mine": mine, "theirs": node_member(outvote), "d": piped()},
        SEEDS,
        inputs={"mutate": False},
    )
    outvote("run", "--jobs", 1, "--hide-names", status=1)
    for page in ("teams/mine.md", "teams/mine.html"):
        assert "words.py" in outvote.read(page) and "words.js" not in outvote.read(page)


def test_the_node_helpers_own_work_is_in_no_cases_coverage(outvote):
    """To name a file in its reply, it calls `node:path`, which this adapter does only to load."""
    requests = "".join(f"{n} cover {text.encode().hex()}\n" for n, text in enumerate(SEEDS))
    command = node_member(outvote)["pipe"]
    replies = subprocess.check_output(command, cwd=outvote.folder, input=requests, text=True)
    reports = [bytes.fromhex(line.split()[2]).decode() for line in replies.splitlines()]
    assert len(reports) == len(SEEDS)
    assert all("words.js" in report and "node:path" not in report for report in reports[1:])


RANGES = """\
def caret(version, wanted):
    if wanted[:1].isdigit() and version[:1] > wanted[:1]:
        return PLANTED
    return version[:1] == wanted[:1]


def wildcard(version, wanted):
    if wanted[:1].isdigit() and version[:1] > wanted[:1]:
        return PLANTED
    return version[:1] == wanted[:1]


def matches(text):
    version, _, wanted = text.partition(b" ")
    return str((wildcard if wanted.endswith(b".*") else caret)(version, wanted))
"""


def findings_on(outvote, sound, planted, seeds):
    """Each source has a function `matches`."""
    members = {}
    for name, source in (dict.fromkeys("abc", sound) | {"planted": planted}).items():
        outvote.write(f"{name}_ranges.py", source)
        outvote.write(
            f"{name}.py", f"import outvote, {name}_ranges as r\noutvote.serve(r.matches)\n"
        )
        members[name] = {
            "pipe": [sys.executable, "-B", f"{name}.py"],
            "env": {"PYTHONPATH": str(SDK)},
        }
    outvote.panel(members, seeds=seeds, inputs={"mutate": False})
    outvote("run", status=1)
    return outvote.report()["findings"]


def test_a_fault_that_reduces_to_a_commoner_one_is_a_finding_of_its_own(outvote):
    """`2 1.*` is cured by the same change as `2 1`, and is still wrong when it is cut to that."""
    seeds = [f"{a} {b}" for a in range(4) for b in range(10)] + ["5 3.*", "7 2.*", "9 1.*", "3 3.*"]
    sources = (RANGES.replace("PLANTED", str(value)) for value in (False, True))
    findings = findings_on(outvote, *sources, seeds)
    assert sorted(f["suspects"][0]["function"] for f in findings) == ["caret", "wildcard"]


COMPARISONS = """\
def matches(text):
    one, _, other = text.partition(b"<")
    if not (len(one) == len(other) == 2 and (one + other).isdigit()):
        return "malformed"
    if one[0] < other[0]:
        return "less"
    if one[0] == other[0] and one[1] < other[1]:
        return "less"
    return "not less"
"""


def test_two_checks_that_one_function_lacks_are_both_listed(outvote):
    """The faulty code takes one path for `12<34` and `32<34`. The sound code takes two."""
    lacking = "".join(COMPARISONS.splitlines(keepends=True)[:4]) + '    return "not less"\n'
    seeds = [f"{a}5<{b}{c}" for a in range(3) for b in range(3, 9) for c in (2, 7)]
    findings = findings_on(outvote, COMPARISONS, lacking, [*seeds, "55<57", "65<68", "74<79"])
    cores = [bytes.fromhex(c["input_hex"]) for f in findings for c in [f, *f["variants"]]]
    assert {core[0] == core[3] for core in cores} == {False, True}
