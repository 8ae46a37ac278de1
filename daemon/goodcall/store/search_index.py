"""What search looks through: each turn's own words and each moment's wording, with a word index and vectors.

Triggers list the turns whose words are due, and delete a text with its turn. A text is never changed, only replaced.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping

import msgspec

from goodcall.store.database import Database
from goodcall.turn import Turn

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # scripts whose words spaces do not set apart

_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_LONGEST_TEXT = 20_000
_WORDING_VERSION = "search_wording_version"  # the triggers know these two names
_HAS_REMAINS = "search_has_remains"


def searchable(text: str) -> str:
    """The text as the word index takes it, and its queries too."""
    return _UNSPACED_CHARACTER.sub(r" \g<0> ", unicodedata.normalize("NFKC", text[:_LONGEST_TEXT])).replace("\0", " ")


class SearchIndex:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add_due_turns(self, limit: int) -> bool:
        """Indexes the words of some turns that wait, and says whether there were any."""
        if not self._db.value("SELECT 1 FROM search_due LIMIT 1"):
            return False
        with self._db.transaction():
            for id, turn in self._db.rows("SELECT id, turn FROM search_due CROSS JOIN turns USING (id) LIMIT ?", limit):
                self._add(id, searchable(msgspec.json.decode(turn, type=Turn).own_words), is_wording=False)
                self._db.run("DELETE FROM search_due WHERE id = ?", id)
        return True

    @property
    def wording_version(self) -> str | None:
        """What `set_wording` was last given, unless a moment has changed since."""
        return self._db.fact(_WORDING_VERSION)

    def set_wording(self, texts: Mapping[str, str], version: str) -> None:
        """Makes these, by id, the only wording that is indexed."""
        with self._db.transaction():
            new = {id: searchable(text) for id, text in texts.items()}
            for number, id, text in self._db.rows("SELECT number, id, text FROM search_texts WHERE is_wording"):
                if new.get(id) == text:
                    del new[id]
                else:
                    self._db.run("DELETE FROM search_texts WHERE number = ?", number)
            for id, text in new.items():
                self._add(id, text, is_wording=True)
            self._db.set_fact(_WORDING_VERSION, version)

    def drop_wording(self) -> None:
        """It is taken anew from the stores and the moments, as they are by then."""
        with self._db.transaction():
            self._db.run("DELETE FROM search_texts WHERE is_wording")
            self._db.run("DELETE FROM facts WHERE name = ?", _WORDING_VERSION)

    def without_vectors(self, limit: int) -> dict[int, str]:
        """Texts by number."""
        sql = "SELECT number, text FROM search_vectors CROSS JOIN search_texts USING (number) WHERE vector IS NULL"
        return dict(self._db.rows(f"{sql} LIMIT ?", limit))

    def set_vectors(self, vectors: Iterable[tuple[int, bytes]]) -> None:
        """A number is never reused, so the vector of a text that has gone meanwhile is not stored."""
        with self._db.transaction():
            for number, vector in vectors:
                self._db.run("UPDATE search_vectors SET vector = ? WHERE number = ?", vector, number)

    def count_missing_vectors(self) -> int:
        sql = "SELECT count(*) + (SELECT count(*) FROM search_due) FROM search_vectors WHERE vector IS NULL"
        return int(self._db.value(sql))

    def unindexed(self, ids: Iterable[str]) -> set[str]:
        """Those of these ids that are not an indexed turn's."""
        sql = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT id FROM turns)"
        return {id for (id,) in self._db.rows(sql, msgspec.json.encode(list(ids)).decode())}

    def clear_remains(self) -> None:
        """Builds the word index anew if a text was deleted, since FTS5 only marks its words as gone.

        The `secure-delete` option would do this as it goes, but SQLite before 3.42 could no longer read the table.
        """
        with self._db.transaction():
            if self._db.run("DELETE FROM facts WHERE name = ?", _HAS_REMAINS):
                self._db.run("INSERT INTO search_words (search_words) VALUES ('rebuild')")

    def _add(self, id: str, text: str, *, is_wording: bool) -> None:
        if text:
            self._db.run("INSERT INTO search_texts (id, is_wording, text) VALUES (?, ?, ?)", id, is_wording, text)
