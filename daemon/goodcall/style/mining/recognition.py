"""Recognising a known rule: in later turns, and in the user's memory files."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from goodcall.protocol.audit_report import Receipt
from goodcall.store.turn_index import IndexedTurn
from goodcall.style.findings import Rule
from goodcall.style.mining.catalogue import Catalogue
from goodcall.style.mining.instructions import Instruction
from goodcall.style.mining.matching import find_matches
from goodcall.style.mining.meaning import Meaning, with_best_reader
from goodcall.style.mining.remarks import Remark, plain, remarks_in, remarks_of
from goodcall.style.receipts.gate import Citation, Gate
from goodcall.turn import Turn

Found = dict[str, list[Citation]]


def restatements(
    rules: Sequence[Rule],
    turns: Sequence[IndexedTurn],
    *,
    known_texts: Sequence[str] = (),
    use_encoder: bool = True,
    cancelled: Callable[[], bool] = lambda: False,
) -> dict[str, list[Receipt]]:
    """For each rule's key, a receipt for every turn that says it, oldest first."""
    if not rules:
        return {}
    found = _recognise(rules, remarks_in(turns, cancelled), use_encoder, cancelled)
    gate = Gate(turns, known_texts)
    return {rule.key: sorted(gate.examine(found[rule.key])[0], key=lambda receipt: receipt.date) for rule in rules}


def match_memory(
    rules: Sequence[Rule],
    entries: Sequence[str],
    *,
    use_encoder: bool = True,
    cancelled: Callable[[], bool] = lambda: False,
) -> list[int | None]:
    """For each rule, the index of the entry that says the same, if one does."""
    if not (rules and entries):
        return [None] * len(rules)
    remarks = [
        remark
        for index, entry in enumerate(entries)
        for remark in remarks_of(Turn(id=str(index), host="", session="", file="", line=0, ts="", text=entry))
    ]
    found = _recognise(rules, remarks, use_encoder, cancelled)
    return [next((int(citation.turn_id) for citation in found[rule.key]), None) for rule in rules]


def _recognise(rules: Sequence[Rule], remarks: list[Remark], use_encoder: bool, cancelled: Callable[[], bool]) -> Found:
    def recognise(meaning: Meaning | None) -> Found:
        found = _by_wording(rules, remarks, meaning)
        for key, citations in _by_practice(rules, remarks, meaning, cancelled).items():
            found[key] += citations
        return found

    return with_best_reader(recognise, use_encoder, cancelled)[0]


def _by_practice(
    rules: Iterable[Rule], remarks: list[Remark], meaning: Meaning | None, cancelled: Callable[[], bool]
) -> Found:
    catalogue = Catalogue()
    keys = {rule.key for rule in rules}
    wanted = {key for key, practice in catalogue.practices.items() if {key, practice.within} & keys}
    on_subject = (remark for remark in remarks if not wanted.isdisjoint(catalogue.mentioned_in(remark.plain)))
    found: Found = defaultdict(list)
    for match in find_matches(on_subject, catalogue, meaning, cancelled):
        key = match.practice.key if match.practice.key in keys else match.practice.within
        if match.supports and key in keys and key:
            found[key].append(match.citation)
    return found


def _by_wording(rules: Iterable[Rule], remarks: list[Remark], meaning: Meaning | None) -> Found:
    """A rule from outside the catalogue is also known by its quotes."""
    instructions = [Instruction(remark.plain, remark) for remark in remarks]
    close = []
    for rule in rules:
        quotes = [] if rule.origin == "catalogue" else [receipt.quote for receipt in rule.receipts]
        for known in map(Instruction, dict.fromkeys(map(plain, (rule.rule, *quotes)))):
            close += [(rule.key, known, saying) for saying in instructions if saying.says_the_same(known, likeness=1.0)]
    comparisons = [(known.plain, [saying.plain]) for _, known, saying in close]
    likeness = meaning.likeness(comparisons) if meaning else [0.0] * len(close)
    found: Found = defaultdict(list)
    for (key, known, saying), like in zip(close, likeness, strict=True):
        if saying.says_the_same(known, like):
            found[key].append(saying.citation)
    return found
