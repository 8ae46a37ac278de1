"""Setup, `model history` and `word` end by showing what the model found, and where that is."""

import threading

import pytest

from tests.models.answers import FOREIGN, NOTHING, REASON, SUMMARY, held, judgment, says, settled, turns_in
from tests.models.test_commands import passes_the_trial
from tests.support.home import wait_for
from tests.support.mock_model import MockModel
from tests.support.sessions import Session
from tests.support.terminal import Terminal


def rates_by_number(call):
    """Turn 0 is nothing, and turn 3 is the strongest."""
    numbered = [(turn, int(turn["user"][-2])) for turn in turns_in(call)]
    return {
        "judgments": [
            judgment(
                turn,
                title=f"Klarna call number {number}",
                strength=3 if number == 3 else 1,
                **({} if number else NOTHING),
            )
            for turn, number in numbered
        ]
    }


@pytest.fixture
def first_setup(home):
    """Interactive setup up to its offer, in a home with history and no service manager."""
    home.env["PATH"] = str(home.path)
    (home.path / "claude").touch(0o755)  # setup asks only where it finds a model's program
    for number in range(8):
        Session(home, days_ago=3).say(f"{FOREIGN} Nummer {number}.")
    with MockModel(rates_by_number).script(passes_the_trial) as model, Terminal(home, "setup") as terminal:
        try:
            terminal.answer("(yes / customize paths / no)", "yes")
            terminal.answer("Skip any?", "")
            terminal.answer("Which model?", "2")
            terminal.answer("Address", model.origin)
            terminal.answer("Model name [mock]", "")
            terminal.answer("wait for your review?", "n")
            terminal.answer("Use it?", "")
            terminal.expect("8 earlier turns may hold a good call. The best 8 take about 1 call")
            assert len(model.calls) == 1
            yield terminal, model
        finally:
            home.run("stop")


def test_setup_words_the_best_of_history_and_shows_five_entries(home, first_setup):
    terminal, _ = first_setup

    terminal.answer("word them now?", "")

    for text in ("0 of 8 done", "found 7 good calls", "📌 Klarna call number 3", REASON, "goodcall review --top 7"):
        terminal.expect(text)
    assert terminal.finish() == 0
    assert terminal.output.count("📌 Klarna call number") == 5
    assert terminal.output.index("📌 Klarna call") == terminal.output.index("📌 Klarna call number 3")
    assert (len(home.json("queue")), home.entries()) == (7, [])


def test_setup_sends_no_history_unless_the_user_agrees(first_setup):
    terminal, model = first_setup

    terminal.answer("word them now?", "n")

    terminal.expect("goodcall model history")
    assert (terminal.finish(), len(model.calls)) == (0, 1)


def test_history_goes_on_when_the_user_does_not_stay(running, model):
    release = threading.Event()
    model.answer = held(says(), release)
    Session(running, days_ago=3).say(FOREIGN)

    with Terminal(running, "model", "history", "--yes") as terminal:
        wait_for(lambda: model.calls)
        terminal.process.send_signal(2)
        terminal.expect("It goes on in the background")
    release.set()
    settled(running)

    assert [item["summary"] for item in running.json("queue")] == [SUMMARY]


def test_word_says_where_the_entries_now_are(running, model):
    session = Session(running, days_ago=3).say(FOREIGN)
    running.run("mark", "--session", session.id, "--category", "bug-catch", check=0)

    printed = running.run("word", check=0).stdout

    assert SUMMARY in printed
    assert "In your shareable store: 1 entry" in printed
