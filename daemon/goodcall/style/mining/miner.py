"""One pass of mining: draft, put every draft to the gate, and sort out what it says."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from goodcall.models.language.gateway import Estimate, Gateway
from goodcall.store.turn_index import IndexedTurn
from goodcall.style.findings import Contradiction, Dropped, Findings, Recurring, Rule
from goodcall.style.mining.built_in import draft_built_in
from goodcall.style.mining.habits import Draft, timed_wording
from goodcall.style.mining.meaning import Reader, stop_if, with_best_reader
from goodcall.style.mining.remarks import remarks_in
from goodcall.style.mining.sayings import Group
from goodcall.style.receipts.gate import FEWEST_SESSIONS, Gate, best_of_each_session

_METHODS: dict[Reader, str] = {
    "encoder": "built in: a catalogue of practices, matched by wording and the sentence encoder",
    "lexical": "built in: a catalogue of practices, matched by wording alone (lexical, no sentence encoder)",
    "encoder failed": "built in: a catalogue of practices, matched by wording alone (lexical: the encoder failed)",
}


def mine(
    turns: Sequence[IndexedTurn],
    *,
    fresh_sessions: set[str],
    known_texts: Sequence[str] = (),
    use_encoder: bool = True,
    model: Gateway | None = None,
    progress: Callable[[str], None] = lambda message: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Findings:
    """Only what has evidence in `fresh_sessions` is reported; other sessions corroborate it."""
    gate = Gate(turns, known_texts)
    progress(f"Reading {len(turns):,} messages")
    remarks = remarks_in(turns, cancelled)
    progress("Looking for habits")
    drafts, reader = with_best_reader(
        lambda meaning: draft_built_in(remarks, meaning, cancelled), use_encoder, cancelled
    )
    progress("Checking receipts")
    fresh_turns = {item.turn.id for item in turns if item.turn.session in fresh_sessions}
    fresh = [
        draft for draft in drafts.worded if any(cited.turn_id in fresh_turns for cited in draft.candidate.citations)
    ]
    passed, dropped, contradictions = [], [], []
    for draft in fresh:
        stop_if(cancelled)
        verdict, contradiction = _judge(draft, gate)
        contradictions += [contradiction] if contradiction else []
        if isinstance(verdict, Dropped):
            dropped.append(verdict)
        elif verdict.sessions & fresh_sessions:
            passed.append(verdict)
    passed.sort(key=lambda rule: (-len(rule.sessions), rule.key))
    recurring = list(_recurring(drafts.unworded, gate, fresh_sessions))
    return Findings(passed, dropped, recurring, contradictions, len(passed) + len(dropped), _METHODS[reader])


def estimate_model_cost(turns: Sequence[IndexedTurn], model: Gateway) -> Estimate:
    return model.estimate([item.turn.own_words for item in turns[:1]])


def _judge(draft: Draft, gate: Gate) -> tuple[Rule | Dropped, Contradiction | None]:
    verdict = gate.judge(draft.candidate)
    if isinstance(verdict, Dropped):
        return verdict, None
    if len(verdict.sessions) < draft.sessions_needed:
        reason = f"an everyday request, made in {len(verdict.sessions)} sessions; a habit takes {draft.sessions_needed}"
        return Dropped(verdict.rule, reason, "too_rare", verdict.layer), None
    if draft.timed and (wording := timed_wording(draft.timed, verdict.receipts)):
        verdict = replace(verdict, rule=wording)
    if not (against := best_of_each_session(gate.examine(draft.against)[0])):
        return verdict, None
    contradiction = Contradiction(verdict.rule, verdict.receipts, against)
    if len(against) < len(verdict.receipts):
        return verdict, contradiction
    reason = f"contradicted (you asked for the reverse in {len(against)} sessions)"
    return Dropped(verdict.rule, reason, "contradicted", verdict.layer), contradiction


def _recurring(groups: Iterable[Group], gate: Gate, fresh_sessions: set[str]) -> Iterator[Recurring]:
    for group in groups:
        receipts = best_of_each_session(gate.examine([saying.citation for saying in group.members])[0])
        if len(receipts) >= FEWEST_SESSIONS and any(receipt.session in fresh_sessions for receipt in receipts):
            yield Recurring(group.centre.key, group.centre.layer, receipts)
