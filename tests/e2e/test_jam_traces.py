"""JAM's traces, and the sessions and packaging that today's targets expect."""

import json

import pytest
from jam_files import TARGET, record, target, trace, trio


@pytest.mark.parametrize("minor", [7, 8])
@pytest.mark.parametrize("genesis", [True, False])
def test_a_trace_is_voted_on_and_is_a_vector_whose_states_name_the_keys(outvote, genesis, minor):
    trace(outvote, genesis=genesis, minor=minor)
    trio(outvote, "--wrong-at", 3, common=["--jam", f"0.{minor}.2"])
    [vote] = outvote.votes("trace", status=1)
    assert (vote["outliers"], vote["step"]) == (["odd"], 3 if genesis else 2)
    outvote("test", "--only", "a", "trace", status=0)
    # With no other target to ask, the key can only come from the trace's own state.
    shown = outvote("test", "--only", "odd", "trace", status=1).stdout
    assert "state key 0x" + b"slot".hex() in shown and "state key 0x08" not in shown


def test_a_block_that_leaves_the_state_alone_must_be_refused(outvote):
    trace(outvote)
    outvote.panel({"lax": target("--accept-at", 2)}, seeds=())
    shown = outvote("test", "trace", status=1).stdout
    assert "at step 3" in shown and "expected a refusal" in shown


def test_traces_are_a_corpus_and_can_be_timed(outvote):
    trace(outvote)
    trio(outvote, "--wrong-at", 3, inputs={"corpus": ["trace"], "mutate": False})
    outvote("run", status=1)
    assert [finding["outliers"] for finding in outvote.report()["findings"]] == [["odd"]]
    result = json.loads(outvote("bench", "--json", "--only", "a,b", "--repeats", 7).stdout)
    assert result["inputs"][0]["timings"]["a"]["run"]["median"] > 0


def test_a_finding_is_one_block_on_its_parents_state_and_is_named_by_its_trace_and_keys(outvote):
    trace(outvote, "many/long", accepted=[True] * 30)
    inputs = {"corpus": ["many"], "mutate": False}
    trio(
        outvote, "--wrong-at", 27, common=["--log", "log"], recordings=["many/long"], inputs=inputs
    )
    summary = outvote("run", "--jobs", 1, status=1).stdout
    [finding] = outvote.report()["findings"]
    steps = bytes.fromhex(finding["input_hex"]).decode().splitlines()
    assert [line for line in steps if line.startswith("#origin")] == [
        "#origin long/00000026.bin",
        "#origin long/00000027.bin",
    ]
    assert finding["reason"] == "differs in service data"
    key = "state key 0x" + b"slot".ljust(31, b"\0").hex() + " from byte 1"
    issue = outvote.read(f"{finding['folder']}/issue.md")
    for text in (summary, outvote.read("teams/odd.md"), issue):
        assert "long/00000027.bin" in text and key in text and "hex:" not in text
    # Most of these confirm the finding. Dropping blocks would take hundreds more, since each
    # builds on the one before.
    assert len(sessions(outvote)) < 120


def test_a_trace_from_genesis_has_ancestry_for_the_targets_that_offer_it(outvote):
    trace(outvote)
    trace(outvote, "late", genesis=False)
    both = ("trace", "late")
    # The planted fault shows which features the session has.
    panel = {
        "with": target("--features", 3, "--wrong-with-features", 3, recordings=both),
        "without": target("--features", 2, recordings=both),
    }
    outvote.panel(panel, seeds=())
    report = json.loads(outvote("test", "--json", *both).stdout)
    outcomes = {
        (vector["name"], name): result["outcome"]
        for vector in report["vectors"]
        for name, result in vector["results"].items()
    }
    assert outcomes.pop(("trace", "with")) == "failed"
    assert list(outcomes.values()) == ["passed"] * 3


def test_test_says_in_words_why_a_target_skipped_or_crashed(outvote):
    trace(outvote)
    outvote.panel({"new": target("--jam", "0.8.0"), "weak": target("--crash-at", 3)}, seeds=())
    shown = outvote("test", "trace", status=1).stdout
    assert "new skipped trace: it implements JAM 0.8.0, and the case is for 0.7" in shown
    assert "trace/00000003.bin" in shown and "SIGABRT" in shown and "‹…›" not in shown


def test_a_trace_is_for_the_version_of_its_published_folder_or_else_of_its_layout(outvote):
    for name in ("0.7.1/traces/one", "loose"):
        trace(outvote, name)
    panel = {v: target("--jam", v, recordings=["loose"]) for v in ("0.7.1", "0.7.2", "0.8.0")}
    outvote.panel(panel, seeds=())
    votes = outvote.votes("0.7.1", "loose")
    assert [vote["camps"] for vote in votes] == [[["0.7.1"]], [["0.7.1", "0.7.2"]]]


def test_a_damaged_trace_is_explained_and_numbered_files_of_another_kind_are_inputs(outvote):
    trace(outvote)
    trio(outvote)
    (outvote.folder / "trace/00000003.bin").unlink()
    assert "00000004.bin: the parent of this block" in outvote("vote", "trace", status=2).stderr
    whole = (outvote.folder / "trace/00000004.bin").read_bytes()
    outvote.write("trace/00000003.bin", whole[:-1])
    assert "00000003.bin: this step does not end" in outvote("vote", "trace", status=2).stderr
    trace(outvote, "lone", accepted=[False, True], genesis=False)
    assert "no block to import" in outvote("vote", "lone", status=2).stderr
    for number in (1, 2):
        outvote.write(f"plain/{number:08}.bin", bytes(100))
    assert len(outvote.votes("plain")) == 2


@pytest.mark.parametrize(("name", "number"), [("1766244033_5444", 12), ("1767895984_7948", 1)])
def test_the_public_traces_run_as_they_are(outvote, shared_data, name, number):
    folder = shared_data / "jam-traces" / name
    trio(outvote, "--wrong-at", number, "--accept-at", number, recordings=[folder])
    outvote("test", "--only", "a,b", folder, status=0)
    [vote] = outvote.votes(folder, status=1)
    assert (vote["outliers"], vote["step"]) == (["odd"], 1)


@pytest.mark.parametrize("full", [False, True])
def test_a_recording_of_0_8_has_lengths_before_its_validators(outvote, full):
    record(outvote, full=full, minor=8)
    trio(outvote, "--wrong-at", 3, common=["--jam", "0.8.0", *(["--full"] if full else [])])
    [vote] = outvote.votes("trace", status=1)
    assert vote["outliers"] == ["odd"] and "state key 0x0b" in json.dumps(vote)


def sessions(outvote):
    """By line, the process that each Initialize went to, and its connection there."""
    return [line.split() for line in (outvote.folder / "log").read_text().splitlines()]


@pytest.mark.parametrize(
    ("flags", "options", "processes", "connections"),
    [
        ([], {}, 1, 3),
        (["--once"], {}, 3, 3),
        (["--once", "--many-initializes"], {"reuse": True}, 1, 1),
    ],
)
def test_each_case_has_a_connection_of_its_own_unless_it_is_reused(
    outvote, flags, options, processes, connections
):
    record(outvote)
    outvote.panel({"one": target("--log", "log", *flags, options=options)}, seeds=())
    votes = outvote.votes("trace", "trace", "trace")
    assert [vote["answers"]["one"]["status"] for vote in votes] == ["ok"] * 3
    assert len({process for process, _ in sessions(outvote)}) == processes
    assert len({tuple(session) for session in sessions(outvote)}) == connections


def test_the_stand_in_closes_the_connection_on_a_second_initialize(outvote):
    record(outvote)
    outvote.panel({"one": target("--log", "log", options={"reuse": True})}, seeds=())
    outvote.votes("trace", "trace")
    assert len({process for process, _ in sessions(outvote)}) == 2


def test_a_standard_target_gets_its_folders_and_a_misspelt_placeholder_is_refused(outvote):
    record(outvote)
    env = {"JAM_FUZZ": "1", "JAM_FUZZ_SPEC": "tiny", "JAM_FUZZ_DATA_PATH": "{folder}"}
    keys = {"socket": "{socket}", "preset": "jam-fuzz", "start": [*TARGET, "trace"]}
    for path, status in (("{socket_folder}/socket", 0), ("{sock}", 2), ("{port}", 2)):
        outvote.panel({"one": {**keys, "env": {**env, "JAM_FUZZ_SOCK_PATH": path}}}, seeds=())
        done = outvote("test", "trace", status=status)
        assert (f"unknown placeholder {path}" in done.stderr) == (status == 2)
