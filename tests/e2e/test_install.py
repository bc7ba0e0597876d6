"""What `cmake --install` leaves works by itself, from wherever it is moved to."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT

needs_plain_build = pytest.mark.skipif(
    bool(os.environ.get("OUTVOTE_SANITIZE")),
    reason="sanitized libraries do not link into a user's plain program",
)


def run(*command, status=0, cwd=None, **env):
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("OUTVOTE")}
    done = subprocess.run(
        command, cwd=cwd, env={**inherited, **env}, capture_output=True, text=True, timeout=800
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", Path(PROGRAM).parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def commands(prefix):
    listing = run(prefix / "bin/outvote", "--help").partition("Commands:")[2]
    names = re.findall(r"^  (\w+)", listing, re.MULTILINE)
    assert "run" in names
    return names


def build_against(prefix, source):
    build = prefix.parent / source.name
    run("cmake", "-S", source, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)
    return build


@pytest.fixture(scope="module")
def example(prefix):
    """The build folder of the installed example, built against the installed package."""
    return build_against(prefix, prefix / "share/doc/outvote/docs/examples/library")


def test_init_run_and_report_work_with_an_ffi_adapter_on_the_installed_header(prefix, tmp_path):
    program = prefix / "bin/outvote"
    run(program, "init", cwd=tmp_path)
    library = [ROOT / "tests/e2e/planted.c", "-o", tmp_path / "echo.so"]
    run("cc", "-shared", "-fPIC", f"-I{prefix}/include", *library)
    with (tmp_path / "outvote.toml").open("a") as panel:
        panel.write('[[implementation]]\nname = "echo"\nffi = "echo.so"\nvotes = false\n')
    run(program, "run", "--cases", "5", "--jobs", "1", cwd=tmp_path, status=1)
    summary = run(program, "report", cwd=tmp_path, status=1)
    assert "planted" in summary
    assert "echo" in summary


@needs_plain_build
def test_the_debian_package_names_its_libraries_and_runs_by_itself(tmp_path):
    run("cpack", "--config", Path(PROGRAM).with_name("CPackConfig.cmake"), "-B", tmp_path)
    (package,) = tmp_path.glob("outvote_*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends")
    for library in ("libcpp-httplib", "libfmt", "libre2", "libsqlite3", "libstdc++6"):
        assert library in depends
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    program = tmp_path / "root/usr/bin/outvote"
    run(program, "init", tmp_path / "demo")
    assert "planted" in run(program, "run", "--cases", "5", cwd=tmp_path / "demo", status=1)


def test_no_installed_text_points_back_at_the_checkout(prefix):
    files = [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc"), *prefix.rglob("*.1")]
    assert files
    assert [file for file in files if str(ROOT) in file.read_text()] == []


def test_every_header_that_an_installed_one_includes_is_installed(prefix):
    folder = prefix / "include/outvote"
    texts = [header.read_text() for header in folder.rglob("*.h*")]
    included = {name for text in texts for name in re.findall(r'#include "(.+)"', text)}
    assert included
    assert [name for name in included if not (folder / name).exists()] == []


@pytest.mark.parametrize(
    "version, wanted, status", [("0.2.0", "0.1", 0), ("3.0.0", "0.1", 0), ("0.2.0", "0.3", 1)]
)
def test_a_later_version_satisfies_a_request_for_an_earlier_one_only(
    prefix, tmp_path, version, wanted, status
):
    (folder,) = prefix.rglob("cmake/outvote")
    today = run(prefix / "bin/outvote", "--version").split()[-1]
    text = (folder / "outvoteConfigVersion.cmake").read_text()
    assert today in text
    (tmp_path / "outvoteConfigVersion.cmake").write_text(text.replace(today, version))
    (tmp_path / "outvoteConfig.cmake").touch()
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(user NONE)\n"
        f"find_package(outvote {wanted} REQUIRED PATHS . NO_DEFAULT_PATH)\n"
    )
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", "-G", "Ninja", status=status)


def test_the_helpers_and_the_licence_are_installed(prefix):
    for name in ("outvote.py", "outvote.cjs", "outvote.rs", "outvote_pipe.h", "go/outvote.go"):
        assert (prefix / "share/outvote/sdk" / name).is_file()
    assert "MIT License" in (prefix / "share/doc/outvote/copyright").read_text()


def test_the_man_page_lists_exactly_the_programs_commands(prefix, commands):
    page = (prefix / "share/man/man1/outvote.1").read_text()
    section = page.partition(".SH COMMANDS")[2].partition(".SH")[0]
    assert sorted(re.findall(r"\.TP\n\.B (\w+)", section)) == sorted(commands)


def test_completion_offers_commands_and_their_flags_and_leaves_files_to_bash(prefix, commands):
    def complete(*words):
        script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                    _outvote "$1" "${!#}"; echo "${COMPREPLY[@]}" """
        completion = prefix / "share/bash-completion/completions/outvote"
        return run("bash", "-c", script, completion, prefix / "bin/outvote", *words).split()

    assert complete("") == commands
    assert complete("ch") == ["check"]
    assert complete("--v") == ["--version"]
    assert complete("run", "--time", "5s", "--se") == ["--seed"]
    assert complete("check", "--se") == []
    assert complete("vote", "ch") == []


@needs_plain_build
def test_the_library_example_votes_runs_a_campaign_and_writes_its_reports(example, tmp_path):
    output = run(example / "numbers", tmp_path / "out", cwd=tmp_path, status=1)
    assert output.startswith("from_chars is outvoted on +1\n")
    assert "5,000 cases" in output
    assert "from_chars" in (tmp_path / "out/ranking.md").read_text()


@needs_plain_build
def test_pkg_config_gives_all_that_the_libraries_need(prefix, example, tmp_path):
    (module,) = prefix.rglob("outvote.pc")
    flags = run("pkg-config", "--cflags", "--libs", "outvote", PKG_CONFIG_PATH=str(module.parent))
    flags = shlex.split(flags)
    run("c++", "-std=c++20", "-MM", *flags, ROOT / "docs/examples/library/numbers.cpp")
    (unit,) = example.rglob("numbers.cpp.o")
    # Whole archives, so that the parts which the example does not use must link too.
    archives = ["-Wl,--whole-archive", *sorted(prefix.rglob("*.a")), "-Wl,--no-whole-archive"]
    run("c++", unit, *archives, *flags, "-o", tmp_path / "numbers")
    assert "5,000 cases" in run(tmp_path / "numbers", cwd=tmp_path, status=1)
