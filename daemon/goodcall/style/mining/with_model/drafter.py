"""The three steps. The model sees only numbers for turns, and nothing that it says is taken on trust."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from goodcall.models.jobs.model import Model
from goodcall.models.language.exchange import T as Answer
from goodcall.models.language.failures import ModelError
from goodcall.models.language.question import Question
from goodcall.privacy.redaction import redact
from goodcall.protocol.audit_report import Receipt
from goodcall.style.mining.catalogue import Catalogue
from goodcall.style.mining.habits import DraftRule
from goodcall.style.mining.meaning import stop_if
from goodcall.style.mining.with_model import messages
from goodcall.style.mining.with_model.messages import Habits, Merger, Mergers, RuleCheck, RuleChecks, as_prompt
from goodcall.style.receipts.claims import overclaim
from goodcall.style.receipts.gate import FEWEST_SESSIONS, Candidate, Citation, Gate, best_of_each_session
from goodcall.turn import Turn

_DRAFTS_PER_MERGE = 300
_QUOTES_PER_DRAFT = 3
_RULES_PER_CHECK = 10
_QUOTES_PER_RULE = 40
_LONGEST_RULE = 240
# For the estimate: how many drafts and rules a chunk tends to give, and how long each is when sent on.
_DRAFTS_PER_CHUNK, _DRAFT_CHARACTERS = 20, 400
_RULES_PER_CHUNK, _MOST_RULES, _RULE_CHARACTERS = 8, 60, 900

Item = TypeVar("Item")


def draft_questions(turns: Iterable[Turn]) -> list[Question[Habits]]:
    system = messages.instructions("draft")
    return [
        Question("style draft", system, chunk.prompt, Habits, [turn.id for turn in chunk.turns])
        for chunk in messages.chunks_of(turns)
    ]


def expected_calls(chunks: int) -> list[tuple[str, str]]:
    """Returns stand-ins for the requests that merge and check, whose real size depends on what is found."""
    drafts, rules = range(chunks * _DRAFTS_PER_CHUNK), range(min(chunks * _RULES_PER_CHUNK, _MOST_RULES))
    merge, check = messages.merge_instructions(Catalogue()), messages.instructions("check")
    calls = [(merge, " " * _DRAFT_CHARACTERS * len(batch)) for batch in _batches(drafts, _DRAFTS_PER_MERGE)]
    return calls + [(check, " " * _RULE_CHARACTERS * len(batch)) for batch in _batches(rules, _RULES_PER_CHECK)]


@dataclass
class Drafter:
    model: Model
    gate: Gate
    turns: dict[str, Turn]  # by id; all may be sent
    progress: Callable[[str], None]
    cancelled: Callable[[], bool]

    def drafts(self) -> list[DraftRule]:
        found = sorted(self._map(), key=lambda candidate: candidate.layer)
        catalogue = Catalogue()
        merged = [draft for batch in _batches(found, _DRAFTS_PER_MERGE) for draft in self._merge(batch, catalogue)]
        return self._with_keys(self._check(merged))

    def _map(self) -> Iterator[Candidate]:
        questions = draft_questions(self.turns.values())
        answers = self._ask_all(questions, "reading part")
        for question, answer in zip(questions, answers, strict=True):
            ids = question.turn_ids
            for habit in answer.habits:
                citations = [
                    Citation(ids[quote.message] if 0 <= quote.message < len(ids) else "", quote.words)
                    for quote in habit.quotes
                ]
                if wording := _one_line(habit.rule):
                    yield Candidate("", wording, habit.layer, "model", citations)

    def _merge(self, found: Sequence[Candidate], catalogue: Catalogue) -> Iterator[DraftRule]:
        receipts = [self.gate.examine(candidate.citations)[0] for candidate in found]
        free = {number for number, held in enumerate(receipts) if held}
        sessions: dict[str, int] = {}
        listed = [
            {
                "draft": number,
                "layer": found[number].layer,
                "rule": found[number].rule,
                "sessions": sorted({sessions.setdefault(it.session, len(sessions)) for it in receipts[number]}),
                "quotes": [it.quote for it in receipts[number][:_QUOTES_PER_DRAFT]],
            }
            for number in sorted(free)
        ]
        taken: set[int] = set()
        if len(sessions) >= FEWEST_SESSIONS:
            ids = [receipt.turn_id for number in sorted(free) for receipt in receipts[number]]
            system, prompt = messages.merge_instructions(catalogue), as_prompt("drafts", listed)
            (answer,) = self._ask_all([Question("style merge", system, prompt, Mergers, ids)], "merging drafts, step")
            for group in answer.groups:
                members = [number for number in dict.fromkeys(group.drafts) if number in free - taken]
                if members and _one_line(group.rule):
                    taken.update(members)
                    reverse = sorted(free.intersection(group.reverse).difference(members))
                    yield _merged(group, [found[n] for n in members], [found[n] for n in reverse], catalogue)
        yield from (DraftRule(candidate) for number, candidate in enumerate(found) if number not in taken)

    def _check(self, drafts: list[DraftRule]) -> list[DraftRule]:
        """A draft that cannot pass anyway costs no call. Any other keeps only the quotes that the check upholds."""
        hopeless, hopeful = [], []
        for draft in drafts:
            receipts = self.gate.examine(draft.candidate.citations)[0]
            spread = best_of_each_session(receipts)
            if len(spread) < FEWEST_SESSIONS:
                hopeless.append(draft)
            else:
                reverse = self.gate.examine(draft.against)[0][: _QUOTES_PER_RULE // 4]
                hopeful.append((draft, [*dict.fromkeys([*spread[::-1], *receipts])][:_QUOTES_PER_RULE] + reverse))
        batches = _batches(hopeful, _RULES_PER_CHECK)
        answers = self._ask_all(list(map(_check_question, batches)), "checking rules, step")
        checked = []
        for batch, answer in zip(batches, answers, strict=True):
            verdicts = {verdict.rule: verdict for verdict in answer.verdicts}
            if not verdicts.keys() >= set(range(len(batch))):
                raise ModelError("bad_answer", "the model left a rule unchecked")
            checked += [self._upheld(*pair, verdicts[number]) for number, pair in enumerate(batch)]
        return checked + hopeless

    def _upheld(self, draft: DraftRule, receipts: list[Receipt], verdict: RuleCheck) -> DraftRule:
        candidate = draft.candidate
        opposing = [it for index, it in enumerate(receipts) if index in verdict.opposing]
        supporting = _supporting(receipts, verdict)
        cited = self._behind(supporting, candidate.citations)
        wording = _upheld_wording(candidate, verdict)
        if not (wording and cited):
            return DraftRule(replace(candidate, objection="the check found that they do not show it"))
        dont = candidate.dont
        if dont and (verdict.claims_more or overclaim(dont, [receipt.quote for receipt in supporting])):
            dont = None
        against = self._behind(opposing, [*draft.against, *candidate.citations])
        return DraftRule(replace(candidate, rule=wording, citations=cited, dont=dont), against)

    def _behind(self, receipts: list[Receipt], citations: Iterable[Citation]) -> list[Citation]:
        """The citations that give exactly these receipts, in their order, so that no unchecked quote can slip in."""
        giving = {receipt: it for it in citations for receipt in self.gate.examine([it])[0]}
        return [giving[receipt] for receipt in receipts if receipt in giving]

    def _with_keys(self, drafts: list[DraftRule]) -> list[DraftRule]:
        """A model words a rule anew each time, so one outside the catalogue is known by its oldest quote."""
        used: set[str] = set()
        for candidate in (draft.candidate for draft in drafts):
            oldest = best_of_each_session(self.gate.examine(candidate.citations)[0])[:1]
            by_quote = [_key(f"{receipt.turn_id} {receipt.quote}") for receipt in oldest]
            keys = filter(None, [candidate.key, *by_quote, _key(candidate.rule)])
            candidate.key = next((key for key in keys if key not in used), "")
            used.add(candidate.key)
        return [draft for draft in drafts if draft.candidate.key]

    def _ask_all(self, questions: list[Question[Answer]], doing: str) -> list[Answer]:
        stop_if(self.cancelled)
        try:
            return self.model.ask_all(
                questions, lambda n: self.progress(f"The model is {doing} {n} of {len(questions)}")
            )
        except ModelError:
            stop_if(self.cancelled)
            raise


def _check_question(batch: Sequence[tuple[DraftRule, list[Receipt]]]) -> Question[RuleChecks]:
    rules = [
        {
            "rule": number,
            "wording": draft.candidate.rule,
            "dont": draft.candidate.dont,
            "quotes": [{"quote": index, "words": it.quote} for index, it in enumerate(receipts)],
        }
        for number, (draft, receipts) in enumerate(batch)
    ]

    def flaws(answer: RuleChecks) -> Iterator[str]:
        """Lets the model narrow a rule that the gate would drop for one word."""
        verdicts = {verdict.rule: verdict for verdict in answer.verdicts}
        for number, (draft, receipts) in enumerate(batch):
            if not (verdict := verdicts.get(number)):
                yield f"Rule {number} has no verdict."
                continue
            quotes = [it.quote for it in best_of_each_session(_supporting(receipts, verdict))]
            wording = _upheld_wording(draft.candidate, verdict)
            if len(quotes) >= FEWEST_SESSIONS and (excess := overclaim(wording, quotes)):
                yield f"Rule {number} claims more than its quotes ({excess}): set claims_more, and narrow it."

    ids = [receipt.turn_id for _, receipts in batch for receipt in receipts]
    system = messages.instructions("check")
    return Question("style check", system, as_prompt("rules", rules), RuleChecks, ids, flaws, accept_flawed=True)


def _supporting(receipts: list[Receipt], verdict: RuleCheck) -> list[Receipt]:
    numbers = [number for number in dict.fromkeys(verdict.supporting) if number not in verdict.opposing]
    return [receipts[number] for number in numbers if 0 <= number < len(receipts)]


def _upheld_wording(candidate: Candidate, verdict: RuleCheck) -> str:
    """Returns the rule as the check left it, or nothing if it refused the rule and gave no narrower one."""
    return _one_line(verdict.narrowed or "") if verdict.claims_more else candidate.rule


def _merged(group: Merger, members: list[Candidate], reverse: list[Candidate], catalogue: Catalogue) -> DraftRule:
    dont = _one_line(group.dont or "")
    candidate = Candidate(
        key=group.practice if group.practice and group.practice in catalogue.practices else "",
        rule=_one_line(group.rule),
        layer=group.layer,
        origin="model",
        citations=[citation for member in members for citation in member.citations],
        dont=dont if group.layer == "rejection" and dont.startswith(("Don't ", "Don’t ")) else None,
    )
    return DraftRule(candidate, [citation for member in reverse for citation in member.citations])


def _one_line(text: str) -> str:
    """Returns the text on one line, or nothing if too long for a rule, since cutting could lose a condition."""
    line = " ".join(redact(text).split())
    return line if len(line) <= _LONGEST_RULE else ""


def _key(text: str) -> str:
    return "model-" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def _batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
