"""The places of indexed turns, for regrouping those whose folders are gone."""

import msgspec

from goodcall.privacy.places import Place
from goodcall.store.database import Database

_decode = msgspec.json.Decoder(Place).decode


def places_after(database: Database, row: int) -> tuple[set[Place], int]:
    """Returns the places of the turns from `row` on, and the row at which to go on next time."""
    last = database.value("SELECT max(rowid) FROM turns") or 0
    if row:
        rows = database.rows("SELECT DISTINCT place FROM turns NOT INDEXED WHERE rowid >= ?", min(row, last))
    else:
        rows = database.rows("SELECT DISTINCT place FROM turns")
    return {_decode(place) for (place,) in rows}, last


def checkouts_seen(database: Database) -> list[Place]:
    """Returns what git's files have said of each checkout, that of a skipped repo too."""
    return [_decode(place) for (place,) in database.rows("SELECT place FROM checkouts")]


def move_turns(database: Database, moves: dict[Place, Place]) -> None:
    with database.transaction():
        for old, new in moves.items():
            database.run("UPDATE turns SET place = ? WHERE place = ?", *map(msgspec.json.encode, (new, old)))
