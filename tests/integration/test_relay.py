"""What the skills print reaches the agent's vendor, so it obeys the user's consent and `offline_repos`."""

import json
import re
import subprocess

import pytest

from tests.style.histories import DOCS, TESTS, audit, backlog, said
from tests.support.mock_model import MockModel
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, Session


@pytest.fixture
def secret(running):
    """The folder of an offline repo, in a home where goodcall is installed in Claude Code."""
    running.shared_config.write_text('offline_repos = ["acme/secret"]\n')
    running.run("integrate", "claude", "--yes", check=0)
    return running.repo("secret", "git@example.com:acme/secret.git")


def relay(home, *args, agent="claude", check=0, cwd=None):
    done = home.run("relay", agent, *args, check=check, cwd=cwd)
    return done.stdout + done.stderr


def skill_commands(home, skill):
    text = (home.path / ".claude/skills" / skill / "SKILL.md").read_text()
    return re.findall(r"(?m)^ *(\S+ -P -m goodcall relay .*)", text)


def shell(home, command, cwd):
    done = subprocess.run(command, shell=True, env=home.env, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_audit_skill_relays_a_report_and_then_the_decision_without_mining_again(running, secret):
    shop = running.repo("shop", "git@example.com:acme/shop.git")
    said(running, DOCS, cwd=shop)
    estimate, mine, keep, *_ = skill_commands(running, "audit")

    assert "tokens of this conversation" in shell(running, estimate, shop)
    report = shell(running, f"{mine} --no-model", shop)
    run = running.call("audit_last")["run"]
    shell(running, keep.replace("RUN", run), shop)

    assert DOCS[0] in report
    assert run in report
    assert DOCS[0] in backlog(running).read_text()
    assert [file.stem for file in (running.state / "audits").iterdir()] == [run]


def test_an_offline_repo_is_not_mined_for_an_agent_and_stays_eligible(running, secret):
    said(running, DOCS)
    said(running, TESTS, cwd=secret)

    with MockModel().serve(running) as model:
        report = relay(running, "audit", "style", "--all-projects", "--model", "--disposition", "keep")

    assert model.calls == []
    assert DOCS[0] in report
    assert "3 indexed sessions may not be shown" in report
    assert [text for text in (*TESTS, "secret") if text in report] == []
    assert TESTS[0] in json.dumps(audit(running)["passed"])
    for command in (["audit", "show"], ["audit", "dispose", "last", "keep"], ["gist", "report"]):
        assert "may not be shown" in relay(running, *command, check=1)


def test_review_and_summary_pass_over_an_offline_session(running, secret):
    shown = Session(running).say(GOOD_CALLS[1])
    hidden = Session(running, cwd=secret).say(GOOD_CALL)
    running.caught_up()
    ids = {capture["session"]["id"]: capture["id"] for capture in running.captures()}

    listed = relay(running, "review", cwd=secret)
    assert ("migration" in listed, "idempotent" in listed) == (True, False)
    assert "migration" in relay(running, "gist", "summary", shown.id)
    for command in (
        ["review", hidden.id],
        ["review", shown.id, "--keep", ids[hidden.id]],
        ["gist", "summary", hidden.id],
        ["gist", "summary"],
    ):
        assert "may not be shown" in relay(running, *command, check=1, cwd=secret)
    assert "idempotent" not in relay(running, "review", "--top", "5")
    for command in (["review", "--finish"], ["gist", "summary", hidden.file], ["log"]):
        assert "idempotent" not in relay(running, *command, check=2)

    relay(running, "review", shown.id, "--drop", ids[shown.id])
    assert [capture["id"] for capture in running.captures()] == [ids[hidden.id]]


def test_another_vendors_agent_sees_a_hosts_turns_only_once_they_are_shared(running):
    Session(running).say(GOOD_CALL)
    running.caught_up()
    assert "goodcall integrate codex" in relay(running, "review", agent="codex", check=1)

    running.run("integrate", "codex", "--yes", check=0)
    assert "may not be shown" in relay(running, "review", agent="codex", check=1)

    running.run("integrate", "codex", "--share", "claude-code", "--yes", check=0)
    assert "idempotent" in relay(running, "review", agent="codex")


@pytest.mark.parametrize("kept_out_by", ["skip", "pause"])
def test_a_summary_is_refused_if_the_transcript_holds_turns_that_the_index_was_denied(running, secret, kept_out_by):
    running.shared_config.write_text('skip_repos = ["acme/secret"]\n')
    session = Session(running).say(GOOD_CALLS[1])
    assert "migration" in relay(running, "gist", "summary", session.id)

    if kept_out_by == "skip":
        session.cwd = str(secret)
    else:
        running.call("pause")
    session.say("Should the zebrafish launch wait until March?")

    assert "may not be shown" in relay(running, "gist", "summary", session.id, check=1)
    running.run("gist", "summary", session.id, check=0)
