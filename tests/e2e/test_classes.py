"""Rulings on findings and on classes of inputs, with planted faults."""

import shutil

import pytest
from conftest import piped
from scripted import scripted

WHY = ("--reason", "the spec says so")


def panel(outvote, seeds, **faulty):
    shutil.rmtree(outvote.folder / "seeds", ignore_errors=True)
    outvote.panel({name: piped() for name in "abcde"} | faulty, seeds, inputs={"mutate": False})


def run(outvote, *flags, status):
    outvote("run", "--jobs", 1, *flags, status=status)
    return {bytes.fromhex(f["input_hex"]): f for f in outvote.report()["findings"]}


def vote(outvote, text, status):
    return outvote.votes("-", stdin=text, status=status)[0]


def test_a_ruling_on_findings_holds_for_other_inputs_in_another_store_and_in_a_vote(outvote):
    faulty = {"d": piped("refuse=Y", "wrong=Z"), "e": piped("wrong=X")}
    panel(outvote, ["an X", "a Y"], **faulty)
    found = run(outvote, status=1)
    outvote("rule", found[b"X"]["id"], found[b"Y"]["id"], "--allow", "a,d,e", *WHY, status=0)

    shutil.rmtree(outvote.folder / "outvote-out")
    panel(outvote, ["other X text", "more Y text"], **faulty, extra=piped())
    run(outvote, status=0)
    assert not any(row["charged"] for row in outvote.report()["ranking"])
    assert [c["cases"] for c in outvote.report()["classes"]] == [1, 1]

    assert vote(outvote, b"yet another X", status=0)["verdict"] == "agree"
    assert vote(outvote, b"an X beside a Z", status=1)["outliers"] == ["d"]


def test_a_ruling_for_the_minority_blames_the_majority_on_every_input_of_the_finding(outvote):
    panel(outvote, ["an X"], e=piped("refuse=X"))
    outvote("rule", run(outvote, status=1)[b"X"]["id"], "--right", "e", *WHY, status=0)
    assert vote(outvote, b"some other X", status=1)["outliers"] == ["a", "b", "c", "d"]


def test_a_class_leaves_a_neighbour_in_the_same_input_standing(outvote):
    panel(outvote, ["X and Z"], d=piped("wrong=Z"), e=piped("wrong=X"))
    outvote("rule", "--matches", "X", "--invalid", *WHY, status=0)
    found = run(outvote, status=1)
    assert (found[b"X"]["topic"], found[b"Z"]["outliers"]) == ("settled", ["d"])
    assert vote(outvote, b"X and Z", status=1)["outliers"] == ["d"]


def test_one_that_does_not_claim_a_feature_abstains_but_may_not_crash(outvote):
    panel(outvote, ["an X", "a Y"], d=piped("wrong=X"), e=piped("refuse=X", "crash=Y"))
    assert run(outvote, status=1)[b"X"]["topic"] == "question"
    outvote("rule", "--matches", "[XY]", "--unsupported", "e", *WHY, status=0)
    found = run(outvote, status=1)
    assert (found[b"X"]["outliers"], found[b"X"]["excused"]) == (["d"], ["e"])
    assert found[b"Y"]["outliers"] == ["e"]
    assert "does not claim the feature" in outvote.read("ranking.md")


def test_a_new_variant_under_a_class_is_pointed_out_once(outvote):
    faulty = {"e": piped("refuse=X", "refuse=Y", "wrong=Z")}
    panel(outvote, ["an X"], **faulty)
    run(outvote, status=1)
    known = ("--error", "planted ref", "--for", "e", "--known", "https://example.org/1")
    assert "covers 1 finding and 1 case" in outvote("rule", *known, status=0).stdout

    panel(outvote, ["an X", "a Y"], **faulty)
    found = run(outvote, status=0)
    (covered,) = outvote.report()["classes"]
    (new,) = covered["new_variants"]
    assert covered["cases"] == 2
    assert found[b"Y"]["id"] in covered["findings"]
    assert "Y" in outvote("show", new, status=0).stdout.split()
    assert new in outvote.read("ranking.md")
    panel(outvote, ["an X", "a Y", "a Z"], **faulty)
    assert [key for key, f in run(outvote, status=1).items() if f["stands"]] == [b"Z"]
    assert outvote.report()["classes"][0]["new_variants"] == []

    outvote("rule", "--error", "planted ref", "--for", "e", "--forget", status=0)
    assert all(f["stands"] for f in run(outvote, status=1).values())


def test_a_member_may_vary_among_allowed_orders_but_not_drop_an_element(outvote):
    planted = """
        import random
        items = [1, 2, 3, 4] if b"*" in data else []
        if me == "e": random.shuffle(items)
        if me == "d" and b"*!" in data: items.pop()
        out = str(items).encode()
    """
    seeds = [f"* {n}" for n in range(12)] + ["*!"]
    outvote.panel(
        scripted(outvote, planted), seeds, inputs={"mutate": False}, compare={"as": "json"}
    )
    assert "e" in {name for f in run(outvote, status=1).values() for name in f["outliers"]}
    assert "whatever the spec says" not in outvote.read("teams/e.md")
    outvote("rule", "--matches", r"\*", "--any-order", "", *WHY, status=0)
    assert {name for f in run(outvote, status=1).values() for name in f["outliers"]} == {"d"}


def test_a_class_that_must_be_refused_is_found_though_everybody_accepts_it(outvote):
    panel(outvote, ["some 01 text", "fine"])
    outvote("rule", "--matches", "0[0-9]", "--expect-refusal", *WHY, status=0)
    (finding,) = run(outvote, status=1).values()
    assert len(bytes.fromhex(finding["input_hex"])) == 2
    assert finding["outliers"] == list("abcde")
    run(outvote, "--fail-on", "new", status=0)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--matches", "X", "--invalid", "--reason", "WHY"), "in the place of WHY"),
        (("--matches", "X", "--known", "URL"), "in the place of URL"),
        (("--matches", "(", "--invalid", *WHY), "--matches"),
        (("--uses", "number", "--invalid", *WHY), 'no rule or shape "number"'),
        (("--matches", "X", "--unsupported", "nobody", *WHY), 'no implementation "nobody"'),
    ],
)
def test_a_bad_ruling_is_refused_with_its_cause_and_not_written(outvote, flags, cause):
    panel(outvote, ["fine"])
    assert cause in outvote("rule", *flags, status=2).stderr
    assert not (outvote.folder / "rulings.toml").exists()
