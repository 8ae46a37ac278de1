"""One pass of mining: draft, put every draft to the gate, and sort out what it says."""

from collections.abc import Callable, Iterable, Sequence

from goodcall.models.jobs.model import Model
from goodcall.store.turn_index import IndexedTurn
from goodcall.style.findings import Contradiction, Dropped, Findings, Rule
from goodcall.style.mining.built_in import Drafts, draft_built_in
from goodcall.style.mining.habits import DraftRule
from goodcall.style.mining.meaning import MeaningReader, ReadingMode, stop_if
from goodcall.style.mining.remarks import remarks_in
from goodcall.style.mining.with_model.drafter import Drafter
from goodcall.style.receipts.gate import Gate, best_of_each_session
from goodcall.turn import Turn

_METHODS: dict[ReadingMode, str] = {
    "encoder": "built in: repeated requests, grouped by the sentence encoder",
    "lexical": "built in: repeated requests, grouped by their words alone (lexical, no sentence encoder)",
    "encoder failed": "built in: repeated requests, grouped by their words alone (lexical: the encoder failed)",
}


def mine(
    turns: Sequence[IndexedTurn],
    reader: MeaningReader,
    *,
    fresh_sessions: set[str],
    known_texts: Sequence[str] = (),
    model: Model | None = None,
    progress: Callable[[str], None] = lambda message: None,
) -> Findings:
    """Finds the rules that have evidence in `fresh_sessions`. Other sessions corroborate them.

    Raises `ModelError` if the model fails, and `MiningCancelledError` once the reader is cancelled.
    """
    gate = Gate(turns, known_texts)
    if model and (sendable := _sendable(turns, model)):
        drafter = Drafter(model, gate, sendable, progress, reader.cancelled)
        drafts, method = Drafts(drafter.drafts()), f"drafted, merged and checked by {model.describe()}"
        if withheld := {item.turn.id for item in turns} - sendable.keys():
            built_in, how = _built_in(turns, gate, reader, progress)
            drafts = _with_withheld(drafts, built_in, withheld, gate)
            method += f"; for {len(withheld):,} messages that may not be sent to it, {how}"
    else:
        drafts, method = _built_in(turns, gate, reader, progress)
    progress("Checking receipts")
    covered = {item.turn.id for item in turns if item.turn.session not in fresh_sessions}
    passed, dropped, contradictions = [], [], []
    for draft in drafts.worded:
        stop_if(reader.cancelled)
        cited = {citation.turn_id for citation in draft.candidate.citations}
        if cited and cited <= covered:
            continue
        verdict, contradiction = _judge(draft, gate)
        if isinstance(verdict, Dropped):
            dropped.append(verdict)
        elif verdict.sessions & fresh_sessions:
            passed.append(verdict)
        else:
            continue
        contradictions += [contradiction] if contradiction else []
    passed.sort(key=lambda rule: (-len(rule.sessions), rule.key))
    recurring = [it for it in drafts.recurring if any(receipt.session in fresh_sessions for receipt in it.receipts)]
    return Findings(passed, dropped, recurring, contradictions, len(passed) + len(dropped), method)


def _sendable(turns: Iterable[IndexedTurn], model: Model) -> dict[str, Turn]:
    return {item.turn.id: item.turn for item in turns if model.may_see(item)}


def _built_in(
    turns: Sequence[IndexedTurn], gate: Gate, reader: MeaningReader, progress: Callable[[str], None]
) -> tuple[Drafts, str]:
    progress(f"Reading {len(turns):,} messages")
    remarks = remarks_in(turns, reader.cancelled)
    progress("Looking for habits")
    drafts = reader.read(lambda meaning: draft_built_in(remarks, gate, reader.catalogue, meaning))
    return drafts, _METHODS[reader.mode]


def _with_withheld(by_model: Drafts, built_in: Drafts, withheld: set[str], gate: Gate) -> Drafts:
    """Adds what rests on turns that the model never saw. Of two drafts of one practice, one that passes is kept."""
    worded = {draft.candidate.key: draft for draft in by_model.worded}
    for draft in built_in.worded:
        rival = worded.get(draft.candidate.key)
        unseen = any(citation.turn_id in withheld for citation in draft.candidate.citations)
        if unseen and not (rival and isinstance(_judge(rival, gate)[0], Rule)):
            worded[draft.candidate.key] = draft
    groups = [group for group in built_in.recurring if any(it.turn_id in withheld for it in group.receipts)]
    return Drafts(list(worded.values()), groups)


def _judge(draft: DraftRule, gate: Gate) -> tuple[Rule | Dropped, Contradiction | None]:
    verdict = gate.judge(draft.candidate)
    if isinstance(verdict, Dropped):
        return verdict, None
    if not (against := best_of_each_session(gate.examine(draft.against)[0])):
        return verdict, None
    contradiction = Contradiction(verdict.rule, verdict.receipts, against)
    if len(against) < len(verdict.receipts):
        return verdict, contradiction
    reason = f"contradicted (you asked for the reverse in {len(against)} sessions)"
    return Dropped(verdict.rule, reason, "contradicted", verdict.layer), contradiction
