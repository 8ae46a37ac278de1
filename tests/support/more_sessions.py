"""Made-up conversations, stored as the hosts store them that do not simply append."""

import json
import sqlite3
import time
import uuid
from contextlib import closing
from datetime import UTC, datetime, timedelta

from tests.support.sessions import stamp

OPENCODE_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE session (
    id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT NOT NULL, permission TEXT, time_created INT, time_updated INT
);
CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INT, time_updated INT, data TEXT);
CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, session_id, time_created INT, time_updated INT, data TEXT);
CREATE TABLE session_message (id TEXT PRIMARY KEY, session_id TEXT, data TEXT);
CREATE TABLE credential (secret TEXT);
CREATE INDEX message_order ON message (session_id, time_created, id);
CREATE INDEX part_order ON part (message_id, id);
"""


def milliseconds(days_ago=0):
    time.sleep(0.002)  # the same words at the same millisecond would be a replay
    return int((time.time() - days_ago * 86_400) * 1000)


def new_id(prefix):
    return f"{prefix}_{time.time_ns():x}{uuid.uuid4().hex[:6]}"


def opencode_database(home):
    """A connection that stays open, as OpenCode's does, so that writes stay in the log."""
    file = home / ".local/share/opencode/opencode.db"
    file.parent.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(file, isolation_level=None, check_same_thread=False)
    db.executescript(OPENCODE_SCHEMA + "PRAGMA synchronous = OFF;")
    return closing(db)


class OpenCodeSession:
    def __init__(self, db, cwd="/work/shop", days_ago=0, parent=None):
        self.db, self.cwd, self.days_ago, self.id = db, str(cwd), days_ago, new_id("ses")
        self.file = db.execute("PRAGMA database_list").fetchone()[2]
        now = milliseconds(days_ago)
        db.execute("INSERT INTO session VALUES (?, ?, ?, NULL, ?, ?)", (self.id, parent, self.cwd, now, now))

    def message(self, role, *parts, **fields):
        """Adds a message and then its parts, and returns its id."""
        id, now = new_id("msg"), milliseconds(self.days_ago)
        data = {"role": role, "time": {"created": now, "completed": now}, "model": {"providerID": "ollama"}} | fields
        self.db.execute("INSERT INTO message VALUES (?, ?, ?, ?, ?)", (id, self.id, now, now, json.dumps(data)))
        for part in parts:
            self.part(id, part)
        return id

    def part(self, message, data):
        id, now = new_id("prt"), milliseconds(self.days_ago)
        data = {"type": "text", "text": data} if isinstance(data, str) else data
        self.db.execute(
            "INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)", (id, message, self.id, now, now, json.dumps(data))
        )
        return id

    def say(self, text, agent=None):
        if agent:
            self.message("assistant", agent)
        self.message("user", text)
        self.db.execute("UPDATE session SET time_updated = ? WHERE id = ?", (milliseconds(self.days_ago), self.id))
        return self

    def rewind(self):
        """Deletes the last message."""
        query = "SELECT id FROM message WHERE session_id = ? ORDER BY time_created DESC"
        (last,) = self.db.execute(query, (self.id,)).fetchall()[0]
        self.db.execute("DELETE FROM part WHERE message_id = ?", (last,))
        self.db.execute("DELETE FROM message WHERE id = ?", (last,))

    def fork(self):
        fork = OpenCodeSession(self.db, self.cwd)
        for id, created, data in self.db.execute(
            "SELECT id, time_created, data FROM message WHERE session_id = ?", (self.id,)
        ).fetchall():
            copy = new_id("msg")
            self.db.execute("INSERT INTO message VALUES (?, ?, ?, ?, ?)", (copy, fork.id, created, created, data))
            for (part,) in self.db.execute("SELECT data FROM part WHERE message_id = ?", (id,)).fetchall():
                fork.part(copy, json.loads(part))
        return fork


class CursorSession:
    """Each turn writes the file again, in place."""

    def __init__(self, home, minutes_ago=0):
        self.home, self.id, self.minutes_ago, self.records = home, str(uuid.uuid4()), minutes_ago, []
        self.file = home / f".cursor/projects/work-shop/agent-transcripts/{self.id}/{self.id}.jsonl"

    def say(self, text, agent=None):
        now = datetime.now(UTC) - timedelta(minutes=self.minutes_ago)
        query = f"<timestamp>{now:%A, %b %d, %Y, %I:%M %p} (UTC)</timestamp>\n<user_query>\n{text}\n</user_query>"
        for role, words in (("assistant", agent), ("user", query)):
            if words:
                self.records.append({"role": role, "message": {"content": [{"type": "text", "text": words}]}})
        return self._write()

    def rewind(self):
        self.records.pop()
        self._write()

    def fork(self):
        fork = CursorSession(self.home)
        fork.records = [*self.records]
        return fork._write()

    def _write(self):
        self.file.parent.mkdir(parents=True, exist_ok=True)
        ended = {"type": "turn_ended", "status": "success"}
        self.file.write_text("".join(json.dumps(record) + "\n" for record in (*self.records, ended)))
        return self


class CopilotSession:
    def __init__(self, home, cwd="/work/shop"):
        self.home, self.id = home, str(uuid.uuid4())
        self.file = home / f".copilot/session-state/{self.id}/events.jsonl"
        self.file.parent.mkdir(parents=True)
        self.add("session.start", sessionId=self.id, context={"cwd": str(cwd)})

    def add(self, kind, **data):
        with self.file.open("a") as file:
            file.write(json.dumps({"type": kind, "data": data, "id": str(uuid.uuid4()), "timestamp": stamp()}) + "\n")
        return self

    def say(self, text, agent=None):
        if agent:
            self.add("assistant.message", content=agent)
        return self.add("user.message", content=text).add("system.message", content="You are the Copilot CLI.")

    def rewind(self):
        """Replaces the file with one that lacks the last turn."""
        draft = self.file.with_suffix(".new")
        draft.write_text("".join(self.file.read_text().splitlines(keepends=True)[:-2]))
        draft.replace(self.file)

    def fork(self):
        return _copy_records(self, CopilotSession(self.home))


class PiSession:
    def __init__(self, home, cwd="/work/shop"):
        self.home, self.id = home, str(uuid.uuid4())
        self.file = home / f".pi/agent/sessions/--work-shop--/{self.id}.jsonl"
        self.file.parent.mkdir(parents=True, exist_ok=True)
        a_minute_ago = stamp(days_ago=1 / 1440)  # a prompt straight after the start would be a headless run's
        self.add("session", version=3, id=self.id, cwd=str(cwd), timestamp=a_minute_ago)

    def add(self, kind, **fields):
        with self.file.open("a") as file:
            file.write(json.dumps({"type": kind, "id": uuid.uuid4().hex[:8], "timestamp": stamp()} | fields) + "\n")
        return self

    def say(self, text, agent=None):
        for role, words in (("assistant", agent), ("user", text)):
            if words:
                self.add("message", message={"role": role, "content": [{"type": "text", "text": words}]})
        return self

    def rewind(self):
        self.file.write_text("".join(self.file.read_text().splitlines(keepends=True)[:-1]))

    def fork(self):
        return _copy_records(self, PiSession(self.home))


def _copy_records(original, fork):
    """All but the first, with their ids and times."""
    with fork.file.open("a") as file:
        file.write(original.file.read_text().partition("\n")[2])
    return fork
