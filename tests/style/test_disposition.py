import json

import pytest

from tests.style.histories import (
    DOCS,
    TESTS,
    audit,
    audit_log,
    backlog,
    configure_aria,
    knowledge,
    rule_quoting,
    said,
    write,
)
from tests.support.sessions import Session
from tests.support.terminal import Terminal

AWKWARD = '### Keep `a_b` --- see #12: "x" &amp; <!-- y --> @notes.md \\ done'
UNWORDED = ["can you log a todo for that?", "log a todo for that", "just log a todo for that"]


def memory(session):
    return session.file.parent / "memory"


def snapshot(home):
    return {file: file.read_bytes() for file in home.path.rglob("*.md")}


def dispose(home, *args, check=0):
    done = home.run("audit", "dispose", "last", *args, "--json", check=check)
    return done.stderr if check else json.loads(done.stdout)


def test_a_script_only_reports_and_cancel_writes_only_the_card(running):
    said(running, DOCS)
    text = running.run("audit", "style", "--all-projects", check=0).stdout
    assert f"goodcall audit dispose {running.call('audit_last')['run']} keep|promote|cancel" in text
    dispose(running, "cancel")
    assert [file.parent.name for file in snapshot(running)] == ["working-style"]
    assert audit(running)["health"]["sessions_scanned"] == 3


def test_keep_stages_in_arias_format_and_writes_no_memory(running):
    sessions = said(running, DOCS)
    header = "\ufeff# Backlog\r\n\r\nMine.\r\n\r\n---\r\n\r\n".encode()
    write(backlog(running), header + b"(No pending rules)\r\n")
    rule = audit(running, "--disposition", "keep")["passed"][0]
    data = backlog(running).read_bytes()
    assert data.startswith(header + b"### ") and b"No pending" not in data
    assert data.count(b"\n") == data.count(b"\r\n")
    lines = data.decode().split("\r\n")
    assert {"**Project:** shop", rule["rule"]} <= set(lines)
    assert f'- [{sessions[0].id[:8]} {rule["receipts"][0]["date"]}] "{DOCS[0]}"' in lines
    assert not memory(sessions[0]).exists()
    assert f"{sessions[0].id[:8]} to {sessions[-1].id[:8]}" in audit_log(running).read_text()

    running.run("rules", "reject", rule["id"], check=0)
    assert backlog(running).read_bytes() == header + b"(No pending rules)\r\n"


@pytest.mark.parametrize("disposition", ["keep", "promote"])
def test_repeating_a_disposition_changes_nothing(running, disposition):
    said(running, DOCS + TESTS)
    audit(running, "--disposition", disposition)
    before = snapshot(running)
    assert {it["result"][:7] for it in dispose(running, disposition)["rules"]} == {"already"}
    dispose(running, "keep")
    assert snapshot(running) == before
    assert len(audit(running, "--again", "--disposition", disposition)["passed"]) == 2
    assert {file for file, data in before.items() if file.read_bytes() != data} == {audit_log(running)}
    assert {file.parent.name for file in snapshot(running).keys() - before.keys()} == {"working-style"}


def test_promotion_puts_the_whole_rule_in_the_index_that_claude_loads(running):
    session = said(running, DOCS)[0]
    real = write(running.path / "dotfiles/index.md", b"# Memory\r\n- [Caf\xe9](a.md) - mine")
    memory(session).mkdir()
    (memory(session) / "MEMORY.md").symlink_to(real)
    audit(running, "--disposition", "keep")
    dispose(running, "--promote", 1, "--word", 1, AWKWARD)

    (feedback,) = memory(session).glob("feedback_*.md")
    front = feedback.read_text().split("\n")[:6]
    assert json.loads(front[2].removeprefix("description: ")) == AWKWARD
    assert front[3:] == ["metadata:", "  type: feedback", "---"]
    assert (memory(session) / "MEMORY.md").is_symlink()
    old, new = real.read_bytes().split(b"mine\r\n")
    assert old == b"# Memory\r\n- [Caf\xe9](a.md) - "
    assert f"]({feedback.name}) — ".encode() in new and new.endswith(b" done\r\n")
    assert [(it["state"], it["rule"]) for it in running.json("rules")] == [("promoted", AWKWARD)]


def test_in_an_overlong_index_the_line_goes_where_it_is_loaded(running):
    index = write(memory(said(running, DOCS)[0]) / "MEMORY.md", "- a note\n" * 200)
    run = audit(running, "--disposition", "promote")
    first, rest = index.read_text().split("\n", 1)
    assert first.endswith(run["passed"][0]["rule"]) and rest == "- a note\n" * 200
    assert "longer than Claude Code loads" in run["disposed"]["rules"][0]["notes"][0]


def test_with_aria_a_rule_of_several_projects_gets_the_next_user_rule_number(running):
    before, after = "Name them U1 to U9.\n\n## Your Rules\n\n### U4. [RETIRED] Old\n", "\n---\n\n## Notes\nmine"
    file = write(configure_aria(running) / "rules/user-rules.md", before + after)
    said(running, DOCS[:1], running.path / "one")
    said(running, DOCS[1:], running.path / "two")
    rule = audit(running, "--disposition", "promote")["passed"][0]
    assert file.read_text().startswith(f"{before}\n### U5. {rule['rule']}\n")
    assert file.read_text().endswith(f'"\n{after}')


def test_the_project_target_needs_a_tag_and_a_refusal_writes_nothing(running):
    said(running, DOCS)
    audit(running)
    assert "projects_list" in dispose(running, "promote", "--to", "project", check=2)
    assert not audit_log(running).exists()
    folder = configure_aria(running, projects_enabled="true", projects_list="x:code/sh,st:code/shop,../up:code/shop")
    dispose(running, "promote", "--to", "project")
    assert "\n### 1. " in (folder / "projects/st/rules/working-rules.md").read_text()


def test_without_aria_user_rules_reach_no_agent_and_the_user_is_told(running):
    said(running, DOCS)
    audit(running)
    assert "goodcall rules export" in running.run("audit", "dispose", "last", "promote", "--to", "user-rules").stdout
    assert "### U1. " in (knowledge(running) / "rules/user-rules.md").read_text()


def test_sessions_are_consumed_only_once_every_rule_is_decided(running):
    said(running, DOCS + TESTS)
    audit(running)
    assert "no rule 9" in dispose(running, "--keep", 1, "--keep", 9, check=2)
    assert "two different" in dispose(running, "--keep", 1, "--reject", 1, check=2)
    assert not backlog(running).exists()
    assert dispose(running, "--skip", 1)["undecided"] == [2]
    assert not audit_log(running).exists()
    assert dispose(running, "keep")["sessions_covered"] == 6
    assert [rule["decision"] for rule in running.call("audit_last")["passed"]] == ["skip", "keep"]
    assert len(running.json("rules")) == 1


def test_a_failed_write_consumes_nothing_and_can_be_tried_again(running):
    said(running, DOCS)
    backlog(running).mkdir(parents=True)
    assert (
        "rules-backlog.md" in running.run("audit", "style", "--all-projects", "--disposition", "keep", check=1).stderr
    )
    assert not running.call("audit_last")["covered"]
    backlog(running).rmdir()
    assert dispose(running, "keep")["sessions_covered"] == 3


def test_a_rejected_rule_is_listed_as_dropped_until_it_is_restored(running):
    said(running, DOCS)
    rule = audit(running, "--disposition", "keep")["passed"][0]
    running.run("rules", "reject", rule["id"][:4], check=0)
    dispose(running, "keep")
    assert running.json("rules") == []
    run = audit(running, "--again")
    assert run["passed"] == []
    assert [(it["rule"], it["code"]) for it in run["dropped"]] == [(rule["rule"], "rejected")]
    running.run("rules", "restore", rule["id"], check=0)
    assert audit(running, "--again")["passed"][0]["id"] == rule["id"]


def test_a_recurring_group_becomes_a_rule_only_when_the_user_chooses_it(running):
    said(running, UNWORDED)
    run = audit(running, "--disposition", "promote")
    assert (run["passed"], len(run["recurring"]), running.json("rules")) == ([], 1, [])
    dispose(running, "--keep", 1)
    assert [it["rule"] for it in running.json("rules")] == ["Log a todo for that."]
    dispose(running, "--word", 1, "Oil the sprocket gauge.")
    (staged,) = running.json("rules")
    assert (staged["rule"], len(staged["receipts"])) == ("Oil the sprocket gauge.", 3)
    assert audit(running, "--again")["recurring"] == []
    assert "sprocket" not in (running.state / "ledger.jsonl").read_text()


def test_one_answer_makes_a_rule_of_a_group(running):
    said(running, UNWORDED)
    with Terminal(running, "audit", "style", "--all-projects") as terminal:
        terminal.answer("for the default:", "specify")
        terminal.expect("As a rule: Log a todo for that.")
        terminal.answer("[skip]:", "keep")
        terminal.expect("3 sessions marked as covered")
    assert [(it["rule"], it["state"]) for it in running.json("rules")] == [("Log a todo for that.", "pending")]


def test_an_older_audit_with_a_deleted_practice_and_an_unworded_group_still_serves(running):
    said(running, DOCS + UNWORDED)
    audit(running)
    (file,) = (running.state / "audits").glob("*.json")
    saved = json.loads(file.read_text())
    saved["report"]["passed"][0] |= {"key": "no-emojis", "rule": "Do not use emojis."}
    del saved["report"]["recurring"][0]["wording"]
    file.write_text(json.dumps(saved))
    assert "Do not use emojis." in running.run("audit", "show", check=0).stdout
    assert "no wording" in dispose(running, "--keep", 2, check=2)
    dispose(running, "keep")
    assert [it["rule"] for it in running.json("rules")] == ["Do not use emojis."]


def test_specify_asks_rule_by_rule(running):
    said(running, DOCS + TESTS[:2])
    with Terminal(running, "audit", "style", "--all-projects") as terminal:
        terminal.answer("for the default:", "specify")
        terminal.answer("skip:", "edit")
        terminal.answer("New wording:", "Keep the manual current.")
        terminal.answer("skip:", "promote")
        terminal.answer("skip:", "")
        terminal.expect("5 sessions marked as covered")
    states = {it["rule"]: it["state"] for it in running.json("rules")}
    assert (states.pop("Keep the manual current."), list(states.values())) == ("promoted", ["pending"])


def test_the_next_audit_tells_whether_a_promoted_rule_worked(running):
    said(running, DOCS + TESTS)
    run = audit(running, "--disposition", "promote")
    docs, tests = rule_quoting(run, DOCS[0]), rule_quoting(run, TESTS[0])
    for text in TESTS + TESTS[:2]:
        Session(running).say(text)
    later = audit(running)
    assert {it["id"]: (it["before"], it["after"], it["verdict"]) for it in later["follow_up"]} == {
        docs["id"]: ({"said": 3, "sessions": 6}, {"said": 0, "sessions": 5}, "working"),
        tests["id"]: ({"said": 3, "sessions": 6}, {"said": 5, "sessions": 5}, "still_repeated"),
    }
    assert later["passed"][0]["confirms"].startswith("feedback_")
    assert "has not needed saying" in later["card"]["evolution"][0]
