"""Nothing that went wrong ends as a clean run."""

import re
from xml.etree import ElementTree

import pytest
from conftest import piped
from scripted import blamed, notice_on, scripted

CORPUS_ONLY = {"mutate": False}
E_IS_WRONG = 'if me == "e" and b"bug" in data: out += b"!"\n'


def test_deaths_that_no_case_brings_again_are_counted_with_a_suspect(outvote):
    dying = """
        if me == "c" and data.startswith(b"fatal") and not os.path.exists(data):
            open(data, "w"); print("no memory left", file=sys.stderr); os._exit(3)
    """
    seeds = [f"fatal {n}" if n % 40 == 20 else f"case {n}" for n in range(120)]
    outvote.panel(scripted(outvote, dying, "abc"), seeds, inputs=CORPUS_ONLY)
    said = outvote("run", "--jobs", 1).stdout
    notice = notice_on(outvote.report(), "c died")
    assert notice.startswith("c died 3 times (exited with status 3: no memory left), first on")
    assert '"fatal 20"' in notice and "c died 3 times" in said


def test_a_hang_that_is_still_being_confirmed_when_time_is_up_is_reported(outvote):
    members = {"a": piped(), "b": piped(), "c": piped("hang=stuck", timeout="3s")}
    outvote.panel(members, ["stuck"], inputs=CORPUS_ONLY)
    outvote("run", "--time", "8s", "--jobs", 1, status=2)
    notice = notice_on(outvote.report(), "c failed once")
    assert '"stuck"' in notice and "before that could be confirmed" in notice


def test_divergences_behind_a_job_that_never_finished_are_reported(outvote):
    members = {"a": piped(), "b": piped("wrong=bug"), "c": piped("hang=stuck")}
    outvote.panel(members, ["stuck", "a bug"], inputs=CORPUS_ONLY)
    outvote("run", "--time", "5s", "--jobs", 2, status=2)
    (finding,) = outvote.report()["findings"]
    assert (finding["implementation"], bytes.fromhex(finding["input_hex"])) == ("b", b"bug")


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("kill -SEGV $$", "SIGSEGV"),
        ("kill -9 $$", "SIGKILL"),
        ("sleep 60", "no answer within"),
        ("no-such-checker", "no-such-checker"),
    ],
)
def test_a_validity_command_that_fails_is_a_set_up_error(outvote, script, words):
    timeout = "100ms" if "sleep" in script else "30s"
    reduce = {"validity": ["sh", "-c", script], "timeout": timeout}
    outvote.panel(scripted(outvote, E_IS_WRONG), ["a bug"], inputs=CORPUS_ONLY, reduce=reduce)
    for command in (["run"], ["vote", "seeds"]):
        said = outvote(*command, status=2).stderr
        assert "the validity command gave no verdict" in said and words in said


def test_vote_blames_nobody_for_an_invalid_input(outvote):
    reduce = {"validity": ["sh", "-c", "! grep -q undefined"]}
    outvote.panel(scripted(outvote, E_IS_WRONG), ["undefined bug", "bug"], reduce=reduce)
    verdicts = [(vote["verdict"], vote["outliers"]) for vote in outvote.votes("seeds", status=1)]
    assert verdicts == [("inconclusive", []), ("outlier", ["e"])]
    assert "validity check" in outvote("vote", "seeds/0000", status=0).stderr


def test_invalid_inputs_say_nothing_of_a_valid_one_that_splits_the_panel_alike(outvote):
    planted = 'if me == "e" and (b"UB" in data or b"bug" in data): out += b"!"'
    seeds = [*(f"UB {n}" for n in range(150)), "a long and valid input with a bug in it"]
    reduce = {"validity": ["sh", "-c", "! grep -q UB"]}
    outvote.panel(scripted(outvote, planted), seeds, inputs=CORPUS_ONLY, reduce=reduce)
    outvote("run", status=1)
    (finding,) = outvote.report()["findings"]
    assert (bytes.fromhex(finding["input_hex"]), finding["cases"]) == (b"bug", 1)


ONE_AT_A_TIME = """
    import fcntl
    if me == "e":
        lock = open("lock", "w"); fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
"""


def test_triage_waits_for_the_jobs_if_a_member_allows_one_process(outvote):
    outvote.panel(scripted(outvote, E_IS_WRONG, at_start=ONE_AT_A_TIME), ["a bug", "fine"])
    outvote("run", "--cases", 20000, "--seed", 1, "--jobs", 1, "--fail-for", "e", status=1)
    assert blamed(outvote.report()) == {"e"}


def test_triage_names_the_cause_if_a_member_never_starts_again(outvote):
    once = """
        if me == "e" and os.path.exists("used"): sys.exit("the licence is used up")
        if me == "e": open("used", "w")
    """
    outvote.panel(scripted(outvote, E_IS_WRONG, at_start=once), ["a bug"], inputs=CORPUS_ONLY)
    said = outvote("run", "--jobs", 1, "--fail-for", "e").stdout
    report = outvote.report()
    assert "the licence is used up" in notice_on(
        report, "e could not be started or reached in triage"
    )
    assert [f["topic"] for f in report["findings"]] == ["unconfirmed"]
    assert report["unexplained"] == 1
    assert "1 unconfirmed finding" in " ".join(said.split())


def test_an_unconfirmed_vote_pattern_makes_no_other_bug_known(outvote):
    once = """
        if me == "e" and os.path.exists(os.environ["BUG"]): sys.exit(1)
        if me == "e": open(os.environ["BUG"], "w")
    """
    planted = 'if me == "e" and os.environ["BUG"].encode() in data: out += b"!"'
    outvote.panel(scripted(outvote, planted, at_start=once), ["old", "new"], inputs=CORPUS_ONLY)
    for bug in ("old", "new"):
        done = outvote("run", "--jobs", 1, "--fail-on", "new", env={"BUG": bug}, status=2)
        assert f"e differs from the others on {bug}" in done.stderr
        (finding,) = outvote.report()["findings"]
        assert (finding["topic"], finding["novelty"]) == ("unconfirmed", "new")


@pytest.mark.parametrize("gate", [["--fail-for", "c"], ["--fail-on", "new"]])
def test_no_gate_passes_a_team_that_was_absent_for_most_of_the_run(outvote, gate):
    members = scripted(
        outvote,
        'if me == "c" and data == b"3": open("down", "w"); os._exit(0)',
        "abc",
        at_start='if me == "c" and os.path.exists("down"): sys.exit(1)',
    )
    outvote.panel(members, [str(n) for n in range(20)], inputs=CORPUS_ONLY)
    said = outvote("run", "--jobs", 1, *gate, status=2).stdout + outvote.read("summary.md")
    assert "Passed" not in said and "was absent for 17 of 20 cases" in said
    skipped = ElementTree.fromstring(outvote.read("junit.xml")).findall("*/testcase[skipped]")
    assert [test.get("classname") for test in skipped] == ["c"]


def test_no_gate_passes_over_zero_cases(outvote):
    outvote.panel({"a": piped(), "b": piped("hang=")})
    said = outvote("run", "--time", "1s", "--fail-on", "never", status=2).stdout
    assert "Undecided" in said and "Passed" not in said + outvote.read("summary.md")
    assert [row["rank"] for row in outvote.report()["ranking"]] == [None, None]


def test_ruled_inputs_show_progress_and_leave_time_for_the_run(outvote):
    outvote.panel(scripted(outvote, "pass", "abc", at_start="time.sleep(0.1)"))
    outvote.write("input", "ruled")
    outvote("rule", "--input", "input", "--right", "a", "--reason", "as planted", status=0)
    with (outvote.folder / "rulings.toml").open("a") as rulings:
        rulings.write("tries = 400\n")
    done = outvote("run", "--time", "8s", "--jobs", 1, status=0)
    report = outvote.report()
    assert re.search(r"asking the ruled inputs: 0 of 1 done, after \d+ tr", done.stderr)
    assert report["cases"] > 0 and notice_on(report, "some ruled inputs could not be tried")


def test_no_file_that_outvote_did_not_write_is_replaced(outvote):
    outvote.panel({"a": piped(), "b": piped(), "c": piped("wrong=")}, inputs=CORPUS_ONLY)
    own = outvote.write("outvote-out/index.html", "mine")
    assert "index.html, which outvote did not write" in outvote("run", status=2).stderr
    assert own.read_text() == "mine" and list(own.parent.iterdir()) == [own]
    own.unlink()
    outvote("run", status=1)
    (page,) = outvote.folder.glob("outvote-out/findings/*/README.md")
    page.write_text("my notes")
    assert "README.md, which has been edited" in outvote("report", status=2).stderr
    assert page.read_text() == "my notes"
