"""A turn that the detector fails on is set aside alone. A detector that fails on everything sets nothing aside."""

import sqlite3
from contextlib import closing

import pytest

from tests.faults.checks import assert_all_captured
from tests.support.home import wait_for
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, Session

pytestmark = pytest.mark.stress

POISON = "Don't feed the zebrafish, because the tank is being cleaned."
_IN_THE_CHILD = """
import os, pathlib, sys, time

if "goodcall.capture.screen.worker" in sys.orig_argv:
    from goodcall.moments.judgment import Assessment
    from goodcall.models import child

    def serve(handle, kind, real=child.serve):
        def faulty(request):
            if {condition}:
                {fault}
            return handle(request)

        real(faulty, kind)

    child.serve = serve
"""
FAULTS = {
    "dies": "os._exit(1)",
    "raises": "raise ValueError(repr(request))",
    "answers nonsense": "return [Assessment('none', score=float('nan'))] * len(request.passages)",
}
_WAITS = "while not (pathlib.Path.home() / 'go').exists(): time.sleep(0.02)"


def plant(home, fault="dies", condition="'zebrafish' in repr(request)"):
    """Gives the real detector's process a fault, until the returned file is deleted."""
    file = home.path / "fault/sitecustomize.py"
    file.parent.mkdir()
    file.write_text(_IN_THE_CHILD.format(condition=condition, fault=FAULTS.get(fault, _WAITS)))
    home.env["PYTHONPATH"] = str(file.parent)
    return file


def start(home, **fault):
    """Starts the daemon with a fault planted, and returns the fault's file."""
    (home.path / ".claude/projects").mkdir(parents=True, exist_ok=True)
    home.setup()
    file = plant(home, **fault)
    home.start()
    return file


def poisoned_session(home):
    session = Session(home)
    session.write(b"".join(map(session.exchange, (GOOD_CALL, POISON, GOOD_CALLS[1]))))
    return session


@pytest.mark.parametrize("fault", FAULTS)
def test_a_turn_that_always_fails_is_reported_and_holds_up_no_other(home, fault):
    start(home, fault=fault)
    del home.env["PYTHONPATH"]  # so that commands can be forked
    session = poisoned_session(home)
    home.caught_up()
    session.say(GOOD_CALLS[2])

    assert_all_captured(home, 3)
    status = home.call("status")
    assert (status["counts"]["detector_failures"], status["problems"]) == (1, [])
    said = home.run("status", check=0).stdout
    assert f"{session.file.name}:2: the detector fails on this turn" in said
    assert f"{session.file}:2" in home.run("sweep", session.id, check=3).stderr
    log = (home.state / "daemon.log").read_text()
    assert log.count("detector_failed") == 1 and "zebrafish" not in log + said


def test_a_turn_that_was_set_aside_is_tried_again_only_by_another_version(home):
    fault = start(home)
    poisoned_session(home)
    home.caught_up()
    fault.unlink()
    del home.env["PYTHONPATH"]  # so that the next daemons can be forked

    home.restart()
    assert home.caught_up()["counts"]["detector_failures"] == 1
    home.stop()
    with closing(sqlite3.connect(home.state / "state.db")) as database, database:
        database.execute("UPDATE facts SET value = '0.1' WHERE name = 'detector_version'")
    home.start()

    assert home.caught_up()["counts"]["detector_failures"] == 0
    assert POISON in [capture["user_verbatim"] for capture in home.captures()]


def test_a_detector_that_cannot_work_at_all_loses_nothing(home):
    fault = start(home, condition="True")
    Session(home).say(GOOD_CALL).say(GOOD_CALLS[1])
    wait_for(lambda: (status := home.call("status"))["problems"] and status["backlog"]["unscreened_turns"] == 2)

    fault.unlink()

    assert_all_captured(home, 2)
    assert home.call("status")["damage"] == []


def test_commands_without_the_daemon_name_the_turn_and_go_on(home):
    plant(home)
    session = poisoned_session(home)

    for command in (["scan"], ["gist", "summary"]):
        done = home.run(*command, session.file, check=3)
        assert f"{session.file}:2" in done.stderr and "migration" in done.stdout


def test_turns_are_indexed_while_the_detector_is_still_starting(home):
    go = home.path / "go"
    start(home, fault="waits", condition="True")
    session = Session(home)
    for count, text in enumerate(GOOD_CALLS[:2], 1):
        session.say(text)
        wait_for(lambda count=count: home.call("status")["counts"]["turns"] == count, what="the turn to be indexed")
    assert home.captures() == []

    go.touch()
    assert home.caught_up()["counts"]["captures"] == 2
