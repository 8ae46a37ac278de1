"""The upgrade that applies today's redaction to all that an earlier release stored.

What was made from a turn is cleaned before the turn itself, since only the turn shows which bare words are secrets.
So a crash at any point leaves enough to finish the work.
"""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import msgspec
import structlog

from goodcall import clock
from goodcall.moments.gates import FIELD_LIMITS
from goodcall.moments.workspace import Workspace
from goodcall.privacy.redaction import redact_turn, redact_with_spans
from goodcall.privacy.scrubbing import Scrubber
from goodcall.protocol.status import RedactedAgain
from goodcall.store.backup import erase_copies
from goodcall.store.files import read_bytes, remove_abandoned_copies, rewrite
from goodcall.store.jsonl import Record, decode_line
from goodcall.store.stored_text import drop_model_answers, every_turn
from goodcall.store.stores import revision
from goodcall.style.knowledge import files_with_receipts, find_knowledge
from goodcall.turn import Turn

log = structlog.get_logger()

_FACT = "redacted_again"
_SIDECAR_TEXT = ("agent_verbatim", "agent_actions", "title")
_AUDIT_TEXT = ("rule", "dont", "why", "quote", "reason", "confirms", "key")
_QUOTE_ON_A_CARD = re.compile(r"(?<=“)[^\n]{1,2000}(?=”)")
_RECEIPT_IN_THE_BACKLOG = re.compile(r'(?<=\d\] ")[^\n]{1,2000}(?=")')

_Change = Callable[[str], str]


def redact_again(space: Workspace) -> None:
    """Removes the secrets that are still stored, leaves no copy of them, and notes what changed for `status`."""
    with space.stores.locked():
        turns = [turn for turn in every_turn(space.db) if redact_turn(turn) != turn]
        sidecar = space.stores.sidecar.entries()
        lines = {id: line for id, line in sidecar.items() if _private_line(line, Scrubber(())) != line}
        sources = {
            id: list(_strings([line.get("user_verbatim"), *map(line.get, _SIDECAR_TEXT)])) for id, line in lines.items()
        }
        sources |= {turn.id: [*sources.get(turn.id, ()), *_texts_of(turn)] for turn in turns}
        scrubbers = {id: Scrubber(texts) for id, texts in sources.items()}
        everything = Scrubber(text for texts in sources.values() for text in texts)

        main = space.stores.main.entries()
        entries = {id for id, line in main.items() if _shareable_line(line, scrubbers) != line}
        files = {path: change for path, change in _our_files(space, everything) if _would_change(path, change)}
        theirs = [path for path in files_with_receipts(space) if path not in files]
        left = [str(path) for path in theirs if _would_change(path, everything.known)]
        if (turns or lines or entries or files) and not last_redaction(space):
            counts = {"turns": len(turns), "captures": len(lines), "entries": len(entries), "files": len(files)}
            space.db.set_fact(_FACT, msgspec.json.encode({"at": clock.stamp(), **counts, "left_in": left}).decode())
            log.info("redacting_again", **counts)

        for path, change in files.items():
            rewrite(path, _on_bytes(change))
        _clean_moments(space, scrubbers, entries)
        space.stores.main.revise(lambda line: _next_revision(line, main.get(line["id"], line), scrubbers))
        space.stores.sidecar.revise(lambda line: _private_line(line, scrubbers.get(line["id"]) or Scrubber(())))
        with space.db.transaction():
            for turn in turns:
                space.turns.overwrite(redact_turn(turn))
        if last_redaction(space):
            _erase_traces(space)


def last_redaction(space: Workspace) -> RedactedAgain | None:
    noted = space.db.fact(_FACT)
    return msgspec.json.decode(noted, type=RedactedAgain) if noted else None


def _texts_of(turn: Turn) -> list[str]:
    return [turn.text, turn.agent.words, *turn.agent.actions, turn.reply]


def _strings(values: Iterable[object]) -> Iterable[str]:
    for value in values:
        yield from _strings(value) if isinstance(value, list) else [value] if isinstance(value, str) else ()


def _changed(value: Any, change: _Change) -> Any:
    """A JSON value with `change` applied to every string in it."""
    if isinstance(value, dict):
        return {name: _changed(item, change) for name, item in value.items()}
    if isinstance(value, list):
        return [_changed(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _private_line(line: Record, scrubber: Scrubber) -> Record:
    """A sidecar line without secrets, whose offsets still mark the same words."""
    new = line | {name: _changed(line[name], scrubber.private) for name in _SIDECAR_TEXT if name in line}
    text = line.get("user_verbatim")
    if not isinstance(text, str) or (redacted := redact_with_spans(text, ())[0]) == text:
        return new
    new["user_verbatim"] = redacted
    try:
        pastes = msgspec.convert(line.get("pastes", ()), tuple[tuple[int, int], ...])
        spans = msgspec.convert(line.get("spans", {}), dict[str, tuple[int, int] | None])
    except msgspec.ValidationError:  # edited by hand, and no reason to keep a secret
        return new
    if pastes:
        new["pastes"] = list(map(list, redact_with_spans(text, pastes)[1]))
    if spans:
        new["spans"] = {name: span and list(redact_with_spans(text, (span,))[1][0]) for name, span in spans.items()}
    return new


def _shareable_line(line: Record, scrubbers: dict[str, Scrubber]) -> Record:
    scrubber = scrubbers.get(line["id"]) or Scrubber(())
    return line | {name: _changed(line[name], scrubber.shareable) for name in FIELD_LIMITS if name in line}


def _next_revision(line: Record, latest: Record, scrubbers: dict[str, Scrubber]) -> Record | None:
    """A main line without secrets. An older revision that holds one goes, so that it cannot win over the latest."""
    new = _shareable_line(line, scrubbers)
    if new == line:
        return line
    return None if revision(line) < revision(latest) else new | {"rev": revision(line) + 1}


def _clean_moments(space: Workspace, scrubbers: dict[str, Scrubber], entries: set[str]) -> None:
    with space.db.transaction():
        for id in entries.union(scrubbers):
            scrubber = scrubbers.get(id) or Scrubber(())
            space.moments.scrub(id, title=scrubber.private, wording=scrubber.shareable)


def _our_files(space: Workspace, scrubber: Scrubber) -> Iterable[tuple[Path, _Change]]:
    """Each other file of goodcall's that quotes turns, and how to clean it. The user's own rule files are not ours."""

    def card(text: str) -> str:
        return scrubber.known(_QUOTE_ON_A_CARD.sub(lambda quote: scrubber.shareable(quote[0]), text))

    def backlog(text: str) -> str:
        return scrubber.known(_RECEIPT_IN_THE_BACKLOG.sub(lambda quote: scrubber.private(quote[0]), text))

    def audit(text: str) -> str:
        saved = decode_line(_encoded(text))
        if saved is None:
            return scrubber.private(text)
        cleaned = _clean_audit(saved, scrubber)
        return text if cleaned == saved else msgspec.json.encode(cleaned).decode()

    locations = space.locations
    backlog_name = find_knowledge(space.config.last_good.settings, locations).backlog.name
    for path in files_with_receipts(space):
        if path.name == backlog_name or path.name.startswith("card-"):
            yield path, backlog if path.name == backlog_name else card
    yield from ((path, audit) for path in locations.audits.glob("*.json"))
    yield locations.torn_lines, scrubber.private


def _clean_audit(value: Any, scrubber: Scrubber, name: str = "") -> Any:
    if name == "card":
        return _changed(value, scrubber.shareable)
    if name in _AUDIT_TEXT:
        return _changed(value, scrubber.private)
    if isinstance(value, dict):
        return {field: _clean_audit(item, scrubber, field) for field, item in value.items()}
    return [_clean_audit(item, scrubber) for item in value] if isinstance(value, list) else value


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _on_bytes(change: _Change) -> Callable[[bytes], bytes]:
    return lambda old: _encoded(change(old.decode(errors="surrogateescape")))


def _would_change(path: Path, change: _Change) -> bool:
    old = read_bytes(path)
    return _on_bytes(change)(old) != old


def _erase_traces(space: Workspace) -> None:
    locations = space.locations
    drop_model_answers(space.db)
    for path in (locations.store, locations.sidecar):
        remove_abandoned_copies(path, older_than=0)
    for path in locations.audits.glob(".*.goodcall-tmp"):
        path.unlink(missing_ok=True)
    erase_copies(space.db, locations)
