"""What docs/privacy.md promises, where no area's own tests hold the daemon to it."""

import json
import stat
import sys

import pytest

from goodcall.models.language.viewers import background_viewer, may_see
from goodcall.privacy.places import Place
from goodcall.settings import ModelSettings, Settings
from tests.integration.test_relay import relay
from tests.style.histories import DOCS, audit, said, write
from tests.support.mcp_client import McpClient
from tests.support.more_sessions import OpenCodeSession, opencode_database
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, Session

LOCAL = {"backend": "openai", "url": "http://localhost:1"}
NOTING_WHAT_IT_OPENS = """
import os, sys

notes = open("opened.txt", "w", buffering=1)

@sys.addaudithook
def note(event, args):
    if event == "open" and not isinstance(args[0], int):
        notes.write(os.fsdecode(args[0]) + "\\n")

from goodcall.client.main import main
main()
"""


def test_of_a_repo_the_daemon_reads_only_the_git_config_and_for_an_audit_the_instructions(home):
    repo = home.repo("shop", "git@example.com:acme/shop.git")
    for name in ("code/shop/pay.py", "code/shop/.env", "code/shop/CLAUDE.md", ".claude/.credentials.json", "notes.md"):
        write(home.path / name, "Keep it short.\n")
    home.setup()
    home.start([sys.executable, "-c", NOTING_WHAT_IT_OPENS, "run"])

    def opened():
        names = (home.path / "opened.txt").read_text().splitlines()
        files = {home.path / name for name in names if (home.path / name).is_file()}
        inside = {str(file.relative_to(home.path)) for file in files if file.is_relative_to(home.path)}
        return {name for name in inside if not name.startswith((".agents", ".claude/projects/"))}

    said(home, DOCS, cwd=repo)
    Session(home, cwd=repo).say(GOOD_CALL, agent=f"I'll change {repo}/pay.py and {repo}/.env.")
    home.caught_up()
    assert opened() == {"code/shop/.git/config"}

    assert audit(home)["passed"]
    assert opened() == {"code/shop/.git/config", "code/shop/CLAUDE.md"}


def test_every_file_of_the_state_is_the_owners_only(running):
    said(running, DOCS)
    running.run("integrate", "claude", "--yes", check=0)
    running.run("repos", "skip", "~/code/other", check=0)
    Session(running, cwd=running.path / "code/other").say(GOOD_CALL)
    running.call("forget", session=Session(running).say(GOOD_CALLS[1]).id, confirm=True)
    Session(running).say(GOOD_CALLS[2])
    running.caught_up()
    audit(running)
    running.stop()

    files = [running.sidecar, *filter(lambda path: path.is_file(), running.state.rglob("*"))]
    assert {"index-backup.db", "kept-out.jsonl", "audits"} <= {name for file in files for name in file.parts}
    assert [file.name for file in files if stat.S_IMODE(file.stat().st_mode) != 0o600] == []


def test_a_backup_through_a_link_in_the_shared_folder_lands_where_the_link_leads(running):
    link, elsewhere = running.store.with_name("backup.zip"), running.path / "backup.zip"
    link.symlink_to(elsewhere)

    running.call("backup", file=str(link))

    assert link.is_symlink() and stat.S_IMODE(elsewhere.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("model", "rules", "host", "provider", "is_seen"),
    [
        (LOCAL, {}, "codex", "openai", True),
        (LOCAL, {"offline_repos": ["/code"]}, "codex", "openai", False),
        (LOCAL, {"skip_repos": ["/code"]}, "codex", "openai", False),
        (LOCAL | {"hosts": ["claude-code"]}, {}, "codex", "openai", False),
        ({"backend": "codex", "hosts": ["claude-code"]}, {}, "codex", "openai", False),
        ({"backend": "codex", "hosts": ["codex"]}, {"skip_repos": ["/code"]}, "codex", "openai", False),
    ],
)
def test_a_repo_rule_beats_every_agreement_and_a_list_of_hosts_is_all_that_is_seen(
    model, rules, host, provider, is_seen
):
    viewer = background_viewer(ModelSettings(**model))

    assert may_see(viewer, Settings(**rules), Place("/code"), host, provider) is is_seen


def test_one_withheld_turn_keeps_its_whole_session_from_an_agent(running):
    running.shared_config.write_text('offline_repos = ["~/code/secret"]\n')
    running.run("integrate", "claude", "--yes", check=0)
    session = Session(running).say(GOOD_CALLS[1])
    running.caught_up()
    assert "migration" in relay(running, "review", session.id)

    session.cwd = str(running.path / "code/secret")
    session.say("look at the zebrafish module")
    running.caught_up()

    for command in (["review"], ["gist", "summary"]):
        refusal = relay(running, *command, session.id, check=1)
        assert "may not be shown" in refusal and "migration" not in refusal


def test_an_agents_provider_is_taken_only_from_the_last_half_hour(running):
    running.run("integrate", "opencode", "--yes", check=0)
    with opencode_database(running.path) as db, McpClient(running, "opencode") as client:
        for minutes_ago, is_seen in ((32, False), (25, True)):
            OpenCodeSession(db, days_ago=minutes_ago / 1440).say(GOOD_CALLS[1])
            running.caught_up()

            assert ("migration" in json.dumps(client.hits("migration", all_projects=True))) is is_seen
