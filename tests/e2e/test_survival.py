"""Kills, full disks and damaged stores lose nothing, and nobody is blamed for them."""

import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from conftest import PLANTED, PROGRAM, Outvote, exact_counts, piped
from watching import committed, wait_until

FAULTY = {"a": piped(), "b": piped(), "c": piped("wrong=!"), "d": piped("refuse=?")}
RUN = ("run", "--resume", "--seed", 7, "--cases", 4000)


def write_panel(outvote, **replaced):
    outvote.panel({**FAULTY, **replaced}, seeds=["some words!", "why?"], inputs={"round": 256})


def after_script(script):
    """An echo that runs `script` whenever it starts."""
    return {"pipe": ["sh", "-c", f'{script}; exec "$@"', "sh", *PLANTED], "start_timeout": "1h"}


def outcome(outvote):
    report = outvote.report()
    findings = sorted((each["id"], each["outliers"]) for each in report["findings"])
    return report["cases"], report["verdicts"], exact_counts(report), findings


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    outvote = Outvote(tmp_path_factory.mktemp("undisturbed"))
    write_panel(outvote)
    outvote(*RUN, status=1)
    assert [each["outliers"] for each in outvote.report()["findings"]].count(["c"]) == 1
    return outvote


def assert_resumes_like(undisturbed, outvote):
    write_panel(outvote)
    outvote(*RUN, status=1)
    assert outcome(outvote) == outcome(undisturbed)


def kill_when(outvote, condition):
    with outvote.start(*RUN, "--jobs", 1) as process:
        try:
            wait_until(condition)
        finally:
            process.kill()


def test_a_kill_while_the_panel_starts_loses_nothing(outvote, undisturbed):
    write_panel(outvote, a=after_script("touch started; sleep 600"))
    kill_when(outvote, (outvote.folder / "started").exists)
    assert_resumes_like(undisturbed, outvote)


def test_a_kill_before_the_first_case_keeps_the_seed_and_the_budget(outvote, undisturbed):
    write_panel(outvote, a=piped("hang="))
    kill_when(outvote, lambda: committed(outvote) == 0)
    write_panel(outvote)
    outvote("run", "--resume", status=1)
    assert outcome(outvote) == outcome(undisturbed)


def test_a_kill_while_ruled_inputs_are_asked_keeps_the_seed_and_the_budget(outvote, undisturbed):
    write_panel(outvote, a=piped("hang=", timeout="1h"))
    rulings = outvote.write("rulings.toml", '[[ruling]]\nkind = "invalid"\ninput = "x"\n')
    kill_when(outvote, lambda: committed(outvote) == 0)
    rulings.unlink()
    write_panel(outvote)
    outvote("run", "--resume", status=1)
    assert outcome(outvote) == outcome(undisturbed)


def test_a_kill_before_any_finding_is_confirmed_loses_none(outvote, undisturbed):
    # Only the job's process starts, so triage waits for its own for ever.
    write_panel(outvote, a=after_script("mkdir first 2>/dev/null || sleep 600"))
    kill_when(outvote, lambda: committed(outvote) == 4000)
    assert not committed(outvote, "SELECT count(*) FROM cause")
    assert_resumes_like(undisturbed, outvote)


def test_kills_at_many_moments_lose_nothing(outvote, undisturbed):
    write_panel(outvote)
    for seconds in (0.02, 0.1, 0.2, 0.35, 0.55, 0.7):
        with outvote.start(*RUN) as process:
            time.sleep(seconds)
            process.kill()
    assert_resumes_like(undisturbed, outvote)


@pytest.mark.parametrize("share", [0.1, 0.9])
def test_a_full_disk_is_named_and_the_run_resumes(outvote, undisturbed, share):
    write_panel(outvote)
    # How many pages a store has left free depends on how far triage lagged behind.
    packed = outvote.folder / "packed.db"
    with closing(sqlite3.connect(undisturbed.folder / "outvote-out/outvote.db")) as store:
        store.execute("VACUUM INTO ?", [str(packed)])
    room = int(share * packed.stat().st_size)
    done = subprocess.run(
        [PROGRAM, *map(str, RUN)],
        cwd=outvote.folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert done.returncode == 2
    assert "Make room" in done.stderr.splitlines()[-1]
    assert_resumes_like(undisturbed, outvote)


def cut_in_half(store):
    store.write_bytes(store.read_bytes()[: store.stat().st_size // 2])


def overwrite_pages(store):
    content = store.read_bytes()
    store.write_bytes(content[:8192] + b"\xa5" * 16384 + content[8192 + 16384 :])


def make_newer(store):
    with closing(sqlite3.connect(store)) as database:
        database.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [(cut_in_half, "is damaged"), (overwrite_pages, "is damaged"), (make_newer, "upgrade outvote")],
)
def test_a_store_that_cannot_be_used_is_refused_and_left_alone(outvote, undisturbed, damage, cause):
    shutil.copytree(undisturbed.folder, outvote.folder, dirs_exist_ok=True)
    store = outvote.folder / "outvote-out/outvote.db"
    damage(store)
    before = store.read_bytes(), outvote.read("report.json")
    for command in (RUN, ("run", "--cases", 1), ("report",), ("replay",)):
        assert cause in outvote(*command, status=2).stderr
    assert (store.read_bytes(), outvote.read("report.json")) == before


def test_a_second_run_on_one_folder_is_refused_and_the_first_goes_on(outvote):
    outvote.panel({"a": piped(), "b": piped()})
    with outvote.start("run", "--jobs", 1) as process:
        try:
            wait_until(lambda: committed(outvote))
            refusal = outvote("run", "--cases", 1, status=2).stderr
            so_far = committed(outvote) or 0
            wait_until(lambda: (committed(outvote) or 0) > so_far)
        finally:
            process.send_signal(signal.SIGINT)
    assert "in use by another outvote" in refusal
    assert committed(outvote, "SELECT count(*) FROM run") == 1


def test_one_that_stops_coming_back_is_set_aside_and_the_run_goes_on(outvote):
    # It starts once, and its input ends after some requests.
    script = 'mkdir started || exit 3; sed -u 200q | "$@"'
    gone = {"pipe": ["sh", "-c", script, "sh", *PLANTED]}
    outvote.panel({"a": piped(), "b": piped(), "gone": gone})
    done = outvote("run", "--cases", 3000, "--jobs", 1, status=2)
    report = outvote.report()
    assert (report["verdicts"]["agree"], report["findings"]) == (3000, [])
    (row,) = (row for row in report["ranking"] if row["name"] == "gone")
    assert 0 < row["answered"] < 200 and row["outliers"] == 0
    assert "gone was absent" in done.stderr
    assert any(notice.startswith("gone was absent") for notice in report["notices"])
