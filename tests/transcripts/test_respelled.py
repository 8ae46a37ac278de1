"""The same transcripts, with their times and numbers spelled as another program would."""

import re
import shutil
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

from tests.support.sample_homes import unpack
from tests.transcripts.records import SAMPLES, read


def respell(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, Path(path).read_text("utf-8"))
    Path(path).write_text(text, "utf-8")
    assert count


def in_india(stamp):
    return datetime.fromisoformat(stamp[0]).astimezone(timezone(timedelta(hours=5, minutes=30))).isoformat()


@pytest.mark.parametrize("name", ["claude-code", "codex", "gemini-cli", "copilot-cli", "pi"])
def test_a_session_with_local_times_still_comes_before_its_forks(name, tmp_path):
    if (SAMPLES / name).exists():
        shutil.copytree(SAMPLES / name, tmp_path, dirs_exist_ok=True)
    else:
        unpack(name, tmp_path)
    expected = read(tmp_path)
    respell(expected[0][0].file, r"\d{4}-\d\d-\d\dT[\d:.]+Z", in_india)
    assert read(tmp_path) == expected


@pytest.mark.parametrize("name", ["cline", "cline-extension", "vscode-chat"])
def test_times_in_seconds_are_not_taken_for_1970(name, tmp_path):
    unpack(name, tmp_path)
    expected = {(turn.text, turn.ts[:19]) for turn in read(tmp_path)[0]}
    for file in {turn.file for turn in read(tmp_path)[0]}:
        respell(file, r'("(?:ts|timestamp|creationDate)": ?\d{10})\d{3}', r"\1")
    assert {(turn.text, turn.ts[:19]) for turn in read(tmp_path)[0]} == expected


def test_an_editors_log_that_starts_in_an_unknown_way_is_reported(tmp_path):
    unpack("vscode-chat", tmp_path)
    log = next(tmp_path.rglob("chatSessions/*.jsonl"))
    respell(log, r'\A\{"kind": ?0', '{"kind":"0"')
    assert str(read(tmp_path)[1][0]) == f"{log}:1: a known record in an unknown shape (at kind)"
