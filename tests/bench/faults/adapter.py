"""Asks a member directly, as outvote does over a pipe."""

import json
import os
import select
import subprocess

PATIENCE = 1.0
START_PATIENCE = 20.0
# Few enough for the requests to fit a pipe's buffer.
AT_ONCE = 64


class Adapter:
    """Its answers are pairs of a status and a value. Each input is asked only once."""

    def __init__(self, command):
        self.command, self.process, self.known = command, None, {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            self.process.kill()
            self.process.communicate()
        self.process = None

    def __call__(self, data):
        return self.ask([data])[0]

    def ask(self, inputs):
        left = [data for data in dict.fromkeys(inputs) if data not in self.known]
        while left:
            del left[: self.ask_some(left[:AT_ONCE])]
        return [self.known[data] for data in inputs]

    def ask_some(self, inputs):
        """Returns how many were answered. The helpers hold back replies, so a hang is searched."""
        if not self.process:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self.process = subprocess.Popen(self.command, stderr=subprocess.DEVNULL, **pipes)
            if not self.exchange([b"0 init"], START_PATIENCE):
                raise RuntimeError(f"{self.command} does not start")
        replies = self.exchange([b"1 run " + data.hex().encode() for data in inputs], PATIENCE)
        for data, (_, status, *value) in zip(inputs, map(str.split, replies), strict=False):
            self.known[data] = status, bytes.fromhex("".join(value))
        if len(replies) == len(inputs):
            return len(replies)
        self.__exit__()
        if len(inputs) > 1:
            return len(replies) + self.ask_some(inputs[len(replies) :][:1])
        self.known[inputs[0]] = "timeout", b""
        return 1

    def exchange(self, requests, patience):
        os.write(self.process.stdin.fileno(), b"".join(line + b"\n" for line in requests))
        text, out = b"", self.process.stdout.fileno()
        while text.count(b"\n") < len(requests) and select.select([out], [], [], patience)[0]:
            more = os.read(out, 1 << 16)
            if not more:
                break
            text += more
        return text.decode().split("\n")[:-1]


def compared(answer):
    """What a vote goes by: no refusal's message, and a JSON value rather than its spelling."""
    status, value = answer
    try:
        return status, json.loads(value, parse_constant=str) if status == "ok" else None
    except ValueError:
        return status, value


def differ(one, other):
    return one != other and "skip" not in (one[0], other[0]) and compared(one) != compared(other)
