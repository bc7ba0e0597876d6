"""The panels of a real compiler and a real JAM target. `./dev test --panels` runs these."""

import json
import os
import subprocess

import pytest
from conftest import ROOT, toml

pytestmark = pytest.mark.skipif(
    not os.environ.get("OUTVOTE_TEST_PANELS"), reason="runs with ./dev test --panels"
)

NIM = ROOT / "fixtures/memory-models"
JAM = ROOT / "fixtures/jam"

STALE_ARGUMENT = """\
type Leaf = ref object of RootObj
  n, spare: int
type Node = ref object
  v: Leaf
  s: string
  xs: seq[Leaf]
var node_1 = Node(v: Leaf(n: 1))
echo $3
proc fn_2(givennode_3: Node, given_4: Leaf): Leaf =
  givennode_3.v = Leaf(n: 2)
  echo given_4.n
  return Leaf(n: 3)
echo fn_2(node_1, node_1.v).n
"""


def test_every_generated_nim_program_compiles_under_every_model(outvote):
    panel = ("--panel", NIM / "outvote.toml")
    outvote("sample", *panel, "--cases", 200, "--seed", 1, "-o", "programs", status=0)
    votes = outvote.votes(*panel, "programs")
    assert len(votes) == 200
    assert not [
        vote for vote in votes if "error" in {a["status"] for a in vote["answers"].values()}
    ]


def test_a_freed_argument_is_a_short_finding_whose_test_fails_under_arc_alone(outvote):
    outvote.write("seeds/one", STALE_ARGUMENT)
    text = (NIM / "outvote.toml").read_text()
    text = text.replace('shapes = "', f'corpus = ["seeds"]\nshapes = "{NIM}/')
    text = text.replace('test = "', f'folder = "{NIM}"\ntest = "{NIM}/')
    outvote.write("outvote.toml", text)
    outvote("run", "--cases", 1, status=1)
    findings = {finding["implementation"]: finding for finding in outvote.report()["findings"]}
    assert set(findings) == {"arc", "orc"}
    assert len(bytes.fromhex(findings["arc"]["input_hex"]).splitlines()) <= 15
    test = outvote.folder / "outvote-out" / findings["arc"]["folder"] / "test.nim"
    env = {"TMPDIR": str(outvote.folder), "MALLOC_PERTURB_": "165", "PATH": os.environ["PATH"]}
    env["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0"
    program = outvote.folder / "test"
    for model, passes in (("refc", True), ("arc", False)):
        command = ["./compile.sh", "build/nim/nim", model, program, test]
        subprocess.run(command, cwd=NIM, env=env, check=True)
        assert (subprocess.run([program], env=env).returncode == 0) == passes


def test_typeberry_passes_the_public_traces_with_both_pvms(outvote, shared_data):
    cases = (shared_data / "jam-traces", shared_data / "jam-recordings/0.7.2-forks")
    done = outvote("test", "--json", "--panel", JAM / "outvote.toml", *cases, status=0)
    assert [row["passed"] for row in json.loads(done.stdout)["implementations"]] == [3, 3]


def test_typeberry_on_the_wrong_gray_paper_is_blamed_by_block_and_key(outvote, shared_data):
    corpus = toml([str(shared_data / "jam-recordings/0.7.2-no-forks")])
    text = (JAM / "outvote.toml").read_text().replace('["build/traces"]', corpus)
    first = "[[implementation]]" + text.split("[[implementation]]")[1]
    old = first.replace("anan-as", "old").replace("env = {", 'env = { GP_VERSION = "0.7.1",')
    text = text.replace("[defaults]", f'[defaults]\nfolder = "{JAM}"')
    outvote.write("outvote.toml", f"{text}\n{old}options = {{ any_version = true }}\n")
    summary = outvote("run", status=1).stdout
    [finding] = outvote.report()["findings"]
    assert finding["implementation"] == "old" and finding["reason"].startswith("differs in ")
    assert "step 2 of 2, 0.7.2-no-forks/" in summary and ", state key 0x" in summary
