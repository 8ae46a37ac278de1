import pytest
from hypothesis import given
from hypothesis import strategies as st

from goodcall.moments.titles import given_title, title_of
from goodcall.turn import AgentMove
from tests.wording.turns import make_turn

CHAT = "Thanks, I read through all of it on the train this morning, and it took a little while to get to the end. "
CALL = "We shouldn't keep sessions in process memory, because every deploy would sign the customers out."


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("ok, so don't cache the token,\nbecause it expires", "don't cache the token, because it expires"),
        (f"{CHAT}\n\n{CALL} Then can you please run the linter again and show me whatever it prints?", CALL),
        (
            "don't edit /home/dev/projects/shop/src/generated/schema.ts, the build overwrites it",
            "don't edit …/schema.ts, the build overwrites it",
        ),
        ("don't \x1b[2Jclear the screen", "don't \ufffd[2Jclear the screen"),
    ],
)
def test_the_title_is_the_users_decisive_words(text, title):
    assert title_of(make_turn(text)) == title


def test_pasted_words_are_no_title():
    turn = make_turn(f"{CALL}\nthat advice is wrong for us", pastes=((0, len(CALL)),))
    assert title_of(turn) == "that advice is wrong for us"


def test_a_bare_answer_is_titled_by_its_question():
    turn = make_turn("no", agent=AgentMove("The plan is ready.\nShall I drop the table?"))
    assert title_of(turn) == "“no”, in answer to: Shall I drop the table?"


@given(st.text(max_size=400) | st.lists(st.sampled_from([*(CHAT + CALL).split(), "\n", "語" * 90])).map(" ".join))
def test_any_turn_has_one_line_of_10_to_140_characters(text):
    title = title_of(make_turn(text))
    assert 10 <= len(title) <= 140
    assert "\n" not in title


def test_a_models_title_is_redacted_and_brought_to_length():
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"
    assert token not in given_title(f"Rotate\n{token} first")
    assert len(given_title(CALL * 3)) <= 140
    assert [given_title("short"), given_title(None)] == [None, None]
