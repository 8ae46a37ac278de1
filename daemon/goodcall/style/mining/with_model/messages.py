"""What is sent to the model, and the shapes of its answers."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from goodcall.privacy.redaction import redact
from goodcall.protocol.audit_report import Layer
from goodcall.style.mining.catalogue import Catalogue
from goodcall.style.receipts.sentences import CUT
from goodcall.turn import Turn

_CHUNK_CHARACTERS = 30_000
_HEAD, _TAIL = 1500, 500
_SHORTEST = 10
_FRAME = 40  # characters of JSON around a message


class CitedWords(msgspec.Struct):
    message: int
    words: str


class Habit(msgspec.Struct):
    rule: str
    layer: Layer
    quotes: list[CitedWords]


class Habits(msgspec.Struct):
    habits: list[Habit]


class Merger(msgspec.Struct):
    drafts: list[int]
    rule: str
    layer: Layer
    reverse: list[int] = []
    dont: str | None = None
    practice: str | None = None


class Mergers(msgspec.Struct):
    groups: list[Merger]


class RuleCheck(msgspec.Struct):
    rule: int
    supporting: list[int]
    opposing: list[int]
    claims_more: bool
    narrowed: str | None = None


class RuleChecks(msgspec.Struct):
    verdicts: list[RuleCheck]


class Chunk(NamedTuple):
    turns: list[Turn]  # a message's number is its index here
    prompt: str


def instructions(step: str) -> str:
    return Path(__file__).with_name(f"{step}.txt").read_text("utf8")


def merge_instructions(catalogue: Catalogue) -> str:
    return instructions("merge") + "".join(f"{key}: {it.rule}\n" for key, it in catalogue.practices.items())


def as_prompt(name: str, items: Iterable[object], **facts: object) -> str:
    return msgspec.json.encode({name: list(items), **facts}).decode()


def chunks_of(turns: Iterable[Turn]) -> Iterator[Chunk]:
    """Yields batches of the words that could be a receipt: no pastes, command arguments or words of the agent's."""
    batch: list[tuple[Turn, str]] = []
    size, is_first = 0, True
    for turn in turns:
        text = turn.own_words
        if turn.via in ("command_args", "spoken") or len(text) < _SHORTEST:
            continue
        text = redact(text).encode(errors="replace").decode()
        text = text if len(text) <= _HEAD + _TAIL else f"{text[:_HEAD]} {CUT} {text[-_TAIL:]}"
        if size + len(text) > _CHUNK_CHARACTERS:
            yield _chunk(batch, is_whole=False)
            batch, size, is_first = [], 0, False
        batch.append((turn, text))
        size += len(text) + _FRAME
    if batch:
        yield _chunk(batch, is_whole=is_first)


def _chunk(batch: list[tuple[Turn, str]], *, is_whole: bool) -> Chunk:
    sessions: dict[str, int] = {}
    messages = [
        {"message": number, "session": sessions.setdefault(turn.session, len(sessions)), "text": text}
        for number, (turn, text) in enumerate(batch)
    ]
    return Chunk([turn for turn, _ in batch], as_prompt("messages", messages, whole_history=is_whole))
