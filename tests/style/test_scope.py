import json
import os
import time

import pytest

from goodcall.client.folders import absolute
from goodcall.errors import UsageError
from tests.style.histories import (
    DOCS,
    FILLER,
    TESTS,
    audit,
    audit_log,
    backlog,
    configure,
    configure_aria,
    knowledge,
    rule_quoting,
    said,
    write,
)
from tests.support.sessions import Session, stamp
from tests.support.terminal import Terminal


def scanned(run):
    return run["health"]["sessions_scanned"]


def test_a_habit_passes_with_receipts_that_point_at_the_transcript(running):
    sessions = said(running, DOCS)
    rule = rule_quoting(audit(running), DOCS[0])
    assert [(it["session"], it["file"], it["line"]) for it in rule["receipts"]] == [
        (session.id, str(session.file), 2) for session in sessions
    ]
    assert rule["receipts"][0]["date"] == stamp(10)[:10]
    assert (rule["sessions"], rule["confirms"]) == (3, None)


def test_without_setup_the_audit_says_to_run_it(home):
    assert "goodcall setup" in home.run("audit", "style", check=1).stderr


def test_the_current_project_includes_its_worktrees_and_no_other_project(running):
    shop, other = (running.repo(name, f"git@example.com:acme/{name}.git") for name in ("shop", "other"))
    running.git("-C", shop, "commit", "--allow-empty", "-m", "start")
    running.git("-C", shop, "worktree", "add", running.path / "tree")
    said(running, DOCS[:1], shop)
    said(running, DOCS[1:2], running.path / "tree")
    said(running, TESTS, other)
    (shop / "src").mkdir()
    run = audit(running, cwd=shop / "src")
    assert (scanned(run), len(run["passed"]), run["scope"]["project"]) == (2, 1, str(shop))
    assert scanned(audit(running, "--project", other)) == 3
    assert "not a folder" in running.run("audit", "style", "--project", "nowhere", check=2).stderr


def test_over_the_cap_a_script_is_refused_and_left_out_sessions_stay_eligible(running):
    configure(running, "[style]\nmax_sessions = 2\n")
    sessions = said(running, DOCS)
    refusal = running.run("audit", "style", "--all-projects", check=2).stderr
    assert all(word in refusal for word in ("3 sessions", "recent", "all", "window D", "cancel"))
    assert not knowledge(running).exists()

    recent = audit(running, "recent", "--disposition", "keep")
    assert {it["session"] for it in recent["passed"][0]["receipts"]} == {session.id for session in sessions[1:]}
    configure(running, "[style]\nlookback_days = 2\n")  # the one left out is now older than the lookback
    assert scanned(audit(running)) == 1


def test_over_the_cap_a_terminal_is_asked_and_a_window_is_counted_again(running):
    configure(running, "[style]\nmax_sessions = 1\n")
    said(running, DOCS[:1], days_ago=30)
    said(running, DOCS[1:], days_ago=4)
    with Terminal(running, "audit", "style", "--all-projects") as terminal:
        terminal.expect("Found 3 sessions in scope (exceeds the 1 cap)")
        terminal.answer("Which?", "window 7")
        terminal.expect("Found 2 sessions")
        terminal.answer("Which?", "all")
        terminal.expect("Sessions scanned: 2 of 2 eligible (choice: window 7 all)")
        terminal.answer("for the default:", "")
        assert terminal.finish() == 0
    assert "### " in backlog(running).read_text()
    assert scanned(audit(running)) == 1


def test_a_covered_session_only_corroborates_until_it_grows(running):
    first, _ = said(running, [FILLER, DOCS[0]])
    assert audit(running, "--disposition", "keep")["health"]["zero_state"] == "thin_evidence"
    running.restart()
    assert audit(running)["health"]["zero_state"] == "nothing_mined"
    assert scanned(audit(running, "--again")) == 2

    first.days_ago = 0
    first.say(DOCS[1])
    run = audit(running)
    assert (scanned(run), run["health"]["sessions_corroborating"]) == (1, 1)
    assert rule_quoting(run, DOCS[0])["sessions"] == 2


def test_what_is_said_between_the_report_and_the_decision_is_not_consumed(running):
    session = said(running, DOCS)[0]
    run = audit(running)
    session.say(TESTS[0])
    running.caught_up()
    running.run("audit", "dispose", run["run"], "keep", check=0)
    assert scanned(audit(running)) == 1


def test_a_damaged_file_is_named_left_out_and_stays_eligible(running):
    broken, _ = said(running, DOCS[:2])
    broken.write(b'{"type": "user", "message"\n')
    run = audit(running, "--disposition", "keep", check=3)
    assert (run["passed"], run["health"]["zero_state"]) == ([], "damaged")
    text = running.run("audit", "style", "--all-projects", check=3).stdout
    assert f"{broken.file}:3" in text
    assert "not “no signal”" in text

    allowed = audit(running, "--allow-damaged", "--disposition", "keep", check=3)
    assert (scanned(allowed), len(allowed["passed"])) == (1, 1)
    assert audit(running)["health"]["extractor"] == "clean"


def test_a_file_too_damaged_to_give_a_turn_is_reported_for_its_own_project_only(running):
    shop, other = (running.repo(name, f"git@example.com:acme/{name}.git") for name in ("shop", "other"))
    session = Session(running, shop)
    session.write(session.record("assistant", []) + b"{torn\n")
    assert audit(running, cwd=shop, check=3)["health"]["damage"][0]["file"] == str(session.file)
    assert audit(running, cwd=other)["health"]["damage"] == []


def test_a_receipt_whose_transcript_is_gone_says_so(running):
    gone = said(running, DOCS)[0]
    running.caught_up()
    gone.file.unlink()
    assert [it["source_gone"] for it in audit(running)["passed"][0]["receipts"]] == [True, False, False]
    assert running.run("audit", "show", check=0).stdout.count("transcript gone") == 1


def test_arias_config_fills_in_what_ours_leaves_open(running):
    folder = configure_aria(running, style_lookback_days=9, style_max_sessions="many", style_audit_log="")
    said(running, DOCS, days_ago=9.5)
    run = audit(running, "--disposition", "keep")
    assert scanned(run) == 2
    assert "style_max_sessions" in run["health"]["warnings"][0]
    assert run["run"] in (folder / "logs/style-audit-log.md").read_text()
    configure(running, "[style]\nlookback_days = 30\n")
    assert scanned(audit(running)) == 1


def test_a_prior_mine_is_the_first_boundary_and_stays_one(running):
    archive = knowledge(running) / "references/emulo-out"
    corpus = write(archive / "you-corpus.txt", "")
    write(archive / "stats.json", json.dumps({"sessions": 41, "last_date": ""}))
    os.utime(corpus, (time.time() - 8.5 * 86_400,) * 2)
    said(running, DOCS)
    text = running.run("audit", "style", "--all-projects", "--disposition", "keep", check=0).stdout
    assert "emulo-out (41 sessions)" in text
    assert "Fresh: 1 session after it" in text
    assert "3 distinct sessions" in text
    assert scanned(audit(running)) == 0


def test_arias_own_last_audit_is_a_boundary_and_its_log_is_kept(running):
    entry = f"# Log\r\n\r\n## {stamp(8.5)} sessions a..b"
    write(audit_log(running), entry)
    said(running, DOCS)
    assert scanned(audit(running, "--disposition", "keep")) == 1
    assert audit_log(running).read_bytes().startswith(entry.encode() + b"\r\n\r\n- ")


def test_sessions_older_than_the_lookback_are_counted_with_the_window_that_reaches_them(running):
    said(running, DOCS, days_ago=200)
    older = audit(running, "all")["health"]["older"]
    assert older["sessions"] == 3
    report = running.run("audit", "show", check=0).stdout
    assert f"To include 3 older sessions, audit with `window {older['window_days']}`" in report
    run = audit(running, "all", "window", str(older["window_days"]))
    assert (scanned(run), run["health"]["older"]) == (3, None)


def test_what_a_window_left_out_stays_eligible_once_it_is_past_the_lookback(running):
    said(running, TESTS[:1], days_ago=80)
    said(running, DOCS, days_ago=5)
    assert scanned(audit(running, "window", "7", "--disposition", "keep")) == 3
    configure(running, "[style]\nlookback_days = 30\n")  # as if 60 days had passed
    assert scanned(audit(running)) == 1


def test_a_folder_that_is_gone_or_misnamed_is_a_clear_error(tmp_path, monkeypatch):
    with pytest.raises(UsageError, match="not UTF-8"):
        absolute(os.fsdecode(b"/code/caf\xe9"))
    (folder := tmp_path / "gone").mkdir()
    monkeypatch.chdir(folder)
    folder.rmdir()
    with pytest.raises(UsageError, match="no longer exists"):
        absolute("AGENTS.md")
