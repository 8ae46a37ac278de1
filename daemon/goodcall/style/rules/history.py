"""Where each rule was said and promoted to. The ledger knows the ids and files; the wording lives in those files."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from goodcall.protocol.audit_report import Target
from goodcall.store.ledger import Ledger
from goodcall.style.ledger_events import last_keep, promotions
from goodcall.style.rules.entry import marked_rules, quotes_after_marker
from goodcall.user_text import read_if_possible


class Provenance(msgspec.Struct, frozen=True):
    """Where a rule was said and which agents were in use, which decide where it is promoted to."""

    projects: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Promoted:
    id: str
    rule: str
    ts: str
    target: Target
    files: tuple[Path, ...]
    projects: tuple[str, ...]
    quotes: tuple[str, ...]
    hosts: tuple[str, ...] = ()  # where it was said, if that was recorded


def provenance_of(ledger: Ledger, id: str) -> Provenance | None:
    kept = last_keep(ledger, id)
    return Provenance(kept.projects, kept.hosts) if kept else None


def promoted_rules(ledger: Ledger) -> dict[str, Promoted]:
    """The promoted rules that are still in the user's files, by id, as the user has left them."""
    found: dict[str, Promoted] = {}
    for event in promotions(ledger):
        id = event.ids[0]
        holders = {file: rule for file in map(Path, event.files) if (rule := _rule_in(file, id))}
        if holders:
            earlier = found.get(id)
            found[id] = Promoted(
                id=id,
                rule=next(iter(holders.values())),
                ts=earlier.ts if earlier else event.ts,
                target=event.target,
                files=tuple(dict.fromkeys([*(earlier.files if earlier else ()), *holders])),
                projects=event.projects,
                quotes=quotes_after_marker(read_if_possible(next(iter(holders))), id),
                hosts=event.hosts,
            )
    return found


def _rule_in(file: Path, id: str) -> str | None:
    return marked_rules(read_if_possible(file)).get(id)
