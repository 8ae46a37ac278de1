"""Recognising a known rule: in later turns, and in the user's memory files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from goodcall.protocol.audit_report import Receipt
from goodcall.store.turn_index import IndexedTurn
from goodcall.style.findings import Rule
from goodcall.style.mining.catalogue import Catalogue
from goodcall.style.mining.matching import find_matches
from goodcall.style.mining.meaning import ALIKE, Meaning, MeaningReader
from goodcall.style.mining.remarks import Remark, remarks_in, remarks_of
from goodcall.style.mining.requests import Request, Statement, requests_in
from goodcall.style.mining.terms import plain, roots_of
from goodcall.style.receipts.gate import Citation, Gate
from goodcall.turn import Turn

_FEWEST_SHARED_ROOTS = 2
# A subject with no negation in it, and the verb that leads to what was asked.
_REPORTS = re.compile(
    r"(?im)^(?:(?!not\b|never\b|no\b)[\w#]{1,30} ){0,4}?"
    r"(?:(?:wants|prefers|expects|likes|asked|is)(?P<to> (?:\w{1,20} )?to)|wants|prefers|expects|likes) "
)

Found = dict[str, list[Citation]]


def restatements(
    rules: Sequence[Rule], turns: Sequence[IndexedTurn], reader: MeaningReader
) -> dict[str, list[Receipt]]:
    """For each rule's key, a receipt for every turn that says it, oldest first."""
    if not rules:
        return {}
    found = _recognise(rules, remarks_in(turns, reader.cancelled), reader)
    gate = Gate(turns)
    return {rule.key: sorted(gate.examine(found[rule.key])[0], key=lambda receipt: receipt.date) for rule in rules}


def match_memory(rules: Sequence[Rule], entries: Sequence[str], reader: MeaningReader) -> list[int | None]:
    """For each rule, the index of the entry that says the same, if one does."""
    if not (rules and entries):
        return [None] * len(rules)
    turns = [
        Turn(id=str(index), host="", session="", file="", line=0, ts="", text=text)
        for index, entry in enumerate(entries)
        for text in dict.fromkeys((entry, _as_request(entry)))
    ]
    remarks = [remark for turn in turns for remark in remarks_of(turn)]
    found = _recognise(rules, remarks, reader)
    return [next((int(citation.turn_id) for citation in found[rule.key]), None) for rule in rules]


def _as_request(entry: str) -> str:
    """A memory reports a request, as in "User wants the docs updated", where a turn would make it."""
    return _REPORTS.sub(lambda found: "Please " if found["to"] else "I want ", entry)


def _recognise(rules: Sequence[Rule], remarks: list[Remark], reader: MeaningReader) -> Found:
    catalogue = reader.catalogue

    def recognise(meaning: Meaning) -> Found:
        requests = requests_in(remarks, catalogue.examples, meaning.weights.verbs)
        found = _by_wording(rules, requests, catalogue, meaning)
        practices = [catalogue.practices[rule.key] for rule in rules if rule.key in catalogue.practices]
        on_subject = (it for it in requests if any(practice.is_named_in(it.plain) for practice in practices))
        for match in find_matches(on_subject, catalogue.practices.values(), meaning):
            if match.supports:
                found[match.practice.key].append(match.request.citation)
        return found

    return reader.read(recognise)


def _by_wording(rules: Iterable[Rule], requests: list[Request], catalogue: Catalogue, meaning: Meaning) -> Found:
    """A rule whose wording is not the catalogue's is also known by its quotes."""
    found: Found = defaultdict(list)
    roots = {request: roots_of(request.plain) for request in requests}
    for rule in rules:
        is_listed = rule.origin == "catalogue" and rule.key in catalogue.practices
        texts = list(dict.fromkeys(map(plain, [rule.rule, *(it.quote for it in rule.receipts if not is_listed)])))
        known, known_roots = list(map(Statement, texts)), list(map(roots_of, texts))
        close = [it for it in requests if any(len(roots[it] & each) >= _FEWEST_SHARED_ROOTS for each in known_roots)]
        for request, near in zip(close, meaning.neighbours([it.plain for it in close], texts, ALIKE), strict=True):
            if any(request.agrees_with(known[index]) for index in near):
                found[rule.key].append(request.citation)
    return found
