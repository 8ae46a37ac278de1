"""Reading and dropping the text that the database holds, for work that covers all of it."""

from collections.abc import Iterator

import msgspec

from goodcall.store.database import Database
from goodcall.turn import Turn

_AT_A_TIME = 200


def every_turn(database: Database) -> Iterator[Turn]:
    decode, last = msgspec.json.Decoder(Turn).decode, ""
    while rows := database.rows("SELECT id, turn FROM turns WHERE id > ? ORDER BY id LIMIT ?", last, _AT_A_TIME):
        yield from (decode(turn) for _, turn in rows)
        last = rows[-1][0]


def drop_model_answers(database: Database) -> None:
    """Forgets the answers that wait to be mended or used, which may quote any turn. They are asked for again."""
    database.run("UPDATE model_work SET correction = NULL, problem = NULL")
    database.run("DELETE FROM model_answers")
