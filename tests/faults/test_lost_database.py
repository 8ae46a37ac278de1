"""A corrupt or deleted state database is rebuilt, and the user's decisions hold."""

import sqlite3
import sys
from contextlib import closing

import psutil
import pytest

from goodcall.config import LiveConfig
from goodcall.locations import locate
from goodcall.server.recovery import open_workspace
from goodcall.server.upkeep import daily_upkeep
from goodcall.store.clean_close import note_clean_close
from goodcall.store.database import CorruptDatabaseError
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


def rot(home, table):
    """Spoils a table or an index as a failing disk would, leaving no sign in the file's size or times."""
    path = home.state / "state.db"
    with closing(sqlite3.connect(path)) as database:
        [(page,)] = database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
    with path.open("rb+") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    note_clean_close(path)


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


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts the bytes read")
def test_only_a_start_after_a_crash_or_an_outside_change_reads_the_whole_database(running):
    Session(running, days_ago=1).say(GOOD_CALL)
    running.caught_up()

    def megabytes_read_by_a_start():
        running.start()
        running.caught_up()
        running.call("repos")  # lists the places, as the first check of the rules does
        return psutil.Process(running.daemon.pid).io_counters().read_chars / 1e6

    running.stop()
    when_small = megabytes_read_by_a_start()
    running.stop()
    with closing(sqlite3.connect(running.state / "state.db")) as database, database:
        database.executescript("""
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
            INSERT INTO turns SELECT i, i, session, file, ts, live, verdict, category, score, place,
                CAST(printf('%-3000s', turn) AS BLOB) FROM turns, n;
            INSERT OR IGNORE INTO moments (id, phase, source, due, category, score, found_at)
                SELECT turns.id, phase, source, due, moments.category, moments.score, found_at FROM turns, moments
        """)

    assert megabytes_read_by_a_start() > when_small + 15
    running.stop()
    assert megabytes_read_by_a_start() < when_small + 8
    running.kill()
    assert megabytes_read_by_a_start() > when_small + 15


@pytest.mark.parametrize("table", ["facts", "files", "sessions"])
def test_damage_that_a_clean_start_does_not_look_for_is_mended_when_it_is_met(running, table):
    session = Session(running).say(GOOD_CALL)
    running.caught_up()
    running.stop()
    rot(running, table)

    running.start()
    session.say(GOOD_CALLS[1])

    wait_for(lambda: (running.state / "state.db.corrupt").exists() and answers(running))
    assert_all_captured(running, 2)


def test_the_daily_upkeep_finds_damage_that_nothing_has_met(running, monkeypatch):
    Session(running).say(GOOD_CALL)
    running.caught_up()
    running.stop()
    rot(running, "files_by_fingerprint")
    monkeypatch.setenv("HOME", str(running.path))
    space = open_workspace(locate(), LiveConfig(locate()), check=False)

    with closing(space.db), pytest.raises(CorruptDatabaseError):
        daily_upkeep(space)

    assert space.db.is_lost
