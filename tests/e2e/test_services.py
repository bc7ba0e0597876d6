"""Services are started, awaited and stopped with the run, and their deaths blame nobody."""

import signal
import socket
import sys
import time
from pathlib import Path

import pytest
from conftest import piped, toml

STAND_IN = [sys.executable, "-B", "-S", str(Path(__file__).with_name("stand_in_service.py"))]


def server(*faults, address="{socket}", **keys):
    start = [*STAND_IN, "serve", address, "diary", *faults]
    return {"name": "db", "start": start, "ready": "socket", **keys}


def client(*flags, address="{db.socket}", **keys):
    return {"needs": ["db"], "pipe": [*STAND_IN, "client", address, *flags], **keys}


def declare(service):
    return "[[service]]\n" + "".join(f"{key} = {toml(value)}\n" for key, value in service.items())


def write_panel(outvote, service, dependant=None, seeds=("some words",), **others):
    """Returns the line of the service's heading."""
    panel = outvote.panel({"a": piped(), "b": piped(), "c": dependant or client(), **others}, seeds)
    text = panel.read_text()
    panel.write_text(text + declare(service))
    return text.count("\n") + 1


def diary(outvote):
    path = outvote.folder / "diary"
    return path.read_text().splitlines() if path.exists() else []


def events(outvote):
    return [line.split()[0] for line in diary(outvote)]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(outvote):
    """Whether the first server's process and folder are."""
    _, pid, path = diary(outvote)[0].split(maxsplit=2)
    try:
        alive = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        alive = False
    return not alive and not Path(path).parent.exists()


def statuses(votes, name="c"):
    return [vote["answers"][name]["status"] for vote in votes]


@pytest.mark.parametrize(
    ("address", "ready"),
    [("socket", "socket"), ("port", "port"), ("socket", [*STAND_IN, "ping", "{socket}"])],
)
def test_a_service_is_awaited_and_then_asked_to_stop(outvote, address, ready):
    service = server("late", address=f"{{{address}}}", ready=ready)
    write_panel(outvote, service, client(address=f"{{db.{address}}}"))
    assert statuses(outvote.votes("seeds", status=0)) == ["ok"]
    assert events(outvote) == ["started", "asked"]


def test_dependants_in_all_jobs_share_one_server_and_nothing_is_left(outvote):
    through_env = client(address="WHERE", env={"WHERE": "{db.folder}/db.{db.port}"})
    write_panel(outvote, server(socket="db.{port}"), d=through_env)
    outvote("run", "--cases", 300, "--jobs", 2, status=0)
    assert outvote.report()["verdicts"]["agree"] == 300
    assert events(outvote) == ["started", "asked"]
    assert is_gone(outvote)


def test_a_service_that_nobody_in_use_needs_is_not_started(outvote):
    write_panel(outvote, server())
    outvote("vote", "seeds", "--only", "a,b", status=0)
    assert diary(outvote) == []


def test_a_team_may_declare_its_service_in_its_own_file(outvote):
    panel = outvote.panel({"a": piped(), "c": client()})
    panel.write_text('include = ["team.toml"]\n' + panel.read_text())
    outvote.write("team.toml", declare(server()))
    assert statuses(outvote.votes("seeds", status=0)) == ["ok"]


def test_a_server_that_will_not_stop_is_killed(outvote):
    write_panel(outvote, server("stubborn", stop_timeout="200ms"))
    outvote("vote", "seeds", status=0)
    assert is_gone(outvote)


def test_a_service_is_stopped_when_another_implementation_cannot_start(outvote):
    write_panel(outvote, server(), d={"pipe": ["./missing"]})
    outvote("vote", "seeds", status=2)
    assert events(outvote) == ["started", "asked"]
    assert is_gone(outvote)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_to_the_oracle_leaves_no_server_and_no_files(outvote, number):
    write_panel(outvote, server())
    with outvote.start("run", "--jobs", 1) as process:
        wait_until(lambda: diary(outvote))
        process.send_signal(number)
        process.communicate(timeout=60)
    wait_until(lambda: is_gone(outvote))
    assert "asked" in events(outvote)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"setup": ["sh", "-c", "echo why; exit 3"]}, "`setup` exited with status 3\n  | why"),
        ({"setup": ["sleep", "600"], "setup_timeout": "50ms"}, "`setup` did not end within 0.05s"),
        ({"start": ["./missing"]}, "missing' does not exist"),
        ({"start": ["sh", "-c", "echo $W; exit 4"], "env": {"W": "why"}}, "was ready\n  | why"),
        ({"start": ["true"]}, "it must stay in the foreground"),
        ({"start": ["sleep", "600"], "start_timeout": "50ms"}, "nothing listens on its socket"),
        ({"ready": ["false"], "start_timeout": "50ms"}, "not ready within 0.05s"),
        ({"socket": "long" * 30}, "too long for a socket"),
    ],
)
def test_a_failure_to_start_is_one_message_with_its_place(outvote, keys, cause):
    line = write_panel(outvote, server(**keys), d=client())
    message = outvote("vote", "seeds", status=2).stderr
    assert message.count(f"outvote.toml:{line}: service 'db' cannot start: ") == 1
    assert cause in message


def test_cases_are_not_sent_to_a_stranger_on_a_fixed_port(outvote):
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        write_panel(outvote, server(port=stranger.getsockname()[1], ready="port"))
        assert "another server listens on port" in outvote("vote", "seeds", status=2).stderr


def test_an_optional_dependant_is_left_out_with_its_service(outvote):
    write_panel(outvote, server(start=["false"]), client(optional=True))
    assert "c is optional and was left out" in outvote("vote", "seeds", status=0).stderr


@pytest.mark.parametrize("flags", [[], ["--refuse"]])
@pytest.mark.parametrize("accident", ["kill once", "leave once"])
def test_a_service_that_goes_down_is_restarted_and_no_answer_is_lost(outvote, flags, accident):
    service = server(setup=["sh", "-c", "echo set-up >> diary"])
    write_panel(outvote, service, client(*flags), seeds=["x", accident, "y"])
    assert statuses(outvote.votes("seeds", status=0)) == ["ok"] * 3
    assert events(outvote).count("started") == 2
    assert events(outvote).count("set-up") == 1


@pytest.mark.parametrize("flags", [[], ["--refuse"]])
def test_a_case_that_kills_the_service_is_named_and_blames_nobody(outvote, flags):
    write_panel(outvote, server(), client(*flags), seeds=["x", "kill", "y"])
    assert statuses(outvote.votes("seeds", status=0)) == ["ok", "absent", "ok"]
    warnings = outvote("vote", "seeds").stderr
    assert "service 'db' went down (exited with status 9)" in warnings
    assert "  | planted last words" in warnings
    assert "The input:\nkill" in warnings


def test_dependants_are_absent_once_their_service_cannot_start_again(outvote):
    write_panel(outvote, server("once"), seeds=["kill", "x"])
    warnings = outvote("run", "--cases", 200, "--jobs", 1, status=2).stderr
    assert warnings.count("absent from here on") == 1
    assert "planted refusal to start again" in warnings
    assert outvote.report()["verdicts"]["agree"] == 200


def test_a_dependant_is_still_blamed_for_its_own_crash(outvote):
    write_panel(outvote, server(), piped("crash=X", needs=["db"]), seeds=["X"])
    assert outvote.votes("seeds", status=1)[0]["outliers"] == ["c"]
    assert events(outvote) == ["started", "asked"]


@pytest.mark.parametrize(
    ("service", "dependant", "cause"),
    [
        (server(redy="port"), client(), '"ready"'),
        (server(ready="soon"), client(), 'ready must be "socket", "port" or a command'),
        (server(name="d b"), client(), "letters, digits"),
        (server(socket="/run/db"), client(), "socket must be a file name"),
        (server(), client(needs=["dv"]), 'no service "dv"; the nearest is "db"'),
        (server(), client(needs=[]), 'uses {db.socket}: add needs = ["db"]'),
        (server(), client(address="{bd.socket}"), 'no service "bd"; the nearest is "db"'),
        (server(), client(address="{db.sock}"), "has a folder, a socket and a port"),
    ],
)
def test_a_mistake_in_the_panel_is_named_before_anything_starts(outvote, service, dependant, cause):
    write_panel(outvote, service, dependant)
    message = outvote("vote", "seeds", status=2).stderr
    assert "outvote.toml:" in message
    assert cause in message
    assert diary(outvote) == []
