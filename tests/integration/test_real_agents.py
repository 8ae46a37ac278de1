"""The real Claude Code and Codex, typed into through tmux, with goodcall installed in them and its daemon running."""

import contextlib
import json
import subprocess
import time

import psutil
import pytest

from tests.support.home import wait_for
from tests.support.real_clients import DUMMY_KEY, MockAnthropic, MockResponses, real_program
from tests.support.sessions import GOOD_CALL, PROPOSAL

pytestmark = [pytest.mark.clients, pytest.mark.timeout(300)]

NOTICE = "Captured judgment"


class Screen:
    def __init__(self, home, env):
        self._tmux, self._env = ["tmux", "-u", "-S", str(home.path / "tmux")], env

    def tmux(self, *args):
        return subprocess.run([*self._tmux, *map(str, args)], env=self._env, capture_output=True, text=True).stdout

    @property
    def text(self):
        return self.tmux("capture-pane", "-p", "-J", "-S", "-200")

    def expect(self, *texts):
        """Waits for any one of `texts`, and returns it."""
        try:
            return wait_for(lambda: next((text for text in texts if text in self.text), None), timeout=60)
        except AssertionError:
            raise AssertionError(f"none of {texts} appeared in:\n{self.text}") from None

    def type(self, text):
        self.tmux("send-keys", "-l", text)
        time.sleep(1)  # or the program takes the Enter for part of a paste
        self.tmux("send-keys", "Enter")


@contextlib.contextmanager
def opened(home, folder, env, *command):
    screen = Screen(home, home.env | env | {"TERM": "xterm-256color"})
    screen.tmux("new-session", "-d", "-x", 160, "-y", 50, "-c", folder, *command)
    try:
        yield screen
    finally:
        agent = psutil.Process(int(screen.tmux("display-message", "-p", "#{pane_pid}")))
        family = [agent, *agent.children(recursive=True)]
        screen.tmux("kill-server")
        for survivor in psutil.wait_procs(family, timeout=10)[1]:
            survivor.kill()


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
