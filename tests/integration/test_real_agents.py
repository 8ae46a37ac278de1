"""The real Claude Code and Codex, typed into through tmux, with goodcall installed in them and its daemon running."""

import json
import time

import pytest

from tests.support.home import wait_for
from tests.support.real_clients import DUMMY_KEY, MockAnthropic, MockResponses, real_program
from tests.support.screen import opened
from tests.support.sessions import GOOD_CALL, PROPOSAL

pytestmark = [pytest.mark.clients, pytest.mark.timeout(300)]

NOTICE = "Captured judgment"


def conversation(home):
    """Answers as an agent would. Its reply to the good call waits for the capture, as a real model's slowness does."""

    def answer(call):
        said = json.dumps(call.body)
        if "One more thing" in said:
            return "Nothing more to do."
        if "idempotent" in said:
            wait_for(home.entries)
            return "Right, no retry."
        return PROPOSAL

    return answer


def talk(screen):
    screen.type("Make the payment call more robust.")
    screen.expect("three attempts")
    screen.type(GOOD_CALL)
    screen.expect("Right, no retry.")
    screen.expect(NOTICE)
    screen.type("One more thing to check?")
    screen.expect("Nothing more to do.")


def assert_captured_and_never_sent(home, mock, host):
    (capture,), (entry,) = home.captures(), home.entries()
    assert (capture["session"]["host"], capture["user_verbatim"]) == (host, GOOD_CALL)
    assert (capture["agent_verbatim"], capture["repo"]) == (PROPOSAL, "acme/shop")
    requests = json.dumps([call.body for call in mock.calls])
    assert "One more thing" in requests
    assert "review-judgment" in requests, "the agent did not load the skills"
    assert NOTICE not in requests
    assert entry["summary"] not in requests
    status = home.caught_up()
    assert (status["counts"]["turns"], status["damage"]) == (3, [])


def test_claude_code_shows_the_notice_and_its_model_never_sees_it(running):
    program, repo = real_program("claude"), running.repo("shop", "git@example.com:acme/shop.git")
    first_run = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [DUMMY_KEY[-20:]]},
        "projects": {str(repo): {"hasTrustDialogAccepted": True}},
    }
    (running.path / ".claude.json").write_text(json.dumps(first_run))
    running.run("integrate", "claude", "--yes", check=0)

    with (
        MockAnthropic(conversation(running)) as mock,
        opened(running, repo, mock.env, program, "--permission-mode", "manual") as screen,
    ):
        screen.expect("❯")
        talk(screen)
        assert f"{NOTICE} (anonymized): {running.entries()[0]['summary']}" in screen.text

    assert_captured_and_never_sent(running, mock, "claude-code")


def test_codex_shows_the_notice_and_its_model_never_sees_it(running):
    program, repo = real_program("codex"), running.repo("shop", "git@example.com:acme/shop.git")
    running.run("integrate", "codex", "--yes", check=0)
    (running.path / ".codex/config.toml").write_text(
        "analytics.enabled = false\nfeatures.daemon_auto_start = false\nfeatures.daemon_updates = false\n"
        f'projects."{repo}".trust_level = "trusted"\n'
    )

    with (
        MockResponses(conversation(running)) as mock,
        opened(running, repo, mock.env, program, *mock.options) as screen,
    ):
        screen.expect("Trust all")
        screen.tmux("send-keys", "Down", "Enter")
        time.sleep(2)
        talk(screen)

    assert_captured_and_never_sent(running, mock, "codex")
