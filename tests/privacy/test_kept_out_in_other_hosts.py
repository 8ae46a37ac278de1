"""A paused or forgotten turn does not come back by the ways in which the newer hosts copy and rewrite a session."""

import time

import pytest

from tests.support.more_sessions import CopilotSession, CursorSession, OpenCodeSession, PiSession, opencode_database
from tests.support.sessions import CHORE

PRIVATE = "Don't mention the zebrafish, because that deal is not signed."


@pytest.fixture(params=["opencode", "copilot-cli", "cursor", "pi"])
def session(request, running):
    with opencode_database(running.path) as db:
        kinds = {"copilot-cli": CopilotSession, "cursor": CursorSession, "pi": PiSession}
        made = kinds[request.param](running.path) if request.param in kinds else OpenCodeSession(db)
        yield made.say("Hello there.").say("Write the release notes.", agent="Hello.")


def pause_over_it(home, session):
    home.call("pause")
    time.sleep(0.05)  # a file's time is coarser than the clock
    session.say(PRIVATE, agent="Shall I name the deals?")
    home.call("resume")
    time.sleep(0.05)


def forget_it(home, session):
    session.say(PRIVATE, agent="Shall I name the deals?")
    home.caught_up()
    (capture,) = home.captures()
    home.call("forget", ids=[capture["id"]], confirm=True)


@pytest.mark.parametrize("keep_out", [pause_over_it, forget_it])
def test_it_stays_out_through_a_fork_a_rewind_and_a_rebuild(running, session, keep_out):
    running.caught_up()
    keep_out(running, session)
    # Cursor gives times to the minute, so the later turns of a pause's minute may be withheld too.
    may_lose = 3 if isinstance(session, CursorSession) and keep_out is pause_over_it else 0

    def check(turns):
        assert turns - may_lose <= running.caught_up()["counts"]["turns"] <= turns
        assert running.files_holding("zebrafish") == []

    session.say(CHORE, agent="The zebrafish is left out.")
    fork = session.fork().say("Now the changelog.", agent="Still no zebrafish.")
    check(turns=4)

    fork.rewind()
    fork.say("Now the summary.")
    check(turns=5)

    running.stop()
    for file in running.state.glob("*.db*"):
        file.unlink()
    running.start()
    check(turns=4)


def test_a_forgotten_turn_with_no_time_stays_out_of_a_copy_of_its_chat(running):
    session = CursorSession(running.path)
    queries = (f"<user_query>{text}</user_query>" for text in ("Hello there.", PRIVATE))
    session.records = [{"role": "user", "message": {"content": query}} for query in queries]
    session.say(CHORE)
    running.caught_up()
    (item,) = running.json("queue")
    running.call("forget", ids=[item["id"]], confirm=True)

    session.fork()
    running.caught_up()
    assert running.files_holding("zebrafish") == []
