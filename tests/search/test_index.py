"""What the word index leaves in the database's files, on whatever SQLite this is."""

from contextlib import closing

import msgspec
import pytest

from goodcall.privacy.places import Place
from goodcall.store import schema
from goodcall.store.backup import write_backup
from goodcall.store.database import Database
from goodcall.store.search_index import SearchIndex
from goodcall.store.turn_index import IndexedTurn, TurnIndex
from goodcall.turn import Turn


def add_turn(database, id, text):
    turn = Turn(id=id, host="codex", session="s", file="/f", line=1, ts="2026-03-01T09:30:00.000Z", text=text)
    TurnIndex(database).add(IndexedTurn(turn, Place(), False))
    return turn


def matches(database, word):
    while SearchIndex(database).add_due_turns(7):
        pass
    return len(database.rows("SELECT rowid FROM search_words(?)", word))


@pytest.mark.parametrize("others", [0, 300])
@pytest.mark.parametrize("how", ["removed", "redacted"])
def test_no_token_outlives_its_text(tmp_path, how, others):
    with closing(Database(tmp_path / "state.db")) as database:
        turn = add_turn(database, "secret", "the password is QZXVKWJ")
        for number in range(others):
            add_turn(database, str(number), f"chore number {number}")
        assert matches(database, "qzxvkwj") == 1
        if how == "removed":
            TurnIndex(database).remove([turn.id])
        else:
            TurnIndex(database).overwrite(msgspec.structs.replace(turn, text="the password is [REDACTED-PASSWORD]"))

        write_backup(database, tmp_path / "backup.db")
        database.scrub()

        assert [file.name for file in tmp_path.iterdir() if b"zxvkwj" in file.read_bytes().lower()] == []
        assert (matches(database, "chore"), matches(database, "password")) == (others, how == "redacted")


def test_a_reply_costs_no_new_vector(tmp_path):
    with closing(Database(tmp_path / "state.db")) as database:
        search, turn = SearchIndex(database), add_turn(database, "one", "leave the cache alone")
        search.add_due_turns(1)
        search.set_vectors((number, b"vector") for number in search.without_vectors(1))

        TurnIndex(database).set_reply(turn.id, "I will leave it.")

        assert search.count_missing_vectors() == 0


def test_an_upgraded_database_has_its_turns_indexed(tmp_path, monkeypatch):
    with monkeypatch.context() as older:
        step = next(number for number, step in enumerate(schema.MIGRATIONS) if "search_texts" in str(step))
        older.setattr(schema, "MIGRATIONS", schema.MIGRATIONS[:step])
        with closing(Database(tmp_path / "state.db")) as database:
            add_turn(database, "one", "leave the cache alone")

    with closing(Database(tmp_path / "state.db")) as database:
        assert (matches(database, "cache"), SearchIndex(database).count_missing_vectors()) == (1, 1)


def test_wording_that_was_read_before_an_erasure_is_not_stored(tmp_path):
    with closing(Database(tmp_path / "state.db")) as database:
        search = SearchIndex(database)
        search.set_wording(lambda: {str(number): "kept the cache" for number in range(200)}, "first")
        assert (matches(database, "cache"), search.wording_version) == (200, "first")

        def read_and_be_overtaken():
            search.drop_wording()
            return {"one": "forgotten meanwhile"}

        search.set_wording(read_and_be_overtaken, "second")

        assert (matches(database, "cache OR forgotten"), search.wording_version) == (0, None)
