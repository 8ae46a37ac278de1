"""SIGKILL at each step of a write, and at random."""

import contextlib
import random
import threading
import time

import pytest

from tests.faults.checks import assert_all_captured, assert_stores_sound, ids_in, whole_lines
from tests.support import faulty
from tests.support.home import wait_for
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, PROPOSAL, Session


def kill_at_each_step(home, act, check):
    """Runs `act` with a kill at its first step, then its second, and so on until it gets through. Returns how many."""
    home.start(faulty.command())
    for step in range(1, 100):
        with contextlib.suppress(OSError):  # the daemon dies under the request
            act(lambda step=step: faulty.arm(home, "kill", step))
        killed = faulty.has_fired(home)
        faulty.disarm(home)
        if killed:
            assert home.daemon.wait(10) == -9
            assert_stores_sound(home)
            home.start(faulty.command())
        home.caught_up()
        check(step)
        if not killed:
            return step - 1
    raise AssertionError("it never got through")


@pytest.fixture
def ready(home):
    (home.path / ".claude/projects").mkdir(parents=True)
    home.setup()
    return home


def test_a_kill_at_each_step_of_a_capture_leaves_it_there_once(ready):
    def capture(arm):
        arm()
        Session(ready).say(GOOD_CALL, agent=PROPOSAL)
        ready.caught_up()

    assert kill_at_each_step(ready, capture, check=lambda step: assert_all_captured(ready, step)) >= 6


def kill_at_random(home, kills, seed):
    chance, done, said = random.Random(seed), threading.Event(), []

    def type_away(number):
        while not done.wait(0.6):
            said.append(Session(home, cwd=home.path / f"code/{number}").say(GOOD_CALLS[number]))

    writers = [threading.Thread(target=type_away, args=(number,)) for number in range(4)]
    for writer in writers:
        writer.start()
    try:
        for _ in range(kills):
            before = len(ids_in(home.sidecar))
            home.start()
            if chance.random() < 0.8:  # mostly while captures are being written, sometimes during start-up work
                wait_for(lambda before=before: len(ids_in(home.sidecar)) > before)
            time.sleep(chance.random() * 0.1)
            home.kill()
            assert_stores_sound(home)
    finally:
        done.set()
        for writer in writers:
            writer.join()
    home.start()
    assert_all_captured(home, len(said))


def test_random_kills_lose_and_double_nothing(ready):
    kill_at_random(ready, kills=10, seed=1)


@pytest.mark.soak
@pytest.mark.timeout(3600)
def test_two_hundred_random_kills_lose_and_double_nothing(ready):
    kill_at_random(ready, kills=200, seed=2)


@pytest.mark.parametrize("action", ["drop", "edit", "forget"])
def test_a_kill_at_each_step_of_a_rewrite_leaves_it_done_or_undone(ready, action):
    summary, state = "Stopped a second attempt at a payment", {}

    def act(arm):
        before = set(ids_in(ready.sidecar))
        Session(ready).say(GOOD_CALL)
        ready.caught_up()
        (id,) = set(ids_in(ready.sidecar)) - before
        state.update(id=id, others=before, acknowledged=False)
        arm()
        if action == "forget":
            ready.call("forget", ids=[id], confirm=True)
        else:
            ready.call("review", **{"drop": {"drop": [id]}, "edit": {"edit": {id: {"summary": summary}}}}[action])
        state["acknowledged"] = True

    def check(_):
        assert_stores_sound(ready)
        entries = {entry["id"]: entry for entry in whole_lines(ready.store)}
        assert entries.keys() == set(ids_in(ready.sidecar)) >= state["others"]
        assert list(ready.path.glob(".agents*/.*goodcall-tmp")) == []
        if action == "edit":
            assert not state["acknowledged"] or entries[state["id"]]["summary"] == summary
            assert state["id"] in entries
        else:
            assert not state["acknowledged"] or state["id"] not in entries
            assert (state["id"] in entries) == (state["id"] in [item["id"] for item in ready.call("queue")])

    assert kill_at_each_step(ready, act, check) >= 8
