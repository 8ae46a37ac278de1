"""A moment's steps, the fold of the review's events, and the table that holds them."""

import itertools
import json
import sqlite3
from contextlib import closing

import pytest

from goodcall.moments.decisions import Decisions, Drop, Finish, Keep, Settle
from goodcall.moments.judgment import Assessment, Wording
from goodcall.moments.moment import Moment
from goodcall.privacy.places import Place
from goodcall.store import schema
from goodcall.store.database import Database
from goodcall.store.ledger import Ledger
from goodcall.store.turn_index import IndexedTurn
from goodcall.turn import Turn

TURN = Turn(id="t", host="claude-code", session="s", file="/f", line=1, ts="2026-03-01T09:30:00.000Z", text="No.")
ITEM = IndexedTurn(TURN, Place(), live=True)
WORDING = Wording("Stopped a retry", "It would have charged twice")
STEPS = {
    "raised": lambda moment: moment.raised("bug-catch"),
    "raised at once": lambda moment: moment.raised("bug-catch", at_once=True),
    "worded": lambda moment: moment.worded(WORDING, "model"),
    **{name: getattr(Moment, name) for name in ("rejected", "reinstated", "kept", "closed", "made_due", "written")},
}


def candidate():
    return Moment.found(ITEM, Assessment("review", "bug-catch", 0.4))


def test_no_order_of_steps_takes_a_capture_out_of_the_sidecar_or_undoes_the_users_decision():
    for names in itertools.product(STEPS, repeat=4):
        moment = candidate()
        for name in names:
            before, moment = moment, STEPS[name](moment)
            assert moment.is_captured >= before.is_captured, names
            assert moment.is_open <= before.is_open, names
            assert moment.due or moment.is_captured == before.is_captured, names


def test_a_rejected_capture_is_an_unworded_candidate_that_only_a_model_or_the_user_brings_back():
    capture = candidate().raised("bug-catch", at_once=True).worded(WORDING, "built-in")
    rejected = capture.rejected()

    assert (rejected.state, rejected.wording, rejected.is_captured) == ("candidate", None, True)
    assert rejected.raised("bug-catch", at_once=True) == rejected
    assert rejected.reinstated().state == rejected.kept().state == "live"
    assert capture.kept().rejected() == capture.kept()


def test_the_table_refuses_what_no_step_leads_to(tmp_path):
    with closing(Database(tmp_path / "db")) as database, pytest.raises(sqlite3.IntegrityError, match="CHECK"):
        database.run(
            "INSERT INTO moments (id, phase, source, due, category, score, found_at)"
            " VALUES ('t', 'candidate', 'live', 0, 'other', 0, '')"
        )


@pytest.mark.parametrize(
    ("old", "verdict", "new"),
    [
        (("candidate", "queued", "open"), None, ("candidate", "swept", 0)),
        (("swept", "queued", "open"), None, ("suggested", "swept", 0)),
        (("live", "due", "open"), None, ("captured", "live", 1)),
        (("live", "stored", "open"), "none", ("rejected", "live", 0)),
        (("live", "stored", "kept"), "none", ("kept", "live", 0)),
        (("candidate", "stored", "closed"), None, ("closed", "swept", 0)),
    ],
)
def test_a_released_moment_gets_its_phase(tmp_path, monkeypatch, old, verdict, new):
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", schema.MIGRATIONS[:2])
        with closing(Database(tmp_path / "db")) as database:
            database.run("INSERT INTO turns VALUES ('t', NULL, 's', '/f', '', 1, NULL, NULL, NULL, '{}', '{}')")
            database.run("INSERT INTO moments VALUES ('t', ?, 'other', 0, '', ?, ?, NULL, 'built-in')", *old)
            if verdict:
                database.run("INSERT INTO model_verdicts VALUES ('t', ?, 'other', 1, 1)", verdict)

    with closing(Database(tmp_path / "db")) as database:
        assert database.rows("SELECT phase, source, due FROM moments") == [new]


def test_decisions_read_from_the_ledger_are_those_that_were_recorded(tmp_path):
    recorded = Decisions(Ledger(tmp_path / "ledger"))
    events = [
        Drop(["a", "b"]),
        Drop(["c"], undecided=True),
        Settle(),
        Keep(["a"], {"a": "other"}),
        Finish(["a"], ["s"]),
    ]
    for event in events:
        recorded.record(event)

    for decisions in (recorded, Decisions(Ledger(tmp_path / "ledger"))):
        assert (decisions.dropped, decisions.dropped_on_purpose, decisions.closed) == ({"b", "c"}, {"b"}, {"a"})
        assert (decisions.unsettled.kept, decisions.unsettled.dropped) == ({"a": "other"}, set())
        assert decisions.finished_at("s") == decisions.finishes[0].ts != ""


def test_an_event_in_another_shape_is_reported_as_damage(tmp_path):
    event = {"v": 1, "ts": TURN.ts, "kind": "drop"}
    (tmp_path / "ledger").write_text(f"{json.dumps(event | {'ids': ['a']})}\n{json.dumps(event | {'ids': 'b'})}\n")
    ledger = Ledger(tmp_path / "ledger")

    assert (Decisions(ledger).dropped, ledger.damaged_lines) == ({"a"}, [2])
