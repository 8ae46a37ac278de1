"""What is stored can be read while the daemon is stopped, through the same handlers."""

import subprocess

import pytest

from tests.support.home import COMMAND
from tests.support.sessions import GOOD_CALL, Session


@pytest.fixture
def captured(running):
    Session(running).say(GOOD_CALL)
    running.caught_up()
    return running


def test_reading_gives_the_same_with_the_daemon_and_without(captured):
    (entry,) = captured.json("log")
    commands = [["log", "--json"], ["show", entry["id"][:6]], ["export", "--private"], ["show", "ffffff"]]

    def results(commands):
        return [(done.returncode, done.stdout, done.stderr) for done in (captured.run(*it) for it in commands)]

    running = results(commands)

    captured.kill()  # which leaves its socket, and a database that was not closed
    assert results(commands) == running
    assert "the daemon is not running" in captured.run("queue", check=1).stderr
    captured.start()
    captured.stop()
    assert results(commands[:1]) == running[:1]
    assert "the daemon is not running" in captured.run("queue", check=1).stderr
    assert "what it has not read was not searched" in captured.run("search", "retry", check=0).stderr


def test_readers_and_a_starting_daemon_share_a_database_that_must_be_rebuilt(captured):
    captured.stop()
    for file in captured.state.glob("*.db*"):
        file.unlink()

    readers = [subprocess.Popen([*COMMAND, "log", "--json"], env=captured.env, stdout=subprocess.PIPE) for _ in "abc"]
    captured.start()

    assert [(GOOD_CALL in reader.communicate()[0].decode(), reader.returncode) for reader in readers] == [(True, 0)] * 3
    assert captured.caught_up()["counts"]["captures"] == 1


def test_nothing_is_made_on_a_machine_that_was_never_set_up(home):
    assert "goodcall setup" in home.run("log", check=1).stderr
    assert list(home.path.iterdir()) == []
