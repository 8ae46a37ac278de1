import pytest
from hypothesis import given
from hypothesis import strategies as st

from goodcall.style.agent_files import claude_project_folder
from goodcall.style.rules import backlog as backlog_file
from goodcall.style.rules.entry import RuleEntry, rule_title
from goodcall.terminal import one_line
from tests.style.histories import DOCS, TESTS, audit, backlog, said, write
from tests.support.terminal import Terminal

THEIRS = (
    "# Backlog\n\n---\n\n### 2026-01-02 — Small steps\n**Project:** all\n"
    "**Rule:** Work in small steps.\n**Why:** reviews\n"
)
PIECES = [
    "---",
    "### ",
    "#",
    "\n",
    "- [",
    "**Why:**",
    "<!--",
    "&amp;",
    "\\",
    "1. ",
    "U1. ",
    "a",
    " ",
    "(No pending rules)",
]


@pytest.fixture
def promoted(running):
    said(running, DOCS)
    return audit(running, "--disposition", "promote")["passed"][0]["rule"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join).map(one_line).filter(bool))
def test_any_wording_survives_the_backlog(tmp_path_factory, rule):
    file = write(tmp_path_factory.mktemp("backlog") / "rules.md", THEIRS)
    backlog_file.stage(file, RuleEntry("0123abcd", rule), rule)
    backlog_file.stage(file, RuleEntry("4567abcd", "Another."), "all")
    assert [item.entry.rule for item in backlog_file.pending_rules(file)] == ["Work in small steps.", rule, "Another."]
    assert file.read_text().count("\n### ") == 3
    backlog_file.remove(file, "0123abcd")
    backlog_file.remove(file, "4567abcd")
    assert file.read_text() == THEIRS


def test_a_memory_folder_is_named_as_claude_code_names_it(tmp_path):
    assert claude_project_folder(tmp_path, "/x/a.b_c d/café😀").name == "-x-a-b-c-d-caf---"
    assert claude_project_folder(tmp_path, "/" + "ab/" * 80 + "é").name == ("-" + "ab-" * 80)[:200] + "-c8m462"


def test_an_entry_that_aria_staged_can_be_reworded_and_promoted_to_the_current_project(running):
    write(backlog(running), THEIRS)
    shop = running.repo("shop", "git@example.com:acme/shop.git")
    (entry,) = running.json("rules", "list")
    assert "empty" in running.run("rules", "edit", entry["id"], " ", check=2).stderr
    running.run("rules", "edit", entry["id"], "Commit small steps.", check=0)
    running.run("rules", "promote", entry["id"], cwd=shop, check=0)
    (feedback,) = (claude_project_folder(running.path, str(shop)) / "memory").glob("feedback_*.md")
    assert "Commit small steps." in feedback.read_text() and "**Why:** reviews" in feedback.read_text()
    assert backlog(running).read_text() == "# Backlog\n\n---\n\n(No pending rules)\n"
    assert "promoted already" in running.run("rules", "edit", entry["id"], "Go on.", check=2).stderr


def test_a_terminal_walks_through_the_backlog(running):
    said(running, DOCS + TESTS)
    audit(running, "--disposition", "keep")
    with Terminal(running, "rules") as terminal:
        terminal.answer("quit:", "promote")
        terminal.answer("quit:", "reject")
        assert terminal.finish() == 0
    assert [it["state"] for it in running.json("rules")] == ["promoted"]


def test_export_shows_the_diff_and_writes_only_when_told(running, promoted):
    file = running.path / ".claude/rules/goodcall.md"
    assert f"+- {promoted}" in running.run("rules", "export", check=0).stdout
    assert not file.parent.exists()
    with Terminal(running, "rules", "export") as terminal:
        terminal.expect("+- ")
        terminal.answer("[y/N]", "y")
        assert terminal.finish() == 0
    assert f"\n- {promoted}\n" in file.read_text()
    assert "up to date" in running.run("rules", "export", "--yes", check=0).stdout


def test_export_leaves_every_byte_outside_its_block(running, promoted):
    mine = "\ufeff# Mine\r\n\r\nno final newline".encode()
    real = write(running.path / "dotfiles/CLAUDE.md", mine)
    (running.path / "CLAUDE.md").symlink_to(real)
    running.run("rules", "export", "CLAUDE.md", "--yes", check=0)
    assert real.read_bytes().startswith(mine + b"\r\n\r\n<!-- goodcall rules:start -->\r\n")
    first = write(real, real.read_bytes() + b"\xff later").read_bytes()

    write(backlog(running), THEIRS)
    running.run("rules", "export", "CLAUDE.md", "--with-backlog", "--yes", check=0)
    assert real.read_bytes() == first.replace(
        b"<!-- goodcall rules:end", b"- Work in small steps.\r\n<!-- goodcall rules:end"
    )
    assert (running.path / "CLAUDE.md").is_symlink()


def test_export_refuses_what_it_cannot_do_safely(running, promoted):
    for data, cause in [(b"<!-- goodcall rules:start -->\nmine\n", "rules:end"), ("mine".encode("utf-16"), "UTF-8")]:
        file = write(running.path / "AGENTS.md", data)
        assert cause in running.run("rules", "export", file, "--yes", check=1).stderr
        assert file.read_bytes() == data
    assert "Markdown" in running.run("rules", "export", "settings.json", "--yes", check=2).stderr

    shown = running.call("rules_export", file=str(write(file, "one\n")))
    write(file, "two\n")
    assert "changed" in running.request("rules_export", file=str(file), confirm=shown["token"])["error"]["message"]
    assert file.read_text() == "two\n"


def test_a_title_is_the_whole_rule_or_its_first_phrase():
    rule = "Carry on to the end of the work instead of stopping to ask after each step"
    assert rule_title(f"{rule}.") == rule
    long = "Run the slow integration tests and the linter on the release branch after every change to the schema."
    assert rule_title(long) == "Run the slow integration tests and the linter"
