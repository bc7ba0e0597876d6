"""A campaign from the command line: budgets, exit statuses, interruption and rescoring."""

import signal

from conftest import exact_counts, piped
from watching import committed, wait_until

THREE = {"a": piped(), "b": piped(), "c": piped("wrong=!")}


def counts(report):
    return report["cases"], report["verdicts"], exact_counts(report)


def wait_for_cases(outvote):
    wait_until(lambda: committed(outvote))


def test_agreement_exits_0_and_still_gives_every_team_a_report(outvote):
    outvote.panel({"a": piped(), "b": piped()})
    outvote("run", "--cases", 500, status=0)
    assert outvote.report()["verdicts"]["agree"] == 500
    assert outvote.read("teams/a.md") and outvote.read("teams/b.md")


def test_a_split_vote_is_a_spec_question_and_blames_nobody(outvote):
    outvote.panel({**THREE, "d": piped("wrong=!")}, seeds=["!"])
    outvote("run", "--cases", 1, status=1)
    (finding,) = outvote.report()["findings"]
    assert (finding["verdict"], finding["outliers"]) == ("ambiguous", [])
    assert finding["id"] in outvote.read("spec-questions.md")


def test_a_run_in_which_nobody_answers_exits_2(outvote):
    outvote.panel({"a": piped("skip="), "b": piped("skip=")})
    assert "inconclusive" in outvote("run", "--cases", 10, status=2).stderr


def test_a_hang_is_charged_to_its_case_alone(outvote):
    panel = {**THREE, "c": piped("hang=!", timeout="500ms")}
    outvote.panel(panel, seeds=["a", "b", "!", "c", "d"], inputs={"mutate": False})
    outvote("run", status=1)
    report = outvote.report()
    assert (report["verdicts"]["agree"], report["verdicts"]["outlier"]) == (4, 1)
    assert report["findings"][0]["answers"]["c"]["status"] == "timeout"


def test_ctrl_c_still_reports(outvote):
    outvote.panel(THREE, seeds=["!"])
    with outvote.start("run") as process:
        wait_for_cases(outvote)
        process.send_signal(signal.SIGINT)
        summary, _ = process.communicate(timeout=120)
    assert process.returncode == 1
    assert "ranking.md" in summary
    assert outvote.report()["findings"][0]["outliers"] == ["c"]


def test_a_killed_run_resumes_to_the_same_counts(outvote):
    outvote.panel(THREE, inputs={"round": 256})
    with outvote.start("run", "--seed", 7) as process:
        wait_for_cases(outvote)
        process.kill()
    outvote("report")
    total = outvote.report()["cases"] + 3000
    outvote("run", "--resume", "--cases", total)
    outvote("run", "--seed", 7, "--cases", total, "--jobs", 1, "--out", "whole")
    assert counts(outvote.report()) == counts(outvote.report("whole"))


def test_resuming_on_a_changed_panel_is_refused(outvote):
    outvote.panel(THREE)
    outvote("run", "--resume", "--cases", 10)
    refusal = outvote("run", "--resume", "--only", "a,b", status=2)
    assert "cannot resume" in refusal.stderr
    assert outvote.report()["cases"] == 10


def test_a_new_threshold_rescores_without_running_anything(outvote):
    outvote.panel(THREE, seeds=["!"])
    outvote("run", "--cases", 1, status=1)
    gone = {name: {"pipe": ["no-such-program"]} for name in THREE}
    outvote.panel(gone, seeds=["!"], vote={"majority": "3/4"})
    outvote("report", status=1)
    assert outvote.report()["findings"][0]["verdict"] == "ambiguous"


def test_leaving_out_the_reference_is_said(outvote):
    outvote.panel(THREE, seeds=["!"], vote={"reference": "a"})
    notice = "the reference, a, is left out"
    assert notice in outvote("vote", "seeds", "--only", "b,c").stderr
    assert notice in outvote("run", "--cases", 1, "--only", "b,c").stderr
    assert notice in outvote.report()["notices"][0]
    assert notice not in outvote("vote", "seeds", "--only", "a,c").stderr


def test_vote_reads_standard_input(outvote):
    outvote.panel(THREE)
    (vote,) = outvote.votes("-", stdin=b"!", status=1)
    assert (vote["confidence"], vote["camps"]) == ("weak", [["a", "b"], ["c"]])
