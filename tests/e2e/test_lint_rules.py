"""The project's own lint rules refuse what they are there to refuse."""

import subprocess
import sys

import pytest
from conftest import ROOT


def lint(script, folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    command = [sys.executable, ROOT / ".ci" / script, *files]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == bool(done.stderr)
    return done.stderr


@pytest.mark.parametrize(
    "file, header, complaint",
    [
        ("core/campaign/a.cpp", "core/triage/b.h", None),
        ("core/triage/a.cpp", "core/campaign/b.h", "core/campaign stands above core/triage"),
        ("reports/pages/a.cpp", "voting/judge.h", "reports may use only"),
        ("voting/scoring/a.cpp", "core/triage/b.h", "voting may use only"),
        ("core/store/a.cpp", "core/inputs/b.h", "core/store may use only"),
        ("core/novel/a.cpp", "core/model/b.h", "add its folder to ORDER"),
    ],
)
def test_a_folder_includes_only_those_below_it(tmp_path, file, header, complaint):
    said = lint("folder_order.py", tmp_path, {file: f'#include "{header}"\n'})
    assert complaint in said if complaint else not said


@pytest.mark.parametrize("other, clashes", [("core/json/b.cpp", True), ("core/model/b.cpp", False)])
def test_private_functions_of_one_name_clash_only_within_a_folder(tmp_path, other, clashes):
    text = "namespace {{\nbool is_plain({} text) {{\n}}\n}}  // namespace\n"
    files = {"core/json/a.cpp": text.format("Bytes"), other: text.format("BytesView")}
    assert ("is_plain is in" in lint("name_clashes.py", tmp_path, files)) == clashes
