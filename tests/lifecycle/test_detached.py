import fcntl
import json
import os
import shutil
import signal
import sys
import time
import types
from concurrent.futures import ThreadPoolExecutor

import pytest

from goodcall.admin.service import control, process
from goodcall.errors import GoodcallError
from goodcall.locations import locate


def test_without_consent_start_points_to_setup_and_nothing_is_written(new_machine):
    assert "goodcall setup" in new_machine.run("start", status=1)
    assert "goodcall setup" in new_machine.run("service", "install", status=1)
    assert "not running" in new_machine.run("stop")
    assert "No service was installed" in new_machine.run("service", "uninstall")
    assert not new_machine.state_dir.exists()


def test_start_restart_and_stop_with_no_service_manager(machine):
    assert "no usable service manager" in machine.run("service", "install")
    first = machine.daemon_pid()
    assert os.getsid(first) == first
    assert f"already running (pid {first})" in machine.run("start")
    machine.run("restart")
    assert machine.daemon_pid() not in (first, None)
    assert machine.run("stop") == "Stopped the daemon.\n"
    assert machine.daemon_pid() is None
    assert machine.run("stop") == "The daemon is not running.\n"


def test_starts_at_the_same_time_end_with_one_daemon(machine):
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(machine.run, ["start"] * 3))
    assert all(f"(pid {machine.daemon_pid()})" in answer for answer in answers)
    assert machine.run("stop") == "Stopped the daemon.\n"
    assert machine.daemon_pid() is None


def test_a_killed_daemons_leftovers_do_not_block_a_start(machine):
    machine.run("start")
    killed = machine.daemon_pid()
    os.kill(killed, signal.SIGKILL)
    machine.run("start")
    assert machine.daemon_pid() not in (killed, None)


def test_a_frozen_daemon_is_ended_with_a_signal(machine):
    machine.run("start")
    os.kill(machine.daemon_pid(), signal.SIGSTOP)
    assert "ended with a signal" in machine.run("stop")
    assert "Started" in machine.run("start")


def test_a_process_that_only_holds_the_lock_is_never_signalled(machine, monkeypatch):
    monkeypatch.setattr(os, "environ", machine.env)
    monkeypatch.setattr(time, "monotonic", iter(range(0, sys.maxsize, 10)).__next__)
    with (machine.state_dir / "daemon.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(GoodcallError, match="left alone"):
            process.end(locate())
    monkeypatch.undo()


def test_a_bad_config_is_named_and_does_not_cost_the_running_daemon(machine):
    machine.run("start")
    running = machine.daemon_pid()
    (machine.state_dir / "config.toml").write_text("skip_repos = 3\n")
    assert "skip_repos" in machine.run("restart", status=2)
    assert machine.daemon_pid() == running
    machine.run("stop")
    assert "skip_repos" in machine.run("start", status=2)


def test_a_daemon_that_dies_at_once_has_its_reason_shown(machine):
    (machine.state_dir / "goodcall.sock").mkdir()
    message = machine.run("start", status=1)
    assert "did not start" in message
    assert "goodcall.sock" in message


def test_a_failed_start_on_a_full_disk_says_so(machine, monkeypatch):
    (machine.state_dir / "goodcall.sock").mkdir()
    monkeypatch.setattr(os, "environ", machine.env)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: types.SimpleNamespace(free=0))
    with pytest.raises(GoodcallError, match=r"the disk that holds .* is full"):
        control.start(locate())
    monkeypatch.undo()


def test_each_command_tells_a_script_how_things_stand(new_machine):
    def outcome(*arguments):
        return json.loads(new_machine.run(*arguments, "--json"))

    set_up = outcome("setup", "--yes", "--no-service")
    assert (set_up["running"], set_up["service"], set_up["store"]) == (False, None, str(new_machine.home.store))
    for starts, stops in (
        (["start"], ["stop"]),
        (["restart"], ["uninstall"]),
        (["service", "install"], ["service", "uninstall"]),
    ):
        started = outcome(*starts)
        assert (started["running"], started["pid"]) == (True, new_machine.daemon_pid())
        assert outcome(*stops)["pid"] is None
