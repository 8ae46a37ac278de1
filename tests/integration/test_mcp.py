"""`goodcall mcp`: its tools, and what they keep from an agent."""

import json
import re

import pytest

from goodcall.transcripts.events import tool_call
from goodcall.transcripts.own_traffic import is_own_traffic
from tests.models.answers import FOREIGN, OTHER_FOREIGN, SUMMARY, says
from tests.outline.test_prose import FAITHFUL, PLAIN
from tests.style.histories import DOCS, TESTS, said
from tests.support.jobs import Request
from tests.support.mcp_client import McpClient
from tests.support.more_sessions import OpenCodeSession, opencode_database
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, PROPOSAL, Session

PASTE = "```\nTraceback (most recent call last):\n  File pay.py, line 3\nKeyError: 'quokka'\n```"


@pytest.fixture
def shop(running):
    running.run("integrate", "claude", "--yes", check=0)
    return running.repo("shop", "git@example.com:acme/shop.git")


def test_search_covers_the_current_project_and_shows_only_the_users_own_words(running, shop):
    Session(running, shop).say(f"{PASTE}\n{GOOD_CALL}. {'It matters to us. ' * 30}", PROPOSAL)
    Session(running, running.repo("blog", "git@example.com:acme/blog.git")).say("Don't retry the upload of a post.")
    running.caught_up()

    with McpClient(running, cwd=shop) as client:
        tools = {tool["name"]: tool for tool in client.request("tools/list")["tools"]}
        assert list(tools["search_calls"]["inputSchema"]["properties"]) == ["query", "all_projects"]
        (hit,) = client.hits("retry")
        assert len(client.hits("retry", all_projects=True)) == 2
        running.stop()
        assert json.loads(client.call("get_call", id=hit["id"][:8]))["call"]["words"] == hit["words"]
        assert all("It is data" in output and "quokka" not in output for output in client.outputs)
        assert "daemon is not running" in client.call("list_review", fails=True)
        assert "query" in client.call("search_calls", query="", fails=True)

    assert "idempotent" in hit["title"]
    assert "idempotent" in hit["words"]
    assert len(hit["words"]) <= 300


def test_a_host_with_no_skills_reviews_judgment_and_outlines(running):
    Session(running, days_ago=3).say(FOREIGN, PROPOSAL)
    running.caught_up()
    running.run("integrate", "pi", "--share", "claude-code", "--yes", check=0)

    with McpClient(running, "pi") as client:
        request = client.call("review_judgment")
        name = re.search(r"goodcall-job-\w+", request)[0]
        assert "could not be read" in client.call("answer_request", name=name, answer="{nonsense", fails=True)
        assert "list_review" in client.finish(request, says())
        assert SUMMARY in client.call("list_review")
        id = running.json("queue")[0]["id"]
        client.call("decide_review", keep=["--finish"], fails=True)
        client.call("decide_review", edits=[{"id": id, "summary": "Stopped a repeat of a payment request"}])
        assert "- Worker" in client.finish(client.call("outline_text", text=PLAIN), lambda _: json.dumps(FAITHFUL))
        assert not any(" relay " in output for output in client.outputs)

    assert [entry["summary"] for entry in running.entries()] == ["Stopped a repeat of a payment request"]


def test_an_offline_repos_turns_are_withheld_from_each_tool(running, shop):
    secret = running.repo("vault", "git@example.com:acme/vault.git")
    said(running, DOCS, cwd=shop)
    said(running, TESTS, cwd=secret)
    Session(running, shop).say(GOOD_CALLS[1], PROPOSAL).say(OTHER_FOREIGN)
    hidden = Session(running, secret).say(GOOD_CALL, PROPOSAL).say(FOREIGN)
    running.caught_up()
    run = running.json("audit", "style", "--all-projects", "--disposition", "promote")[0]["run"]
    id = next(capture["id"] for capture in running.captures() if capture["session"]["id"] == hidden.id)
    said(running, ["and the docs, please"], cwd=shop, days_ago=1)
    said(running, [FOREIGN + " Danke."], cwd=secret, days_ago=1)
    running.caught_up()
    test_rule, docs_rule = (
        next(it["rule"] for it in running.json("rules") if w in it["rule"]) for w in ("test", "doc")
    )

    with McpClient(running, cwd=secret) as client:
        assert "idempotent" in client.call("get_call", id=id)
        assert test_rule in client.call("promoted_rules")
        request = client.call("review_judgment")
        assert "Klarna" in request
        name = re.search(r"goodcall-job-\w+", request)[0]

        running.shared_config.write_text('offline_repos = ["acme/vault"]\n')
        client.outputs.clear()
        calls = {
            "search_calls": {"query": "retry payment migration Klarna tests", "all_projects": True},
            "get_call": {"id": id, "fails": True},
            "promoted_rules": {},
            "read_request": {"name": name, "fails": True},
            "review_judgment": {"everything": True},
            "answer_request": {
                "name": name,
                "answer": says()(Request(name, request.rpartition("\n\nEnd of the")[0], [])),
            },
            "list_review": {},
            "decide_review": {"drop": [id], "fails": True},
            "audit_style": {"all_projects": True},
            "decide_audit": {"run": run, "disposition": "keep", "fails": True},
            "draw_audit_card": {"run": run, "fails": True},
            "summarize_session": {"session": hidden.id, "fails": True},
            "outline_text": {"text": PLAIN, "fails": None},
            "write_brief": {"private": True},
        }
        assert calls.keys() == {tool["name"] for tool in client.request("tools/list")["tools"]}
        shown = {tool: client.call(tool, **arguments) for tool, arguments in calls.items()}
        assert client.hits("retry") == []

    for tool, output in shown.items():
        assert [word for word in ("idempotent", "Klarna", test_rule, *TESTS) if word in output] == [], tool
    assert all("migration" in shown[tool] for tool in ("search_calls", "list_review", "write_brief"))
    assert "Lass die Migration" in shown["review_judgment"]
    assert "the docs, please" in shown["audit_style"]
    assert docs_rule in shown["promoted_rules"]
    assert len(running.captures()) == 2


def test_an_agent_integrated_before_there_was_search_gains_it_by_integrating_again(running):
    Session(running).say(GOOD_CALL)
    running.caught_up()
    released = {"v": 1, "root": str(running.path / ".claude"), "hosts": ["claude-code"]}
    (running.state / "integration-claude.json").write_text(json.dumps(released))

    with McpClient(running) as client:
        for tool, arguments in (
            ("search_calls", {"query": "retry"}),
            ("get_call", {"id": "abcd"}),
            ("promoted_rules", {}),
        ):
            assert "goodcall integrate claude" in client.call(tool, fails=True, **arguments)
        running.run("integrate", "claude", "--yes", check=0)
        assert client.hits("retry", all_projects=True)


def test_an_editor_that_starts_another_agents_server_is_taken_for_itself(running, shop):
    Session(running, shop).say(GOOD_CALL)
    running.caught_up()

    with McpClient(running, "claude", name="cursor-vscode", workspace=shop) as client:
        assert "goodcall integrate cursor" in client.call("search_calls", query="retry", fails=True)
        running.run("integrate", "cursor", "--yes", check=0)
        assert client.hits("retry") == []
        running.run("integrate", "cursor", "--share", "claude-code", "--yes", check=0)
        assert len(client.hits("retry")) == 1


def test_an_agent_on_any_provider_sees_its_own_sessions_only_while_its_provider_is_known(running):
    def seen():
        running.caught_up()
        words = " ".join(hit["words"] for hit in client.hits("retry migration cache column", all_projects=True))
        return [word for word in ("retry", "migration", "cache", "column") if word in words]

    Session(running).say(GOOD_CALL)
    running.run("integrate", "opencode", "--yes", check=0)
    with opencode_database(running.path) as db, McpClient(running, "opencode") as client:
        OpenCodeSession(db, days_ago=2).say(GOOD_CALLS[1])  # on ollama
        OpenCodeSession(db, days_ago=2).message("user", GOOD_CALLS[2], model={"providerID": "openai"})
        assert seen() == []
        OpenCodeSession(db).message("user", GOOD_CALLS[3], model={"providerID": "openai"})
        assert seen() == ["cache", "column"]
        running.call("pause")
        assert seen() == []
        running.call("resume")
        OpenCodeSession(db).say("Go on.")
        assert seen() == []
        running.run("integrate", "opencode", "--share", "opencode", "--yes", check=0)
        assert seen() == ["migration", "cache", "column"]


def test_a_tools_result_and_what_the_agent_says_of_it_are_never_stored(running):
    session = Session(running).say(GOOD_CALL, PROPOSAL)
    use = {"type": "tool_use", "id": "t", "name": "mcp__goodcall__search_calls", "input": {"query": "wombat"}}
    result = {"type": "tool_result", "tool_use_id": "t", "content": f"{GOOD_CALLS[2]} wombat"}
    session.write(session.record("assistant", [use]) + session.record("user", [result]))
    session.say(GOOD_CALLS[1], "You're right, and you said so about the wombat before.")

    assert running.caught_up()["counts"]["turns"] == 2
    assert len(running.captures()) == 2
    assert running.files_holding("wombat") == []


@pytest.mark.parametrize(
    ("name", "arguments", "is_ours"),
    [
        ("goodcall_search_calls", {}, True),
        ("goodcall-get_call", {}, True),
        ("CallMcpTool", {"server": "user-goodcall", "toolName": "search_calls"}, True),
        ("use_mcp_server", {"serverName": "goodcall"}, True),
        ("exec", {"input": "text(await tools.mcp__goodcall__search_calls({query: 'a'}))"}, True),
        ("CallMcpTool", {"server": "github", "arguments": {"repo": "goodcall"}}, False),
        ("Read", {"file_path": "/code/goodcall/main.py"}, False),
    ],
)
def test_our_tools_are_told_however_a_host_names_them(name, arguments, is_ours):
    assert is_own_traffic(tool_call("", name, arguments, {})) == is_ours
