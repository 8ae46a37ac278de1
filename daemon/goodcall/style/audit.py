"""One audit, from its scope to a saved report and a card. It decides nothing: see `disposition`."""

from collections.abc import Callable, Sequence
from functools import cached_property

from goodcall.errors import GoodcallError, StoreError
from goodcall.models.jobs.model import Model
from goodcall.models.language.failures import ModelError
from goodcall.moments.workspace import Workspace
from goodcall.protocol.audit import ModelCost
from goodcall.protocol.audit_report import Run
from goodcall.store.turn_index import IndexedTurn
from goodcall.style.card.content import Evidence, make_card
from goodcall.style.card.decisions import fingerprint
from goodcall.style.card.files import write_card
from goodcall.style.card.name_filter import NameFilter
from goodcall.style.findings import Findings, Rule
from goodcall.style.follow_up import follow_up
from goodcall.style.knowledge import Knowledge
from goodcall.style.memory import Memory, Remembered, read_memory
from goodcall.style.mining import estimate_model_cost, match_memory, mine
from goodcall.style.mining.meaning import stop_if
from goodcall.style.own_output import sift
from goodcall.style.report import build_report, sort_out
from goodcall.style.rules.entry import rule_id
from goodcall.style.rules.history import promoted_rules
from goodcall.style.saved_runs import SavedRun, bring_up_to_date, is_withdrawn, save_run
from goodcall.style.scope import Scope


class Audit:
    def __init__(self, space: Workspace, knowledge: Knowledge, scope: Scope) -> None:
        self.space, self.knowledge, self.scope = space, knowledge, scope
        self._settings = space.config.current()
        self._use_encoder = self._settings.capture.encoder

    @cached_property
    def _turns(self) -> list[IndexedTurn]:
        """What a session gains from now on is left for the next audit."""
        sessions = self.scope.sessions if self.scope.fresh else []
        return [item for it in sessions for item in self.space.turns.of_session(it.id) if item.turn.ts <= it.last]

    def model_cost(self, model: Model) -> ModelCost | None:
        """None if there is no model, or nothing that may be sent to it."""
        if not self._has_work_for(model):
            return None
        estimate = estimate_model_cost(self._turns, model)
        return ModelCost(model.describe(), estimate.calls, estimate.tokens, estimate.fits, estimate.text)

    def run(self, *, model: Model | None, progress: Callable[[str], None], cancelled: Callable[[], bool]) -> SavedRun:
        memory = read_memory(self.space, self.knowledge, self.scope)
        findings = self._mine(memory, model, progress, cancelled)
        found = sort_out(findings, self.space.ledger)
        progress("Comparing with your memory")
        promoted = promoted_rules(self.space.ledger)
        entries = [entry.text for entry in memory.entries]
        matches = match_memory(found.passed, entries, use_encoder=self._use_encoder, cancelled=cancelled)
        confirms = [
            promoted[id].files[0].name if id in promoted else None if match is None else memory.entries[match].name
            for id, match in zip((rule_id(rule.key) for rule in found.passed), matches, strict=True)
        ]
        report = build_report(self.scope, self._turns, findings, found, confirms)
        if model and self._has_work_for(model):
            report.health.model = model.describe()
        elif model and self._turns:
            report.health.warnings.append("none of these sessions may be sent to the model, so it was not used")
        report.health.warnings += self.knowledge.warnings
        report.follow_up = follow_up(
            list(promoted.values()), self._turns, use_encoder=self._use_encoder, cancelled=cancelled
        )
        if self._turns:
            progress("Making the card")
            quiet = [entry for entry in memory.entries if entry.is_style and entry.name not in confirms]
            self._add_card(report, found.passed, quiet)
        stop_if(cancelled)
        return self._save(report)

    def _has_work_for(self, model: Model) -> bool:
        return any(map(model.may_see, self._turns))

    def _mine(
        self, memory: Memory, model: Model | None, progress: Callable[[str], None], cancelled: Callable[[], bool]
    ) -> Findings:
        if not self._turns:
            return Findings([], [], [], [], 0, "none: there was nothing to mine")
        sifted = sift(self._turns, memory)
        try:
            return mine(
                sifted.turns,
                fresh_sessions={session.id for session in self.scope.fresh},
                known_texts=sifted.known_texts,
                use_encoder=self._use_encoder,
                model=model,
                progress=progress,
                cancelled=cancelled,
            )
        except ModelError as error:
            message = (
                f"the model failed: {str(error).rstrip('.')}. There is no result, and every session stays eligible"
            )
            raise ModelError(error.cause, message).advising("audit_without_model") from None

    def _add_card(self, report: Run, rules: Sequence[Rule], quiet: Sequence[Remembered]) -> None:
        projects = sorted({place.project for place in self.scope.places if place.project})
        evidence = Evidence(rules, self._turns, quiet, fingerprint(self.knowledge, projects))
        tags = [tag for tag, _ in self.knowledge.project_paths]
        name_filter = NameFilter(self._turns, self.space.turns.places(), [*self._settings.never_mention, *tags])
        report.card = make_card(report, evidence, name_filter)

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
                    self.space.ledger.record("audit_card", files=report.card_files)
            save_run(self.space, saved)
        bring_up_to_date(self.space, report)
        return saved
