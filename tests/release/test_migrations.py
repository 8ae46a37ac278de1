"""Schema steps and upgrade steps run once, whole or not at all, on the database and on its backup."""

import sqlite3
from contextlib import closing

import pytest

from goodcall.config import LiveConfig
from goodcall.errors import StoreError
from goodcall.locations import locate
from goodcall.server import upgrades
from goodcall.server.recovery import open_workspace
from goodcall.store import schema
from goodcall.store.backup import salvage_turns, write_backup
from goodcall.store.database import Database
from tests.support.sessions import CHORE, Session


def add_step(monkeypatch, step):
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, step))


def test_a_python_step_that_fails_changes_nothing_and_runs_again(tmp_path, monkeypatch):
    failures = [OSError("interrupted")]

    def step(connection):
        connection.execute("INSERT INTO facts VALUES ('step', 'ran')")
        if failures:
            raise failures.pop()

    add_step(monkeypatch, step)
    with pytest.raises(OSError, match="interrupted"):
        Database(tmp_path / "db")

    for _ in range(2):  # a second insert would break the primary key
        with closing(Database(tmp_path / "db")) as database:
            assert database.fact("step") == "ran"


@pytest.fixture
def backup(running):
    Session(running).say(CHORE)
    running.caught_up()
    running.stop()
    with closing(Database(running.state / "state.db")) as database:
        write_backup(database, running.state / "index-backup.db")
    return running.state / "index-backup.db"


def test_the_backup_is_migrated_before_it_is_read(backup, monkeypatch):
    add_step(monkeypatch, "UPDATE turns SET file = '/migrated'")

    assert [item.turn.file for item in salvage_turns(backup, pytest.fail)] == ["/migrated"]


def test_status_tells_of_a_backup_that_a_rebuild_could_not_read(running, backup):
    with closing(sqlite3.connect(backup)) as connection, connection:
        connection.execute("UPDATE turns SET turn = 'not json'")
    (running.state / "state.db").unlink()

    running.start()

    [problem] = running.caught_up()["problems"]
    assert f"cannot read 1 of the turns in {backup}" in problem["message"]


def test_an_upgrade_step_runs_until_it_has_succeeded_once(home, monkeypatch):
    monkeypatch.setenv("HOME", str(home.path))
    home.state.mkdir(parents=True)
    runs = []

    def step(space):
        runs.append(space)
        if len(runs) == 1:
            raise StoreError("the disk is full")

    monkeypatch.setattr(upgrades, "UPGRADES", {"example": step})
    problems = []
    for _ in range(3):
        space = open_workspace(locate(), LiveConfig(locate()))
        space.db.close()
        problems.append(list(space.start_problems))

    assert (len(runs), problems) == (2, [["upgrade (example)"], [], []])
