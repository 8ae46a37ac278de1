import tomllib

import pytest

from tests.models.answers import (
    FOREIGN,
    NOTHING,
    OTHER_FOREIGN,
    SUMMARY,
    judgment,
    queue,
    says,
    settled,
    stuck,
    turns_in,
)
from tests.support.home import wait_for
from tests.support.mock_model import Http, MockModel, configure_model
from tests.support.sessions import Session
from tests.support.terminal import Terminal


def saved(home):
    return tomllib.loads(home.local_config.read_text())["model"]


def passes_the_trial(call):
    good, chore = turns_in(call)
    return {"judgments": [judgment(good), judgment(chore, **NOTHING)]}


@pytest.fixture
def unworded(running, model):
    """The id of a capture whose wording the gates refused."""
    model.script(*[says(summary="Rejected retrying Klarna")] * 2)
    Session(running).say(FOREIGN)
    settled(running)
    return running.captures()[0]["id"]


def test_word_words_a_capture_after_its_review_window_has_closed(running, model, unworded):
    running.run("review", "--keep", unworded, "--finish", check=0)

    assert "1 unworded capture to send: about 1 call" in running.run("word", "--dry-run", check=0).stdout
    assert running.entries() == []
    assert running.json("word") == [{"id": unworded, "outcome": "worded", "summary": SUMMARY}]
    assert [entry["id"] for entry in running.entries()] == [unworded]
    assert running.json("word", unworded[:8])[0]["outcome"] == "unchanged"
    assert len(model.calls) == 3


def test_word_says_why_a_capture_stays_unworded(running, model, unworded):
    model.answer = says(summary="Rejected retrying Klarna")
    assert "refused the model's wording twice" in running.run("word", unworded, check=0).stdout
    model.answer = says(**NOTHING)
    assert running.entries() == []
    assert "found no reason" in running.run("word", unworded, check=0).stdout


def test_word_keeps_its_work_queued_when_the_model_fails(running, model, unworded):
    model.script(Http(429))

    assert "stays queued: " in running.run("word", check=1).stderr
    settled(running)
    assert [entry["summary"] for entry in running.entries()] == [SUMMARY]


def test_word_needs_a_model_and_a_real_id(running):
    assert "goodcall model use" in running.run("word", check=1).stderr
    with MockModel().serve(running):
        assert "no moment has an id" in running.run("word", "abcdef", check=2).stderr


def test_history_is_sent_only_on_request_and_waits_for_review(running, model):
    session = Session(running, days_ago=3).say(FOREIGN).say(OTHER_FOREIGN)
    running.caught_up()
    running.call("end_session", session=session.id)

    assert "2 turns to send: about 1 call" in running.run("model", "history", check=0).stdout
    assert FOREIGN in running.run("model", "preview", check=0).stdout
    assert (settled(running)["model"]["budget"]["calls"], model.calls) == (0, [])

    running.run("model", "history", "--yes", check=0)
    settled(running)
    assert (queue(running), running.captures()) == ([("swept", SUMMARY)] * 2, [])
    assert running.json("model", "history")[0]["turns"] == 0


def test_history_leaves_some_of_the_budget_for_live_turns_and_can_be_cancelled(running, model):
    configure_model(running, daily_calls=4, batch_turns=1)
    old = Session(running, days_ago=3)
    for number in range(5):
        old.say(f"{FOREIGN} Nummer {number}.")
    running.run("model", "history", "--yes", check=0)
    assert "goes on tomorrow" in stuck(running)

    Session(running).say(OTHER_FOREIGN)

    wait_for(running.entries)
    assert running.json("model", "history", "--cancel") == [{"cancelled": 2}]


def test_queued_history_does_not_follow_the_user_to_another_vendor(running, model):
    model.answer = Http(429)
    Session(running, days_ago=3).say(FOREIGN)
    running.run("model", "history", "--yes", check=0)
    stuck(running)

    running.run("model", "use", "claude", "--program", "/bin/false", check=0)

    settled(running)
    assert not [call for call in running.json("model", "sent") if "claude" in call["model"]]


def test_the_preview_is_what_is_then_sent(running, model):
    configure_model(running, batch_wait_seconds=600)
    session = Session(running).say(FOREIGN)
    running.caught_up()
    [preview] = running.json("model", "preview")
    running.call("end_session", session=session.id)
    settled(running)

    assert (preview["queued"], preview["prompt"]) == (True, model.calls[0].prompt)
    assert model.calls[0].system.startswith(preview["system"])


def test_a_change_of_model_does_not_inherit_the_last_ones_agreement_or_key(home):
    home.setup()
    configure_model(home, daily_calls=7)
    home.run("model", "use", "openai", "--url", "https://api.example.invalid", "--api-key-file", "key", check=0)
    assert home.json("model")[0]["hosts"] == []
    assert home.json("model", "hosts", "codex") == [{"hosts": ["codex"]}]

    shown = home.run("model", "use", "claude", "--program", "/bin/false", check=0).stdout

    assert "Anthropic" in shown
    assert saved(home) == {"backend": "claude", "program": "/bin/false", "daily_calls": 7}
    assert home.json("model")[0]["hosts"] == ["claude-code"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["use"], "name the back end"),
        (["use", "openai"], "--url"),
        (["use", "openai", "--url", "https://me:hunter2@example.invalid"], "no login"),
        (["use", "claude", "--url", "http://127.0.0.1"], "only for openai"),
        (["use", "claude", "--name=--dangerous"], "model.name"),
        (["hosts", "notepad"], "no such host"),
    ],
)
def test_a_bad_choice_is_explained_and_not_saved(home, args, cause):
    error = home.run("model", *args, check=2).stderr

    assert cause in error
    assert "hunter2" not in error
    assert not home.local_config.exists()


def test_model_test_tells_a_weak_model_from_a_good_one(home):
    with MockModel().script(passes_the_trial, says(), Http(401)).serve(home):
        assert SUMMARY in home.run("model", "test", check=0).stdout
        assert "misjudged" in home.run("model", "test", check=0).stdout
        assert "did not accept the login" in home.run("model", "test", check=1).stderr


def test_setup_gives_the_terms_of_an_installed_client_and_discloses_before_using_it(home):
    program = home.path / ".local/bin/claude"
    program.parent.mkdir(parents=True)
    program.write_text("#!/bin/sh\necho 'Not logged in'; exit 1\n")
    program.chmod(0o755)
    home.env["PATH"] = str(program.parent)

    with Terminal(home, "setup", "--no-service") as terminal:
        terminal.answer("(yes / customize paths / no)", "yes")
        terminal.expect("draw on your plan's limits")
        terminal.expect("terms apply")
        terminal.expect("1. claude, on your own login\r\n")
        terminal.answer("Which model? [none]", "1")
        terminal.expect("To whom     Anthropic")
        terminal.expect("at most 100 calls")
        assert not home.local_config.exists()
        terminal.answer("Use it?", "y")
        terminal.expect("did not accept the login")
        assert terminal.finish() == 0

    assert saved(home) == {"backend": "claude", "program": str(program)}


def test_a_server_can_be_chosen_by_its_address(home):
    home.setup()
    home.env["PATH"] = str(home.path)
    with MockModel(passes_the_trial) as model, Terminal(home, "model", "use") as terminal:
        terminal.answer("Which model?", "1")
        terminal.answer("Address", "nonsense")
        terminal.answer("Address", model.origin)
        terminal.answer("Model name [mock]", "")
        terminal.answer("wait for your review?", "")
        terminal.answer("Use it?", "")
        terminal.expect(SUMMARY)
        assert terminal.finish() == 0

    assert saved(home) == {"backend": "openai", "url": model.url, "name": "mock", "review_first": True}
