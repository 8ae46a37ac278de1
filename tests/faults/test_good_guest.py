"""What the daemon must never do: leak text into its log, write outside its folders, open a port, or leave a process."""

import json
import subprocess
import sys
import textwrap

import psutil
import pytest

from goodcall.transcripts.tail import LONGEST_LINE
from tests.support.home import wait_for
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, Session

PHRASE = "the zebrafish roadmap"
SECRET = "ghp_" + "Zq7x" * 9


def test_a_crash_over_a_turn_logs_neither_its_words_nor_its_secret(home):
    launcher = textwrap.dedent("""
        from goodcall.client.main import main
        from goodcall.moments import drafting
        from goodcall.server import ingest

        def crash(turn, *_):
            local = turn.text
            raise ValueError(local)

        def crash_once(turn, real=ingest.redact_turn):
            ingest.redact_turn = real
            crash(turn)

        drafting.write_entry, ingest.redact_turn = crash, crash_once
        main()
    """)
    home.setup()
    session = Session(home).say(f"{GOOD_CALL}, see {PHRASE} {SECRET}")
    session.write(f'{{"type": "user", "message": "{PHRASE} {SECRET}"}}\n{PHRASE}\n'.encode())
    home.start([sys.executable, "-c", launcher, "run"])
    status = home.caught_up()
    refusal = home.request("status", fresh_look=f"{PHRASE} {SECRET}")
    log = (home.state / "daemon.log").read_text()

    assert log.count("unexpected ValueError") == 2
    assert len(status["damage"]) == 2
    for output in (log, json.dumps(status), json.dumps(refusal)):
        assert "zebrafish" not in output
        assert "Zq7x" not in output
    assert len(home.captures()) == 1


@pytest.mark.unforked
def test_it_writes_only_in_its_own_folders_and_holds_no_network_socket(home):
    repo = home.repo("shop", "git@example.com:acme/shop.git")
    (home.path / ".claude").mkdir()
    (home.path / ".claude/settings.json").write_text('{"autoMemoryEnabled": true}')
    session = Session(home, cwd=repo, days_ago=1).say(GOOD_CALL)

    def others_files():
        files = (path for path in home.path.rglob("*") if path.is_file() and path != session.file)
        return {
            path: path.read_bytes() for path in files if not path.relative_to(home.path).parts[0].startswith(".agents")
        }

    before = others_files()
    home.setup()
    home.start()
    session.days_ago = 0
    session.say(GOOD_CALLS[1], agent="Another plan.")
    wait_for(home.entries)
    daemon = psutil.Process(home.daemon.pid)

    assert [process.net_connections("inet") for process in (daemon, *home.children())] == [[], []]
    home.run("service", "uninstall", check=0)
    assert others_files() == before


@pytest.mark.unforked
def test_its_detector_dies_with_it(running):
    for _ in range(3):
        Session(running).say(GOOD_CALL)
        running.caught_up()
        children = running.children()
        assert len(children) == 1
        running.kill()

        for child in children:
            wait_for(lambda child=child: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE, timeout=5)
        running.start()


def test_a_line_past_the_limit_is_refused_in_bounded_memory_and_the_next_is_read(running):
    session = Session(running).say("hello there")
    running.caught_up()
    daemon = psutil.Process(running.daemon.pid)
    before = daemon.memory_info().rss
    session.write(b'{"type": "user", "x": "' + b"a" * (2 * LONGEST_LINE) + b'"}\n')
    session.write(b'{"type": "user", "x": ' + b"[" * 2_000_000 + b"\n")
    session.say(GOOD_CALL, agent="A plan.")

    status = running.caught_up()

    assert [(damage["line"], damage["reason"]) for damage in status["damage"]] == [
        (2, "a line over 32 MiB"),
        (3, "JSON nested too deeply"),
    ]
    assert len(running.entries()) == 1
    assert daemon.memory_info().rss - before < LONGEST_LINE


def test_a_crash_in_a_command_shows_where_but_not_what(home):
    launcher = textwrap.dedent("""
        from goodcall.client.main import main
        from goodcall.privacy import redaction

        redaction.redact_turn = lambda turn: int(turn.text)
        raise SystemExit(main())
    """)
    command = [sys.executable, "-c", launcher, "turns", Session(home).say(PHRASE).file]
    done = subprocess.run(command, env=home.env, capture_output=True, text=True)

    assert done.returncode == 1
    assert "unexpected ValueError" in done.stderr
    assert " turns_command\n" in done.stderr
    assert "zebrafish" not in done.stderr


def test_a_transcript_saved_as_utf16_is_named_as_such(home):
    session = Session(home).say(GOOD_CALL)
    session.file.write_bytes(session.file.read_text().encode("utf-16"))

    assert "UTF-16" in home.run("turns", session.file, check=3).stderr
