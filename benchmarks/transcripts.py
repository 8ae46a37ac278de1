"""Invented transcripts with the proportions of real ones: about 0.2% human text, in lines of up to 3 MB."""

import json
import random
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

_SUBJECTS = ["parser", "importer", "cache", "scheduler", "invoice report", "search index", "login form", "export job"]
_ASKS = [
    "have a look at the {a} and tell me how it talks to the {b}",
    "ok, go ahead",
    "commit this and open a pull request",
    "the {a} still fails after the last change, can you check the logs from the {b}?",
    "please add a test for the {a} before you call it done",
    "update the docs too, the part about the {b} is out of date now",
    "don't move the {a} into the {b}, because the nightly job still imports it directly",
    "why does the {a} need its own config? it looks like the same thing as in the {b}",
    "keep it simple, no new abstraction for the {a}",
    "find the root cause first, I don't want a workaround in the {b}",
]
_LOG_LINE = "2026-03-01 09:30:{n:02} INFO worker.{a}: handled request {n} in {n} ms\n"
_CODE_LINE = '    result_{n} = compute("{a}", limit={n})\t# → see {b}\n'
_REPLY = "I changed the {a} so that it no longer reads the {b} twice, and the tests for both pass. "


class Transcript:
    """One Claude Code session, as lines of bytes."""

    def __init__(self, seed: int, start: datetime, cwd: str = "/work/shop") -> None:
        self._chance = random.Random(seed)
        self._time, self._cwd, self._parent = start, cwd, ""
        self.session = self._uuid()
        self.human_bytes = 0

    def path_in(self, home: Path) -> Path:
        path = home / ".claude/projects" / self._cwd.replace("/", "-") / f"{self.session}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def typed(self, text: str | None = None, at: datetime | None = None) -> bytes:
        if text is None:
            text = ". ".join(self._fill(self._chance.choice(_ASKS)) for _ in range(self._chance.randint(1, 3)))
            if self._chance.random() < 0.05:  # most of the bytes that people send are pastes
                text += "\n" + "".join(self._fill(_LOG_LINE) for _ in range(60))
        self._time = at or self._time
        self.human_bytes += len(text)
        return self._message("user", text)

    def reply(self) -> bytes:
        words = "".join(self._fill(_REPLY) for _ in range(self._chance.randint(1, 8)))
        return self._message("assistant", [{"type": "text", "text": words}])

    def exchange(self) -> bytes:
        """A human turn and all that the agent does about it: some fifty lines."""
        lines = [self.typed()]
        for _ in range(self._chance.randint(2, 14)):
            call = f"toolu_{self._chance.getrandbits(96):024x}"
            tool = {
                "type": "tool_use",
                "id": call,
                "name": "Edit",
                "input": {"file_path": "a.py", "new": self._code(400)},
            }
            output = self._code(min(int(self._chance.lognormvariate(7.0, 1.6)), 1_400_000))
            result = [{"type": "tool_result", "tool_use_id": call, "content": output}]
            lines += [self.reply(), self._message("assistant", [tool])]
            lines += [self._progress() for _ in range(self._chance.randint(1, 4))]
            lines.append(self._message("user", result, toolUseResult={"stdout": output, "stderr": ""}))
        return b"".join([*lines, self.reply()])

    def _progress(self) -> bytes:
        data = {
            "type": "hook_progress",
            "hookEvent": "PostToolUse",
            "output": self._code(self._chance.randint(0, 1500)),
        }
        return self._line("progress", data=data)

    def _message(self, role: str, content: object, **fields: object) -> bytes:
        message: dict[str, object] = {"role": role, "content": content}
        if role == "assistant":
            usage = {
                "input_tokens": 3,
                "cache_read_input_tokens": 48_000,
                "output_tokens": 90,
                "service_tier": "standard",
            }
            message |= {"id": f"msg_{self._uuid()}", "model": "example", "stop_reason": None, "usage": usage}
        return self._line(role, message=message, **fields)

    def _line(self, kind: str, **fields: object) -> bytes:
        self._time += timedelta(milliseconds=1)
        parent, self._parent = self._parent, self._uuid()
        record = {
            "parentUuid": parent or None,
            "isSidechain": False,
            "userType": "external",
            "cwd": self._cwd,
            "sessionId": self.session,
            "version": "2.1.0",
            "gitBranch": "main",
            "type": kind,
            **fields,
            "uuid": self._parent,
            "timestamp": self._time.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        }
        return json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"

    def _code(self, size: int) -> str:
        line = self._fill(_CODE_LINE)
        return line * (size // len(line))

    def _fill(self, template: str) -> str:
        a, b = self._chance.sample(_SUBJECTS, 2)
        return template.format(a=a, b=b, n=self._chance.randrange(60))

    def _uuid(self) -> str:
        return str(uuid.UUID(int=self._chance.getrandbits(128), version=4))


def _past(seed: int) -> Transcript:
    return Transcript(seed, datetime.now(UTC) - timedelta(days=2, minutes=seed))


def write_full_size(home: Path, megabytes: float) -> float:
    """Writes sessions of about 2 MB each, and returns the share of their bytes that is human text."""
    total = human = seed = 0
    while total < megabytes * 1e6:
        transcript = _past(seed := seed + 1)
        with transcript.path_in(home).open("wb") as file:
            while file.tell() < 2e6:
                file.write(transcript.exchange())
            total += file.tell()
        human += transcript.human_bytes
    return human / total


def write_short(home: Path, sessions: int, turns: int) -> None:
    for seed in range(sessions):
        transcript = _past(seed)
        transcript.path_in(home).write_bytes(b"".join(transcript.typed() + transcript.reply() for _ in range(turns)))
