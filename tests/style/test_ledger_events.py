import json
from pathlib import Path
from typing import get_args

import pytest

from goodcall.store.jsonl import encode_line
from goodcall.store.ledger import Ledger, as_record
from goodcall.style.ledger_events import StyleEvent, promotions, written_files

FROZEN = sorted((Path(__file__).parents[1] / "release/frozen").glob("*/home/.agents-local/goodcall/ledger.jsonl"))
# As version 1.0 wrote them. Its frozen home has the other kinds.
RELEASED = [
    {"kind": "rule_promoted", "ids": ["0123abcd"], "target": "memory", "files": ["/m/a.md"], "projects": ["/shop"]},
    {"kind": "rules_exported", "files": ["/shop/AGENTS.md"]},
    {"kind": "rule_rejected", "ids": ["0123abcd", "4567abcd"]},
    {"kind": "rule_restored", "ids": ["0123abcd", "4567abcd"]},
]


def line(fields):
    return encode_line({"v": 1, "ts": "2026-03-01T09:00:00.000Z"} | fields)


@pytest.mark.parametrize("frozen", FROZEN, ids=lambda path: path.parts[-5])
def test_each_kind_of_event_is_written_as_it_was_released(frozen, tmp_path):
    lines = [it for it in frozen.read_bytes().splitlines() if json.loads(it)["kind"].startswith(("audit", "rule"))]
    lines += map(line, RELEASED)
    (tmp_path / "ledger").write_bytes(b"\n".join(lines))
    events = Ledger(tmp_path / "ledger").read(*get_args(StyleEvent))
    assert set(map(type, events)) == set(get_args(StyleEvent))
    assert [encode_line(as_record(event)) for event in events] == lines


def test_an_event_in_another_shape_is_damage_and_the_rest_still_count(tmp_path):
    good = RELEASED[0]
    (tmp_path / "ledger").write_bytes(b"\n".join(map(line, [good | {"ids": []}, good | {"files": 7}, good])))
    ledger = Ledger(tmp_path / "ledger")
    assert (len(promotions(ledger)), written_files(ledger), ledger.damaged_lines) == (1, [Path("/m/a.md")], [1, 2])
