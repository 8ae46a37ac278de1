"""The installed hook, run through a shell as the agents run it."""

import json
import signal
import sqlite3
import subprocess
import sys

import pytest

from goodcall.integration.stop_checks import LONG_MESSAGE_WORDS, advice
from tests.support.home import wait_for
from tests.support.sessions import CHORE, GOOD_CALL, Session

LONG = "word " * (LONG_MESSAGE_WORDS + 1)
GOOD_OUTLINE = "```text\n- Tea\n    ▸ Heat\n        ↪ it is hot\n```"
BAD_OUTLINE = "```text\n- Tea\n    ▸ Pot\n        ▸ Size\n```"


def install(home, *flags):
    home.run("integrate", "claude", "--yes", *flags, check=0)
    return json.loads((home.path / ".claude/settings.json").read_text())["hooks"]["Stop"][0]["hooks"][0]["command"]


def fire(home, command, session, event="Stop", **fields):
    event = {"hook_event_name": event, "session_id": session.id, "transcript_path": str(session.file), **fields}
    done = subprocess.run(command, shell=True, env=home.env, input=json.dumps(event), text=True, capture_output=True)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout) if done.stdout else None


def test_a_capture_is_shown_once_and_only_in_its_own_session(running):
    command, session, other = install(running), Session(running).say(GOOD_CALL), Session(running).say(CHORE)
    running.caught_up()

    assert fire(running, command, other) is None
    line = f"📌 Captured judgment (anonymized): {running.entries()[0]['summary']}"
    assert wait_for(lambda: fire(running, command, session)) == {"systemMessage": line}
    assert fire(running, command, session) is None


def test_the_end_of_a_session_reaches_the_daemon(running):
    command, session = install(running), Session(running).say(CHORE)
    running.caught_up()
    database = sqlite3.connect(running.state / "state.db")
    assert database.execute("SELECT ended FROM sessions").fetchall() == [(0,)]

    assert fire(running, command, session, "SessionEnd") is None

    wait_for(lambda: database.execute("SELECT ended FROM sessions").fetchall() == [(1,)])
    database.close()


def test_it_is_silent_and_succeeds_when_the_daemon_is_hung_or_down_or_its_input_is_junk(running):
    command, session = install(running, "--checks"), Session(running).say(GOOD_CALL)
    running.env["CLAUDE_INTERACTIVE"] = "1"
    assert "long reply" in fire(running, command, session, last_assistant_message=LONG)["systemMessage"]

    running.daemon.send_signal(signal.SIGSTOP)
    assert running.run("hook", "claude", input='{"hook_event_name": "Stop", "session_id": "a"}', timeout=5).stdout == ""
    running.kill()
    assert fire(running, command, session, last_assistant_message=LONG) is None
    for junk in ("", "[", "[]", "{}"):
        done = running.run("hook", "claude", input=junk, check=0)
        assert done.stdout + done.stderr == ""


@pytest.mark.parametrize("arguments", [["hook", "claude", "--checks"], ["status"]])
def test_the_quick_commands_import_nothing_heavy(running, arguments):
    event = {"hook_event_name": "Stop", "session_id": "a", "last_assistant_message": "", "transcript_path": "/none"}
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "goodcall", *arguments],
        env=running.env,
        input=json.dumps(event),
        text=True,
        capture_output=True,
    )

    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "goodcall.protocol.connection" in imported
    assert imported.isdisjoint({"argparse", "msgspec", "pydantic", "rich", "structlog", "sqlite3", "tomllib", "numpy"})


@pytest.fixture
def session(home, monkeypatch):
    monkeypatch.setenv("CLAUDE_INTERACTIVE", "1")
    return Session(home).say(CHORE)


def load_the_skill(session):
    result = {"type": "tool_result", "tool_use_id": "t", "content": "Launching skill: gist"}
    session.write(session.record("user", [result]))


def test_a_claim_needs_a_real_call_behind_it(session):
    session.write(session.record("assistant", [{"type": "text", "text": "Launching skill: gist"}]))
    (line,) = advice("structured-gist active.", str(session.file))
    assert "never loaded" in line
    assert advice("structured-gist NOT loaded → emulating from SKILL.md", str(session.file)) == []

    load_the_skill(session)
    assert advice("structured-gist active.", str(session.file)) == []


def test_an_outline_that_breaks_a_rule_is_named(session):
    (line,) = advice(BAD_OUTLINE, str(session.file))

    assert "R8" in line
    assert advice(f"{LONG}\n{GOOD_OUTLINE}", str(session.file)) == []


def test_a_long_reply_is_nudged_only_while_the_skill_is_unused(session):
    assert len(advice(LONG, str(session.file))) == 1
    assert advice(f"Here:\n```python\n{LONG}\n```", str(session.file)) == []

    load_the_skill(session)
    assert advice(LONG, str(session.file)) == []


def test_the_checks_pass_in_a_headless_run_or_with_no_transcript(session, monkeypatch):
    assert advice(LONG, "/no/such/file") == []
    monkeypatch.delenv("CLAUDE_INTERACTIVE")
    assert advice(LONG, str(session.file)) == []
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
    assert len(advice(LONG, str(session.file))) == 1
