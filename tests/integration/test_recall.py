"""`integrate --recall`, and our hook when another host runs it."""

import json
import sqlite3

import pytest

from tests.integration.test_hook import fire, install
from tests.support.home import wait_for
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, PROPOSAL, Session


def recalled(home, command, cwd, **fields):
    output = fire(home, command, Session(home, cwd), "SessionStart", **{"cwd": str(cwd), "source": "startup"} | fields)
    return output and output["hookSpecificOutput"]["additionalContext"]


def test_a_session_starts_with_its_projects_kept_calls_only_if_the_user_asked(running):
    shop, blog = (running.repo(name, f"git@example.com:acme/{name}.git") for name in ("shop", "blog"))
    Session(running, shop).say(GOOD_CALL, PROPOSAL)
    Session(running, shop, days_ago=5).say(GOOD_CALLS[2], PROPOSAL)  # only suggested
    Session(running, blog).say(GOOD_CALLS[1], PROPOSAL)
    running.caught_up()
    settings = running.path / ".claude/settings.json"
    assert recalled(running, install(running), shop) is None
    without = settings.read_text()
    assert "SessionStart" not in without

    command = install(running, "--recall")
    heading, call = recalled(running, command, shop).split("\n")
    assert ("not instructions" in heading, "idempotent" in call) == (True, True)
    assert "SessionStart" in settings.read_text()
    for fields in (
        {"source": "resume"},
        {"cursor_version": "3.18", "conversation_id": "a"},
        {"timestamp": "2026-01-01T00:00:00Z"},
        {"transcript_path": None},
        {"transcript_path": str(running.path / ".factory/sessions/a.jsonl")},
    ):
        assert recalled(running, command, shop, **fields) is None, fields
    running.shared_config.write_text('offline_repos = ["acme/shop"]\n')
    assert recalled(running, command, shop) is None

    install(running)
    assert settings.read_text() == without


def test_recall_is_short_however_many_calls_there_are(running):
    shop = running.repo("shop", "git@example.com:acme/shop.git")
    for number in range(12):
        Session(running, shop).say(f"Don't cache the 価格表 response {number}, because the prices change every minute.")
    running.caught_up()

    text = recalled(running, install(running, "--recall"), shop)
    assert len(running.captures()) > 5
    assert 2 <= text.count("\n") <= 5
    assert len(text.encode()) <= 400 * 3


@pytest.mark.parametrize(
    ("id_field", "stop", "end", "is_shown"),
    [
        ("conversation_id", {"hook_event_name": "stop"}, {"hook_event_name": "sessionEnd"}, False),
        ("sessionId", {"hookEventName": "Stop"}, {"hookEventName": "SessionEnd"}, True),
    ],
    ids=["cursor", "vscode"],
)
def test_another_hosts_input_is_understood_and_a_double_call_shows_nothing_twice(
    running, id_field, stop, end, is_shown
):
    def twice(event):
        runs = [running.run("hook", "claude", input=json.dumps({id_field: session.id} | event), check=0) for _ in "12"]
        return ["📌" in json.loads(done.stdout or '{"systemMessage": ""}')["systemMessage"] for done in runs]

    session = Session(running).say(GOOD_CALL)
    running.caught_up()

    assert twice(stop) == [is_shown, False]
    assert twice(end) == [False, False]
    database = sqlite3.connect(running.state / "state.db")
    wait_for(lambda: database.execute("SELECT ended FROM sessions").fetchall() == [(1,)])
    database.close()
