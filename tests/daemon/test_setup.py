"""Consent, and the places that it covers."""

import os
import subprocess

import pytest

from tests.review.reviews import rebuild
from tests.support.home import COMMAND, Home, wait_for
from tests.support.sessions import CHORE, GOOD_CALL, GOOD_CALLS, Session
from tests.support.terminal import Terminal

QUESTION = "(yes / customize paths / no)"


def files_under(home):
    return {path for path in home.path.rglob("*") if path.is_file()}


def test_without_consent_the_daemon_is_silent_and_stores_nothing(home):
    Session(home).say(GOOD_CALL)
    home.shared_config.parent.mkdir()
    home.shared_config.write_text("skip_repos = []\n")  # as if synced from another machine
    before = files_under(home)

    done = home.run("run", check=0)

    assert (done.stdout, done.stderr) == ("", "")
    assert files_under(home) == before
    assert "goodcall setup" in home.run("status", check=1).stderr


def test_setup_does_not_assume_consent_without_a_terminal(home):
    assert "--yes" in home.run("setup", check=2).stderr
    assert files_under(home) == set()


def test_no_writes_only_the_tombstone_and_is_not_asked_again(home):
    with Terminal(home, "setup") as terminal:
        terminal.answer(QUESTION, "no")
        assert terminal.finish() == 0

    assert files_under(home) == {home.path / ".agents/.judgment-evidence-declined"}
    assert "declined" in home.run("setup", "--yes", "--no-service", check=1).stderr


def test_a_tombstone_stops_a_running_daemon(running):
    (running.path / ".agents/.judgment-evidence-declined").touch()
    Session(running).say(GOOD_CALL)

    assert running.daemon.wait(20) == 0
    assert running.run("run", check=0).stderr == ""
    assert running.files_holding("idempotent") == []


@pytest.mark.parametrize("seen_by", ["the running daemon", "run", "start", "status"])
def test_what_was_typed_while_declined_is_never_read_and_consent_is_asked_again(running, seen_by):
    session = Session(running).say(GOOD_CALL)
    running.caught_up()
    tombstone = running.path / ".agents/.judgment-evidence-declined"
    if seen_by != "the running daemon":
        running.stop()
    tombstone.touch()
    session.say("Don't feed the zebrafish, because the tank is being cleaned.")
    running.daemon.wait(20) if running.daemon else running.run(seen_by)

    tombstone.unlink()
    session.say("Don't move the zebrafish, because the water is still cold.")

    assert "goodcall setup" in running.run("status", check=1).stderr
    running.run("run", check=0, timeout=20)
    running.setup()
    running.start()
    session.say(GOOD_CALLS[1])
    for then in (lambda home: None, rebuild):
        then(running)
        status = running.caught_up()
        assert (status["counts"]["turns"], status["paused_since"]) == (2, None)
        assert [capture["user_verbatim"] for capture in running.captures()] == GOOD_CALLS[:2]
        assert running.files_holding("zebrafish") == []


def test_custom_paths_are_used_and_a_skipped_repo_is_never_indexed(home):
    secret, shop = (
        home.repo("secret", "git@example.com:acme/secret.git"),
        home.repo("shop", "git@example.com:acme/shop"),
    )
    for folder in (secret, secret, shop):
        Session(home, cwd=folder, days_ago=1).say(f"{CHORE} in {folder.name}")

    with Terminal(home, "setup", "--no-service") as terminal:
        terminal.answer(QUESTION, "c")
        terminal.answer("Shareable store", "~/sync")
        terminal.answer("Private sidecar", "~/sync/private")
        terminal.expect("inside the main store's folder")
        terminal.answer("Shareable store", "~/sync")
        terminal.answer("Private sidecar", "")
        terminal.expect("1. acme/secret  (2 sessions)")
        terminal.answer("Skip any?", "1")
        terminal.press("\n" * 5)  # the defaults for whatever else is asked
        assert terminal.finish() == 0
    home.start()
    Session(home, cwd=shop).say(GOOD_CALL)

    assert home.caught_up()["counts"]["turns"] == 2
    assert home.files_holding("push in secret") == []
    assert (home.path / "sync/judgment-evidence.jsonl").read_text().count("\n") == 1
    assert not home.store.exists()


@pytest.mark.parametrize(
    "link", [None, ".agents-local", ".agents-local/goodcall", ".agents-local/judgment-evidence.jsonl"]
)
def test_private_files_inside_the_shared_folder_are_refused(home, link):
    inside = home.path / ".agents/private"
    inside.parent.mkdir()
    if link is None:
        home.env["GOODCALL_SIDECAR"] = str(inside / "sidecar.jsonl")
    else:
        (home.path / link).parent.mkdir(exist_ok=True)
        (home.path / link).symlink_to(inside)

    assert "inside the main store's folder" in home.run("setup", "--yes", "--no-service", check=2).stderr
    assert not inside.exists()


def test_a_home_with_a_long_non_ascii_path_works_in_the_c_locale(home):
    deep = Home(home.path / ("Мои файлы " * 6).strip())
    deep.path.mkdir()
    deep.env |= {"LANG": "C", "LC_ALL": "C"}
    deep.setup()
    Session(deep).say(GOOD_CALL)
    deep.run("start", check=0)
    try:
        assert len(wait_for(deep.entries)) == 1
        assert "running" in deep.run("status", check=0).stdout
    finally:
        deep.run("stop")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that refuses every write")
def test_output_that_cannot_be_written_is_an_error_and_not_a_traceback(home):
    command = [*COMMAND, "turns", Session(home).say(CHORE).file]
    with open("/dev/full", "w") as full:
        done = subprocess.run(command, env=home.env, stdout=full, stderr=subprocess.PIPE, text=True)

    assert (done.returncode, done.stderr) == (1, "goodcall: No space left on device\n")
