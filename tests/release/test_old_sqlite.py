"""RHEL 8 has SQLite 3.26, and Ubuntu 20.04 has 3.31."""

import re
from pathlib import Path

import goodcall

NEWER_SQL = re.compile(
    r"\biif\(|\bRETURNING\b|DROP COLUMN|->>|\) STRICT\b|unixepoch\(|NULLS (?:FIRST|LAST)|MATERIALIZED"
)


def test_no_query_needs_a_recent_sqlite():
    files = list(Path(goodcall.__file__).parent.rglob("*.py"))
    assert len(files) > 100
    assert [file.name for file in files if NEWER_SQL.search(file.read_text("utf-8"))] == []
