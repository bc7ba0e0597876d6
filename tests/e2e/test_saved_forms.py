"""How a file was saved, and what its path is, change nothing. Corpus bytes are never altered."""

import json

import pytest
from conftest import PLANTED, Outvote, exact_counts

PIPE = json.dumps(PLANTED)
FILES = {
    "outvote.toml": f"""\
name = "forms"
include = ["équipes/*.toml"]
rulings = "règles du jeu.toml"
[inputs]
corpus = "mes graines"
grammar = "la grammaire é.abnf"
shapes = "les formes é.shapes"
dictionary = "les mots é.dict"
[[implementation]]
name = "a"
pipe = {PIPE}
[[implementation]]
name = "b"
pipe = {PIPE}
""",
    "équipes/l'équipe c.toml": f"""\
[[implementation]]
name = "c"
pipe = {json.dumps([*PLANTED, "wrong=!"])}
""",
    "la grammaire é.abnf": 'line = 1*word ; é\nword = "ab"\n     / "!"\n',
    "les formes é.shapes": "type Text\n  lines:\n    é <Word>\n    <Word>\ntype Word\n  = cd | !\n",
    "les mots é.dict": '"ef"\nmark="!"\n',
    "règles du jeu.toml": """\
[[ruling]]
kind = "expect"
input = '''
two
lines'''
answer = "é"
reason = "planted"
""",
    "mes vecteurs/un é.json": '{\n  "input": "é",\n  "expected": "é"\n}\n',
}
SEED = b"\xef\xbb\xbfa\r\nb\r\x00\xff \n"
FORMS = {
    "plain": lambda text: text.encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "UTF-16 and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


def outcome(folder, form):
    outvote = Outvote(folder)
    for name, text in FILES.items():
        outvote.write(name, FORMS[form](text))
    outvote.write("mes graines/une é", SEED)
    outvote("run", "--seed", 1, "--cases", 300, "--jobs", 1, "--out", "la sortie é", status=1)
    report = outvote.report("la sortie é")
    findings = sorted((each["input_hex"], each["outliers"]) for each in report["findings"])
    assert (b"two\nlines".hex(), ["a", "b", "c"]) in findings
    (vote,) = outvote.votes("mes graines", status=0)
    assert bytes.fromhex(vote["answers"]["a"]["hex"]) == SEED
    assert (folder / "mes graines/une é").read_bytes() == SEED
    vectors = outvote(
        "test", "mes vecteurs", "--input", "/input", "--expected", "/expected", status=0
    )
    return report["verdicts"], exact_counts(report), vectors.stdout


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return outcome(tmp_path_factory.mktemp("plain"), "plain")


@pytest.mark.parametrize("form", list(FORMS)[1:])
def test_every_file_of_a_panel_means_the_same(tmp_path, plain, form):
    assert outcome(tmp_path / "un dossier [é] 100% ?", form) == plain
