"""The daemon stores the agent's reply beside its turn, whenever it comes."""

from goodcall.store.database import Database
from goodcall.store.turn_index import TurnIndex
from tests.support.sessions import CHORE, GOOD_CALL, Session

TOKEN = "ghp_" + "k3Zq8Lm2Xv7Rt5Yw9Bn4Cd6Fg1Hj0PsAeUoI"


def reply(session, text):
    session.write(session.record("assistant", [{"type": "text", "text": text}]))


def indexed(home):
    database = Database(home.state / "state.db")
    try:
        ids = [id for (id,) in database.rows("SELECT id FROM turns ORDER BY ts")]
        return [(item.turn.text, item.turn.reply) for item in map(TurnIndex(database).get, ids)]
    finally:
        database.close()


def test_a_reply_that_comes_after_a_restart_is_stored_redacted(home):
    home.setup()
    home.start()
    session = Session(home).say(GOOD_CALL)
    home.caught_up()
    home.stop()
    reply(session, f"You're right. I used {TOKEN} to check.")
    home.start()
    home.caught_up()

    [(text, stored)] = indexed(home)
    assert text == GOOD_CALL
    assert stored.startswith("You're right. I used [REDACTED-")
    assert home.files_holding(TOKEN) == []


def test_nothing_that_the_agent_says_to_a_withheld_turn_or_during_a_pause_is_stored(home):
    home.setup()
    home.start()
    first, second = Session(home).say(CHORE), Session(home).say(GOOD_CALL)
    home.caught_up()
    home.run("pause", check=0)
    reply(first, "Pushed to the quokka branch.")
    second.say("the client is called Quokka Ltd")
    home.run("resume", check=0)
    reply(second, "Noted, the quokka account.")
    home.caught_up()

    assert indexed(home) == [(CHORE, ""), (GOOD_CALL, "")]
    assert home.files_holding("quokka") == []


def test_forget_removes_the_reply_and_later_replies_that_quote_the_turn(home):
    home.setup()
    home.start()
    session = Session(home).say(GOOD_CALL).say(CHORE, agent="Agreed, no quokka retries.").say("sum up", agent="Pushed.")
    reply(session, f"You said: {GOOD_CALL}")
    home.caught_up()
    assert indexed(home)[0] == (GOOD_CALL, "Agreed, no quokka retries.")
    home.run("forget", home.json("turns", session.file)[0]["id"], "--yes", check=0)

    assert home.files_holding("quokka") == home.files_holding("idempotent") == []
