"""What search looks through: each turn's own words and each moment's wording, with a word index and vectors.

Triggers list the turns whose words are due, and delete a text with its turn. A text is never changed, only replaced.
"""

import re
import secrets
import threading
import unicodedata
from collections.abc import Callable, Iterable, Mapping

import msgspec

from goodcall.store.database import Database
from goodcall.turn import Turn

AT_A_TIME = 100  # texts in one transaction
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
        self._setting_wording = threading.Lock()

    def add_due_turns(self, limit: int = AT_A_TIME) -> bool:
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

    def set_wording(self, read: Callable[[], Mapping[str, str]], version: str) -> None:
        """Makes the texts that `read` gives, by id, the only wording that is indexed.

        It works in short transactions, since capture waits for them. It gives up if a moment changes or anything is
        erased meanwhile, which deletes its mark: what it has read may then be text that must not be stored.
        """
        with self._setting_wording:
            if self.wording_version == version:
                return
            mark = secrets.token_hex()
            self._db.set_fact(_WORDING_VERSION, mark)
            new = {id: searchable(text) for id, text in read().items()}
            old = dict(self._db.rows("SELECT id, text FROM search_texts WHERE is_wording"))
            changed = [id for id in old.keys() | new.keys() if old.get(id, "") != new.get(id, "")]
            for start in range(0, len(changed) + 1, AT_A_TIME):
                with self._db.transaction():
                    if self.wording_version != mark:
                        return
                    for id in changed[start : start + AT_A_TIME]:
                        self._db.run("DELETE FROM search_texts WHERE id = ? AND is_wording", id)
                        self._add(id, new.get(id, ""), is_wording=True)
                    if start + AT_A_TIME > len(changed):
                        self._db.set_fact(_WORDING_VERSION, version)

    def drop_wording(self) -> None:
        """Deletes the indexed wording, which is then taken anew from the stores and the moments."""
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
