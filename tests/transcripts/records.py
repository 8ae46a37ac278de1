"""Small transcripts for these tests."""

import json
from pathlib import Path

from goodcall.transcripts.read import read_turns

SAMPLES = Path(__file__).parents[1] / "fixtures" / "clients"


def claude(kind, second, **fields):
    stamp = f"2026-03-01T09:{second // 60:02}:{second % 60:02}.000Z"
    return {"type": kind, "uuid": f"u{second}", "timestamp": stamp, "sessionId": "s1", "cwd": "/w/my_app", **fields}


def user(content, second=0, **fields):
    return claude("user", second, message={"role": "user", "content": content}, **fields)


def agent(text, second=0):
    return claude("assistant", second, message={"role": "assistant", "content": [{"type": "text", "text": text}]})


def encoded(*records):
    return b"".join(r if isinstance(r, bytes) else json.dumps(r, ensure_ascii=False).encode() + b"\n" for r in records)


def write(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encoded(*records))
    return str(path)


def read(*paths):
    damage = []
    return list(read_turns(map(str, paths), damage.append)), damage


def texts(*paths):
    turns, damage = read(*paths)
    assert damage == []
    return [turn.text for turn in turns]
