"""A run keeps clear of the triggers that earlier runs found."""

import shutil

from conftest import piped

SHAPES = 'type Case\n  : <Word*1..4 " ">\ntype Word\n  plain 12 = ash | elm | oak | yew\n'
CASES = 1600


def panel(outvote, faulty, **inputs):
    outvote.write("words.shapes", SHAPES + "  bad: bomb(<0..9>)\n  odd: fig(<0..9>)\n")
    inputs = {"shapes": "words.shapes", "mutate": False, **inputs}
    outvote.panel({"a": piped(), "b": piped(), "c": faulty}, seeds=(), inputs=inputs)


def run(outvote, *options, out="outvote-out"):
    outvote("run", "--cases", CASES, "--seed", 1, "--out", out, *options)
    report = outvote.report(out)
    return report, next(row for row in report["ranking"] if row["name"] == "c")


def test_a_known_crash_costs_few_restarts_and_keeps_its_share_in_the_ranking(outvote):
    panel(outvote, piped("crash=bomb"), guided=False, skip_known=True)
    outvote("run", "--cases", 100, "--seed", 2, status=1)
    before = outvote.report()
    assert before["skipped_known"] == 0

    report, row = run(outvote)
    # About one case in six holds it.
    assert 0 < row["crashes"] < CASES / 50
    assert report["skipped_known"] > CASES / 10
    assert row["share"]["low"] < 0.16 < row["share"]["high"] and row["share"]["low"] > 0.03
    assert [f["id"] for f in report["findings"]] == [f["id"] for f in before["findings"]]
    assert "holding the trigger of an earlier finding" in outvote.read("ranking.md")


def test_a_fault_behind_a_known_trigger_is_still_found_and_a_fixed_one_is_not_skipped(outvote):
    panel(outvote, piped("wrong=fig"))
    _, first_row = run(outvote)
    text = (outvote.folder / "outvote.toml").read_text()
    outvote.write("outvote.toml", text.replace('planted.py"]', 'planted.py", "refuse=fig(7)"]', 1))
    second, second_row = run(outvote)
    assert second["skipped_known"] > 0
    assert second_row["charged"] < first_row["charged"]
    assert any(b"fig(7)" in bytes.fromhex(f["input_hex"]) for f in second["findings"])

    panel(outvote, piped())
    assert run(outvote)[0]["skipped_known"] == 0


def test_the_seed_and_the_register_at_the_start_fix_the_cases(outvote):
    panel(outvote, piped("wrong=fig"))
    run(outvote)
    # This fault is found while the run goes on, and must not be skipped once it is resumed.
    panel(outvote, piped("wrong=fig", "refuse=bomb"))
    shutil.copytree(outvote.folder / "outvote-out", outvote.folder / "copy")
    whole, _ = run(outvote, "--jobs", 1)
    outvote("run", "--cases", CASES // 2, "--seed", 1, "--jobs", 3, "--out", "copy", status=1)
    resumed, _ = run(outvote, "--resume", out="copy")
    for key in ("skipped_known", "verdicts", "rule_use", "unsteered"):
        assert resumed[key] == whole[key]
    assert whole["skipped_known"] > 0


def test_an_unguided_run_skips_nothing(outvote):
    panel(outvote, piped("wrong=fig"), guided=False)
    first, _ = run(outvote)
    second, _ = run(outvote)
    assert second["skipped_known"] == 0
    assert second["verdicts"] == first["verdicts"] and second["unsteered"] == CASES
