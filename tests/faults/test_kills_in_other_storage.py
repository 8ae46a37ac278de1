"""SIGKILL at random, while a database host and two rewriting hosts are typed into, rewound and forked."""

import itertools

import pytest

from tests.faults.random_kills import kill_at_random
from tests.support.more_sessions import CopilotSession, CursorSession, OpenCodeSession, opencode_database
from tests.support.sessions import CHORE, GOOD_CALLS, PROPOSAL

pytestmark = pytest.mark.stress


def opencode_steps(db):
    """Each step types one good call. No session has the same one twice, which would be one moment."""
    while True:
        session = OpenCodeSession(db)
        yield session.say(GOOD_CALLS[0], agent=PROPOSAL)
        session.say(CHORE).rewind()
        yield session.say(GOOD_CALLS[1], agent="I will write the migration.")
        yield session.fork().say(GOOD_CALLS[2], agent="I will cache it.")


def copilot_steps(home):
    while True:
        session = CopilotSession(home.path)
        for text in GOOD_CALLS[:3]:
            yield session.say(text, agent=PROPOSAL)
            session.say(CHORE).rewind()


def cursor_steps(home):
    """Its times are to the minute, and the same words in the same minute are taken for a copied chat."""
    for number in itertools.count():
        session = CursorSession(home.path)
        yield session.say(f"Don't cache response {number}, because the prices change every minute.")
        yield session.say(f"Don't delete column {number}, because the report still reads it.", agent=PROPOSAL)


@pytest.mark.parametrize("kills", [8, pytest.param(100, marks=[pytest.mark.soak, pytest.mark.timeout(900)])])
def test_random_kills_lose_and_double_nothing(home, kills):
    home.setup()
    with opencode_database(home.path) as db:
        kill_at_random(home, [opencode_steps(db), copilot_steps(home), cursor_steps(home)], kills)
    assert {capture["session"]["host"] for capture in home.captures()} == {"opencode", "copilot-cli", "cursor"}
