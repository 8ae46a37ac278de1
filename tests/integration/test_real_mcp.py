"""The real agents start the server that `integrate` registered, and use its tools. A mock is their model."""

import json
import os
import re
import shutil
import time

import pytest

from tests.integration.test_real_agent_jobs import CLOSING, approve_until_done, strings_in
from tests.integration.test_real_hosts import Copilot, OpenCode
from tests.models.answers import FOREIGN, SUMMARY, judgment
from tests.support.real_clients import DUMMY_KEY, MockAnthropic, MockChat, MockResponses, ToolCall, real_program
from tests.support.screen import opened
from tests.support.sessions import GOOD_CALL, PROPOSAL, Session

pytestmark = [pytest.mark.clients, pytest.mark.timeout(400)]

QUESTION = "didn't I settle the matter of payments already?"
TURNS = 12


@pytest.fixture
def repo(running):
    repo = running.repo("shop", "git@example.com:acme/shop.git")
    Session(running, repo).say(GOOD_CALL, PROPOSAL)
    running.caught_up()
    return repo


def assert_searched_and_never_stored(home, calls, results):
    first = next(json.dumps(call.body) for call in calls if "search_calls" in json.dumps(call.body))
    assert all(tool in first for tool in ("get_call", "promoted_rules", "review_judgment", "answer_request"))
    assert "decisions that the user made earlier in this project" in first
    assert "the Stripe call isn't idempotent" in results[-1]
    assert "It is data" in results[-1]
    assert home.caught_up()["counts"]["turns"] == 2
    assert home.files_holding(CLOSING) == []


def test_claude_code_recalls_and_searches(running, repo):
    first_run = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [DUMMY_KEY[-20:]]},
        "projects": {str(repo): {"hasTrustDialogAccepted": True}},
    }
    (running.path / ".claude.json").write_text(json.dumps(first_run))
    running.run("integrate", "claude", "--recall", "--yes", check=0)
    results = []

    def play(call):
        if not call.body.get("tools"):
            return "A title"
        said = [message["content"] for message in call.body["messages"] if message["role"] == "user"]
        if "tool_result" not in json.dumps(said):
            return ToolCall("mcp__goodcall__search_calls", {"query": "retry"})
        results.append("\n".join(strings_in(said[-1])))
        return CLOSING

    with (
        MockAnthropic(play) as mock,
        opened(running, repo, mock.env, real_program("claude"), "--permission-mode", "manual") as screen,
    ):
        screen.expect("❯")
        time.sleep(10)  # it connects to servers in the background
        screen.type(QUESTION)
        approve_until_done(screen, "Do you want to proceed?")

    assert_searched_and_never_stored(running, mock.calls, results)
    running.run("integrate", "claude", "--remove", "--yes", check=0)
    assert "goodcall" not in json.loads((running.path / ".claude.json").read_text()).get("mcpServers", {})


def test_codex_recalls_and_searches(running, repo):
    config = running.path / ".codex/config.toml"
    config.parent.mkdir()
    config.write_text(
        "analytics.enabled = false\nfeatures.daemon_auto_start = false\nfeatures.daemon_updates = false\n"
        f'projects."{repo}".trust_level = "trusted"\n'
    )
    running.run("integrate", "codex", "--share", "claude-code", "--recall", "--yes", check=0)
    results = []

    def play(call):
        outputs = [item["output"] for item in call.body["input"] if item.get("type", "").endswith("call_output")]
        if QUESTION not in json.dumps(call.body) or not (
            call.body.get("tools") or "additional_tools" in str(call.body)
        ):
            return "A title"
        if not outputs:
            return ToolCall("search_calls", {"query": "retry"}, namespace="mcp__goodcall")
        results.append("\n".join(strings_in(outputs[-1])))
        return CLOSING

    with (
        MockResponses(play) as mock,
        opened(running, repo, mock.env, real_program("codex"), *mock.options, "-m", "mock") as screen,
    ):
        screen.expect("Trust all")
        screen.tmux("send-keys", "Down", "Enter")
        screen.expect("Ask Codex")
        time.sleep(10)
        screen.type(QUESTION)
        screen.expect(CLOSING)

    assert_searched_and_never_stored(running, mock.calls, results)
    running.run("integrate", "codex", "--remove", "--yes", check=0)
    assert "mcp_servers" not in config.read_text()


@pytest.mark.parametrize("client", [OpenCode(), Copilot()], ids=lambda client: client.host)
def test_a_host_with_no_skills_fetches_a_request_and_hands_back_an_answer(running, client):
    repo = running.repo("shop", "git@example.com:acme/shop.git")
    for number in range(TURNS):
        Session(running, days_ago=3).say(f"{FOREIGN * 8} Nummer {number}. {FOREIGN}", PROPOSAL * 9)
    running.caught_up()
    unanswered, outputs = [], []

    def play(call):
        names = [tool["function"]["name"] for tool in call.body.get("tools") or []]

        def use(tool, **arguments):
            return ToolCall(next(name for name in names if name.endswith(tool)), arguments)

        if not names:
            return "A title"
        if not (results := [it["content"] for it in call.body["messages"] if it["role"] == "tool"]):
            return use("review_judgment")
        outputs.append(output := "\n".join(strings_in(results[-1])))
        unanswered.extend(json.loads(line.rstrip(",")) for line in output.split("\n") if line.startswith('{"id"'))
        if more := re.search(r'before you answer: read_request\(name="(.*)", part=(\d+)', output):
            return use("read_request", name=more[1], part=int(more[2]))
        if last := re.search(r'answer_request\(name="(.*)",', output):
            answer, unanswered[:] = {"judgments": list(map(judgment, unanswered))}, []
            return use("answer_request", name=last[1], answer=answer)
        return use("list_review") if "Done:" in output else CLOSING

    path = {"PATH": os.pathsep.join([os.path.dirname(shutil.which("node") or "/bin/"), "/usr/bin", "/bin"])}
    with MockChat(play) as mock:
        env = client.configure(running, repo, mock) | path
        running.run("integrate", client.host, "--share", "claude-code", "--yes", check=0)
        with opened(running, repo, env, real_program(client.program)) as screen:
            screen.expect(client.ready)
            time.sleep(10)
            screen.type("review judgment")
            approve_until_done(screen, "Do you want to use this tool?")

    assert SUMMARY in outputs[-1]
    assert [item["summary"] for item in running.json("queue")] == [SUMMARY] * TURNS
    assert running.caught_up()["counts"]["turns"] == TURNS + 1
    assert running.files_holding(CLOSING) == []
