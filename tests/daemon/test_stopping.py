"""A signal ends the daemon, whatever it is doing."""

import fcntl
import signal
import sys

import psutil
import pytest

from tests.faults.checks import assert_all_captured
from tests.support import processes
from tests.support.home import json_lines, wait_for
from tests.support.sessions import GOOD_CALL, Session

WITH_A_SHORT_TIMEOUT = """
from goodcall.client.main import main
from goodcall.server import stop_signals

stop_signals._GRACE_SECONDS = 1
raise SystemExit(main())
"""


def logged(home):
    return json_lines((home.state / "daemon.log").read_text())


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_ends_it_cleanly(running, number):
    running.daemon.send_signal(number)

    assert running.daemon.wait(30) == 0
    assert not (running.state / "goodcall.sock").exists()
    assert logged(running)[-1]["event"] == "stopped"


@pytest.mark.unforked
def test_a_detector_that_hangs_does_not_hold_up_the_stop_and_its_turn_is_not_lost(running):
    Session(running).say(GOOD_CALL)
    running.caught_up()
    (detector,) = running.children()
    detector.suspend()
    Session(running).say(GOOD_CALL)
    wait_for(lambda: running.call("status")["backlog"]["unscreened_turns"])

    assert running.stop() == 0

    assert [entry["event"] for entry in logged(running)] == ["started", "captured", "stopped"]
    assert not detector.is_running()
    running.start()
    assert_all_captured(running, 2)


def test_a_start_that_is_stuck_is_ended_and_the_log_says_where(home):
    home.setup()
    command = [sys.executable, "-c", WITH_A_SHORT_TIMEOUT, "run"]
    with (home.state / "state.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        home.daemon = processes.start(command, env=home.env, cwd=home.path, forked=home.forks)
        daemon = psutil.Process(home.daemon.pid)
        wait_for(lambda: any(file.path.endswith("daemon.lock") for file in daemon.open_files()))

        assert home.stop() == 0

    (forced,) = [entry for entry in logged(home) if entry["event"] == "stop_forced"]
    assert "only_instance" in forced["threads"]["MainThread"]
    Session(home).say(GOOD_CALL)
    home.start()
    assert_all_captured(home, 1)
