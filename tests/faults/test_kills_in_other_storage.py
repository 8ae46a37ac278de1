"""SIGKILL at random, while a database host and two rewriting hosts are typed into, rewound and forked."""

import itertools
import random
import threading
import time

import pytest

from tests.faults.checks import assert_all_captured, assert_stores_sound, ids_in
from tests.support.home import wait_for
from tests.support.more_sessions import CopilotSession, CursorSession, OpenCodeSession, opencode_database
from tests.support.sessions import CHORE, GOOD_CALLS, PROPOSAL

pytestmark = pytest.mark.stress


def opencode_steps(home, db):
    """Each step types one good call. No session has the same one twice, which would be one moment."""
    while True:
        session = OpenCodeSession(db)
        yield session.say(GOOD_CALLS[0], agent=PROPOSAL)
        session.say(CHORE).rewind()
        yield session.say(GOOD_CALLS[1], agent="I will write the migration.")
        yield session.fork().say(GOOD_CALLS[2], agent="I will cache it.")


def copilot_steps(home, db):
    while True:
        session = CopilotSession(home.path)
        for text in GOOD_CALLS[:3]:
            yield session.say(text, agent=PROPOSAL)
            session.say(CHORE).rewind()


def cursor_steps(home, db):
    """Its times are to the minute, and the same words in the same minute are taken for a copied chat."""
    for number in itertools.count():
        session = CursorSession(home.path)
        yield session.say(f"Don't cache response {number}, because the prices change every minute.")
        yield session.say(f"Don't delete column {number}, because the report still reads it.", agent=PROPOSAL)


@pytest.mark.parametrize("kills", [8, pytest.param(100, marks=[pytest.mark.soak, pytest.mark.timeout(3600)])])
def test_random_kills_lose_and_double_nothing(home, kills):
    chance, done, said = random.Random(kills), threading.Event(), []
    home.setup()

    def type_away(db):
        hosts = [steps(home, db) for steps in (opencode_steps, copilot_steps, cursor_steps)]
        while not done.wait(0.7):
            said.extend(map(next, hosts))

    with opencode_database(home.path) as db:
        writer = threading.Thread(target=type_away, args=(db,))
        writer.start()
        try:
            for _ in range(kills):
                before = len(ids_in(home.sidecar))
                home.start()
                if chance.random() < 0.7:  # mostly while captures are being written, sometimes while reading
                    wait_for(lambda before=before: len(ids_in(home.sidecar)) > before)
                time.sleep(chance.random() * 0.2)
                home.kill()
                assert_stores_sound(home)
        finally:
            done.set()
            writer.join()
        home.start()
        wait_for(lambda: len(ids_in(home.sidecar)) >= len(said), timeout=30 + len(said) / 5, what="the backlog")
        assert_all_captured(home, len(said))
    assert {capture["session"]["host"] for capture in home.captures()} == {"opencode", "copilot-cli", "cursor"}
