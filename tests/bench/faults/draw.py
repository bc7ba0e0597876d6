"""Draws the faults of a library from a seed."""

import json
import random
import subprocess

from adapter import AT_ONCE, Adapter, differ

MOST_CHANGED = 0.02


def all_sites(library):
    folder = library.folder()
    files = sorted(str(f.relative_to(folder)) for glob in library.files for f in folder.glob(glob))
    return json.loads(subprocess.check_output([*library.program("sites"), str(folder), *files]))


def overlap(one, other):
    apart = one["end"] <= other["begin"] or other["end"] <= one["begin"]
    return one["file"] == other["file"] and not apart


def is_small(library, site, samples, right, least):
    """Whether it changes few answers. One that hangs would make the campaign crawl."""
    changed = 0
    with Adapter(library.member([site])) as faulty:
        for first in range(0, len(samples), AT_ONCE):
            answers = faulty.ask(samples[first : first + AT_ONCE])
            changed += sum(map(differ, answers, right[first:]))
            if changed >= MOST_CHANGED * len(samples) or ("timeout", b"") in answers:
                return False
    return changed >= least


def draw(library, seed, count, samples, least=1):
    """Up to `count` faults. Each changes `least` of the answers to `samples`, but under 2%."""
    sites = all_sites(library)
    random.Random(f"{library.name} {seed}").shuffle(sites)
    with Adapter(library.member([])) as sound:
        right = sound.ask(samples)
    faults = []
    for site in sites:
        if len(faults) == count:
            break
        if any(overlap(site, fault) for fault in faults):
            continue
        try:
            faults += [site] if is_small(library, site, samples, right, least) else []
        except RuntimeError:
            continue  # The library does not load with it.
    return faults


def name_of(fault):
    """With its offset, since two faults on one line may be alike in all else."""
    place = f"{fault['file'].rpartition('/')[2]}:{fault['line']}@{fault['begin']}"
    return f"{place} {fault['kind']} {fault['with'][:40]}"
