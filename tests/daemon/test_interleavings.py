"""Awkward orders of events, forced on the daemon's parts in one process."""

import os

import pytest

from goodcall.config import LiveConfig
from goodcall.errors import StoreError
from goodcall.evidence import forget
from goodcall.locations import locate
from goodcall.server import ingest, upkeep
from goodcall.server.pipeline import Pipeline
from goodcall.server.problems import Problems
from goodcall.server.recovery import open_workspace
from goodcall.server.unread import UnreadFiles
from goodcall.store import stores
from goodcall.store.backup import write_backup
from goodcall.store.consent import Agreed
from tests.support.sessions import CHORE, GOOD_CALL, Session

SKIP = 'skip_repos = ["~/code/shop"]\n'


@pytest.fixture
def space(home, monkeypatch):
    monkeypatch.setenv("HOME", str(home.path))
    home.state.mkdir(parents=True)
    home.store.parent.mkdir()
    space = open_workspace(locate(), LiveConfig(locate()))
    space.ledger.append(Agreed())
    yield space
    space.db.close()


def read(space, session):
    ingest.ingest(str(session.file), space, UnreadFiles({}), [])


def test_turns_follow_a_moved_transcript_but_not_another_that_opens_with_the_same_line(home, space):
    opening = b'{"type": "permission-mode", "permissionMode": "default"}\n'
    first, second = Session(home), Session(home)
    for session, text in ((first, GOOD_CALL), (second, CHORE)):
        session.write(opening + session.exchange(text))
    read(space, first)
    aside = first.file.rename(home.path / "aside")

    read(space, second)
    assert [item.turn.file for item in space.turns.of_session(first.id)] == [str(first.file)]

    first.file = aside.rename(first.file.with_name("moved.jsonl"))
    read(space, first)
    assert [space.sessions.files_of(each.id) for each in (first, second)] == [[str(first.file)], [str(second.file)]]


def test_a_skip_rule_saved_while_a_transcript_is_being_read_keeps_it_out(home, space, monkeypatch):
    def save_the_rule_meanwhile(turn, redact=ingest.redact_turn):
        if not home.shared_config.exists():
            home.shared_config.write_text(SKIP)
            upkeep.apply_rules(space, space.config.current())
        return redact(turn)

    monkeypatch.setattr(ingest, "redact_turn", save_the_rule_meanwhile)
    read(space, Session(home).say(GOOD_CALL))

    assert home.shared_config.exists()
    assert space.turns.counts()["turns"] == 0


def test_a_skipped_repo_leaves_every_copy_of_the_index_even_if_the_first_try_fails(home, space, monkeypatch):
    def fail(*_):
        raise StoreError("No space left on device")

    read(space, Session(home).say("rename the zebrafish module"))
    for copy in (space.locations.index_backup, space.locations.corrupt_database):
        write_backup(space.db, copy)
    home.shared_config.write_text(SKIP)
    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(forget, "erase_copies", fail)
        upkeep.apply_rules(space, space.config.current())
    assert home.files_holding("zebrafish")

    upkeep.apply_rules(space, space.config.current())

    assert home.files_holding("zebrafish") == []


def test_a_count_that_a_write_overtakes_leaves_the_writers_ids_alone(home, space, monkeypatch):
    def write_meanwhile(path, read_records=stores.read_records):
        records = list(read_records(path))
        monkeypatch.setattr(stores, "read_records", read_records)
        space.stores.main.add({"v": 1, "id": "new"})
        return records

    home.store.write_text('{"v": 1, "id": "old"}\n')
    monkeypatch.setattr(stores, "read_records", write_meanwhile)

    assert len(space.stores.main) == 2


def test_a_routine_scan_is_no_backlog_but_a_transcript_not_yet_scanned_is(home, space, monkeypatch):
    monkeypatch.setattr(os, "environ", {"HOME": str(home.path)})
    pipeline = Pipeline(space, None, None, Problems())
    pipeline.find_roots()
    pipeline.request_scan()
    assert pipeline.lag_seconds and not pipeline.has_backlog

    Session(home).say(CHORE)
    assert pipeline.has_backlog
