"""A corrupt or deleted state database is rebuilt, and the user's decisions hold."""

import sqlite3

import pytest

from tests.faults.checks import assert_all_captured, ids_in
from tests.support.home import wait_for
from tests.support.sessions import CHORE, GOOD_CALL, GOOD_CALLS, Session


def delete(home):
    for file in home.state.glob("state.db*"):
        file.unlink()


def overwrite(home):
    (home.state / "state.db").write_bytes(b"not a database" * 1000)


def damage_pages(home):
    content = (home.state / "state.db").read_bytes()
    (home.state / "state.db").write_bytes(content[:4096] + b"\xff" * (len(content) - 4096))


def answers(home):
    try:
        return home.call("status")
    except (OSError, AssertionError):
        return None


def test_a_database_deleted_under_a_running_daemon_is_rebuilt(running):
    session = Session(running).say(GOOD_CALL)
    started = running.caught_up()["started"]

    delete(running)
    wait_for(lambda: (status := answers(running)) and status["started"] != started)
    session.say(GOOD_CALLS[1], agent="I'll add the migration.")

    assert_all_captured(running, 2)
    assert (running.state / "state.db").exists()


def test_a_database_from_a_newer_release_is_refused_and_left_alone(running):
    running.stop()
    database = sqlite3.connect(running.state / "state.db")
    database.execute("PRAGMA user_version = 999")
    database.close()
    before = (running.state / "state.db").read_bytes()

    assert "newer goodcall" in running.run("run", check=1).stderr
    assert (running.state / "state.db").read_bytes() == before


@pytest.mark.parametrize("lose", [delete, overwrite, damage_pages])
def test_a_rebuild_doubles_nothing_and_brings_back_nothing_dropped_or_forgotten(running, lose):
    sessions = [Session(running).say(text).say(CHORE, agent="Done.") for text in GOOD_CALLS[:4]]
    running.caught_up()
    dropped, forgotten, *kept = ids_in(running.sidecar)
    running.run("review", "--drop", dropped, check=0)
    running.run("forget", forgotten, "--yes", check=0)
    turns = running.caught_up()["counts"]["turns"]
    running.stop()
    stores = running.store.read_bytes(), running.sidecar.read_bytes()
    sessions[3].file.unlink()  # as the hosts do after 30 days; the backup has its turns

    lose(running)
    running.start()

    assert running.caught_up()["counts"]["turns"] == turns
    assert (running.store.read_bytes(), running.sidecar.read_bytes()) == stores
    assert sorted(item["id"] for item in running.json("queue")) == sorted(kept)
    assert (running.state / "state.db.corrupt").exists() == (lose is not delete)
