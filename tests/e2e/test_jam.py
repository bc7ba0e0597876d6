"""The JAM fuzz protocol, against stand-in targets that replay recordings."""

import json
import subprocess
import time

import pytest
from jam_files import TARGET, record, target, trio

DIFFERING_KEY = "state key 0x0b" + "00" * 30 + " from byte 20"


def said(vote, name):
    answer = vote["answers"][name]
    return answer["status"], bytes.fromhex(answer["hex"]).decode()


@pytest.mark.parametrize("full", [False, True])
def test_a_wrong_root_is_named_by_its_step_and_its_state_keys(outvote, full):
    record(outvote, full=full)
    trio(outvote, "--wrong-at", 3, common=["--full"] if full else [])
    [vote] = outvote.votes("trace", status=1)
    assert (vote["outliers"], vote["step"]) == (["odd"], 2)
    assert DIFFERING_KEY in json.dumps(vote) and "state key 0x01" not in json.dumps(vote)
    assert "state key 0x0b" in outvote("vote", "trace", status=1).stdout


def test_errors_agree_whatever_their_text_and_the_exchange_goes_on(outvote):
    record(outvote, parents=(1, 2, 2, 4))
    trio(outvote, "--wrong-at", 5, common=["--refuse-at", 3])
    [vote] = outvote.votes("trace", status=1)
    assert (vote["outliers"], vote["step"]) == (["odd"], 4)


@pytest.mark.parametrize(
    ("fault", "words"),
    [(("--crash-at", 4), "SIGABRT"), (("--refuse-at", 1), "answered Initialize with Error")],
)
def test_a_death_or_a_misplaced_error_is_a_crash(outvote, fault, words):
    record(outvote)
    trio(outvote, *fault)
    status, reason = said(outvote.votes("trace", status=1)[0], "odd")
    assert status == "crash" and words in reason


def test_a_target_without_forks_skips_only_the_recording_that_has_them(outvote):
    record(outvote, "all/chain")
    record(outvote, "all/fork", parents=(1, 2, 2))
    both = ("all/chain", "all/fork")
    able, unable = target(recordings=both), target("--features", 0, recordings=both)
    outvote.panel({"a": able, "b": able, "odd": unable}, seeds=())
    chain, fork = outvote.votes("all", status=0)
    assert (chain["camps"], fork["camps"]) == ([["a", "b", "odd"]], [["a", "b"]])


def test_ancestry_is_on_exactly_for_the_recordings_made_with_it(outvote):
    record(outvote, "with", ancestry=True)
    record(outvote, "without")
    both = ("with", "without")
    # The planted fault shows which features the session has.
    telling = target("--features", 3, "--wrong-with-features", 3, "--once", recordings=both)
    able, unable = target("--features", 3, recordings=both), target(recordings=both)
    outvote.panel({"a": able, "b": able, "telling": telling, "unable": unable}, seeds=())
    votes = outvote.votes("without", "with", "without")
    assert [vote["outliers"] for vote in votes] == [[], ["telling"], []]
    assert said(votes[1], "unable") == (
        "skip",
        "it lacks the feature ancestry, which the case needs",
    )


def test_a_target_for_another_version_of_jam_skips_unless_told_otherwise(outvote):
    record(outvote)
    old = target("--jam", "0.7.0")
    panel = {"a": target(), "old": old, "bold": {**old, "options": {"any_version": True}}}
    outvote.panel(panel, seeds=())
    assert outvote.votes("trace", status=0)[0]["camps"] == [["a", "bold"]]


def test_a_campaign_reports_versions_and_state_keys_and_sends_no_damaged_block(outvote):
    record(outvote)
    trio(outvote, "--wrong-at", 3, inputs={"corpus": ["trace"]})
    outvote("run", "--cases", 20, "--jobs", 1, "--seed", 1, status=1)
    [finding] = outvote.report()["findings"]
    assert finding["outliers"] == ["odd"] and finding["answers"]["odd"]["status"] == "ok"
    assert "replay 1.2.3 (JAM 0.7.2)" in outvote.read("report.json")
    outvote("report", status=1)
    assert "state key 0x0b" in outvote.read("teams/odd.md")
    assert outvote.votes(f"outvote-out/findings/{finding['id']}/input")[0]["outliers"] == ["odd"]


def test_a_recording_is_a_vector(outvote):
    record(outvote)
    trio(outvote, "--wrong-at", 3)
    assert DIFFERING_KEY in outvote("test", "--json", "trace", status=1).stdout
    outvote("test", "--only", "a", "trace", status=0)


@pytest.mark.parametrize("is_old", [False, True])
def test_a_target_started_by_hand_is_asked_for_its_state_too(outvote, is_old):
    record(outvote)
    old = ["--once", "--many-initializes"] if is_old else []
    command = [*TARGET, "--socket", "own.sock", "trace", *old, "--wrong-at", "3"]
    with subprocess.Popen(command, cwd=outvote.folder) as process:
        try:
            own = {"socket": "own.sock", "preset": "jam-fuzz", "options": {"reuse": is_old}}
            outvote.panel({"a": target(), "own": own}, seeds=())
            while "cannot connect" in (done := outvote("vote", "--json", "trace")).stderr:
                assert process.poll() is None
                time.sleep(0.05)
            assert DIFFERING_KEY in done.stdout
        finally:
            process.kill()


def test_bench_times_the_imports(outvote):
    record(outvote)
    trio(outvote, "--wrong-at", 5)
    result = json.loads(outvote("bench", "--json", "--repeats", 7, "trace", status=1).stdout)
    times = result["inputs"][0]["timings"]
    assert times["a"]["run"]["median"] > 0 and times["a"]["run"]["nop"] is None
    assert times["odd"]["outcome"] == "disqualified"


def test_a_damaged_recording_is_explained(outvote):
    record(outvote)
    trio(outvote)
    for file in outvote.folder.glob("trace/00000003_*"):
        file.unlink()
    assert "lacks message 3" in outvote("vote", "trace", status=2).stderr
    outvote.write("trace/00000001_fuzzer_x.bin", b"\1short")
    assert "Initialize is malformed" in outvote("vote", "trace", status=2).stderr


@pytest.mark.parametrize(
    ("name", "message"), [("0.7.2-no-forks", 101), ("0.7.2-forks", 1), ("0.7.0-faulty", 28)]
)
def test_the_public_recordings_replay(outvote, shared_data, name, message):
    folder = shared_data / "jam-recordings" / name
    good = target("--jam", name[:5], recordings=[folder])
    bad = target("--jam", name[:5], "--wrong-at", message, recordings=[folder])
    outvote.panel({"a": good, "b": good, "odd": bad}, seeds=())
    outvote("test", "--only", "a,b", folder, status=0)
    [vote] = outvote.votes(folder, status=1)
    assert (vote["outliers"], vote["step"]) == (["odd"], message - 1)
    assert DIFFERING_KEY in json.dumps(vote)


def test_the_header_hash_is_the_one_that_the_recorded_fuzzer_asked_for(outvote, shared_data):
    folder = shared_data / "jam-recordings" / "0.7.0-faulty"
    asked = (folder / "00000030_fuzzer_get_state.bin").read_bytes()[1:]
    wrong = target(
        "--jam", "0.7.0", "--wrong-at", 29, "--only-state", asked.hex(), recordings=[folder]
    )
    outvote.panel({"odd": wrong}, seeds=())
    done = outvote("test", "--json", folder, status=1)
    assert "state key 0x" in done.stdout and "after step 29" in done.stderr
