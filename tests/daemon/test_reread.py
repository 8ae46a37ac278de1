"""After an upgrade, what the first release indexed is read again."""

from contextlib import closing

import msgspec
import pytest

from goodcall.privacy.places import Place
from goodcall.store.database import Database
from goodcall.store.turn_index import IndexedTurn, TurnIndex
from goodcall.transcripts.cursor import digest
from goodcall.turn import Turn
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, stamp
from tests.transcripts.records import write
from tests.transcripts.shapes import codex, diff_comments, rollout

HEARTBEAT = f"<heartbeat>\n{GOOD_CALLS[2]}\n</heartbeat>"
CUT_OUT = "a turn that its host has since cut from the file"


@pytest.fixture
def upgraded(running):
    """A home whose index holds each message whole, as the first release read it, and the ids of those turns."""
    running.stop()
    records = rollout(HEARTBEAT, diff_comments(GOOD_CALL), diff_comments(GOOD_CALLS[3]), CUT_OUT)
    records = [record | {"timestamp": stamp(days_ago=2)} for record in records]
    reply = codex("event_msg", type="agent_message", message="Agreed.")
    file = write(running.path / ".codex/sessions/rollout-1.jsonl", *records[:5], reply, *records[5:7])
    ids = []
    with closing(Database(running.state / "state.db")) as database:
        database.run("DELETE FROM facts WHERE name LIKE 'upgraded:%'")
        for line, record in enumerate(records, 1):
            if text := record["payload"].get("message", "").strip():
                ts = record["timestamp"]
                turn = Turn(id=digest(ts, text), host="codex", session="c1", file=file, line=line, ts=ts, text=text)
                TurnIndex(database).add(IndexedTurn(turn, Place("/w/pantry"), live=False))
                ids.append(turn.id)
    return ids


def indexed(home):
    with closing(Database(home.state / "state.db")) as database:
        turns = (msgspec.json.decode(turn, type=Turn) for (turn,) in database.rows("SELECT turn FROM turns"))
        return {turn.id: (turn.text, turn.reply) for turn in turns}


def test_machine_text_leaves_and_the_users_words_keep_their_ids_also_after_a_rebuild(running, upgraded):
    _, comment, forgotten, cut_out = upgraded
    running.start()
    running.caught_up()
    assert {item["id"] for item in running.json("queue")} == {comment, forgotten}
    assert indexed(running)[comment] == (GOOD_CALL, "Agreed.")
    running.run("review", "--keep", comment, check=0)
    running.run("forget", forgotten, "--yes", check=0)
    expected = {comment: (GOOD_CALL, ""), cut_out: (CUT_OUT, "")}  # the reply led up to the forgotten turn
    assert indexed(running) == expected

    running.stop()
    (running.state / "state.db").unlink()
    running.start()
    running.caught_up()
    assert indexed(running) == expected
    assert [line["id"] for line in running.captures()] == [comment]
