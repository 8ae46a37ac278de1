import tempfile
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from goodcall.transcripts.tail import LONGEST_LINE, Cursor, fingerprint, read_new
from tests.transcripts.records import SAMPLES, agent, encoded, read, user, write


def catch_up(path, cursor, budget=8 << 20):
    """Reads as a daemon that restarts after every batch would."""
    turns, more = [], True
    while more:
        batch = read_new(str(path), cursor, budget=budget)
        assert batch.damage == []
        cursor, more = msgspec.json.decode(msgspec.json.encode(batch.cursor), type=Cursor), batch.more
        turns += batch.turns
    return turns, cursor


STEPS = st.tuples(st.sampled_from(["append"] * 4 + ["rename", "truncate", "replace"]), st.integers(1, 900))


@settings(max_examples=80, derandomize=True, database=None)
@given(st.lists(STEPS, max_size=15))
def test_the_tailer_gives_each_whole_turn_once_whatever_happens_to_the_file(steps):
    with tempfile.TemporaryDirectory() as folder:
        path, cursor, written, unwritten, count, seen = Path(folder, "0.jsonl"), None, b"", b"", 0, set()
        for number, (step, size) in enumerate(steps, 1):
            if step in ("truncate", "replace"):
                written, unwritten = b"", b""
                path.unlink(missing_ok=True) if step == "replace" else None
            while len(unwritten) < size:
                count += 1
                unwritten += encoded(agent(f"reply {count}", count), user(f"поворот {count}", count))
            written, unwritten = written + unwritten[:size], unwritten[size:]
            path.write_bytes(written)
            if step == "rename":
                path = path.rename(Path(folder, f"{number}.jsonl"))
            turns, cursor = catch_up(path, cursor, budget=size)
            whole = [n for n in range(count + 1) if encoded(user(f"поворот {n}", n))[:-1] in written and n not in seen]
            assert [(t.text, t.agent.words) for t in turns] == [(f"поворот {n}", f"reply {n}") for n in whole]
            seen.update(whole)


def test_a_record_split_at_any_byte_gives_one_turn(tmp_path):
    line = encoded(user("日本語 🙂"))
    for cut in range(len(line)):
        first, cursor = catch_up(write(tmp_path / "s.jsonl", line[:cut]), None)
        second, _ = catch_up(write(tmp_path / "s.jsonl", line), cursor)
        assert [(turn.text, turn.line) for turn in first + second] == [("日本語 🙂", 1)]


def test_following_a_real_session_matches_reading_it_whole_and_keeps_no_text(tmp_path):
    data = next(SAMPLES.glob("claude-code/**/5904*.jsonl")).read_bytes()
    turns, cursor, prints = [], None, set()
    for end in range(700, len(data) + 700, 700):
        new, cursor = catch_up(path := write(tmp_path / "s.jsonl", data[:end]), cursor)
        turns += new
        prints.add(fingerprint(path))
        assert not any(word in msgspec.json.encode(cursor) for word in (b"commit messages", b"Running it", b"emoji"))
    # A reply, and the provider that it names, may come in a later batch than their turn.
    whole, _ = read(path)
    assert [replace(turn, provider=None) for turn in turns] == [replace(it, reply="", provider=None) for it in whole]
    assert prints == {cursor.fingerprint}


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (lambda: b'{"type": "user", "PLANTED\n', "not valid JSON"),
        (lambda: b"\0" * 50 + b"\n", "NUL"),
        (lambda: {"type": "user", "message": {"role": "user", "content": {"PLANTED": 1}}}, "unknown shape"),
        (lambda: user("PLANTED", timestamp="PLANTED"), "no valid time"),
        (lambda: b'{"a":' + b"[" * 2_000_000 + b"]" * 2_000_000 + b"}\n", "nested"),
        (lambda: b'{"a":"' + b"x" * (LONGEST_LINE + 2_000_000) + b'"}\n', "over 32 MiB"),
    ],
)
def test_damage_is_named_and_the_next_line_is_read(tmp_path, bad, reason):
    turns, damage = read(write(tmp_path / "s.jsonl", user("one"), bad(), {"type": "new", "message": 1}, user("two", 2)))
    assert [(turn.text, turn.line) for turn in turns] == [("one", 1), ("two", 4)]
    assert [(found.line, reason in found.reason, "PLANTED" in found.reason) for found in damage] == [(2, True, False)]
