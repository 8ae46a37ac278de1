"""The review screen, through a real pseudo-terminal."""

import re
import signal
import termios

import pytest

from tests.models.answers import says
from tests.review.reviews import SUMMARY, WHY, ids_in, one_episode, session_with, stored, waiting
from tests.review.screens import Display
from tests.support.mock_model import MockModel
from tests.support.sessions import CHORE, GOOD_CALL, GOOD_CALLS, PROPOSAL, Session

DOWN, RIGHT, ESCAPE, ERASE_LINE = "\x1b[B", "\x1b[C", "\x1b", "\x15"
HANDED_BACK = "\x1b[?1049l"


def test_a_days_review_is_a_few_keys(running):
    _, (first, dropped, promoted, _) = session_with(running, doubts=2, days_ago=1)
    with Display(running, "review", columns=160) as terminal:
        frame = terminal.shows("CANDIDATES", "? help")
        assert GOOD_CALL in frame and PROPOSAL in frame and "(swept)" in frame
        assert frame.count("○ candidate ") == 2

        terminal.press("\rdpf")
        terminal.shows("discard 1 undecided item?")
        terminal.press("y")
        terminal.shows("2 captures from ~/code/shop — no rule")
        terminal.press("\r")

        assert terminal.finish() == 0
        terminal.expect("2 kept, 1 dropped, 1 discarded. Nothing awaits review.")
    assert ids_in(running.captures()) == [first, promoted]
    assert "was dropped" in running.run("review", "--keep", dropped, check=1).stderr


def test_finishing_says_when_only_repeats_are_left(running):
    one_episode(running)
    with Display(running, "review") as terminal:
        terminal.shows("help")
        terminal.press("aa")
        terminal.shows("No confirmed item is undecided.")
        terminal.press("f")
        terminal.shows("discard 1 repeat (↳)?")
        terminal.press("y\r")

        assert terminal.finish() == 0
    assert (len(running.captures()), waiting(running)) == (1, [])


def test_shortcuts_undo_other_sessions_and_quitting_half_way(running):
    _, (older, untouched) = session_with(running, days_ago=2)
    _, (first, second, candidate) = session_with(running, doubts=1, days_ago=1)
    with Display(running, "review") as terminal:
        terminal.shows("session 1 of 2")
        terminal.press(f"duaxu{RIGHT}dq")

        assert terminal.finish() == 0
    assert stored(running) == [first, second]
    assert waiting(running) == [untouched, candidate]
    assert not running.request("review", keep=[older])["ok"]


def test_a_refused_edit_names_the_word_and_keeps_the_typing(running):
    session_with(running, calls=1)
    with Display(running, "review") as terminal:
        terminal.shows("help")
        terminal.press(f"e{ERASE_LINE}{SUMMARY} at Stripe\t{ERASE_LINE}\x1b[200~{WHY}\n\x1b[201~\r")
        terminal.shows("“Stripe” is a name")
        terminal.press("\x17\x17\r")
        terminal.shows("Kept.")
        terminal.press("c3")
        terminal.shows("Kept as bug-catch")
        terminal.press(f"e{ERASE_LINE}\r")
        terminal.shows("“Summary” cannot be empty.")
        terminal.press("Never saved")
        terminal.shows("Never saved", "cancel")
        terminal.press(ESCAPE)
        terminal.shows("help")

    (entry,) = running.entries()
    assert (entry["summary"], entry["why_it_was_good"], entry["category"]) == (SUMMARY, WHY, "bug-catch")


def test_the_model_words_an_item_on_request(running):
    session_with(running, calls=1, days_ago=1)
    with Display(running, "review") as terminal:
        terminal.shows("help")
        terminal.press("w")
        terminal.shows("no language model is chosen")
        with MockModel(says(summary=SUMMARY, why_it_was_good=WHY)).serve(running):
            terminal.press("w")
            terminal.shows(SUMMARY)
        terminal.press("yq")
        terminal.finish()

    assert running.entries()[0]["summary"] == SUMMARY


def test_skipping_a_repo_offers_to_forget_its_older_entries(running):
    shop = running.repo("shop", "git@github.com:acme/shop.git")
    older, _ = session_with(running, calls=1, cwd=shop)
    running.call("review", session=older.id, finish=True)
    session_with(running, cwd=shop)
    with Display(running, "review") as terminal:
        terminal.shows("✓ live")
        terminal.press("fsy")
        terminal.shows("Also forget its 1 older entry")
        assert len(stored(running)) == 1
        terminal.press("y")

        assert terminal.finish() == 0
    assert stored(running) == []


def test_the_best_across_sessions_are_finished_without_touching_the_rest(running):
    _, (first, candidate) = session_with(running, calls=1, doubts=1, days_ago=2)
    _, (second,) = session_with(running, calls=1, days_ago=1)
    with Display(running, "review", "--top", "2") as terminal:
        terminal.shows("best 2")
        terminal.press("afpy")

        assert terminal.finish() == 0
    assert {entry["id"]: entry["anonymized"] for entry in running.entries()} == {first: False, second: False}
    assert waiting(running) == [candidate]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_restores_the_terminal_and_loses_no_decision(running, number):
    _, (_, other) = session_with(running)
    with Display(running, "review") as terminal:
        terminal.shows("help")
        assert not termios.tcgetattr(terminal._master)[3] & termios.ECHO
        terminal.press("d")
        terminal.shows("Dropped.")
        terminal.process.send_signal(number)

        assert terminal.finish() == 128 + number
        terminal.expect(HANDED_BACK)
        assert termios.tcgetattr(terminal._master)[3] & termios.ECHO
    assert stored(running) == [other]


def test_the_screen_outlives_a_daemon_that_stops(running):
    _, (id,) = session_with(running, calls=1, days_ago=1)
    with Display(running, "review") as terminal:
        terminal.shows("help")
        running.stop()
        terminal.press("y")
        terminal.shows("the daemon is not running")
        running.start()
        terminal.press("yq")

        assert terminal.finish() == 0
    assert stored(running) == [id]


def test_a_paste_presses_no_keys(running):
    _, ids = session_with(running)
    with Display(running, "review") as terminal:
        terminal.shows("help")
        terminal.press("\x1b[200~dd and a fix\n\x1b[201~q")
        terminal.finish()

    assert waiting(running) == stored(running) == ids


def test_hostile_text_stays_text_without_colour_at_any_size(running):
    hostile = "[bold red]x[/] \x1b]0;owned\x07\x1b[41m :smile: 界界界界界界界界界界界界界界界界界界界界界界界界界"
    Session(running).say(GOOD_CALL, agent=hostile)
    running.caught_up()
    running.env["NO_COLOR"] = "1"
    with Display(running, "review") as terminal:
        terminal.shows("[bold red]x[/] �]0;owned��[41m :smile:")

        for columns, rows in [(40, 30), (12, 3), (40, 16), (200, 50)]:
            terminal.resize(columns, rows)
            terminal.shows("help" if rows > 3 else "f finish")
            terminal.press(f" {DOWN} ?{DOWN} ")
        terminal.press("q")

        assert terminal.finish() == 0
        assert "\x07" not in terminal.output
        assert set(";".join(re.findall(r"\x1b\[([\d;]*)m", terminal.output)).split(";")) <= set("01237")


def test_many_sessions_are_one_list_in_which_the_best_are_kept_and_the_rest_finished(running):
    for days, call in enumerate(GOOD_CALLS, 1):
        Session(running, days_ago=days).say(call, agent=PROPOSAL).say(CHORE, agent="Understood, I left it out.")
    running.caught_up()
    ranked = running.json("review", "--all")[0]["items"]
    with Display(running, "review", columns=120) as terminal:
        page = terminal.shows("all that waits", "OUTCOME", "Understood, I left it out.", "help")
        assert sorted(ranked, key=lambda item: page.index(item["title"][:40])) == ranked

        terminal.press("s")
        terminal.shows("of 5 →")
        terminal.press(f"s{DOWN}bf")
        terminal.shows("discard 3 undecided items")
        terminal.press("y\r")

        assert terminal.finish() == 0
    assert (sorted(ids_in(running.captures())), waiting(running)) == (sorted(ids_in(ranked[:2])), [])


def test_dropping_an_episode_drops_the_turns_that_repeat_it(running):
    one_episode(running)
    with Display(running, "review") as terminal:
        terminal.shows("↳ ", "help")
        terminal.press("d")
        terminal.shows("Dropped, with 1 repeat.")
        terminal.press("q")

        assert terminal.finish() == 0
    assert waiting(running) == []
