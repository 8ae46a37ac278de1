"""Knowing a rule again when a later audit finds it.

A model words a rule anew each time, and a key changes as evidence comes and goes. The user's quotes stay, so a
finding that rests on the quotes of a staged, promoted or rejected rule takes that rule's id.
"""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from goodcall.protocol.audit_report import PassedRule, RecurringGroup
from goodcall.store.ledger import Ledger
from goodcall.style.findings import Recurring, Rule
from goodcall.style.ledger_events import rejections
from goodcall.style.receipts.gate import FEWEST_SESSIONS
from goodcall.style.receipts.sentences import clauses_of
from goodcall.style.rules.entry import id_of_wording, marked_rules, quotes_after_marker, rule_id
from goodcall.style.rules.history import promoted_rules
from goodcall.text import sentence_spans
from goodcall.user_text import read_if_possible

_Name = TypeVar("_Name")


def ids_of(found: Sequence[Rule | Recurring], ledger: Ledger, backlog: Path) -> list[str]:
    """An id for each finding: its key's, or that of a known rule if it is the finding that most repeats it."""
    ids = [rule_id(item.key) for item in found]
    rejected = {event.ids[0]: set(event.quotes) for event in rejections(ledger).values()}
    known = _unshared(_accepted_quotes(ledger, backlog) | rejected)
    cited = _unshared({at: _hashed(it.quote for it in item.receipts) for at, item in enumerate(found)})
    for id in sorted(known.keys() - ids):
        shares = {at: _share(found[at], known[id] & cited[at]) for at, own in enumerate(ids) if own not in known}
        if shares and shares[best := max(shares, key=shares.__getitem__)] >= FEWEST_SESSIONS:
            ids[best] = id
    return ids


def telling_quotes(
    id: str, reported: Iterable[PassedRule | RecurringGroup], ledger: Ledger, backlog: Path
) -> list[str]:
    """Hashes of the quotes that this rule rests on, and no other rule that is accepted or `reported` does."""
    quotes = _accepted_quotes(ledger, backlog)
    for item in reported:
        quotes.setdefault(item.id, set()).update(_hashed(it.quote for it in item.receipts))
    return sorted(_unshared(quotes).get(id, ()))


def rejected_as(id: str, rule: str, rejected: Container[str]) -> str | None:
    """The id under which a rule was rejected, which may be that of its wording."""
    return next((each for each in (id, id_of_wording(rule)) if each in rejected), None)


def _accepted_quotes(ledger: Ledger, backlog: Path) -> dict[str, set[str]]:
    text = read_if_possible(backlog)
    staged = {id: _hashed(quotes_after_marker(text, id)) for id in marked_rules(text)}
    return staged | {id: _hashed(rule.quotes) for id, rule in promoted_rules(ledger).items()}


def _hashed(quotes: Iterable[str]) -> set[str]:
    return set(map(id_of_wording, quotes))


def _unshared(quotes: Mapping[_Name, set[str]]) -> dict[_Name, set[str]]:
    """One sentence may ask for two things, and then it identifies neither."""
    uses = Counter(quote for each in quotes.values() for quote in each)
    return {name: {quote for quote in each if uses[quote] == 1} for name, each in quotes.items()}


def _share(item: Rule | Recurring, quotes: set[str]) -> int:
    """How many of its receipts are among these quotes. One of a single clause can mean nothing else, so is enough."""
    shared = [it.quote for it in item.receipts if id_of_wording(it.quote) in quotes]
    return sum(FEWEST_SESSIONS if _is_one_clause(quote) else 1 for quote in shared)


def _is_one_clause(quote: str) -> bool:
    return sum(len(clauses_of(quote[start:end])) for start, end in sentence_spans(quote, 0, len(quote))) == 1
