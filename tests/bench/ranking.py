"""Whether the JSON panel is ranked in one order from seed to seed, each in a store of its own."""

import argparse
import json
import subprocess
import sys
from itertools import permutations
from pathlib import Path
from shutil import rmtree
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
Ranking = list[dict[str, Any]]


def ranking_of(seed: int, seconds: int) -> Ranking:
    out = ROOT / "build/bench/ranking" / str(seed)
    rmtree(out, ignore_errors=True)
    panel = ROOT / "fixtures/json/outvote.toml"
    command = [str(ROOT / "build/outvote"), "run", "--panel", str(panel), "--out", str(out)]
    command += ["--seed", str(seed), "--time", f"{seconds}s", "--fail-on", "never"]
    subprocess.run(command, check=True, capture_output=True)
    ranking: Ranking = json.loads((out / "report.json").read_text())["ranking"]
    return ranking


def told_apart(ranking: Ranking) -> set[tuple[str, str]]:
    """The pairs that the table does not call level, the better one first."""
    pairs = permutations(ranking, 2)
    return {(a["name"], b["name"]) for a, b in pairs if a["share"]["high"] < b["share"]["low"]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()

    rankings = []
    for seed in range(1, options.seeds + 1):
        rankings.append(ranking_of(seed, options.seconds))
        order = ", ".join("{}-{} {}".format(*row["places"], row["name"]) for row in rankings[-1])
        print(f"seed {seed}: {len(told_apart(rankings[-1]))} pairs told apart: {order}", flush=True)

    claims = set().union(*map(told_apart, rankings))
    broken = sum((b, a) in claims for a, b in claims) // 2
    shares = [{row["name"]: row["share"]["estimate"] for row in ranking} for ranking in rankings]
    swapped = sum(any(share[a] > share[b] for share in shares) for a, b in claims)
    print(f"{len(claims)} pairs are told apart by some seed, and {broken} in both directions")
    print(f"{swapped} of them are in the other order in a table that calls them level")
    return 0 if claims and not broken else 1


if __name__ == "__main__":
    sys.exit(main())
