"""Runs each language's linters on the files that git knows, or on those named.

A clean result is cached under a hash of all that could change it, so a warm run repeats nothing.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import tidy

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ["OUTVOTE_CACHE"])
PYTHON_TOOLS = CACHE / "python" / "bin"
NODE_MODULES = CACHE / "node" / "node_modules"
GO_HELPER = Path("transports/sdk/go")
RUST_HELPER = Path("transports/sdk/outvote.rs")
JAVA_HELPER = Path("transports/sdk/Outvote.java")
C_FAMILY = (".c", ".cpp", ".h", ".hpp")


@dataclass
class Check:
    command: list[str]
    inputs: list[Path]
    """The files that the result depends on, besides the tools, which .ci/install.sh pins."""
    folder: Path = ROOT
    env: dict[str, str] = field(default_factory=dict)
    version: list[str] = field(default_factory=list)
    """The command that prints the tool's version, if `--version` does not."""
    must_be_silent: bool = False
    """For a tool that exits with 0 whatever it finds."""


def project_files() -> list[Path]:
    listing = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], text=True
    )
    return [Path(name) for name in listing.split("\0") if name and Path(name).is_file()]


def with_suffix(files: Iterable[Path], *suffixes: str) -> list[Path]:
    return [file for file in files if file.suffix in suffixes]


def is_test(file: Path) -> bool:
    return file.parts[0] == "tests"


def compiler_commands() -> dict[Path, list[str]]:
    """Flags per unit, from the project's build and from those of the panels."""
    commands = {}
    for database in [
        *ROOT.glob("fixtures/*/build/compile_commands.json"),
        ROOT / "build" / "lint" / "compile_commands.json",
    ]:
        for entry in json.loads(database.read_text()):
            words = shlex.split(entry["command"])
            commands[Path(entry["file"])] = words[: words.index("-o")]
    return commands


def c_checks(files: list[Path]) -> Iterator[Check]:
    if sources := with_suffix(files, *C_FAMILY):
        command = ["clang-format-19", "--dry-run", "--Werror", *map(str, sources)]
        yield Check(command, [*sources, Path(".clang-format")])
        every = with_suffix(project_files(), ".cpp", ".h", ".hpp")
        product = [file for file in every if file.parts[0] not in ("tests", "fixtures", "docs")]
        for name, checked in (("name_clashes.py", every), ("folder_order.py", product)):
            script = Path(".ci", name)
            yield Check([sys.executable, str(script), *map(str, checked)], [*checked, script])


def c_units(files: list[Path]) -> Iterator[tidy.Unit]:
    known = compiler_commands()
    for file in with_suffix(files, ".c", ".cpp"):
        standard = ["cc", "-std=gnu11"] if file.suffix == ".c" else ["c++", "-std=c++20"]
        folders = (".", "transports/sdk", "oracle/include")
        fallback = [*standard, *(f"-I{ROOT / folder}" for folder in folders)]
        yield tidy.Unit(file, known.get(ROOT / file, fallback))


def python_checks(files: list[Path]) -> Iterator[Check]:
    if not (scripts := with_suffix(files, ".py")):
        return
    ruff, names = str(PYTHON_TOOLS / "ruff"), list(map(str, scripts))
    yield Check([ruff, "check", "--quiet", *names], [*scripts, Path(".ruff.toml")])
    yield Check([ruff, "format", "--check", *names], [*scripts, Path(".ruff.toml")])
    helpers = list(Path("transports/sdk").glob("*.py"))
    for script in scripts:
        if not is_test(script):
            command = [str(PYTHON_TOOLS / "mypy"), "--config-file", ".mypy.ini", str(script)]
            yield Check(command, [*script.parent.glob("*.py"), *helpers, Path(".mypy.ini")])


def javascript_checks(files: list[Path]) -> Iterator[Check]:
    if not (scripts := with_suffix(files, ".js", ".mjs", ".cjs")):
        return
    config = Path(".ci/eslint.config.cjs")
    eslint = [str(NODE_MODULES / ".bin/eslint"), "--config", str(config), "--max-warnings", "0"]
    yield Check([*eslint, *map(str, scripts)], [*scripts, config])
    if sources := [script for script in scripts if not is_test(script) and script != config]:
        options = "--allowJs --checkJs --noEmit --strict --skipLibCheck --maxNodeModuleJsDepth 0"
        options += " --target es2022 --module nodenext --types node --typeRoots"
        tsc = [str(NODE_MODULES / ".bin/tsc"), *options.split(), str(NODE_MODULES / "@types")]
        yield Check([*tsc, *map(str, sources)], sources)


def go_checks(files: list[Path]) -> Iterator[Check]:
    if not (sources := with_suffix(files, ".go")):
        return
    version = ["go", "version"]
    yield Check(["gofmt", "-d", *map(str, sources)], sources, version=version, must_be_silent=True)
    for manifest in (file for file in project_files() if file.name == "go.mod"):
        module = manifest.parent
        if not any(source.is_relative_to(module) for source in sources):
            continue
        # Vetting compiles all dependencies. That takes minutes unless a panel's set-up has.
        panel = Path(*module.parts[:2])
        if (module / "go.sum").exists() and not (panel / "build" / "bin").exists():
            print(f"lint: {module} is not vetted before `./dev panel {panel.name}`", flush=True)
            continue
        own_go = ROOT / panel / "build" / "go" / "bin" / "go"
        command = [str(own_go) if own_go.exists() else "go", "vet", "./..."]
        inputs = sorted([*module.rglob("*.go"), *module.glob("go.*"), *GO_HELPER.glob("*")])
        env = {"CGO_ENABLED": "0", "GOTOOLCHAIN": "auto"}
        yield Check(command, inputs, ROOT / module, env=env, version=version)


def rust_checks(files: list[Path]) -> Iterator[Check]:
    if not (sources := with_suffix(files, ".rs")):
        return
    yield Check(["rustfmt", "--check", *map(str, sources)], [*sources, Path(".rustfmt.toml")])
    # The helper is a module of the others, and is checked as part of them.
    for probe in (file for file in sources if file.is_relative_to("tests/sdk")):
        options = ["--edition", "2021", "--emit", "metadata", "-D", "warnings", "--out-dir"]
        yield Check(
            ["clippy-driver", *options, str(CACHE / "cargo"), str(probe)], [probe, RUST_HELPER]
        )
    for manifest in (file for file in project_files() if file.name == "Cargo.toml"):
        crate = manifest.parent
        if RUST_HELPER in sources or any(source.is_relative_to(crate) for source in sources):
            # Dependencies are only type-checked, and are kept for the next checkout.
            command = ["cargo", "clippy", "--quiet", "--jobs", "1", "--", "-D", "warnings"]
            inputs = [manifest, *sorted(crate.glob("src/**/*.rs")), RUST_HELPER]
            yield Check(
                command, inputs, ROOT / crate, env={"CARGO_TARGET_DIR": str(CACHE / "cargo")}
            )


def java_checks(files: list[Path]) -> Iterator[Check]:
    if not (sources := with_suffix(files, ".java")):
        return
    command = ["clang-format-19", "--dry-run", "--Werror", *map(str, sources)]
    yield Check(command, [*sources, Path(".clang-format")])
    for source in sources:
        jars = [str(jar) for jar in Path(*source.parts[:2]).glob("build/java/*.jar")]
        if source.parts[0] == "fixtures" and not jars:
            print(f"lint: {source} is not compiled before its panel is set up", flush=True)
            continue
        both = sorted({source, JAVA_HELPER})
        options = ["-Xlint:all", "-Werror", "-cp", ":".join(jars), "-d", str(CACHE / "java")]
        yield Check(["javac", *options, *map(str, both)], both)


def shell_checks(files: list[Path]) -> Iterator[Check]:
    scripts = with_suffix(files, ".sh", ".bash", ".sbatch")
    scripts += [file for file in files if str(file) in ("dev", ".ci/run")]
    if scripts:
        yield Check(["shellcheck", "--external-sources", *map(str, scripts)], scripts)


def workflow_checks(files: list[Path]) -> Iterator[Check]:
    if workflows := [file for file in files if file.name == "github-actions.yml"]:
        yield Check([str(CACHE / "actionlint/bin/actionlint"), *map(str, workflows)], workflows)


def fingerprint(check: Check) -> str:
    digest = hashlib.sha256(" ".join(check.command).replace(str(ROOT), "").encode())
    for file in check.inputs:
        digest.update(hashlib.sha256(file.read_bytes() if file.is_file() else b"").digest())
    version = check.version or [check.command[0], "--version"]
    tool = subprocess.run(version, capture_output=True).stdout
    digest.update(tool.partition(b"\n")[0])
    return digest.hexdigest()


def passes(check: Check) -> bool:
    stamp = CACHE / "lint" / fingerprint(check)
    if stamp.exists():
        return True
    result = subprocess.run(
        check.command,
        cwd=check.folder,
        env={**os.environ, "NODE_PATH": str(NODE_MODULES), **check.env},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if result.returncode != 0 or (check.must_be_silent and result.stdout):
        print(f"--- {shlex.join(check.command)[:120]}\n{result.stdout}", flush=True)
        return False
    stamp.parent.mkdir(parents=True, exist_ok=True)
    stamp.touch()
    return True


def reformat(files: list[Path]) -> None:
    if sources := with_suffix(files, *C_FAMILY, ".java"):
        subprocess.run(["clang-format-19", "-i", *sources], check=True)
    if sources := with_suffix(files, ".go"):
        subprocess.run(["gofmt", "-w", *sources], check=True)
    if sources := with_suffix(files, ".rs"):
        subprocess.run(["rustfmt", *sources], check=True)
    if scripts := with_suffix(files, ".py"):
        ruff = PYTHON_TOOLS / "ruff"
        subprocess.run([ruff, "check", "--quiet", "--select", "I", "--fix", *scripts], check=True)
        subprocess.run([ruff, "format", "--quiet", *scripts], check=True)


def main(arguments: list[str]) -> int:
    chosen = [Path(name) for name in arguments if name != "--format"]
    if missing := [str(path) for path in chosen if not path.exists()]:
        print(f"lint: no such file: {', '.join(missing)}", file=sys.stderr)
        return 2
    files = [
        file
        for file in project_files()
        if not chosen or any(file.is_relative_to(path) for path in chosen)
    ]
    if "--format" in arguments:
        reformat(files)
        return 0
    languages = (
        python_checks,
        javascript_checks,
        go_checks,
        rust_checks,
        java_checks,
        shell_checks,
        workflow_checks,
        c_checks,
    )
    checks = [check for language in languages for check in language(files)]
    with ThreadPoolExecutor(int(os.environ.get("JOBS", len(os.sched_getaffinity(0))))) as pool:
        results = list(pool.map(passes, checks))
        waiting = [one for one in pool.map(tidy.pending, c_units(files)) if one]
        results += pool.map(tidy.passes, tidy.grouped(waiting))
    failures = results.count(False)
    print(f"lint: {len(results) - failures} of {len(results)} checks passed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
