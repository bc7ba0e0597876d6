"""A real Python library with planted faults, on a pipe: member.py LIBRARY FAULTS [LOG].

FAULTS is a JSON list. Each fault replaces a stretch of one source file as that file is loaded, so
leaving it out of the list is its switch. With LOG, the process writes its inputs to LOG.PID.
"""

import importlib.machinery
import json
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "transports" / "sdk"))
import outvote


def plant(faults):
    loader = importlib.machinery.SourceFileLoader
    get_code = loader.get_code

    def get_faulty_code(self, name):
        own = [fault for fault in faults if self.path.endswith(fault["file"])]
        if not own:
            return get_code(self, name)
        source = self.get_data(self.path)
        for fault in sorted(own, key=lambda fault: -fault["begin"]):
            # The later lines keep their numbers.
            ends = b"\n" * source.count(b"\n", fault["begin"], fault["end"])
            instead = fault["with"].encode().removesuffix(b")") + ends + b")"
            source = source[: fault["begin"]] + instead + source[fault["end"] :]
        return self.source_to_code(source, self.path)

    loader.get_code = get_faulty_code


def toml(name):
    library = __import__(name)

    def decode(data):
        return json.dumps(library.loads(data.decode()), default=str, sort_keys=True)

    return decode, library.TOMLDecodeError


def markdown():
    parser = __import__("markdown_it").MarkdownIt("commonmark")
    return lambda data: parser.render(data.decode()), ()


def jsonpath():
    library = __import__("jsonpath_rfc9535")

    def find(data):
        parts = outvote.parts(data)
        nodes = library.find(parts["query"].decode(), json.loads(parts["document"]))
        return json.dumps(nodes.values())

    return find, library.JSONPathError


LIBRARIES = {
    "tomli": lambda: toml("tomli"),
    "tomllib": lambda: toml("tomllib"),
    "markdown-it-py": markdown,
    "jsonpath-rfc9535": jsonpath,
}


def main(name, faults, log=None):
    plant(json.loads(faults))
    answer, refusal = LIBRARIES[name]()
    inputs = log and os.open(f"{log}.{os.getpid()}", os.O_WRONLY | os.O_CREAT | os.O_APPEND)

    def run(data):
        if inputs:
            os.write(inputs, data.hex().encode() + b"\n")
        try:
            return answer(data)
        except refusal as error:
            raise outvote.Refuse(*error.args[:1]) from None
        except (RecursionError, UnicodeError):
            raise outvote.Skip("beyond the adapter") from None
        except Exception as error:
            raise outvote.Crash from error

    outvote.serve(run)


if __name__ == "__main__":
    main(*sys.argv[1:])
