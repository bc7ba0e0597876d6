"""The panel of real PVMs. `./dev test --panels` sets it up and runs these."""

import json
import os
import random
import re
import struct
import subprocess

import pytest
from conftest import PROGRAM, ROOT

pytestmark = pytest.mark.skipif(
    not os.environ.get("OUTVOTE_TEST_PANELS"), reason="runs with ./dev test --panels"
)

FOLDER = ROOT / "fixtures" / "pvm"
VOTERS = ["polkavm", "typeberry", "anan-as"]
PANEL = ("--panel", FOLDER / "outvote.toml")
THREE = (*PANEL, "--only", ",".join(VOTERS))
LOAD_INSIDE_A_MISSING_PAGE = "00000634000100020021"
JUMP_TO_THE_END = "00000328030005"
STORE_TO_0X20000 = "0000063b000000020021"
LOAD_AFTER_A_STORE_ACROSS_PAGES = "00000b2003ff0f02ff36020100024100"
HOST_CALL_MINUS_ONE = "0000020aff01"
SKIP_PAST_THE_CAP = "00001a140000000000000000000101010101010101010101010101010101000000"
RECORD_SIZE = 24


def tool(*arguments, stdin="", status=0):
    done = subprocess.run(
        ["node", FOLDER / "pvm.cjs", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        env={**os.environ, "OUTVOTE": PROGRAM},
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def values(vote):
    answers = vote["answers"].items()
    return {n: json.loads(bytes.fromhex(a["hex"])) for n, a in answers if a["status"] == "ok"}


def vote_on(outvote, text, panel=THREE):
    [vote] = outvote.votes(*panel, "-", stdin=text.encode())
    return vote


def ask_generator(requests):
    """Each request is choices, or a call as a pair of its name and argument."""
    frames = b""
    for request in requests:
        verb, payload = (3, request) if isinstance(request, bytes) else (4, b" ".join(request))
        frames += struct.pack("<III", 0, verb, len(payload)) + payload
    command = ["node", FOLDER / "generator" / "main.cjs"]
    output = subprocess.run(command, input=frames, capture_output=True, check=True).stdout
    replies, at = [], 0
    while at < len(output):
        _, status, size = struct.unpack_from("<III", output, at)
        at += 12 + size
        assert status == 0, output[at - size : at]
        replies.append(output[at - size : at].decode())
    return replies


def random_choices(count):
    generator = random.Random(1)
    return [generator.randbytes(64 * RECORD_SIZE) for _ in range(count)]


def mnemonics(listing):
    return re.findall(r"^ +\d+  (\w+)", listing, re.MULTILINE)


def test_three_pvms_pass_298_vectors_and_contradict_the_other_nine_on_gas(outvote, shared_data):
    shown = outvote("test", *THREE, "--all", shared_data / "pvm-vectors" / "programs").stdout
    assert "Failed" not in shown
    assert re.search(r"Contradicted by a clear majority.*\(9\)", shown)
    assert shown.count("(on /gas)") == 9
    for name in VOTERS:
        assert re.search(rf"{name} +298\b", shown), shown


def test_typeberry_gives_a_faults_address_where_the_others_give_its_page(outvote):
    vote = vote_on(outvote, tool("case", LOAD_INSIDE_A_MISSING_PAGE))
    addresses = {name: value["page-fault-address"] for name, value in values(vote).items()}
    assert addresses == {"polkavm": 0x20000, "typeberry": 0x20001, "anan-as": 0x20000}
    assert vote["outliers"] == ["typeberry"]


def test_typeberry_charges_twice_for_a_jump_to_the_end_of_the_code(outvote):
    vote = vote_on(outvote, tool("case", JUMP_TO_THE_END))
    gas = {name: value["gas"] for name, value in values(vote).items()}
    assert gas == {"polkavm": 99, "typeberry": 98, "anan-as": 99}


def test_the_ruling_on_a_store_to_a_read_only_page_goes_against_everyone(outvote):
    vote = vote_on(outvote, tool("case", STORE_TO_0X20000, "--read-only", "0x20000"))
    assert [value["status"] for value in values(vote).values()] == ["panic"] * 3
    assert (vote["outliers"], vote["confidence"]) == (VOTERS, "strong")


@pytest.mark.parametrize("gas", [100, 7])
def test_the_rulings_on_one_field_hold_whatever_the_gas(outvote, gas):
    vote = vote_on(outvote, tool("case", HOST_CALL_MINUS_ONE, "--gas", gas))
    assert {value["host-call-id"] for value in values(vote).values()} == {2**64 - 1}
    vote = vote_on(outvote, tool("case", SKIP_PAST_THE_CAP, "--gas", gas))
    assert values(vote)["polkavm"]["pc"] == 25
    assert vote["outliers"] == ["typeberry", "anan-as"]


def test_polkavm_takes_the_steps_of_a_vector_for_0_8(outvote):
    start = {"status": "panic", "pc": 0, "regs": [0, 5] + [0] * 11, "memory": []}
    later = start | {"memory": [{"address": 0x20001, "contents": [7]}]}
    steps = [
        {"set-reg": {"reg": 1, "value": 5}},
        {"run": {}},
        {"assert": start},
        {"map": {"address": 0x20000, "length": 4096, "is-writable": False}},
        {"write": {"address": 0x20000, "contents": [0, 7]}},
        {"assert": later},
    ]
    vector = {"initial-pc": 0, "initial-gas": 100, "program": [0, 0, 1, 0, 1], "steps": steps}
    outvote.write("trap.json", json.dumps(vector))
    done = outvote("test", "--partial", "--panel", FOLDER / "0.8.toml", "trap.json", status=0)
    assert re.search(r"polkavm +2\b", done.stdout)


def test_64_bit_values_stay_exact(outvote):
    flags = ("--gas", 2**63 - 1, "--reg", f"3={2**64 - 1}", "--reg", f"12={2**53 + 1}")
    vote = vote_on(outvote, tool("case", "0000010001", *flags), PANEL)
    assert vote["verdict"] == "agree"
    for value in values(vote).values():
        assert (value["gas"], value["regs"][3], value["regs"][12]) == (
            2**63 - 2,
            2**64 - 1,
            2**53 + 1,
        )


def test_a_machine_resumes_after_a_host_call_a_fault_and_running_out_of_gas(outvote):
    votes = outvote.votes(*THREE, FOLDER / "sequences")
    assert {vote["verdict"] for vote in votes} == {"agree"}
    assert all(list(values(vote)) == VOTERS for vote in votes)
    host_call, out_of_gas, page_fault, single_step = (values(v)["polkavm"] for v in votes)
    assert (host_call, page_fault) == (47, "3412ff00")
    assert (out_of_gas["status"], out_of_gas["regs"][1]) == ("halt", 10)
    assert (single_step["status"], single_step["gas"]) == ("halt", 95)


def test_a_page_can_be_mapped_during_a_host_call(outvote):
    lines = (FOLDER / "sequences" / "host-call.steps").read_text().splitlines()
    steps = lines[: lines.index("run") + 1]
    steps += ["call map 0x21000 4096 rw", "call set-memory 0x20fff 0102", "run"]
    vote = vote_on(outvote, "\n".join(steps), PANEL)
    assert vote["verdict"] == "agree"
    value = values(vote)["typeberry"]
    assert (value["status"], value["gas"]) == ("halt", 95)
    assert value["memory"] == [{"address": 0x20FFF, "contents": [1, 2]}]


def test_every_adapter_refuses_what_is_no_case(outvote):
    good = json.loads(tool("case", JUMP_TO_THE_END))
    page = {"address": 0x20000, "length": 4096, "is-writable": True}
    changes = [
        {"initial-regs": [0] * 12},
        {"initial-regs": [2**64] * 13},
        {"initial-gas": -1},
        {"initial-pc": "0"},
        {"program": [256]},
        {"initial-page-map": [page, page]},
        {"initial-page-map": [{**page, "address": 0}]},
        {"initial-page-map": [{**page, "length": 1}]},
        {"initial-memory": [{"address": 0x20000, "contents": [1]}]},
    ]
    inputs = [b"\xff", "null", "[]", *(json.dumps(good | change) for change in changes)]
    for number, content in enumerate(inputs):
        outvote.write(f"bad/{number}", content)
    votes = outvote.votes(*PANEL, "bad")
    assert len(votes) == len(inputs)
    for vote in votes:
        assert {answer["status"] for answer in vote["answers"].values()} == {"error"}, vote


def test_no_answer_depends_on_the_cases_before_it(outvote):
    avoid = (b"avoid", b"resume\nodd-opcode\nodd-entry")
    cases = ask_generator([avoid, *random_choices(400)])[1:]
    files = [outvote.write(f"{number}.json", case) for number, case in enumerate(cases)]
    forward, backward = (outvote.votes(*PANEL, *order) for order in (files, files[::-1]))
    assert list(map(values, forward)) == list(map(values, backward[::-1]))


def test_locate_names_the_first_instruction_that_differs():
    case = tool("case", LOAD_AFTER_A_STORE_ACROSS_PAGES, "--page", 0x20000, "--page", 0x21000)
    shown = tool("locate", "-", stdin=case, status=1)
    assert "after instruction 2, at pc 6" in shown
    assert re.search(r"^> +6  load_u16 r2, 0x20001", shown, re.MULTILINE)
    assert "anan-as (outlier)" in shown
    assert "agree" in tool("locate", "-", stdin=tool("case", "0000010001"))


def test_no_choices_give_the_simplest_case():
    [case] = ask_generator([b""])
    assert case == tool("case", "000000")


def test_the_generator_reaches_every_opcode_and_shape():
    choices = random_choices(5000)
    shapes, *uses = ask_generator([(b"shapes", b""), *((b"uses", c) for c in choices)])
    assert set(" ".join(uses).split()) == set(shapes.split())
    table = (FOLDER / "opcodes" / "0.7.2.txt").read_text()
    names = re.findall(r"^\d+ +(\w+)", table, re.MULTILINE)
    assert len(names) == 139
    assert set(names) < set(shapes.split())


def test_an_avoided_shape_is_never_generated():
    cases = ask_generator([(b"avoid", b"store\nodd-encoding"), *random_choices(200)])[1:]
    listings = ask_generator([(b"render", case.encode()) for case in cases])
    used = {name for listing in listings for name in mnemonics(listing)}
    assert "load_u8" in used
    assert not [name for name in used if name.startswith(("store", "invalid"))]


def test_deleting_a_span_deletes_one_instruction_and_leaves_the_others():
    records = [bytes([20, 60, 0, 25 * number]).ljust(RECORD_SIZE, b"\0") for number in range(4)]
    whole, without = b"".join(records), b"".join(records[:1] + records[2:])
    spans, *cases = ask_generator([(b"spans", whole), whole, without])
    assert spans.splitlines()[1].startswith(f"{RECORD_SIZE} {2 * RECORD_SIZE} ")
    before, after = map(mnemonics, ask_generator([(b"render", case.encode()) for case in cases]))
    assert len(set(before)) == 4
    assert after == before[:1] + before[2:]


def test_a_campaign_finds_both_of_typeberrys_faults_in_a_few_instructions(outvote):
    avoid = "odd-encoding,resume,heap,high-address"
    outvote("run", *THREE, "--cases", 512, "--seed", 1, "--avoid", avoid, status=1)
    found = set()
    for finding in outvote.report()["findings"]:
        if finding["outliers"] != ["typeberry"]:
            continue
        listing = tool("show", "-", stdin=bytes.fromhex(finding["input_hex"]).decode())
        if "pc 0, registers 0" in listing and len(mnemonics(listing)) <= 3:
            ours, theirs = (values(finding)[name] for name in ("typeberry", "polkavm"))
            found |= {key for key in theirs if ours.get(key) != theirs[key]}
    assert {"page-fault-address", "gas"} <= found


def test_the_benchmarks_compute_what_they_say(outvote):
    _, calls, sieve = votes = outvote.votes(*PANEL, FOLDER / "benchmarks")
    assert {vote["verdict"] for vote in votes} == {"agree"}
    assert values(calls)["polkavm"]["regs"][8] == 6765
    assert values(sieve)["polkavm"]["regs"][4] == 1028
