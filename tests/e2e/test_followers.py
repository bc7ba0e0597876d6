"""Members that follow, as a user meets them, and the account of where the time went."""

import sys

from conftest import ROOT, piped

# An echo that takes as many seconds a case as the file `pace` says, or far longer on a `hard`
# one, and gets a `#` wrong.
SLOW = f"""
import sys, time
sys.path.insert(0, {str(ROOT / "transports" / "sdk")!r})
import outvote

def run(data):
    time.sleep(float(open("pace").read()) * (1000 if b"hard" in data else 1))
    return data.replace(b"#", b"planted")

outvote.serve(run)
"""


def slow_panel(outvote, pace, follow, *faults, **sections):
    outvote.write("slow.py", SLOW)
    outvote.write("pace", str(pace))
    slow = {"pipe": [sys.executable, "-B", "slow.py"], "follow": follow}
    outvote.panel({"a": piped(), "b": piped(), "c": piped(*faults), "slow": slow}, **sections)


def rows(report):
    return {row["name"]: row for row in report["ranking"]}


def said(done):
    return " ".join(done.stdout.split())


def test_the_summary_names_a_slow_member_until_it_follows(outvote):
    slow_panel(outvote, 0.2, False, seeds=list("abcdefghijklmnop"), inputs={"mutate": False})
    summary = said(outvote("run", "--jobs", 1, status=0))
    assert "Time: slow " in summary
    assert "Slow: slow took " in summary and "follow = true" in summary
    time = outvote.report()["time"]["members"]
    assert time["slow"] > 3 * time["a"]

    slow_panel(outvote, 0.01, True, seeds=list("abcdefghijklmnop"), inputs={"mutate": False})
    summary = said(outvote("run", "--jobs", 1, status=0))
    assert "Following, on 16 cases: slow " in summary
    assert "slow took" not in summary
    assert outvote.report()["followers"] == ["slow"]


def test_what_a_follower_did_not_get_to_is_said_and_kept_for_resume(outvote):
    seeds = [*(f"word {number}" for number in range(300)), "the last has a #"]
    slow_panel(outvote, 0.1, True, seeds=seeds, inputs={"mutate": False})
    outvote("run", "--time", "3s", "--jobs", 1)
    report = outvote.report()
    slow = rows(report)["slow"]
    assert slow["unasked"] > 0 and slow["absent"] == 0
    notice = f"before the followers had answered {slow['unasked']} of the cases"
    assert any(notice in sentence for sentence in report["notices"])
    assert report["findings"] == []

    outvote.write("pace", "0")
    outvote("run", "--resume", "--time", "5m", status=1)
    report = outvote.report()
    assert report["notices"] == []
    assert sum(report["verdicts"].values()) == report["cases"] == len(seeds)
    assert rows(report)["slow"]["answered"] == len(seeds)
    assert [(f["input_hex"], f["outliers"]) for f in report["findings"]] == [("23", ["slow"])]


def test_a_gate_does_not_pass_a_follower_that_answered_nothing(outvote):
    slow_panel(outvote, 20, True)
    done = outvote("run", "--time", "3s", "--jobs", 1, status=2)
    assert "slow follows, and finished no case" in done.stderr


def test_a_divergence_that_the_follower_never_voted_on_is_no_finding_and_no_pass(outvote):
    seeds = ["easy", "also easy", "still easy", "hard !"]
    slow_panel(outvote, 0.025, True, "wrong=hard !", seeds=seeds, inputs={"mutate": False})
    done = outvote("run", "--time", "5s", "--jobs", 1, status=2)
    assert "the followers have yet to vote on 1 divergent case" in done.stderr
    assert outvote.report()["findings"] == []

    outvote.write("pace", "0")
    outvote("run", "--resume", "--time", "5m", status=1)
    met = [finding for finding in outvote.report()["findings"] if finding["cases"]]
    assert [finding["outliers"] for finding in met] == [["c"]]


def test_a_follower_is_asked_the_ruled_inputs_and_votes_like_any_other(outvote):
    slow_panel(outvote, 0, True, seeds=["word"], inputs={"mutate": False})
    ruling = '[[ruling]]\nkind = "expect"\ninput = "a#"\nanswer = "a#"\nreason = "an echo"\n'
    outvote.write("rulings.toml", ruling)
    outvote("run", status=1)
    assert [finding["outliers"] for finding in outvote.report()["findings"]] == [["slow"]]
    assert outvote.votes(outvote.write("input", "#"))[0]["outliers"] == ["slow"]


def test_shards_with_followers_merge_with_every_case_counted_once(outvote):
    slow_panel(outvote, 0.001, True)
    for shard in (0, 1):
        outvote("run", "--cases", 6000, "--shard", f"{shard}/2", "--out", f"part{shard}")
    outvote("merge", "part0", "part1")
    report = outvote.report()
    parts = [outvote.report(f"part{shard}") for shard in (0, 1)]
    assert sum(report["verdicts"].values()) == 6000
    assert report["followers"] == ["slow"]
    assert rows(report)["slow"]["unasked"] == sum(rows(part)["slow"]["unasked"] for part in parts)
    assert report["time"]["outvote"] > max(part["time"]["outvote"] for part in parts)
