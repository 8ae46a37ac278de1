"""Where a promoted rule is put, that the change is shown first, and that a rejection undoes it."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goodcall.hosts import HOSTS
from goodcall.markup import markdown_text
from goodcall.style.agent_files import personal_rules_files
from goodcall.style.rules.entry import as_instruction, wording_in
from goodcall.terminal import one_line
from tests.style.histories import DOCS, TESTS, audit, said, write
from tests.support.jobs import Agent
from tests.support.mcp_client import McpClient
from tests.support.sessions import Session
from tests.support.terminal import Terminal

COMMAND = r"Run `npm run lint && grep '\.ts$' a_b` and then make all_tests > out before you commit."
PIECES = ["\\", "`", "@a", " ", "<!--", "#", "-", "*", "&&", "[RETIRED]", "1. "]


def holding(home, text):
    files = (file for file in home.path.rglob("*.md") if not file.name.startswith("card-"))
    return sorted(str(file.relative_to(home.path)) for file in files if text in file.read_text())


def promoted(home, *args):
    return audit(home, "--disposition", "promote", *args)["disposed"]["rules"][0]


def codex_session(home):
    stamp = json.loads(Session(home, days_ago=2).say("hello").file.read_text().split("\n")[0])["timestamp"]
    meta = {"id": "0199aaaa-0000-7000-8000-000000000001", "cwd": str(home.path / "code/shop"), "source": "cli"}
    records = [("session_meta", meta), ("event_msg", {"type": "user_message", "message": "the total is wrong"})]
    lines = "".join(json.dumps({"timestamp": stamp, "type": kind, "payload": it}) + "\n" for kind, it in records)
    write(home.path / f".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-{meta['id']}.jsonl", lines)


def test_a_promoted_rule_stays_hidden_from_another_agent_after_the_sessions_have_left_the_index(home):
    said(home, DOCS)
    codex_session(home)
    home.setup()
    home.start()
    home.run("integrate", "claude", "--yes", check=0)
    promoted(home)
    home.run("forget", "--session", "0199aaaa", "--yes", check=0)
    assert home.call("promoted_rules", folder=str(home.path))["rules"]
    with McpClient(home) as client:
        assert "docs" not in client.call("promoted_rules")


def test_an_audit_that_promotes_at_once_prints_each_line_that_it_wrote_and_where(running):
    memory = said(running, DOCS)[0].file.parent / "memory"
    printed = running.run("audit", "style", "--all-projects", "--disposition", "promote", check=0).stdout
    folder, line = f"~/{memory.relative_to(running.path)}", (memory / "MEMORY.md").read_text()
    assert (
        f"made this change:\n  {folder}/MEMORY.md:\n    + {line}  {folder}: 1 feedback file with the quotes" in printed
    )
    again = running.run("audit", "style", "--all-projects", "--again", "--disposition", "promote", check=0).stdout
    assert "made this change" not in again


def test_one_choice_reaches_each_agent_once_after_the_change_is_shown_and_a_rejection_undoes_it(home):
    said(home, DOCS + TESTS)
    codex_session(home)
    mine = write(home.path / ".codex/AGENTS.md", "# Mine\n")
    home.setup()
    home.start()
    with Terminal(home, "audit", "style", "--all-projects") as terminal:
        terminal.expect(".codex/AGENTS.md:")
        terminal.expect("for the default:")
        assert mine.read_text() == "# Mine\n"
        terminal.press("promote\n")
        assert terminal.finish() == 0
    gone, kept = home.json("rules", "list")
    home.run("audit", "dispose", "last", "promote", check=0)
    assert mine.read_text().count(gone["rule"]) == 1
    assert [Path(file).name[:6] for file in holding(home, gone["rule"])] == ["MEMORY", "feedba", "AGENTS"]

    write(mine, mine.read_text() + "More of mine.\n")
    home.run("rules", "export", "CLAUDE.md", "--yes", check=0)
    feedback = Path(gone["files"][0])
    write(feedback, feedback.read_text().replace(f"\n{gone['rule']}\n", "\nReworded by hand.\n") + "\nMy own note.\n")
    text = home.run("rules", "reject", gone["id"], check=0).stdout

    assert holding(home, gone["rule"]) == holding(home, "Reworded") == []
    assert len(holding(home, kept["rule"])) == 4
    assert feedback.read_text().strip() == "My own note."
    assert mine.read_text().startswith("# Mine\n") and mine.read_text().endswith("More of mine.\n")
    assert all(name in text for name in ("MEMORY.md", "AGENTS.md", "CLAUDE.md", "goodcall audit card"))


def test_evidence_from_three_worktrees_that_are_gone_is_promoted_once_where_it_is_loaded(running):
    for number, text in enumerate(DOCS):
        said(running, [text], running.path / f"trees/task-{number}")
    rule = promoted(running)
    assert holding(running, rule["rule"]) == [
        ".agents-local/knowledge/rules/user-rules.md",
        ".claude/rules/goodcall.md",
    ]

    (outcome,) = running.call("rules_reject", ids=[rule["id"]])
    assert (holding(running, rule["rule"]), set(outcome["files"])) == ([], set(rule["files"]))


def test_a_rule_that_turns_up_in_a_second_project_moves_from_memory_to_the_file_for_all(running):
    one, two = (running.repo(name, f"git@example.com:acme/{name}.git") for name in ("one", "two"))
    said(running, DOCS, one)
    rule = promoted(running)["rule"]
    assert len([file for file in holding(running, rule) if "/memory/" in file]) == 2
    said(running, DOCS[:1], two, days_ago=2)
    promoted(running)
    assert [Path(file).name for file in holding(running, rule)] == ["user-rules.md", "goodcall.md"]


def test_a_rule_that_is_only_in_a_report_can_be_rejected_and_leaves_the_card(running):
    said(running, DOCS + TESTS)
    run = audit(running)
    gone, kept = run["passed"]
    running.run("rules", "reject", gone["id"], check=0)
    assert [it["decision"] for it in running.json("audit", "card")[0]["passed"]] == ["reject", None]
    for card in (Path(file).read_text() for file in run["card_files"]):
        assert gone["rule"] not in card and kept["rule"] in card


def test_a_dry_run_writes_nothing_and_an_agent_is_shown_only_the_files(running):
    said(running, DOCS)
    rule = audit(running)["passed"][0]["rule"]
    (changes,) = running.json("audit", "dispose", "last", "promote", "--dry-run")
    assert any(line.endswith(rule) for change in changes["changes"] for line in change["added"])
    agent = Agent(running)
    agent.run("audit", "dispose", "last", "promote", "--dry-run")
    assert "MEMORY.md: a line for each rule" in agent.output
    assert holding(running, rule) == []


def test_memory_that_was_moved_is_followed(running):
    write(running.path / ".claude/settings.json", '\ufeff{"autoMemoryDirectory": "~/notes/memory"}')
    said(running, DOCS)
    assert {str(Path(file).parent) for file in holding(running, promoted(running)["rule"])} == {"notes/memory"}
    assert audit(running, "--again")["passed"][0]["confirms"].startswith("feedback_")


@pytest.mark.parametrize(
    ("file", "setting"),
    [
        (".claude/settings.json", {"autoMemoryEnabled": False}),
        ("code/shop/.claude/settings.json", {"autoMemoryDirectory": "~/elsewhere"}),
    ],
)
def test_memory_that_may_not_be_loaded_is_passed_over_or_warned_of(running, file, setting):
    write(running.path / file, json.dumps(setting))
    said(running, DOCS, running.path / "code/shop")
    rule = promoted(running)
    assert ".claude/rules/goodcall.md" in holding(running, rule["rule"])
    assert next(iter(setting)) in rule["notes"][0]
    assert "may not load" in running.run("audit", "dispose", "last", "promote", "--to", "memory", check=0).stdout
    assert not (running.path / "elsewhere").exists()


def test_a_command_in_a_rule_reaches_the_agent_as_typed(running):
    said(running, DOCS)
    audit(running)
    running.run("audit", "dispose", "last", "promote", "--word", 1, COMMAND, check=0)
    running.run("rules", "export", "CLAUDE.md", "--yes", check=0)
    assert [Path(file).name[:6] for file in holding(running, COMMAND)] == ["MEMORY", "feedba", "CLAUDE"]
    assert running.json("rules")[0]["rule"] == COMMAND


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join).map(one_line))
def test_any_rule_is_read_back_whether_it_was_written_raw_or_escaped(rule):
    assert wording_in(as_instruction(rule)) == wording_in(markdown_text(rule)) == rule


def test_a_rule_cannot_make_claude_code_load_a_file_or_hide_text():
    assert as_instruction("Read @~/notes && `@a/b` <!-- x") == r"Read \@~/notes && `@a/b` \<!-- x"


def test_export_knows_each_hosts_own_file(running):
    said(running, DOCS)
    rule = promoted(running)["rule"]
    for host in HOSTS.keys() - {"cursor"}:
        shown = running.call("rules_export", host=host)
        running.call("rules_export", host=host, confirm=shown["token"])
    files = personal_rules_files(running.path)
    assert all(file.read_text().count(rule) == 1 for file in files.values())
    assert files["vscode-chat"].read_text().startswith('---\napplyTo: "**"\n---\n')
    assert "no file of personal rules" in running.run("rules", "export", "--host", "cursor", check=2).stderr
