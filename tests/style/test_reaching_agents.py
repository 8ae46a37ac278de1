"""A promoted or exported rule is in what the real client sends to its model."""

import json
import subprocess

import pytest

from tests.style.histories import DOCS, audit, said
from tests.support.real_clients import MockAnthropic, MockResponses, real_program

pytestmark = pytest.mark.clients


def sent_by(command, mock, home, cwd):
    mock.calls.clear()
    subprocess.run(command, env=home.env | mock.env, cwd=cwd, input="hello", text=True, capture_output=True, check=True)
    return json.dumps([call.body for call in mock.calls])


def test_claude_code_loads_a_promoted_rule_in_its_project_and_an_exported_one_everywhere(running):
    command = [real_program("claude"), "-p", "--no-session-persistence"]
    shop, other = (running.repo(name, f"git@example.com:acme/{name}.git") for name in ("my_shop.v2", "other"))
    running.git("-C", shop, "commit", "--allow-empty", "-m", "start")
    running.git("-C", shop, "worktree", "add", running.path / "tree")
    said(running, DOCS, running.path / "tree")
    rule = audit(running, "--disposition", "promote", cwd=running.path / "tree")["passed"][0]["rule"]
    with MockAnthropic("Hello.") as mock:
        assert rule in sent_by(command, mock, running, shop)
        assert rule in sent_by(command, mock, running, running.path / "tree")
        assert rule not in sent_by(command, mock, running, other)
        running.run("rules", "export", "--yes", check=0)
        assert rule in sent_by(command, mock, running, other)


def test_codex_loads_an_exported_rule(running):
    said(running, DOCS)
    rule = audit(running, "--disposition", "promote")["passed"][0]["rule"]
    (running.path / ".codex").mkdir()
    running.run("rules", "export", running.path / ".codex/AGENTS.md", "--yes", check=0)
    with MockResponses("Hello.") as mock:
        command = [mock.wrapper(running.path), "exec", "--ephemeral", "--skip-git-repo-check", "-"]
        assert rule in sent_by(command, mock, running, running.path)
