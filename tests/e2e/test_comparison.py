"""What a panel can say about comparing answers, with no adapter to do it."""

import json
import subprocess
import sys
import tomllib

import pytest
from conftest import ROOT

SERVER = """
import http.server, json, sys
class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        asked = self.rfile.read(int(self.headers["Content-Length"])).decode()
        code, body = json.loads(sys.argv[2]).get(asked, [200, "1"])
        self.send_response(code)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())
http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
"""


def replying(reply, **options):
    options = {"request": "{{input|string}}", "result": "/r", "errored": "/e", **options}
    script = 'while read -r _; do printf "%s\\n" "$0"; done'
    return {
        "pipe": ["sh", "-c", script, json.dumps(reply)],
        "preset": "json-lines",
        "options": options,
    }


def camps(outvote, members, **compare):
    outvote.panel(dict(zip("abcd", members, strict=False)), compare=compare)
    [vote] = outvote.votes(outvote.write("in", "x"))
    return sorted("".join(camp) for camp in vote["camps"])


def test_replacements_act_inside_strings_and_keys_where_they_are_told_to(outvote):
    values = [
        {"hash": {"0xAB": "0xCd"}, "text": "0xEF"},
        {"hash": {"0xab": "0xcD"}, "text": "0xEF"},
        {"hash": {"0xab": "0xcd"}, "text": "0xef"},
        {"hash": {"0xab": "0xce"}, "text": "0xef"},
    ]
    members = [replying({"r": value}) for value in values]
    lower = {"pattern": "^0x[0-9a-fA-F]+$", "lower_case": True}
    assert camps(outvote, members) == ["a", "b", "c", "d"]
    assert camps(outvote, members, replace=[{**lower, "at": "/hash"}]) == ["ab", "c", "d"]
    assert camps(outvote, members, replace=[lower]) == ["abc", "d"]
    assert camps(outvote, members, replace=[lower, {"pattern": "c[de]", "with": '"'}]) == ["abcd"]


def test_errors_are_compared_by_the_chosen_fields_alone(outvote):
    errors = [
        {"code": 3, "data": {"kind": "k"}, "message": "one"},
        {"message": "two", "data": {"kind": "k"}, "code": 3.0},
        {"code": 3, "data": {"kind": "other"}},
        {"code": 3},
    ]
    members = [replying({"e": error}) for error in errors]
    assert camps(outvote, members) == ["abcd"]
    assert camps(outvote, members, error_fields=["/code", "/data/kind"]) == ["ab", "c", "d"]


def test_most_marks_free_the_order_of_all_answers_but_not_their_content(outvote):
    def members(marks):
        rows = [[1, 2], [2, 1], [2, 1], [2, 1, 1]]
        replies = [{"r": {"rows": r}, "free": at < marks} for at, r in enumerate(rows)]
        return [replying(reply, unordered="/free") for reply in replies]

    assert camps(outvote, members(2), unordered_if_marked="/rows") == ["a", "bc", "d"]
    assert camps(outvote, members(3), unordered_if_marked="/rows") == ["abc", "d"]
    assert camps(outvote, members(3)) == ["a", "bc", "d"]


def test_a_members_own_mark_excuses_its_order_in_no_command(outvote):
    members = dict.fromkeys("abcd", {"command": ["echo", "[1,2]"]})
    members["e"] = {"command": ["echo", "#outvote unordered\n[2,1]"]}
    outvote.panel(members, compare={"as": "json"}, inputs={"mutate": False})
    outvote.write("vectors/1.in", "")
    outvote.write("vectors/1.out", "[1,2]")
    outvote("test", "vectors", status=1)
    outvote("run", status=1)
    assert [(f["implementation"], f["topic"]) for f in outvote.report()["findings"]] == [
        ("e", "outlier")
    ]
    assert "still there" in outvote("replay", status=1).stdout


def test_a_marked_text_has_its_lines_in_any_order(outvote):
    texts = ["#outvote unordered\na\nb", "b\na", "#outvote unordered\nb\nb"]
    assert camps(outvote, [{"command": ["echo", t]} for t in texts], **{"as": "text"}) == [
        "ab",
        "c",
    ]


def serving(**replies):
    start = [sys.executable, "-S", "-c", SERVER, "{port}", json.dumps(replies)]
    return {"http": "http://127.0.0.1:{port}/", "start": start}


@pytest.mark.parametrize(("usual", "odd"), [(201, 200), (422, 400), (409, 400)])
def test_the_http_status_can_be_a_part_of_the_answer(outvote, usual, odd):
    members = [serving(x=[usual, "[1]"]), serving(x=[usual, "[ 1 ]"]), serving(x=[odd, "[1]"])]
    assert camps(outvote, members, http_status=True, **{"as": "json"}) == ["ab", "c"]
    assert f"HTTP {usual}" in outvote("vote", "in", status=1).stdout
    assert len(camps(outvote, members, **{"as": "json"})) == 1


def test_a_wrong_status_is_reproduced_and_a_vector_need_not_name_one(outvote):
    members = {"a": serving(x=[201, "1"]), "b": serving(x=[201, "1"]), "odd": serving()}
    outvote.panel(members, seeds=["x"], inputs={"mutate": False}, compare={"http_status": True})
    outvote("run", status=1)
    [script] = outvote.folder.glob("outvote-out/findings/*/reproduce.py")
    assert subprocess.run([sys.executable, script]).returncode == 1
    outvote.write("v/x.in", "x")
    outvote.write("v/x.out", "1")
    outvote("test", "v", status=0)
    outvote.write("v/x.out", "HTTP 201\n1")
    assert "expected HTTP 201" in outvote("test", "v", status=1).stdout


def test_a_status_cannot_be_compared_with_an_answer_that_has_none(outvote):
    outvote.panel({"a": serving(), "b": {"command": ["cat"]}}, compare={"http_status": True})
    assert 'which "b" does not give' in outvote("vote", "seeds", status=2).stderr


def url_library(host, origin=None):
    fields = {"host": host, "origin": origin} if origin else {"host": host}
    return {"command": ["echo", json.dumps(fields)], **({} if origin else {"omits": "/origin"})}


def test_a_member_abstains_on_the_fields_that_it_omits_and_on_no_other(outvote):
    def outliers(*members):
        outvote.panel(dict(zip("abcde", members, strict=True)), compare={"as": "json"})
        (vote,) = outvote.votes("seeds")
        return vote["verdict"], vote["outliers"]

    right = [url_library("h", "o")] * 3
    assert outliers(url_library("h"), *right, right[0]) == ("agree", [])
    assert outliers(url_library("x"), *right, right[0]) == ("outlier", ["a"])
    assert outliers(url_library("h"), *right, url_library("h", "x")) == ("outlier", ["e"])


def test_a_member_passes_a_vector_but_for_what_it_omits(outvote):
    outvote.panel({"a": url_library("h"), "b": url_library("x")}, compare={"as": "json"})
    outvote.write("vectors/1.in", "")
    outvote.write("vectors/1.out", '{"host": "h", "origin": "o"}')
    outvote("test", "vectors", "--only", "a", status=0)
    said = outvote("test", "vectors", "--only", "b", status=1).stdout
    assert "/host" in said and "/origin" not in said
    outvote.panel({"a": url_library("h")})
    assert 'omits needs as = "json"' in outvote("test", "vectors", status=2).stderr


@pytest.mark.parametrize(
    ("usual", "respelt", "wrong"),
    [
        ('<a title="it\'s">', '<a title="it&#39;s">', '<a title="it&amp;#39;s">'),
        ('<img alt="a\nb\nc" />', '<img alt="a b c" />', '<img alt="ab c" />'),
        ('<img alt="&lt;b&gt;" />', '<img alt="<b>" />', '<img alt="" />'),
        ('<code class="language-a">', '<code class="language-a\tb">', '<code class="language-b">'),
    ],
)
def test_the_commonmark_panel_does_not_compare_spelling(outvote, usual, respelt, wrong):
    compare = tomllib.loads((ROOT / "fixtures/commonmark/outvote.toml").read_text())["compare"]
    members = [{"command": ["echo", html]} for html in (usual, respelt, wrong)]
    assert camps(outvote, members, **compare) == ["ab", "c"]
