"""The rows of the speed table. Each function measures its figures and their baselines once."""

import tempfile
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from rig import (
    BUILD,
    CORES,
    ROOT,
    SEED_TEXT,
    Keys,
    Rig,
    Run,
    call_oracle,
    echo_server,
    one_core,
    run_oracle,
    side_by_side,
    toml_table,
)

ECHO = BUILD / "speed_echo"
PIPE: Keys = {"pipe": [ECHO], "framing": "binary"}
FFI: Keys = {"ffi": BUILD / "libspeed_echo_library.so"}
JSON = BUILD / "bench" / "json"
JSON_SEEDS = ROOT / "fixtures" / "json" / "seeds"
JSON_PANEL = ROOT / "fixtures" / "json" / "outvote.toml"
RULED_FINDINGS = 2000
PARSING_SECONDS = 20
# About one mutant in a hundred holds it.
DEADLY_BYTE = str(ord("!"))
INF = float("inf")


@dataclass(frozen=True)
class Figure:
    work: str
    unit: str
    ours: float
    baseline: float
    least: float = 0
    most: float = INF
    """The ratio's bounds. Without either, the figure is for information."""

    @property
    def ratio(self) -> float:
        return self.ours / self.baseline


def pipes(rig: Rig) -> Iterator[Figure]:
    raw = rig.baseline("pipes", ECHO, 5, 256)
    five = rig.oracle([PIPE] * 5).rate
    yield Figure("5 echoes on pipes / raw pipes", "cases/s", five, raw, least=0.4)
    unguided = rig.oracle([PIPE] * 5, inputs={"guided": False}).rate
    yield Figure("  unguided", "cases/s", unguided, raw)
    many = rig.oracle([PIPE] * 31).rate
    raw = rig.baseline("pipes", ECHO, 31, 256)
    yield Figure("31 echoes on pipes / raw pipes", "cases/s", many, raw)
    yield Figure("an answer among 31 / among 5", "ns", 1e9 / 31 / many, 1e9 / 5 / five, most=1.5)


def parsers(build: str) -> list[Path]:
    return sorted((JSON / build).glob("lib*_adapter.so"))


def run_parsers(rig: Rig, *, guided: bool) -> float:
    """The rate of a whole run, with the first seconds, in which triage is at its busiest."""
    inputs = {"corpus": JSON_SEEDS, "max_size": 256, "guided": guided}
    members = [{"ffi": library} for library in parsers("plain")]
    folder = rig.write_panel(members, inputs, "status")
    return run_oracle(folder, f"--time={PARSING_SECONDS}s").rate


def ffi(rig: Rig) -> Iterator[Figure]:
    loop = rig.baseline("loop", JSON_SEEDS, *parsers("plain"), copies=CORES)
    ours = run_parsers(rig, guided=False)
    yield Figure("8 JSON parsers over FFI / a plain loop", "cases/s", ours, loop, least=0.8)


def libfuzzer(rig: Rig) -> float:
    options = [f"-max_total_time={PARSING_SECONDS}", "-max_len=256", "-handle_segv=0"]
    commands = [
        [JSON / "harness", *options, "-verbosity=0", f"-seed={core}", rig.new_folder(), JSON_SEEDS]
        for core in range(1, CORES + 1)
    ]
    adapters = ":".join(map(str, parsers("instrumented")))
    ends = [out.splitlines()[-1].split() for out in side_by_side(commands, {"ADAPTERS": adapters})]
    return sum(int(cases) / float(seconds) for seconds, cases, _ in ends)


def fuzzing(rig: Rig) -> Iterator[Figure]:
    ours, theirs = run_parsers(rig, guided=True), libfuzzer(rig)
    yield Figure("the same, guided / libFuzzer", "cases/s", ours, theirs, least=1.5)


def http(rig: Rig) -> Iterator[Figure]:
    def rate(port: int, path: str, framing: str) -> float:
        member = {"http": f"http://127.0.0.1:{port}/{path}", "framing": framing}
        return rig.oracle([member, FFI], jobs=1).rate

    with echo_server("nodelay") as port:
        bare = rig.baseline("http", port)
        plain, batched = rate(port, "", "plain"), rate(port, "batch", "binary")
    yield Figure("HTTP, plain / a bare client", "cases/s", plain, bare, least=0.8)
    yield Figure("HTTP, batched / plain", "cases/s", batched, plain, least=20)
    with echo_server("nagle") as port:
        bare, plain = rig.baseline("http", port), rate(port, "", "plain")
    yield Figure("HTTP without TCP_NODELAY / a bare client", "cases/s", plain, bare, least=10)


def spawn(rig: Rig) -> Iterator[Figure]:
    bare = rig.baseline("spawn", ECHO)
    ours = rig.oracle([{"command": [ECHO, "command"]}, FFI], jobs=1).rate
    yield Figure("a process per case / posix_spawn", "cases/s", ours, bare, least=0.8)


def waiting(rig: Rig) -> Iterator[Figure]:
    env = {"ECHO_WAIT_MS": "10"}
    alone = rig.baseline("pipes", ECHO, 1, 1, env=env)
    ours = rig.oracle([{**PIPE, "env": env}] * 31, jobs=1).rate
    yield Figure("31 that wait 10 ms / one alone", "ms", 1e3 / ours, 1e3 / alone, most=1.2)


def crashes(rig: Rig) -> Iterator[Figure]:
    """On one core, so that no cost hides on another."""

    def cost(member: Keys, **env: str) -> tuple[float, float]:
        """The microseconds that each crash adds to a run, and its starts."""
        starts = rig.new_folder() / "starts"
        planted = {"ECHO_CRASH": DEADLY_BYTE, "ECHO_STARTS": starts, **env}
        options = {"guided": False, "max_size": 64}
        calm = rig.oracle([member] * 3, inputs=options, jobs=1)
        run = rig.oracle([{**member, "env": planted}, member, member], inputs=options, jobs=1)
        added = run.seconds - run.cases / calm.rate
        return 1e6 * added / run.divergent, starts.stat().st_size / run.divergent

    with one_core():
        planted = {"ECHO_CRASH": DEADLY_BYTE, "ECHO_STARTS": rig.new_folder() / "starts"}
        bare = 1e6 / rig.baseline("restart", ECHO, env=planted)
        costs = {"a pipe": cost(PIPE), "FFI": cost(FFI)}
        slow, _ = cost(FFI, ECHO_INIT_MS="20")
        forked, _ = cost({**FFI, "fork": True}, ECHO_INIT_MS="20")
    for name, (added, starts) in costs.items():
        yield Figure(f"a crash over {name} / its bare restarts", "µs", added, starts * bare, most=1)
    yield Figure("a crash after a 20 ms init: forking / not", "µs", forked, slow)


def growth(rig: Rig) -> Iterator[Figure]:
    """One of five is wrong on 13% of the cases. It is measured once, since it takes a while."""
    few, many = 10**7, 10**8
    panel = [{**PIPE, "env": {"ECHO_WRONG": "1"}}, *[PIPE] * 4]
    options = {"guided": False, "max_size": 64}
    calm = rig.oracle([PIPE] * 5, inputs=options, cases=few)
    short, long = (rig.oracle(panel, inputs=options, cases=cases) for cases in (few, many))
    yield Figure("13% diverging / none", "cases/s", long.rate, calm.rate, least=0.75)
    yield Figure("memory after 100 million / the limit", "MiB", long.peak_mib, 100, most=1)
    yield Figure("the same / after 10 million", "MiB", long.peak_mib, short.peak_mib, most=1.1)
    yield Figure("the store, likewise", "MiB", long.store_mib, short.store_mib, most=1.25)


def following(rig: Rig) -> Iterator[Figure]:
    slow = {**PIPE, "env": {"ECHO_WAIT_MS": "10"}, "follow": True}
    alone, ours = (rig.oracle([PIPE] * 4 + more).rate for more in ([], [slow]))
    yield Figure("4 echoes and a follower at 10 ms / the 4", "cases/s", ours, alone, least=0.7)


def json_following(rig: Rig) -> Iterator[Figure]:
    """A minute each. A finding of the run without followers is lost if its input gives a new
    finding when it is put to the store of the run with them."""

    def run(folder: Path, text: str, *options: str) -> Run:
        with tempfile.NamedTemporaryFile("w", dir=JSON_PANEL.parent, suffix=".toml") as panel:
            panel.write(text)
            panel.flush()
            return run_oracle(folder, f"--panel={panel.name}", *options)

    text, folder = JSON_PANEL.read_text(), rig.new_folder()
    fast = [entry["name"] for entry in tomllib.loads(text)["implementation"] if "ffi" in entry]
    ours = run(folder, text, "--time=60s")
    alone = run(rig.new_folder(), text, "--time=60s", "--only=" + ",".join(fast))
    waiting = run(rig.new_folder(), text.replace("follow = true", "follow = false"), "--time=60s")
    yield Figure("the JSON panel / its FFI parsers", "cases/s", ours.rate, alone.rate, least=0.7)
    yield Figure("  / the panel without followers", "cases/s", ours.rate, waiting.rate)
    whole = len(waiting.findings)
    yield Figure("  likewise", "findings", len(ours.findings), whole)

    corpus = rig.new_folder()
    for finding in waiting.findings:
        (corpus / finding["id"]).write_bytes(bytes.fromhex(finding["input_hex"]))
    again = run(folder, text.replace('"seeds"', f'"{corpus}"'), f"--cases={whole}")
    lost = [one for one in again.findings if one["novelty"] == "new" and one["cases"] > 0]
    for finding in lost:
        print(f"  lost: {bytes.fromhex(finding['input_hex'])!r}, {finding['outliers']}")
    yield Figure(
        "  its findings that are kept / all", "findings", whole - len(lost), whole, least=1
    )


def scoring(rig: Rig) -> Iterator[Figure]:
    """Of 31 members, three get each of 2,000 ruled inputs wrong."""
    panel = [{**PIPE, "env": {"ECHO_WRONG": "1"}}] * 3 + [PIPE] * 28
    folder = rig.write_panel(panel, {"mutate": False}, "bytes")
    texts = (f"{SEED_TEXT.decode()} {number} é" for number in range(RULED_FINDINGS))
    (folder / "rulings.toml").write_text(
        "".join(
            toml_table(
                "[[ruling]]", {"kind": "expect", "input": text, "answer": text, "reason": "echo"}
            )
            for text in texts
        )
    )
    run_oracle(folder)
    report = call_oracle(folder, "report")
    work = f"reporting {len(report.findings):,} ruled findings / the limit"
    yield Figure(work, "MiB", report.peak_mib, 150e6 / 2**20, most=1)


SPEED_ROWS: dict[str, Callable[[Rig], Iterator[Figure]]] = {
    row.__name__: row
    for row in (
        *(pipes, ffi, fuzzing, http, spawn, waiting, crashes, growth),
        *(following, json_following, scoring),
    )
}
LONG_ROWS = {"growth", "json_following", "scoring"}
