"""A turn that is typed again in its session is one moment."""

import pytest

from goodcall.moments.resends import is_retyped
from tests.support.sessions import GOOD_CALL, PROPOSAL, Session
from tests.wording.turns import make_turn

CALL = "Don't cache the import totals, because the prices change every 5 minutes."


@pytest.mark.parametrize(
    ("again", "is_same"),
    [
        (CALL, True),
        ("do not cache the import totals because the prices change every 5 minutes", True),
        (CALL.replace("prices", "pirces"), True),
        (CALL.replace("totals", "total").replace("the prices", "our prices"), True),
        (f"Sorry, I meant: {CALL} Thanks!", True),
        (CALL.replace("import", "export"), False),
        (CALL.replace("totals", "headers"), False),
        (CALL.replace("5", "9"), False),
        (CALL.replace("Don't c", "C"), False),
        (f"{CALL} Also move the tax rules to the billing module, since two teams edit them and keep colliding.", False),
    ],
)
def test_small_changes_are_told_from_another_decision(again, is_same):
    assert is_retyped(make_turn(CALL), make_turn(again)) is is_same
    assert is_retyped(make_turn(again), make_turn(CALL)) is is_same


@pytest.mark.parametrize("days_ago", [0, 2])
def test_the_first_typing_is_the_moment_whether_live_or_history(running, days_ago):
    session = Session(running, days_ago=days_ago).say(GOOD_CALL, agent=PROPOSAL)
    session.say(f"I said, {GOOD_CALL.replace('charge', 'chrage')}", agent="Adding the retry now.")
    elsewhere = Session(running, days_ago=days_ago).say(GOOD_CALL, agent=PROPOSAL)
    running.caught_up()

    expected = [(session.id, GOOD_CALL), (elsewhere.id, GOOD_CALL)]
    assert [(item["session"], item["excerpt"]) for item in running.json("queue")] == expected
    assert [(row["session"], row["text"]) for row in running.json("scan", session.file, elsewhere.file)] == expected
