"""The tutorial does what its page says, and every link in the manual leads somewhere."""

import functools
import os
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest
from conftest import PROGRAM, ROOT

INDEX = ROOT / "docs/README.md"
GENERATED_FOLDERS = {"build", "outvote-out", "node_modules", "target", "__pycache__"}
END_OF_COMMAND = "\x1e"


@functools.cache
def parsed(page):
    """The page's syntax tree, as GitHub reads it."""
    xml = subprocess.check_output(["cmark-gfm", "--extension", "table", "--to", "xml", page])
    tree = ElementTree.fromstring(xml)
    for node in tree.iter():
        node.tag = node.tag.rpartition("}")[2]
    return tree


@functools.cache
def source_files():
    """Found without git, which a source archive does not have."""
    found = []
    for folder, subfolders, names in os.walk(ROOT):
        subfolders[:] = [
            name
            for name in subfolders
            if name == ".ci" or not (name.startswith(".") or name in GENERATED_FOLDERS)
        ]
        found += [Path(folder, name) for name in names]
    return sorted(file for file in found if file.is_file())


def pages():
    return [file for file in source_files() if file.suffix == ".md"]


def anchors(page):
    """The names that GitHub gives the page's headings."""
    seen = Counter()
    for heading in parsed(page).iter("heading"):
        title = "".join(node.text for node in heading.iter() if node.tag in ("text", "code"))
        name = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
        yield f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1


def links(page):
    """The file and the anchor of each relative link or image."""
    for node in parsed(page).iter():
        address = urlsplit(node.get("destination", ""))
        if node.tag in ("link", "image") and not address.scheme:
            file = (page.parent / unquote(address.path)).resolve() if address.path else page
            yield file, address.fragment


def leads_somewhere(file, anchor):
    return file.exists() and (not anchor or (file.suffix == ".md" and anchor in anchors(file)))


def test_every_link_leads_to_a_file_and_a_heading():
    assert INDEX in pages()
    broken = [
        f"{page.relative_to(ROOT)}: {os.path.relpath(file, ROOT)}#{anchor}"
        for page in pages()
        for file, anchor in links(page)
        if not leads_somewhere(file, anchor)
    ]
    assert not broken, "\n".join(broken)


def test_the_index_lists_every_page_and_every_fixture():
    manual = {page for page in pages() if page.is_relative_to(ROOT / "docs")}
    fixtures = {folder / "README.md" for folder in (ROOT / "fixtures").iterdir() if folder.is_dir()}
    listed = {INDEX, *(file for file, _ in links(INDEX))}
    assert (manual | fixtures) - listed == set()


def test_every_page_that_a_source_file_cites_exists():
    citation = re.compile(r"(?<![\w/])((?:docs|fixtures)/[\w/-]+\.md)(?:#([\w-]+))?")
    broken = [
        f"{file.relative_to(ROOT)}: {page}#{anchor}"
        for file in source_files()
        for page, anchor in citation.findall(file.read_text(errors="replace"))
        if not leads_somewhere(ROOT / page, anchor)
    ]
    assert not broken, "\n".join(broken)


def tutorial_steps():
    """Each step as a shell command, and the output that the page shows for it or None.

    A `sh` block has commands that must succeed. A `console` block has commands after `$`, each with
    its output. Any other block is a file, named by the last code span of the paragraph above it.
    """
    blocks = list(parsed(ROOT / "docs/tutorial.md"))
    for above, block in zip(blocks, blocks[1:], strict=False):
        if block.tag != "code_block":
            continue
        if block.get("info") == "sh":
            yield from ((f"{line} || exit", None) for line in block.text.splitlines())
        elif block.get("info") == "console":
            for exchange in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
                command, _, output = exchange.partition("\n")
                yield command, output
        else:
            name = above.findall("code")[-1].text
            yield f"cat > {name} <<'END_OF_FILE'\n{block.text}END_OF_FILE", None


def shows(shown, output):
    """Whether the page shows this output. `…` stands for whole lines, or for a part of one."""
    lines = [
        r"(?:.*\n)*" if line == "…" else ".*".join(map(re.escape, line.split("…"))) + "\n"
        for line in shown.splitlines()
    ]
    return re.fullmatch("".join(lines), output)


@pytest.mark.skipif(
    not all(map(shutil.which, ["python3", "node", "perl"])),
    reason="the tutorial needs python3, node and perl",
)
def test_the_tutorial_gives_the_output_that_it_shows(tmp_path):
    # A stand-in for the source tree, in which the program is already built.
    (tmp_path / "dev").symlink_to(shutil.which("true"))
    (tmp_path / "transports").symlink_to(ROOT / "transports")
    (tmp_path / "build").mkdir()
    (tmp_path / "build/outvote").symlink_to(Path(PROGRAM).resolve())

    # One shell runs all the steps, as the reader's does. The mark between them leaves `$?` alone.
    steps = list(tutorial_steps())
    script = f"mark() {{ local status=$?; printf '{END_OF_COMMAND}'; return $status; }}\n"
    script += "".join(f"{command}\nmark\n" for command, _ in steps)
    done = subprocess.run(
        ["bash", "-c", script],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )

    outputs = done.stdout.split(END_OF_COMMAND)[:-1]
    assert len(outputs) == len(steps), done.stderr
    for (command, shown), output in zip(steps, outputs, strict=True):
        assert shown is None or shows(shown, output), f"$ {command}\n{output}\n{done.stderr}"
    for page in ("index.html", "teams/node.html"):
        assert (tmp_path / "ipv6/outvote-out" / page).is_file()
