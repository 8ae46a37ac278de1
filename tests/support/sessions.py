"""Made-up conversations, written as Claude Code writes them."""

import json
import time
import uuid
from datetime import UTC, datetime, timedelta

PROPOSAL = "I'll wrap the payment call in a retry loop with three attempts."
GOOD_CALL = "don't retry there, the Stripe call isn't idempotent so we'd charge twice"
GOOD_CALLS = [
    GOOD_CALL,
    "leave the migration out, nobody has data in the old format yet",
    "Don't cache the response, because the prices change every minute.",
    "Don't delete the old column, because the report still reads it.",
    "won't that skip the last page when the count is an exact multiple of 50?",
]
CHORE = "ok, commit and push"


def stamp(days_ago=0):
    time.sleep(0.001)  # the same words at the same millisecond would be a replay
    return (datetime.now(UTC) - timedelta(days=days_ago)).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Session:
    """One transcript. Turns are live, unless `days_ago` makes them history."""

    def __init__(self, home, cwd=None, days_ago=0):
        self.id = str(uuid.uuid4())
        self.cwd = str(cwd or home.path / "code/shop")
        self.days_ago = days_ago
        folder = "".join(letter if letter.isascii() and letter.isalnum() else "-" for letter in self.cwd)
        self.file = home.path / ".claude/projects" / folder / f"{self.id}.jsonl"
        self._parent = None

    def record(self, kind, content, **fields):
        """One line's bytes, not yet written."""
        record = {
            "type": kind,
            "uuid": str(uuid.uuid4()),
            "parentUuid": self._parent,
            "timestamp": stamp(self.days_ago),
            "sessionId": self.id,
            "cwd": self.cwd,
            "gitBranch": "main",
            "entrypoint": "cli",
            "isSidechain": False,
            "message": {"role": kind, "content": content},
        } | fields
        self._parent = record["uuid"]
        return json.dumps(record, ensure_ascii=False).encode() + b"\n"

    def exchange(self, text, agent=None):
        """The bytes of a turn, after the agent's words if there are any."""
        said = self.record("assistant", [{"type": "text", "text": agent}]) if agent else b""
        return said + self.record("user", text)

    def write(self, data):
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with self.file.open("ab") as file:
            file.write(data)

    def say(self, text, agent=None):
        self.write(self.exchange(text, agent))
        return self
