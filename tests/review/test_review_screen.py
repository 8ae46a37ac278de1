"""The review screen, through a real pseudo-terminal."""

import fcntl
import re
import signal
import struct
import termios

import pytest
from wcwidth import wcswidth

from tests.models.answers import says
from tests.review.reviews import SUMMARY, WHY, ids_in, session_with, stored, waiting
from tests.support.home import wait_for
from tests.support.mock_model import MockModel
from tests.support.sessions import GOOD_CALL, PROPOSAL, Session
from tests.support.terminal import Terminal

DOWN, RIGHT, ESCAPE, ERASE_LINE = "\x1b[B", "\x1b[C", "\x1b", "\x15"
HANDED_BACK = "\x1b[?25h\x1b[?1049l"


def last_frame(terminal):
    frame = terminal.output.rpartition("\x1b[H")[2]
    return re.sub(r"\x1b\[[\d;?]*[A-Za-z]|\r", "", frame).split("\n")


def shown(terminal, text):
    """Waits for a whole frame that holds `text`."""
    return wait_for(lambda: text in "\n".join(frame := last_frame(terminal)) and "? help" in frame[-1] and frame)


def test_a_days_review_is_a_few_keys(running):
    _, (first, dropped, promoted, _) = session_with(running, doubts=2, days_ago=1)
    with Terminal(running, "review", columns=160) as terminal:
        frame = "\n".join(shown(terminal, "CANDIDATES"))
        assert GOOD_CALL in frame and PROPOSAL in frame and "(swept)" in frame

        terminal.press("\rdpf")
        terminal.expect("discard 1 undecided item?")
        terminal.press("y")
        terminal.expect("2 captures from ~/code/shop — no rule")
        terminal.press("\r")

        assert terminal.finish() == 0
        terminal.expect("2 kept, 1 dropped, 1 discarded. Nothing awaits review.")
    assert ids_in(running.captures()) == [first, promoted]
    assert "was dropped" in running.run("review", "--keep", dropped, check=1).stderr


def test_finishing_says_when_only_repeats_are_left(running):
    session = Session(running, days_ago=1)
    session.say("Don't cache the invoice totals, because the invoice totals change every minute.")
    session.say("Don't cache invoice totals anywhere, because totals change with every invoice line.")
    running.caught_up()
    with Terminal(running, "review") as terminal:
        terminal.expect("help")
        terminal.press("af")
        terminal.expect("discard 1 repeat (↳)?")
        terminal.press("y\r")

        assert terminal.finish() == 0
    assert (len(running.captures()), waiting(running)) == (1, [])


def test_shortcuts_undo_other_sessions_and_quitting_half_way(running):
    _, (older, untouched) = session_with(running, days_ago=2)
    _, (first, second, candidate) = session_with(running, doubts=1, days_ago=1)
    with Terminal(running, "review") as terminal:
        terminal.expect("session 1 of 2")
        terminal.press(f"duaxu{RIGHT}dq")

        assert terminal.finish() == 0
    assert stored(running) == [first, second]
    assert waiting(running) == [untouched, candidate]
    assert not running.request("review", keep=[older])["ok"]


def test_a_refused_edit_names_the_word_and_keeps_the_typing(running):
    session_with(running, calls=1)
    with Terminal(running, "review") as terminal:
        terminal.expect("help")
        terminal.press(f"e{ERASE_LINE}{SUMMARY} at Stripe\t{ERASE_LINE}\x1b[200~{WHY}\n\x1b[201~\r")
        terminal.expect("“Stripe” is a name")
        terminal.press("\x17\x17\r")
        terminal.expect("Kept.")
        terminal.press("c3")
        terminal.expect("Kept as bug-catch")
        terminal.press(f"e{ERASE_LINE}Never saved{ESCAPE}")
        terminal.expect("cancel")
        terminal.expect("help")

    (entry,) = running.entries()
    assert (entry["summary"], entry["why_it_was_good"], entry["category"]) == (SUMMARY, WHY, "bug-catch")


def test_the_model_words_an_item_on_request(running):
    session_with(running, calls=1, days_ago=1)
    with Terminal(running, "review") as terminal:
        terminal.expect("help")
        terminal.press("w")
        terminal.expect("no language model is chosen")
        with MockModel(says(summary=SUMMARY, why_it_was_good=WHY)).serve(running):
            terminal.press("w")
            shown(terminal, SUMMARY)
        terminal.press("yq")
        terminal.finish()

    assert running.entries()[0]["summary"] == SUMMARY


def test_skipping_a_repo_offers_to_forget_its_older_entries(running):
    shop = running.repo("shop", "git@github.com:acme/shop.git")
    older, _ = session_with(running, calls=1, cwd=shop)
    running.call("review", session=older.id, finish=True)
    session_with(running, cwd=shop)
    with Terminal(running, "review") as terminal:
        terminal.expect("✓ live")
        terminal.press("fsy")
        terminal.expect("Also forget its 1 older entry")
        assert len(stored(running)) == 1
        terminal.press("y")

        assert terminal.finish() == 0
    assert stored(running) == []


def test_the_best_across_sessions_are_finished_without_touching_the_rest(running):
    _, (first, candidate) = session_with(running, calls=1, doubts=1, days_ago=2)
    _, (second,) = session_with(running, calls=1, days_ago=1)
    with Terminal(running, "review", "--top", "2") as terminal:
        terminal.expect("best 2")
        terminal.press("afpy")

        assert terminal.finish() == 0
    assert {entry["id"]: entry["anonymized"] for entry in running.entries()} == {first: False, second: False}
    assert waiting(running) == [candidate]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_restores_the_terminal_and_loses_no_decision(running, number):
    _, (_, other) = session_with(running)
    with Terminal(running, "review") as terminal:
        terminal.expect("help")
        assert not termios.tcgetattr(terminal._master)[3] & termios.ECHO
        terminal.press("d")
        terminal.expect("Dropped.")
        terminal.process.send_signal(number)

        assert terminal.finish() == 128 + number
        terminal.expect(HANDED_BACK)
        assert termios.tcgetattr(terminal._master)[3] & termios.ECHO
    assert stored(running) == [other]


def test_the_screen_outlives_a_daemon_that_stops(running):
    _, (id,) = session_with(running, calls=1, days_ago=1)
    with Terminal(running, "review") as terminal:
        terminal.expect("help")
        running.stop()
        terminal.press("y")
        terminal.expect("the daemon is not running")
        running.start()
        terminal.press("yq")

        assert terminal.finish() == 0
    assert stored(running) == [id]


def test_a_paste_presses_no_keys(running):
    _, ids = session_with(running)
    with Terminal(running, "review") as terminal:
        terminal.expect("help")
        terminal.press("\x1b[200~dd and a fix\n\x1b[201~q")
        terminal.finish()

    assert waiting(running) == stored(running) == ids


def test_hostile_text_stays_text_without_colour_at_any_size(running):
    hostile = "[bold red]x[/] \x1b]0;owned\x07\x1b[41m :smile: 界界界界界界界界界界界界界界界界界界界界界界界界界"
    Session(running).say(GOOD_CALL, agent=hostile)
    running.caught_up()
    running.env["NO_COLOR"] = "1"
    with Terminal(running, "review") as terminal:
        shown(terminal, "[bold red]x[/] �]0;owned��[41m :smile:")

        for columns, rows in [(40, 30), (8, 3), (40, 16), (200, 50)]:
            fcntl.ioctl(terminal._master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
            wait_for(lambda rows=rows: len(last_frame(terminal)) == rows)
            assert max(map(wcswidth, last_frame(terminal))) <= columns
            terminal.press(f" {DOWN} ?{DOWN} ")
        terminal.press("q")

        assert terminal.finish() == 0
        assert "\x07" not in terminal.output
        assert set(";".join(re.findall(r"\x1b\[([\d;]*)m", terminal.output)).split(";")) <= set("01237")
