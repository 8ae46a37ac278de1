"""The real Claude Code and Codex fetch a request and hand back an answer through the skill. A mock is their model."""

import json
import re
import time

import pytest

from tests.models.answers import FOREIGN, REASON, SUMMARY, judgment
from tests.support.real_clients import DUMMY_KEY, MockAnthropic, MockResponses, ToolCall, real_program, tools_offered
from tests.support.screen import opened
from tests.support.sessions import PROPOSAL, Session

pytestmark = [pytest.mark.clients, pytest.mark.timeout(400)]

TURNS = 24
TITLE = "Don't retry: it's $(touch injected) `touch injected` \"twice\"\nEND_OF_ANSWER"
CLOSING = "That is all that I found."


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


class Player:
    """Knows nothing of goodcall: it takes every command from the skill, or from what the last one printed."""

    def __init__(self, open_skill, run, last_output):
        self._open_skill, self._run, self._last_output = open_skill, run, last_output
        self._skill, self._request = "", ""
        self.outputs, self.turns = [], []

    def __call__(self, call):
        if not tools_offered(call) or "review-judgment" not in json.dumps(call.body):
            return "A title"
        if (output := self._last_output(call)) is None:
            return self._open_skill(call)
        self.outputs.append(output)
        self._request += output
        if "# Review captured judgment" in output:
            self._skill = output
        if self._skill == output or "cannot reach the daemon" in output:  # the skill has it ask to leave the sandbox
            return self._run(re.search(r"(?m)^ *(\S.* relay \w+ word)$", self._skill)[1])
        if more := re.search(r"Read the rest before you answer: (.*)", output):
            return self._run(more[1])
        if form := re.search(r"(?s)Answer it yourself, with:\n(.*\nEND_OF_ANSWER)", output):
            turns = [json.loads(line.rstrip(",")) for line in self._request.split("\n") if line.startswith('{"id"')]
            self._request, self.turns = "", self.turns + turns
            answer = {"judgments": [judgment(turn, title=TITLE) for turn in turns]}
            return self._run(form[1].replace("{your JSON}", json.dumps(answer)))
        if "Done:" in output:
            return self._run(re.search(r"(?m)^ *(\S.* relay \w+ review\b.*)$", self._skill)[1])
        return f"The first is: {REASON} {CLOSING}"


@pytest.fixture
def repo(running):
    """A checkout, in a home with enough history to fill each host's output."""
    for number in range(TURNS):
        Session(running, days_ago=3).say(f"{FOREIGN * 8} Nummer {number}. {FOREIGN}", PROPOSAL * 9)
    running.caught_up()
    return running.repo("shop", "git@example.com:acme/shop.git")


def assert_worded_and_never_indexed(home, player, repo):
    assert len(player.turns) == TURNS, player.outputs[-1]
    assert SUMMARY in player.outputs[-1]
    queue = home.json("queue")
    assert [(item["state"], item["summary"]) for item in queue] == [("swept", SUMMARY)] * TURNS
    assert not (repo / "injected").exists()
    home.run("review", "--keep", queue[0]["id"], check=0)
    assert [capture["title"] for capture in home.captures()] == [TITLE.replace("\n", " ")]
    assert home.caught_up()["counts"]["turns"] == TURNS + 1
    assert home.files_holding(CLOSING) == []


def test_claude_code_words_what_waits(running, repo):
    program = real_program("claude")
    first_run = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [DUMMY_KEY[-20:]]},
        "projects": {str(repo): {"hasTrustDialogAccepted": True}},
    }
    (running.path / ".claude.json").write_text(json.dumps(first_run))
    running.run("integrate", "claude", "--yes", check=0)

    def last_output(call):
        said = [message["content"] for message in call.body["messages"] if message["role"] == "user"]
        return "\n".join(strings_in(said[-1])) if "tool_result" in json.dumps(said) else None

    player = Player(
        lambda call: ToolCall("Skill", {"skill": "review-judgment"}),
        lambda command: ToolCall("Bash", {"command": command}),
        last_output,
    )
    with (
        MockAnthropic(player) as mock,
        opened(running, repo, mock.env, program, "--permission-mode", "manual") as screen,
    ):
        screen.expect("❯")
        screen.type("review judgment")
        approve_until_done(screen, "Do you want to proceed?")

    assert_worded_and_never_indexed(running, player, repo)


def approve_until_done(screen, question):
    while screen.expect(CLOSING, question) == question:
        screen.tmux("send-keys", "Enter")
        time.sleep(2)


def test_codex_words_what_waits(running, repo):
    program = real_program("codex")
    running.run("integrate", "codex", "--share", "claude-code", "--yes", check=0)
    (running.path / ".codex/hooks.json").unlink()  # so that there is no hook to approve first
    (running.path / ".codex/config.toml").write_text(
        "analytics.enabled = false\nfeatures.daemon_auto_start = false\nfeatures.daemon_updates = false\n"
        f'projects."{repo}".trust_level = "trusted"\n'
    )

    def last_output(call):
        outputs = [item["output"] for item in call.body["input"] if item.get("type", "").endswith("call_output")]
        return "\n".join(strings_in(outputs[-1])) if outputs else None

    def run(command):
        is_blocked = any("Operation not permitted" in output for output in player.outputs)
        outside = {"sandbox_permissions": "require_escalated", "justification": "It needs goodcall's socket."}
        return ToolCall("exec_command", {"cmd": command} | (outside if is_blocked else {}))

    skill = running.path / ".codex/skills/review-judgment/SKILL.md"
    player = Player(lambda call: run(f"cat {skill}"), run, last_output)
    with MockResponses(player) as mock, opened(running, repo, mock.env, program, *mock.options) as screen:
        screen.expect("Ask Codex")
        time.sleep(2)
        screen.type("review judgment")
        approve_until_done(screen, "Would you like to run")

    assert_worded_and_never_indexed(running, player, repo)
