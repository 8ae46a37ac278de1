"""A huge paste is kept in part, so it cannot hold up other sessions."""

import pytest

from goodcall.transcripts.shortening import CUT, LONGEST_TURN, shortened
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, Session


def log(lines):
    return "\n".join(f"2026-03-01 10:00:00 INFO worker handled request {number} in 7 ms" for number in range(lines))


def test_a_turn_at_the_limit_is_whole():
    assert shortened("a" * LONGEST_TURN, ((3, 9),)) == ("a" * LONGEST_TURN, ((3, 9),))


def test_a_longer_turn_keeps_whole_lines_from_both_ends():
    lines = ["look:", *log(10_000).split("\n"), "why?"]

    text, _ = shortened("\n".join(lines), ())

    head, tail = (part.split("\n") for part in text.split(CUT))
    assert LONGEST_TURN - 200 < len(text) <= LONGEST_TURN
    assert (head, tail) == (lines[: len(head)], lines[-len(tail) :])


@pytest.mark.parametrize(("count", "lines", "are_all_kept"), [(2, 10_000, True), (3000, 3, False), (300, 99, False)])
def test_words_between_marked_pastes_stay_apart_from_them(count, lines, are_all_kept):
    unit, typed = log(lines), " and then "
    pastes = tuple((at * len(unit + typed), at * len(unit + typed) + len(unit)) for at in range(count))

    text, moved = shortened((unit + typed) * count, pastes)

    edges = [*(edge for paste in moved for edge in paste), len(text)]
    between = {text[start:end].replace(CUT, "").strip() for start, end in zip(edges[1::2], edges[2::2], strict=True)}
    assert len(text) <= LONGEST_TURN
    assert between - {""} == {"and then"}
    assert (len(moved) == count) is are_all_kept


def test_a_call_with_a_paste_of_twenty_megabytes_is_captured_short(running):
    Session(running).say(f"{GOOD_CALL}\n\n{log(320_000)}")
    Session(running).say(GOOD_CALLS[1])
    running.caught_up()

    huge, other = sorted((line["user_verbatim"] for line in running.captures()), key=len, reverse=True)
    assert other == GOOD_CALLS[1]
    assert huge.startswith(GOOD_CALL)
    assert huge.endswith("request 319999 in 7 ms")
    assert len(huge) <= LONGEST_TURN
