"""Consent for each host, live capture from each way of storing, and what `status` and `doctor` say of hosts."""

import json
import shutil
import subprocess
import time

import pytest

from tests.support.home import COMMAND, json_lines, wait_for
from tests.support.more_sessions import CopilotSession, CursorSession, OpenCodeSession, opencode_database
from tests.support.sample_homes import unpack
from tests.support.sessions import CHORE, GOOD_CALL, GOOD_CALLS, PROPOSAL, Session
from tests.support.terminal import Terminal


@pytest.fixture
def db(home):
    with opencode_database(home.path) as connection:
        yield connection


@pytest.fixture
def upgraded(home):
    """Set up by a release whose consent named no hosts."""
    home.setup()
    ledger = home.state / "ledger.jsonl"
    events = [{key: value for key, value in it.items() if key != "hosts"} for it in json_lines(ledger.read_text())]
    ledger.write_text("".join(json.dumps(event) + "\n" for event in events))
    return home


@pytest.mark.parametrize("host", ["opencode", "cursor", "copilot-cli"])
def test_a_good_call_is_captured_live_with_the_move_and_then_the_reply(running, db, host):
    session = (
        OpenCodeSession(db)
        if host == "opencode"
        else (CursorSession if host == "cursor" else CopilotSession)(running.path)
    )
    session.say("Make the payment call more robust.")
    running.caught_up()

    session.say(GOOD_CALL, agent=PROPOSAL)
    (capture,) = wait_for(running.captures, timeout=20)  # well before the safety scan
    assert (capture["source"], capture["agent_verbatim"]) == ("live", PROPOSAL)
    assert (capture["session"]["host"], capture["session"]["file"]) == (host, str(session.file))

    session.say(CHORE, agent="Right, no retry.")
    assert running.caught_up()["counts"]["turns"] == 3
    assert running.json("show", capture["id"])[0]["private"]["outcome"]["reply"] == "Right, no retry."


@pytest.mark.parametrize("host", ["opencode", "cursor"])
def test_words_typed_while_paused_do_not_return_when_the_session_is_read_again(running, db, host):
    session = (OpenCodeSession(db) if host == "opencode" else CursorSession(running.path)).say("Hello there.")
    running.caught_up()
    running.call("pause")
    time.sleep(0.05)  # a file's time is coarser than the clock
    session.say("the zebrafish stays between us")
    running.call("resume")
    time.sleep(0.05)
    session.say(CHORE, agent="The zebrafish is safe.")

    assert running.caught_up()["counts"]["turns"] == 2
    assert running.files_holding("zebrafish") == []


def test_a_summary_and_the_audit_tell_a_databases_sessions_apart(home, db):
    first = OpenCodeSession(db, days_ago=3).say("Rename the walrus module.").say(CHORE, agent="I renamed the walrus.")
    damaged = OpenCodeSession(db, days_ago=2).say("Paint the heron blue.").say(CHORE, agent="I painted the heron.")
    db.execute("UPDATE part SET data = '{' WHERE id = ?", (damaged.part(damaged.message("user"), "Lost."),))
    home.setup()
    home.start()

    summary = home.run("gist", "summary", first.id, check=0).stdout
    assert ("walrus" in summary, "heron" in summary) == (True, False)
    report = json_lines(home.run("audit", "style", "--all-projects", "--json", check=3).stdout)[0]
    assert report["health"]["sessions_damaged"] == 1


def test_an_upgrade_reads_no_new_host_until_it_is_agreed_to_and_its_earlier_turns_are_history(upgraded, db):
    session = OpenCodeSession(db, days_ago=2 / 86_400).say(GOOD_CALLS[2], agent=PROPOSAL)  # consent goes by the second
    session.days_ago = 0
    CursorSession(upgraded.path).say("the zebrafish stays unread")
    assert "goodcall hosts allow" in upgraded.run("setup", "--yes", "--no-service", check=0).stdout
    upgraded.start()

    status = upgraded.caught_up()
    assert (status["waiting_hosts"], status["roots"], status["counts"]["turns"]) == (["cursor", "opencode"], [], 0)
    assert "goodcall hosts allow cursor opencode" in upgraded.run("status", check=0).stdout
    assert "does not watch" not in upgraded.run("doctor").stdout
    assert "no such host: open-code" in upgraded.run("hosts", "allow", "open-code", check=2).stderr
    upgraded.run("hosts", "allow", check=2)

    states = {it["host"]: it["state"] for it in upgraded.json("hosts", "allow", "opencode")}
    assert (states["opencode"], states["cursor"], states["pi"]) == ("read", "waiting", "absent")
    session.say(GOOD_CALL, agent=PROPOSAL)
    assert upgraded.caught_up()["waiting_hosts"] == ["cursor"]
    assert [capture["user_verbatim"] for capture in upgraded.captures()] == [GOOD_CALL]
    assert sorted(item["state"] for item in upgraded.json("queue")) == ["live", "swept"]
    assert upgraded.files_holding("zebrafish") == []


def test_setup_asks_about_each_host_that_waits(upgraded, db):
    OpenCodeSession(db).say(CHORE)
    CursorSession(upgraded.path).say(CHORE)
    with Terminal(upgraded, "setup", "--no-service") as terminal:
        terminal.answer("Also read OpenCode's transcripts, in ~/.local/share/opencode?", "n")
        terminal.answer("Also read Cursor's", "y")
        assert terminal.finish() == 0
    states = {it["host"]: it["state"] for it in upgraded.json("hosts")}
    assert (states["opencode"], states["cursor"]) == ("waiting", "read")


def test_a_new_host_in_an_added_folder_waits_too_and_agreeing_ends_no_pause(upgraded):
    expected = unpack("pi", upgraded.path / "archive")
    upgraded.start()
    (upgraded.path / "caf\udce9").mkdir()
    assert "not UTF-8" in upgraded.run("hosts", "add", "caf\udce9", check=2).stderr
    upgraded.run("hosts", "add", "archive", check=0)
    status = upgraded.caught_up()
    assert (status["waiting_hosts"], status["counts"]["turns"]) == (["pi"], 0)

    upgraded.run("hosts", "allow", "pi", check=0)
    status = upgraded.caught_up()
    assert (status["waiting_hosts"], status["counts"]["turns"]) == ([], len(expected))

    upgraded.call("pause")
    assert all(host["agreed"] for host in upgraded.json("hosts", "allow", "all"))
    assert upgraded.call("status")["paused_since"]


def test_doctor_finds_transcripts_in_another_known_folder_and_its_advice_adds_them(running):
    session = Session(running).say(CHORE)
    shutil.move(running.path / ".claude", running.path / ".claude-work")

    def notes():
        return [it for it in json_lines(running.run("doctor", "--json").stdout) if it["check"] == "hosts"]

    (note,) = notes()
    assert note["message"] == "~/.claude-work/projects is not read, and holds 1 transcript of Claude Code"
    running.run(*note["fix"].split()[1:], check=0)
    assert notes() == []
    running.caught_up()
    assert running.call("session")["id"] == session.id


def test_status_names_a_host_whose_files_grow_and_yield_no_turns_until_one_does(running):
    headless, drifted = Session(running), CopilotSession(running.path)
    for _ in range(15):
        headless.write(headless.record("user", CHORE, entrypoint="sdk-cli") * 2)
        drifted.add("person.said", words=CHORE).add("assistant.message", content="Done.")

    assert running.caught_up()["hosts_without_turns"] == [{"host": "copilot-cli", "file": str(drifted.file)}]
    assert "copilot-cli: its files keep growing and yield no turns" in running.run("status", check=0).stdout
    CopilotSession(running.path).say(CHORE)
    assert running.caught_up()["hosts_without_turns"] == []


def test_status_says_so_when_opencode_starts_to_fill_the_tables_of_its_next_format(running, db):
    session = OpenCodeSession(db)
    db.executemany("INSERT INTO session_message VALUES (?, ?, '{}')", [(n, session.id) for n in range(20)])
    assert [it["host"] for it in running.caught_up()["hosts_without_turns"]] == ["opencode"]


def test_the_watch_limit_reached_after_the_start_is_reported(home):
    limited = ["unshare", "-Ur", "sh", "-c", 'echo 20 > /proc/sys/user/max_inotify_watches && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*limited, "true"], capture_output=True).returncode:
        pytest.skip("needs a user namespace, in which the limit can be lowered")
    Session(home).say(CHORE)
    home.setup()
    home.start([*limited, *COMMAND, "run"])
    assert home.caught_up()["roots"][0]["unwatched"] is None

    for number in range(40):
        (home.path / f".claude/projects/p{number}").mkdir()

    assert wait_for(lambda: home.call("status")["roots"][0]["unwatched"]) == "inotify watch limit reached"
