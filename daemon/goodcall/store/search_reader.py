"""Reads the search index on a connection of its own, so that a search never holds up capture."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

import msgspec

from goodcall.privacy.places import Place

_ROWS_AT_A_TIME = 4096


class Among(msgspec.Struct, kw_only=True):
    """The turns that meet every condition that is set, and `entries` besides."""

    since: str | None = None
    until: str | None = None
    places: list[Place] | None = None
    categories: list[str] = msgspec.field(default_factory=list)
    withheld_sessions: list[str] = msgspec.field(default_factory=list)
    entries: list[str] = msgspec.field(default_factory=list)
    indexed_only: bool = False  # an entry must have a turn that meets the conditions too, but for its category


class SearchReader:
    def __init__(self, database: str) -> None:
        self._connection = sqlite3.connect(f"{Path(database).as_uri()}?mode=ro", uri=True, isolation_level=None)
        self._connection.execute("PRAGMA temp_store=MEMORY")
        self._connection.execute("BEGIN")  # every question is asked of one state

    def close(self) -> None:
        self._connection.close()

    def last_number(self) -> int:
        return int(self._connection.execute("SELECT coalesce(max(number), 0) FROM search_texts").fetchone()[0])

    def numbers(self, among: Among) -> list[int]:
        """The texts of these turns and entries. It reads only indexes, since a turn's row holds all of its text."""
        conditions, values = ["ts >= ?", "ts < ?"], [among.since or "", f"{among.until or '9999'}~"]
        if among.places is not None:
            conditions.append(
                "+turns.rowid IN (SELECT rowid FROM turns"
                " WHERE place IN (SELECT CAST(value AS BLOB) FROM json_each(?)))"
            )
            values.append(_json([_json(place) for place in among.places]))
        if among.withheld_sessions:
            conditions.append(
                "+turns.rowid NOT IN (SELECT rowid FROM turns WHERE session IN (SELECT value FROM json_each(?)))"
            )
            values.append(_json(among.withheld_sessions))
        if among.categories:
            conditions.append(
                "id IN (SELECT id FROM moments WHERE phase IN ('candidate', 'suggested')"
                " AND CASE phase WHEN 'candidate' THEN 'other' ELSE category END IN (SELECT value FROM json_each(?))"
                " UNION SELECT value FROM json_each(?))"
            )
            values += [_json(among.categories), _json(among.entries)]
        rows = self._connection.execute(
            "SELECT number FROM turns INDEXED BY turn_times CROSS JOIN search_texts USING (id)"
            f" WHERE {' AND '.join(conditions)}"
            " UNION ALL SELECT number FROM search_texts WHERE id IN (SELECT value FROM json_each(?))",
            (*values, _json([] if among.indexed_only else among.entries)),
        )
        return [number for (number,) in rows]

    def matching(self, expression: str) -> list[tuple[int, float]]:
        """The number and BM25 score of each text that matches an FTS5 expression. Higher is better."""
        sql = "SELECT rowid, -bm25(search_words) FROM search_words WHERE search_words MATCH ?"
        return self._connection.execute(sql, (expression,)).fetchall()

    def vectors(self) -> Iterator[list[tuple[int, bytes]]]:
        rows = self._connection.execute("SELECT number, vector FROM search_vectors WHERE length(vector)")
        while batch := rows.fetchmany(_ROWS_AT_A_TIME):
            yield batch

    def id_of(self, number: int) -> str:
        return str(self._connection.execute("SELECT id FROM search_texts WHERE number = ?", (number,)).fetchone()[0])


class PassingIndex:
    """A word index in memory, for texts that must not be stored. They are numbered from 0."""

    def __init__(self, texts: list[str]) -> None:
        self._connection = sqlite3.connect(":memory:")
        self._connection.execute(
            "CREATE VIRTUAL TABLE words USING fts5 (text, tokenize = 'porter unicode61 remove_diacritics 2')"
        )
        self._connection.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", enumerate(texts))

    def close(self) -> None:
        self._connection.close()

    def matching(self, expression: str) -> list[int]:
        return [number for (number,) in self._connection.execute("SELECT rowid FROM words(?)", (expression,))]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
