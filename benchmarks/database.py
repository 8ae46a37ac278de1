"""An invented OpenCode database, with OpenCode's own indexes."""

import itertools
import json
import sqlite3
import time
from pathlib import Path

_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE session (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, permission TEXT, time_created, time_updated);
CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INT, time_updated INT, data TEXT);
CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, time_created, time_updated, data TEXT);
CREATE INDEX session_parent_idx ON session (parent_id);
CREATE INDEX message_session_time_created_id_idx ON message (session_id, time_created, id);
CREATE INDEX part_message_id_id_idx ON part (message_id, id);
CREATE INDEX part_session_idx ON part (session_id);
"""
_TURNS_IN_A_SESSION = 3
_CALLS_IN_A_TURN = 25
_OUTPUT = "    total = sum(line.price for line in order.lines)\n" * 200


class OpenCodeDatabase:
    def __init__(self, home: Path) -> None:
        self.file = home / ".local/share/opencode/opencode.db"
        self.file.parent.mkdir(parents=True)
        self.sessions: list[str] = []
        self._db = sqlite3.connect(self.file)
        self._db.executescript(_SCHEMA)
        self._numbers = itertools.count()

    def close(self) -> None:
        self._db.close()

    def fill(self, megabytes: float) -> None:
        """Adds sessions of last week, nearly all of it tool output, until the file has that size."""
        at = int((time.time() - 7 * 86_400) * 1000)
        state = {"status": "completed", "input": {"filePath": "src/order.py"}, "output": _OUTPUT}
        while self.file.stat().st_size < megabytes * 1e6:
            session = self._id("ses")
            self.sessions.append(session)
            self._db.execute("INSERT INTO session VALUES (?, NULL, '/work/shop', NULL, ?, ?)", (session, at, at))
            for _ in range(_TURNS_IN_A_SESSION):
                self._message(session, at := at + 1, "user", _text(f"Now look at order {at}, please."))
                for _ in range(_CALLS_IN_A_TURN):
                    call = {"type": "tool", "tool": "read", "callID": self._id("call"), "state": state}
                    self._message(session, at := at + 1, "assistant", _text("I will read the next file."), call)
            self._db.commit()

    def say(self, session: str, text: str) -> None:
        at = int(time.time() * 1000)
        self._message(session, at, "user", _text(text))
        self._db.execute("UPDATE session SET time_updated = ? WHERE id = ?", (at, session))
        self._db.commit()

    def _message(self, session: str, at: int, role: str, *parts: object) -> None:
        id, data = self._id("msg"), json.dumps({"role": role, "time": {"created": at, "completed": at}})
        self._db.execute("INSERT INTO message VALUES (?, ?, ?, ?, ?)", (id, session, at, at, data))
        rows = [(self._id("prt"), id, session, at, at, json.dumps(part)) for part in parts]
        self._db.executemany("INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)", rows)

    def _id(self, prefix: str) -> str:
        return f"{prefix}_{next(self._numbers):026}"


def _text(text: str) -> object:
    return {"type": "text", "text": text}
