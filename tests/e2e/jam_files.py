"""Synthetic JAM recordings and traces, and the stand-in targets that replay them."""

import hashlib
import sys

from conftest import ROOT

TARGET = [sys.executable, "-B", "-S", str(ROOT / "fixtures/jam/replay_target.py")]


def blake2b(data):
    return hashlib.blake2b(data, digest_size=32).digest()


def natural(number):
    if number < 1 << 7:
        return bytes([number])
    if number < 1 << 14:
        return bytes([0x80 | number >> 8, number & 0xFF])
    return bytes([0xC0 | number >> 16]) + number.to_bytes(3, "little")[:2]


def validators(full, minor, size):
    """From 0.8 on there may be fewer than the most, and so their list has a length."""
    count = (1023 if full else 6) - (minor >= 8)
    return (natural(count) if minor >= 8 else b"") + b"v" * size * count


def header(parent, slot, full=False, marked=False, minor=7):
    tickets = b"t" * 33 * (600 if full else 12)
    marks = b"\1" + b"e" * 64 + validators(full, minor, 64) + b"\1" + tickets
    start = parent + bytes(64) + slot.to_bytes(4, "little")
    return start + (marks if marked else b"\0\0") + bytes(98) + b"\1" + b"o" * 32 + b"s" * 96


def state(full=False, minor=7, **more):
    entries = {b"\x08": validators(full, minor, 336)} | {k.encode(): v for k, v in more.items()}
    return {key.ljust(31, b"\0"): value for key, value in entries.items()}


def encoded(entries):
    return natural(len(entries)) + b"".join(k + natural(len(v)) + v for k, v in entries.items())


def root(entries, bit=0):
    if len(entries) > 1:
        sides = [{}, {}]
        for key, value in entries.items():
            sides[int.from_bytes(key, "big") >> 247 - bit & 1][key] = value
        left, right = (root(side, bit + 1) for side in sides)
        return blake2b(bytes([left[0] & 0x7F]) + left[1:] + right)
    for key, value in entries.items():
        if len(value) > 32:
            return blake2b(b"\xc0" + key + blake2b(value))
        return blake2b(bytes([0x80 | len(value)]) + key + value.ljust(32, b"\0"))
    return bytes(32)


def record(outvote, name="trace", parents=(1, 2, 3, 4), full=False, ancestry=False, minor=7):
    """Writes a recording. Message 1 is Initialize; each block names its parent's."""
    headers = {1: header(bytes(32), 0, full, marked=minor >= 8, minor=minor)}
    ancestors = b"\1" + bytes(4) + blake2b(headers[1]) if ancestry else b"\0"
    version = bytes([0, minor, 2 if minor == 7 else 0])
    peer_info = b"\0\1\2\0\0\0" + version + b"\0\1\x19\6fuzzer"
    requests = [peer_info, b"\1" + headers[1] + encoded(state(full, minor)) + ancestors]
    for number, parent in enumerate(parents, 2):
        headers[number] = header(blake2b(headers[parent]), number, full, number == 3, minor)
        requests.append(b"\3" + headers[number] + bytes(7))
    for number, request in enumerate(requests):
        outvote.write(f"{name}/{number:08}_fuzzer_x.bin", request)
        reply = b"\2" + blake2b(request) if number else request
        outvote.write(f"{name}/{number:08}_target_x.bin", reply)


def trace(outvote, name="trace", accepted=(True, False, True, True), genesis=True, minor=7):
    """Writes a trace whose steps are numbered from 1."""
    before, parent = state(minor=minor), header(bytes(32), 0, marked=True, minor=minor)
    if genesis:
        outvote.write(f"{name}/genesis.bin", parent + root(before) + encoded(before))
    for number, is_accepted in enumerate(accepted, 1):
        own = header(blake2b(parent), number, marked=number == 3, minor=minor)
        after = state(minor=minor, slot=b"%d" % number) if is_accepted else before
        # The block ends with what reads as an empty state, to mislead a search for its end.
        block = own + bytes(40)
        step = root(before) + encoded(before) + block + root(after) + encoded(after)
        outvote.write(f"{name}/{number:08}.bin", step)
        outvote.write(f"{name}/{number:08}.json", "{}")
        before, parent = after, own if is_accepted else parent


def target(*options, recordings=("trace",), **keys):
    start = [*TARGET, "--socket", "{socket}", *map(str, recordings), *map(str, options)]
    return {"socket": "{socket}", "preset": "jam-fuzz", "start": start, **keys}


def trio(outvote, *fault, common=(), recordings=("trace",), **sections):
    good = target(*common, recordings=recordings)
    odd = target(*common, *fault, recordings=recordings)
    outvote.panel({"a": good, "b": good, "odd": odd}, seeds=(), **sections)
