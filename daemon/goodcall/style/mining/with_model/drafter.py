"""The three steps. The model sees only numbers for turns, and nothing that it says is taken on trust."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from goodcall.models.jobs.model import Cost, Model
from goodcall.models.language.exchange import T as Answer
from goodcall.models.language.failures import ModelError
from goodcall.models.language.question import Question
from goodcall.privacy.redaction import redact
from goodcall.protocol.audit_report import Receipt
from goodcall.style.mining.catalogue import Catalogue
from goodcall.style.mining.habits import Draft
from goodcall.style.mining.meaning import stop_if
from goodcall.style.mining.with_model import messages
from goodcall.style.mining.with_model.messages import Habits, Merger, Mergers, RuleCheck, RuleChecks, as_prompt
from goodcall.style.receipts.claims import overclaim
from goodcall.style.receipts.gate import FEWEST_SESSIONS, Candidate, Citation, Gate, best_of_each_session
from goodcall.turn import Turn

_DRAFTS_PER_MERGE = 400
_RULES_PER_CHECK = 5
_QUOTES_PER_RULE = 40
_LONGEST_RULE = 240
_LONGEST_DISCIPLINE = 40
# For the estimate: how many drafts and rules a chunk tends to give, and how long each is when sent on.
_DRAFTS_PER_CHUNK, _DRAFT_CHARACTERS = 20, 250
_RULES_PER_CHUNK, _MOST_RULES, _RULE_CHARACTERS = 5, 60, 900

Item = TypeVar("Item")


def estimate(turns: Iterable[Turn], model: Model) -> Cost:
    """Exact for the chunks. What merging and checking cost depends on what is found."""
    calls = [(messages.instructions("draft"), chunk.prompt) for chunk in messages.chunks_of(turns)]
    drafts = range(len(calls) * _DRAFTS_PER_CHUNK)
    rules = range(min(len(calls) * _RULES_PER_CHUNK, _MOST_RULES))
    merge, check = messages.merge_instructions(Catalogue()), messages.instructions("check")
    calls += [(merge, " " * _DRAFT_CHARACTERS * len(batch)) for batch in _batches(drafts, _DRAFTS_PER_MERGE)]
    calls += [(check, " " * _RULE_CHARACTERS * len(batch)) for batch in _batches(rules, _RULES_PER_CHECK)]
    return model.estimate(calls)


@dataclass
class Drafter:
    model: Model
    gate: Gate
    turns: dict[str, Turn]  # by id; all may be sent
    progress: Callable[[str], None]
    cancelled: Callable[[], bool]

    def drafts(self) -> list[Draft]:
        found = sorted(self._map(), key=lambda candidate: candidate.layer)
        catalogue = Catalogue()
        merged = [draft for batch in _batches(found, _DRAFTS_PER_MERGE) for draft in self._merge(batch, catalogue)]
        return self._with_keys(self._check(merged))

    def _map(self) -> Iterator[Candidate]:
        chunks = list(messages.chunks_of(self.turns.values()))
        system = messages.instructions("draft")
        questions = [
            Question("style draft", system, it.prompt, Habits, [turn.id for turn in it.turns]) for it in chunks
        ]
        answers = self._ask_all(questions, lambda n: self.progress(f"The model is reading part {n} of {len(chunks)}"))
        for question, answer in zip(questions, answers, strict=True):
            ids = question.turn_ids
            for habit in answer.habits:
                citations = [
                    Citation(ids[quote.message] if 0 <= quote.message < len(ids) else "", quote.words)
                    for quote in habit.quotes
                ]
                if wording := _one_line(habit.rule):
                    yield Candidate("", wording, habit.layer, "model", citations)

    def _merge(self, found: Sequence[Candidate], catalogue: Catalogue) -> Iterator[Draft]:
        receipts = [self.gate.examine(candidate.citations)[0] for candidate in found]
        free = {number for number, held in enumerate(receipts) if held}
        sessions: dict[str, int] = {}
        listed = [
            {
                "draft": number,
                "layer": found[number].layer,
                "rule": found[number].rule,
                "sessions": sorted({sessions.setdefault(it.session, len(sessions)) for it in receipts[number]}),
                "quote": receipts[number][0].quote,
            }
            for number in sorted(free)
        ]
        taken: set[int] = set()
        if len(sessions) >= FEWEST_SESSIONS:
            self.progress("The model is merging its drafts")
            ids = [receipts[number][0].turn_id for number in free]
            answer = self._ask(
                "merge", messages.merge_instructions(catalogue), as_prompt("drafts", listed), Mergers, ids
            )
            for group in answer.groups:
                members = sorted(free.intersection(group.drafts) - taken)
                if members and _one_line(group.rule):
                    taken.update(members)
                    reverse = sorted(free.intersection(group.reverse).difference(members))
                    yield _merged(group, [found[n] for n in members], [found[n] for n in reverse], catalogue)
        yield from (Draft(candidate) for number, candidate in enumerate(found) if number not in taken)

    def _check(self, drafts: list[Draft]) -> list[Draft]:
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
        checked: list[Draft] = []
        for batch in _batches(hopeful, _RULES_PER_CHECK):
            self.progress(f"The model is checking rule {len(checked) + 1} of {len(hopeful)}")
            rules = [
                {
                    "rule": number,
                    "wording": draft.candidate.rule,
                    "dont": draft.candidate.dont,
                    "quotes": [{"quote": index, "words": it.quote} for index, it in enumerate(receipts)],
                }
                for number, (draft, receipts) in enumerate(batch)
            ]
            ids = [receipt.turn_id for _, receipts in batch for receipt in receipts]
            answer = self._ask("check", messages.instructions("check"), as_prompt("rules", rules), RuleChecks, ids)
            verdicts = {verdict.rule: verdict for verdict in answer.verdicts}
            if not verdicts.keys() >= set(range(len(batch))):
                raise ModelError("bad_answer", "the model left a rule unchecked")
            checked += [self._upheld(*pair, verdicts[number]) for number, pair in enumerate(batch)]
        return checked + hopeless

    def _upheld(self, draft: Draft, receipts: list[Receipt], verdict: RuleCheck) -> Draft:
        opposing = [it for index, it in enumerate(receipts) if index in verdict.opposing]
        supporting = [it for index, it in enumerate(receipts) if index in verdict.supporting and it not in opposing]
        cited = self._behind(supporting, draft.candidate.citations)
        if verdict.claims_more or len({self.turns[it.turn_id].session for it in cited}) < FEWEST_SESSIONS:
            return Draft(replace(draft.candidate, objection="the check found that they do not show it"))
        dont = draft.candidate.dont
        if dont and overclaim(dont, [receipt.quote for receipt in supporting]):
            dont = None
        against = self._behind(opposing, [*draft.against, *draft.candidate.citations])
        return Draft(replace(draft.candidate, citations=cited, dont=dont), against)

    def _behind(self, receipts: list[Receipt], citations: Iterable[Citation]) -> list[Citation]:
        """The citations that give exactly these receipts, so that no unchecked quote can take their place."""
        return [it for it in citations if any(receipt in receipts for receipt in self.gate.examine([it])[0])]

    def _with_keys(self, drafts: list[Draft]) -> list[Draft]:
        """A model words a rule anew each time, so one outside the catalogue is known by its oldest quote."""
        used: set[str] = set()
        for candidate in (draft.candidate for draft in drafts):
            oldest = best_of_each_session(self.gate.examine(candidate.citations)[0])[:1]
            by_quote = [_key(f"{receipt.turn_id} {receipt.quote}") for receipt in oldest]
            keys = filter(None, [candidate.key, *by_quote, _key(candidate.rule)])
            candidate.key = next((key for key in keys if key not in used), "")
            used.add(candidate.key)
        return [draft for draft in drafts if draft.candidate.key]

    def _ask(self, step: str, system: str, prompt: str, answer: type[Answer], turn_ids: list[str]) -> Answer:
        return self._ask_all([Question(f"style {step}", system, prompt, answer, turn_ids)], lambda _: None)[0]

    def _ask_all(self, questions: list[Question[Answer]], progress: Callable[[int], None]) -> list[Answer]:
        stop_if(self.cancelled)
        try:
            return self.model.ask_all(questions, progress)
        except ModelError:
            stop_if(self.cancelled)
            raise


def _merged(group: Merger, members: list[Candidate], reverse: list[Candidate], catalogue: Catalogue) -> Draft:
    dont = _one_line(group.dont or "")
    candidate = Candidate(
        key=group.practice if group.practice and group.practice in catalogue.practices else "",
        rule=_one_line(group.rule),
        layer=group.layer,
        origin="model",
        citations=[citation for member in members for citation in member.citations],
        dont=dont if group.layer == "rejection" and dont.startswith(("Don't ", "Don’t ")) else None,
        discipline=_one_line(group.discipline or "")[:_LONGEST_DISCIPLINE].lower() or None,
    )
    return Draft(candidate, [citation for member in reverse for citation in member.citations])


def _one_line(text: str) -> str:
    """Empty for a text too long to be a rule, since cutting it could lose a condition."""
    line = " ".join(redact(text).split())
    return line if len(line) <= _LONGEST_RULE else ""


def _key(text: str) -> str:
    return "model-" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def _batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
