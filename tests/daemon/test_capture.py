"""From a transcript line to both stores, through the real daemon."""

import fcntl
import json
import random
import shutil
import stat
import subprocess
import sys
import textwrap
import time

from tests.support.home import COMMAND, wait_for
from tests.support.sessions import CHORE, GOOD_CALL, GOOD_CALLS, PROPOSAL, Session

MAIN_FIELDS = {"v", "id", "rev", "date", "category", "summary", "why_it_was_good", "anonymized"}


def test_a_reasoned_turn_reaches_both_stores(running):
    session = Session(running).say(CHORE).say(GOOD_CALL, agent=PROPOSAL)

    (entry,) = wait_for(running.entries)
    (capture,) = running.captures()

    assert MAIN_FIELDS <= entry.keys() <= MAIN_FIELDS | {"user_signal", "agent_context"}
    assert entry["anonymized"] is True
    assert "stripe" not in json.dumps(entry).lower()
    assert capture["id"] == entry["id"]
    assert capture["session"] == {"id": session.id, "host": "claude-code", "file": str(session.file), "line": 3}
    assert (capture["user_verbatim"], capture["agent_verbatim"], capture["source"]) == (GOOD_CALL, PROPOSAL, "live")


def test_a_transcript_replayed_in_random_chunks_gives_each_entry_once(running):
    session, chance = Session(running), random.Random(7)
    data = b"".join(
        session.exchange(text, agent=f"Plan {number}: I’ll change the café module next.") + session.exchange(CHORE)
        for number, text in enumerate(GOOD_CALLS)
    )
    while data:
        size = chance.randint(1, 300)
        session.write(data[:size])
        data = data[size:]
        time.sleep(chance.choice([0, 0.005, 0.03]))
        if chance.random() < 0.06:
            running.restart()

    status = running.caught_up()

    assert [capture["user_verbatim"] for capture in running.captures()] == GOOD_CALLS
    assert [entry["id"] for entry in running.entries()] == [capture["id"] for capture in running.captures()]
    assert (status["counts"]["turns"], status["damage"]) == (10, [])


def test_history_waits_for_review_with_its_own_date(home):
    Session(home, days_ago=10).say(GOOD_CALL, agent=PROPOSAL)
    home.setup()
    home.start()
    home.caught_up()
    home.restart()
    home.caught_up()

    (item,) = home.json("queue")
    assert item["state"] == "swept"
    assert home.captures() == home.entries() == []


def test_a_turn_typed_while_the_daemon_was_down_is_live_and_keeps_its_context(running):
    session = Session(running).say(CHORE)
    session.write(session.record("assistant", [{"type": "text", "text": PROPOSAL}]))
    running.caught_up()
    running.stop()
    session.say(GOOD_CALL)
    running.start()
    running.caught_up()

    (capture,) = running.captures()
    assert (capture["source"], capture["agent_verbatim"]) == ("live", PROPOSAL)


def test_copies_and_moves_of_a_transcript_add_only_their_new_turns(running):
    session = Session(running).say(GOOD_CALL, agent=PROPOSAL)
    running.caught_up()
    shutil.copy(session.file, session.file.with_name("copy.jsonl"))
    session.file = session.file.rename(session.file.with_name("moved.jsonl"))
    session.say(GOOD_CALLS[1])

    assert running.caught_up()["counts"]["turns"] == 2
    assert [capture["user_verbatim"] for capture in running.captures()] == GOOD_CALLS[:2]


def test_a_root_that_appears_later_or_is_made_anew_is_watched(home):
    home.setup()
    home.start()
    Session(home).say(GOOD_CALL)
    wait_for(home.entries, timeout=15)

    shutil.rmtree(home.path / ".claude")
    Session(home).say(GOOD_CALLS[1])
    wait_for(lambda: len(home.entries()) == 2, timeout=15)
    assert [root["host"] for root in home.caught_up()["roots"]] == ["claude-code"]


def test_the_safety_scan_finds_what_no_event_announces(home):
    home.env["GOODCALL_TRANSCRIPTS__SCAN_SECONDS"] = "0.3"
    session = Session(home)
    elsewhere = home.path / "elsewhere"
    elsewhere.mkdir()
    session.file.parent.parent.mkdir(parents=True)
    session.file.parent.symlink_to(elsewhere)  # the watcher sees nothing behind a link
    home.setup()
    home.start()
    home.caught_up()

    with session.file.open("ab", buffering=0) as held_open:
        held_open.write(session.exchange(GOOD_CALL))
        assert len(wait_for(home.entries, timeout=15)) == 1


def test_damage_is_reported_with_file_and_line_and_capture_goes_on(running):
    session = Session(running).say(CHORE)
    session.write(b'{"type": "user", broken\n')
    session.say(GOOD_CALL)

    (damage,) = running.caught_up()["damage"]

    assert (damage["file"], damage["line"]) == (str(session.file), 2)
    assert f"{session.file.name}:2" in running.run("status", check=0).stdout
    assert len(running.entries()) == 1


def test_turns_typed_while_paused_are_never_kept(running):
    session = Session(running)
    running.run("pause", check=0)
    session.say(GOOD_CALL)
    running.restart()
    assert "paused" in running.run("status").stdout
    running.run("resume", check=0)
    session.say(GOOD_CALLS[1], agent="Right, the call is not idempotent.")
    running.caught_up()
    assert running.files_holding("idempotent") == []

    running.stop()
    for file in running.state.glob("state.db*"):
        file.unlink()
    running.start()

    assert running.caught_up()["counts"]["turns"] == 1
    assert [capture["user_verbatim"] for capture in running.captures()] == [GOOD_CALLS[1]]


def test_watch_prints_each_capture(running):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*COMMAND, "watch"], env=running.env, **pipes) as watch:
        try:
            assert "Watching" in watch.stderr.readline()
            Session(running).say(GOOD_CALL)
            line = watch.stdout.readline()
        finally:
            watch.kill()

    assert line == f"📌 Captured judgment (anonymized): {running.entries()[0]['summary']}\n"


def test_secrets_reach_no_file_and_private_files_are_the_owners_only(running):
    secret = "sk-ant-" + "api03-" + "Zq7x" * 20
    Session(running).say(f"{GOOD_CALL}. The key is {secret}", agent=f"I'll retry with {secret}")
    running.caught_up()

    assert "[REDACTED-" in running.captures()[0]["user_verbatim"]
    assert running.files_holding("Zq7xZq7x") == []
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in [running.sidecar, *running.state.iterdir()]}
    assert set(modes.values()) == {0o600}, modes
    assert stat.S_IMODE(running.state.stat().st_mode) == 0o700


def test_other_tools_lines_survive_and_a_torn_line_swallows_nothing(running):
    theirs = b'{"tool": "other"}\r\nnot json\n{"torn": '
    running.store.write_bytes(theirs)
    Session(running).say(GOOD_CALL)
    running.caught_up()

    content = running.store.read_bytes()
    assert content.startswith(theirs + b"\n")
    assert json.loads(content[len(theirs) :])["id"] == running.captures()[0]["id"]


def test_scan_shows_what_would_be_captured_and_stores_nothing(home):
    session = Session(home).say(CHORE).say(GOOD_CALL, agent=PROPOSAL)
    before = set(home.path.rglob("*"))

    (row,) = home.json("scan", session.file)

    assert (row["line"], row["verdict"], row["text"]) == (3, "capture", GOOD_CALL)
    assert row["entry"].keys() >= MAIN_FIELDS
    assert set(home.path.rglob("*")) == before


def test_a_prompt_sent_again_with_an_addition_is_captured_once(running):
    session = Session(running).say(GOOD_CALL, agent=PROPOSAL).say(f"{GOOD_CALL}. Log the failure instead.")
    running.caught_up()

    assert [capture["user_verbatim"] for capture in running.captures()] == [GOOD_CALL]
    assert [item["state"] for item in running.json("queue")] == ["live", "candidate"]
    assert [row["verdict"] for row in running.json("scan", session.file)] == ["capture", "review"]


def test_a_transcript_that_crashes_the_reader_is_named_and_holds_up_no_other(home):
    launcher = textwrap.dedent("""
        from goodcall.client.main import main
        from goodcall.server import ingest

        ingest.redact_turn = lambda turn, real=ingest.redact_turn: 1 / 0 if "zebrafish" in turn.text else real(turn)
        main()
    """)
    odd = Session(home, days_ago=9).say("rename the zebrafish module")
    Session(home, days_ago=2).say(CHORE)
    home.setup()
    home.start([sys.executable, "-c", launcher, "run"])

    status = home.caught_up()

    assert status["counts"]["turns"] == 1
    assert status["damage"] == [{"file": str(odd.file), "line": None, "reason": "unexpected ZeroDivisionError"}]


def test_the_daemon_starts_while_the_stores_are_locked_and_writes_once_they_are_free(home):
    home.setup()
    with (home.state / "stores.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        home.start()
        Session(home).say(GOOD_CALL)
        wait_for(lambda: home.call("status")["backlog"]["unwritten_captures"])
        assert home.captures() == []

    assert len(wait_for(home.entries)) == 1
