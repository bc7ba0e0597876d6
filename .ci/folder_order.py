"""Fails if a file includes a header from a folder that stands above its own.

    folder_order.py FILE...

A place in ORDER is a folder, or a file without its suffix. A file belongs to the longest place that
its path starts with, and may include its own place and those before it.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ORDER = """
    core/model core/secrets core/json core/inputs core/reduce core/execution core/timing core/store
    core/suspects core/findings core/triage core/guidance core/campaign

    transports/sdk transports/config transports/failures transports/waiting transports/replace_all
    transports/secret_variables transports/batch_progress transports/framing transports/process
    transports/session transports/pipe transports/command transports/ffi transports/socket
    transports/presets transports/http transports/launcher transports/validator transports/service
    transports/generator

    voting/policy voting/compare voting/tally voting/judge voting/rulings
    voting/scoring voting/scorecard voting/register

    reports/text reports/wording reports/formats reports/pages reports/terminal reports/timing
    reports

    oracle/process oracle/panel oracle/vectors oracle/inputs oracle/spec oracle/rulings
    oracle/register oracle/replay oracle/baseline oracle/suites oracle/check oracle/run oracle

    cli
""".split()

# Places that may include even less: each with all that it may.
ONLY = {
    "core/store": ("core/model", "core/secrets", "core/store"),
    "transports": ("core/model", "core/secrets", "core/json", "core/inputs", "transports"),
    "voting": ("core/model", "core/secrets", "core/json", "core/inputs", "core/findings", "voting"),
    "reports": ("core/model", "core/secrets", "core/timing", "reports"),
}


def is_within(path: str, place: str) -> bool:
    return re.match(rf"{place}[/.]", path) is not None


def place_of(path: str) -> str | None:
    places = [place for place in ORDER if is_within(path, place)]
    return max(places, key=len) if places else None


def faults_of(file: str, text: str) -> Iterator[str]:
    own = place_of(file)
    if own is None:
        yield f"{file} is in no place that {Path(__file__).name} knows; add its folder to ORDER"
        return
    for header in re.findall(r'^#include "(.+)"', text, re.M):
        other = place_of(header)
        if other is None:
            continue
        if ORDER.index(other) > ORDER.index(own):
            yield f"{file} includes {header}, but {other} stands above {own}"
        for place, allowed in ONLY.items():
            if is_within(file, place) and not any(is_within(header, one) for one in allowed):
                yield f"{file} includes {header}, but {place} may use only {', '.join(allowed)}"


if __name__ == "__main__":
    faults = [fault for file in sys.argv[1:] for fault in faults_of(file, Path(file).read_text())]
    sys.exit("\n".join(faults) or 0)
