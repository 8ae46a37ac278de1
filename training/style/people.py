"""A corpus's people: their turns as the index would hold them, and their labels."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from goodcall.privacy.places import Place
from goodcall.privacy.redaction import redact_turn
from goodcall.store.turn_index import IndexedTurn
from goodcall.transcripts.read import read_turns
from training.corpus import homes_of

# Nothing was written or fitted with these people's turns or rules in view. Keep it so: --show refuses them.
HELD_OUT = ("p02", "p05", "p09", "p12", "p14", "p16")

Line = tuple[str, int]


@dataclass(frozen=True)
class Person:
    name: str
    homes: Path
    turns: list[IndexedTurn]
    references: dict[str, set[Line]]  # each reference rule, and the turns that support it
    layered: set[Line]  # the turns that are labelled as showing a way of working

    def line_of(self, file: str, line: int) -> Line:
        return Path(file).relative_to(self.homes).as_posix(), line


def read_people(corpus: Path, *, held_out: bool) -> Iterator[Person]:
    rules = _rows(corpus / "rules.jsonl")
    layered = {(row["file"], row["line"]) for row in _rows(corpus / "turns.jsonl") if any(row.get("layer") or ())}
    with homes_of(corpus) as homes:
        for home in sorted(home for home in homes.iterdir() if (home.name in HELD_OUT) == held_out):
            turns = read_turns(map(str, home.iterdir()), lambda damage: None)
            indexed = [IndexedTurn(redact_turn(turn), Place(), live=False) for turn in turns]
            references = {it["rule"]: set(map(tuple, it["turns"])) for it in rules if it["person"] == home.name}
            yield Person(home.name, homes, indexed, references, layered)


def _rows(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]
