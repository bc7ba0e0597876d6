"""A team's page is a short list of bugs, and each can be filed as it is."""

import re
import subprocess
import sys

from conftest import ROOT, piped
from scripted import scripted

CORPUS_ONLY = {"mutate": False}
SOUND = {name: piped() for name in ("alder", "birch", "cedar")}

LIBRARY = """\
def repeat(text, times):
    if "~" in text:
        raise KeyError("planted")
    return text.replace("é", "e") * int(times)
"""

ADAPTER = """\
import sys, outvote, library

def run(text, times):
    if len(times) != 1:
        raise outvote.Skip("not one digit")
    try:
        if sys.argv[1:]:
            return library.repeat(text.decode(), times)
        return text.decode() * int(times)
    except (UnicodeError, ValueError):
        raise outvote.Skip("not text and a number") from None
    except KeyError as error:
        raise outvote.Crash from error

outvote.serve(lambda data: run(**outvote.parts(data)), init=lambda: "library 1.0")
"""

TEST = """\
import library
{{#must_accept}}assert library.repeat({{text|python_str}}, {{times|python_str}}) == \
{{expected|python_str}}
{{#must_refuse}}raise SystemExit("it has no refusals")
"""


def run_on_parts(outvote):
    for name, text in [("library.py", LIBRARY), ("adapter.py", ADAPTER), ("test.py.in", TEST)]:
        outvote.write(name, text)
    sound = {"pipe": [sys.executable, "-B", "adapter.py"]}
    mine = {"pipe": [*sound["pipe"], "faulty"], "test": "test.py.in"}
    seeds = [
        f"#outvote parts\n#part text\n{text}\n#part times\n1\n" for text in ('"é\\', "é", "a~")
    ]
    parts = {"text": {"valid": "utf-8"}, "times": {"default": "1"}}
    outvote.panel(
        dict.fromkeys(SOUND, sound) | {"mine": mine},
        seeds,
        inputs=CORPUS_ONLY | {"parts": parts},
        defaults={"env": {"PYTHONPATH": str(ROOT / "transports/sdk")}},
    )
    outvote("run", "--jobs", 1, "--cases", len(seeds), status=1)
    return outvote.report()["findings"]


def test_the_page_opens_with_a_title_for_each_bug_and_the_crash_first(outvote):
    run_on_parts(outvote)
    titles = re.findall(r"^1\. (.*)", outvote.read("teams/mine.md"), re.MULTILINE)
    assert len(titles) == 2
    assert titles[0].startswith("`mine` crashes on `~`") and "KeyError" in titles[0]
    assert titles[1].startswith("`mine` gives `e` for `é`") and "not `é`" in titles[1]
    assert "No case of yours is left unexplained." in outvote.read("teams/mine.md")


def test_an_issue_names_nothing_of_the_panel_and_its_test_fails_until_the_fix(outvote, tmp_path):
    findings = run_on_parts(outvote)
    assert len(findings) == 2
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    for finding in findings:
        issue = outvote.read(f"{finding['folder']}/issue.md")
        assert "Version: library 1.0" in issue
        for word in [*SOUND, str(outvote.folder), str(ROOT), "outvote.toml", "--panel"]:
            assert word not in issue
        test = re.search(r"This test fails:\n\n```text\n(.*?)\n```", issue, re.DOTALL)[1]
        assert len(test.splitlines()) == 2
        mended = "def repeat(text, times): return text * int(times)"
        for library, status in [(LIBRARY, 1), (mended, 0)]:
            (elsewhere / "library.py").write_text(library)
            done = subprocess.run(
                [sys.executable, "-B", "-c", test], cwd=elsewhere, capture_output=True
            )
            assert done.returncode == status
        assert "def main" in outvote.read(f"{finding['folder']}/reproduce.py")


def test_a_mistake_in_a_test_template_is_named_before_the_run(outvote):
    outvote.write("test.js", "first\n{{inptu|js}}")
    outvote.panel(SOUND | {"mine": piped(test="test.js")})
    assert 'test.js:2: unknown placeholder "inptu"' in outvote("run", status=2).stderr


def test_a_notice_stays_on_its_own_teams_page_and_leads_to_the_whole_input(outvote):
    planted = """
        if me == "e" and not os.path.exists("slipped"):
            open("slipped", "w")
            out = b"a slip"
    """
    long_input = "word " * 100 + "end"
    outvote.panel(scripted(outvote, planted), [long_input], inputs=CORPUS_ONLY)
    outvote("run")
    assert "did not happen again" not in outvote.read("teams/a.md")
    link = re.search(
        r"did not happen again.*\[the whole input\]\((.*?)\)", outvote.read("teams/e.md")
    )
    assert outvote.read(f"teams/{link[1]}") == long_input


def test_hiding_the_names_covers_the_pages_of_earlier_runs(outvote):
    outvote.panel(SOUND | {"mine": piped("wrong=!")}, ["so!"], inputs=CORPUS_ONLY)
    outvote("run", status=1)
    outvote("run", status=1)
    outvote("report", "--run", 1, status=1)
    assert "alder" in outvote.read("runs/1/teams/mine.html")
    outvote("report", "--hide-names", status=1)
    for page in ("mine.html", "mine.md"):
        assert "alder" not in outvote.read(f"runs/1/teams/{page}")
