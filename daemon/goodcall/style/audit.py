"""One audit, from its scope to a saved report and a card. It decides nothing: see `disposition`."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cached_property
from itertools import count
from typing import Any

from goodcall import clock
from goodcall.errors import GoodcallError, StoreError
from goodcall.models.jobs.model import Model
from goodcall.models.language.failures import ModelError
from goodcall.models.language.question import Question
from goodcall.moments.workspace import Workspace
from goodcall.protocol.audit import ModelCost
from goodcall.protocol.audit_report import Run
from goodcall.store.turn_index import IndexedTurn
from goodcall.style.card.content import Evidence, make_card, quiet_memories
from goodcall.style.card.decisions import fingerprint
from goodcall.style.card.drawing import name_filter_for
from goodcall.style.card.files import write_card
from goodcall.style.card.name_filter import NameFilter
from goodcall.style.card.portrait import instructions, write_portrait
from goodcall.style.findings import Findings
from goodcall.style.follow_up import follow_up
from goodcall.style.knowledge import Knowledge
from goodcall.style.ledger_events import CardWritten
from goodcall.style.memory import Memory, read_memory
from goodcall.style.mining.meaning import MeaningReader, stop_if
from goodcall.style.mining.miner import mine
from goodcall.style.mining.recognition import match_memory
from goodcall.style.mining.with_model.drafter import draft_questions, expected_calls
from goodcall.style.own_output import Sifted, sift
from goodcall.style.report import build_report, sort_out
from goodcall.style.rules.history import promoted_rules
from goodcall.style.saved_runs import SavedRun, bring_up_to_date, is_withdrawn, save_run
from goodcall.style.scope import Begun, Scope, ScopeRequest
from goodcall.terminal import counted

_FIRST_ANSWER_MINUTES = 60
_PORTRAIT_PROMPT_CHARACTERS = 8000  # for the estimate


class Audit:
    def __init__(self, space: Workspace, knowledge: Knowledge, scope: Scope) -> None:
        self.space, self.knowledge, self.scope = space, knowledge, scope

    @cached_property
    def _turns(self) -> list[IndexedTurn]:
        """What a session gains from now on is left for the next audit."""
        sessions = self.scope.sessions if self.scope.fresh else []
        return [item for it in sessions for item in self.space.turns.of_session(it.id) if item.turn.ts <= it.last]

    @cached_property
    def _memory(self) -> Memory:
        return read_memory(self.space, self.knowledge, self.scope)

    @cached_property
    def _sifted(self) -> Sifted:
        return sift(self._turns, self._memory)

    @cached_property
    def _name_filter(self) -> NameFilter:
        return name_filter_for(self.space, self.knowledge, self._turns)

    def has_answers(self, model: Model) -> bool:
        """Tells whether an earlier, unfinished run got any answer from the model."""
        return any(map(model.is_answered, self._draft_questions(model)))

    def model_cost(self, model: Model) -> ModelCost | None:
        """Returns the cost of what is still to be asked, or None if nothing may be sent to the model."""
        if not self._has_work_for(model):
            return None
        questions = self._draft_questions(model)
        unread = [(it.instructions, it.prompt) for it in questions if not model.is_answered(it)]
        portrait = instructions(), " " * _PORTRAIT_PROMPT_CHARACTERS
        cost = model.estimate([*unread, *expected_calls(len(questions)), portrait])
        done = len(questions) - len(unread)
        going_on = f", going on from an unfinished audit that read {done} of {counted(len(questions), 'part')}"
        return ModelCost(model.describe(), cost.calls, cost.tokens, cost.fits, cost.text + going_on * bool(done))

    def run(self, *, model: Model | None, progress: Callable[[str], None], cancelled: Callable[[], bool]) -> SavedRun:
        use_encoder = self.space.config.current().capture.encoder
        with closing(MeaningReader(use_encoder=use_encoder, cancelled=cancelled)) as reader:
            report = self._report(reader, model, progress)
        if self._turns:
            progress("Making the card")
            self._add_card(report)
        stop_if(cancelled)
        return self._save(report)

    def _report(self, reader: MeaningReader, model: Model | None, progress: Callable[[str], None]) -> Run:
        findings = self._mine(reader, model, progress)
        found = sort_out(findings, self.space.ledger, self.knowledge.backlog)
        report = build_report(self.scope, self._turns, findings, found)
        if model:
            progress("The model is writing the card")
            self._add_portrait(report, model, reader.cancelled)
        progress("Comparing with your memory")
        promoted, entries = promoted_rules(self.space.ledger), self._memory.entries
        matches = match_memory(list(found.passed.values()), [entry.text for entry in entries], reader)
        for rule, match in zip(report.passed, matches, strict=True):
            if rule.id in promoted:
                rule.confirms = promoted[rule.id].files[0].name
            elif match is not None:
                rule.confirms = entries[match].name
        if model and self._has_work_for(model):
            report.health.model = model.describe()
        elif model and self._turns:
            report.health.warnings.append("none of these sessions may be sent to the model, so it was not used")
        report.health.warnings += self.knowledge.warnings
        report.follow_up = follow_up(list(promoted.values()), self._turns, reader)
        return report

    def _has_work_for(self, model: Model) -> bool:
        return any(map(model.may_see, self._turns))

    def _draft_questions(self, model: Model) -> Sequence[Question[Any]]:
        return draft_questions(item.turn for item in self._sifted.turns if model.may_see(item))

    def _mine(self, reader: MeaningReader, model: Model | None, progress: Callable[[str], None]) -> Findings:
        if not self._turns:
            return Findings([], [], [], [], 0, "none: there was nothing to mine")
        try:
            return mine(
                self._sifted.turns,
                reader,
                fresh_sessions={session.id for session in self.scope.fresh},
                known_texts=self._sifted.known_texts,
                model=model,
                progress=progress,
            )
        except ModelError as error:
            message = (
                f"the model failed: {str(error).rstrip('.')}. There is no result, and every session stays eligible. "
                "The same command goes on from the model's last answer"
            )
            raise ModelError(error.cause, message).advising("audit_without_model") from None

    def _add_portrait(self, report: Run, model: Model, cancelled: Callable[[], bool]) -> None:
        """The rules are worth having without it, so a model that fails here only costs a warning."""
        try:
            report.portrait = write_portrait(model, report.passed, self._name_filter)
        except ModelError as error:
            stop_if(cancelled)
            report.health.warnings.append(f"the model could not write its part of the card: {error}")

    def _add_card(self, report: Run) -> None:
        projects = sorted({place.project for place in self.scope.places if place.project})
        confirmed = {rule.confirms for rule in report.passed}
        unconfirmed = [entry for entry in self._memory.entries if entry.is_style and entry.name not in confirmed]
        quiet = quiet_memories(unconfirmed, report.follow_up, self._name_filter)
        evidence = Evidence(report.passed, self._turns, quiet, fingerprint(self.knowledge, projects))
        report.card = make_card(report, evidence, self._name_filter)

    def _save(self, report: Run) -> SavedRun:
        extents = {session.id: session.extent for session in self.scope.fresh}
        saved = SavedRun(report=report, sessions=extents, turn_ids=[item.turn.id for item in self._turns])
        # `forget` holds this lock, so it either is seen here or sees what is written here.
        with self.space.stores.locked():
            if is_withdrawn(self.space, saved):
                raise GoodcallError("some of these turns were forgotten or skipped during the audit. Run it again")
            if report.card:
                try:
                    report.card_files = list(map(str, write_card(report.card, self.knowledge.cards)))
                except StoreError as error:
                    report.health.warnings.append(f"the card was not saved: {error}")
                else:
                    self.space.ledger.append(CardWritten(report.card_files))
            save_run(self.space, saved)
        bring_up_to_date(self.space, report)
        return saved


def begin_or_resume(request: ScopeRequest, model: Model, audit_of: Callable[[Begun | None], Audit]) -> Audit:
    """Returns the unfinished audit that this request began, or a new one. One with no answer is soon given up.

    It keeps the sessions that it began with, so that the model's saved answers still fit.
    """
    asked = [request.project, request.choice, request.window_days, request.again, request.allow_damaged]
    for attempt in count():
        begun = model.remember(f"style audit {asked} {attempt}", Begun, lambda: audit_of(None).scope.begun())
        audit = audit_of(begun)
        is_recent = clock.seconds_since(begun.at) < 60 * _FIRST_ANSWER_MINUTES
        if is_recent or audit.has_answers(model):
            break
    return audit
