"""The transcripts that wait to be read for more than their new turns."""

from goodcall.store.database import Database

_FIRST_HOSTS = "('claude-code', 'codex', 'antigravity', 'gemini-cli')"


class LaterReads:
    def __init__(self, database: Database) -> None:
        self._db = database

    def are_waiting(self) -> bool:
        return bool(self.next_for_outcomes() or self.next_to_reread())

    def note_growth(self, session: str) -> None:
        """Has the session's outcomes looked for again. A new moment does that by itself, through a trigger."""
        self._db.run(
            "INSERT OR REPLACE INTO outcomes_due SELECT session FROM turns JOIN moments USING (id)"
            " WHERE session = ? LIMIT 1",
            session,
        )

    def next_for_outcomes(self) -> str | None:
        """The session that was listed last, so that one in progress does not wait for history."""
        session: str | None = self._db.value("SELECT session FROM outcomes_due ORDER BY rowid DESC LIMIT 1")
        return session

    def clear_outcomes(self, session: str) -> None:
        self._db.run("DELETE FROM outcomes_due WHERE session = ?", session)

    def list_first_hosts_files(self) -> None:
        """Lists for rereading every file whose turns the first release may have indexed."""
        self._db.run(
            "INSERT OR IGNORE INTO rereads SELECT DISTINCT file FROM turns JOIN sessions ON sessions.id = session"
            f" WHERE host IN {_FIRST_HOSTS}"
        )

    def next_to_reread(self) -> str | None:
        file: str | None = self._db.value("SELECT file FROM rereads LIMIT 1")
        return file

    def clear_reread(self, file: str) -> None:
        self._db.run("DELETE FROM rereads WHERE file = ?", file)
