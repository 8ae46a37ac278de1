"""Drawing a saved audit's card, for the first time or again."""

from collections.abc import Sequence

from goodcall.errors import GoodcallError
from goodcall.models.jobs.model import Model
from goodcall.moments.workspace import Workspace
from goodcall.protocol.audit_report import PassedRule, Run
from goodcall.store.turn_index import IndexedTurn
from goodcall.style.card.content import Evidence, make_card
from goodcall.style.card.files import replace_card
from goodcall.style.card.name_filter import NameFilter
from goodcall.style.card.portrait import still_standing, write_portrait
from goodcall.style.knowledge import Knowledge
from goodcall.style.ledger_events import CardWritten, rejections
from goodcall.style.rules.identity import rejected_as
from goodcall.style.saved_runs import SavedRun, is_withdrawn, update_run


def name_filter_for(space: Workspace, knowledge: Knowledge, turns: Sequence[IndexedTurn]) -> NameFilter:
    tags = [tag for tag, _ in knowledge.project_paths]
    return NameFilter(turns, space.turns.places(), [*space.config.current().never_mention, *tags])


def standing_rules(space: Workspace, run: Run) -> list[PassedRule]:
    """Returns the passed rules that the user has not rejected since."""
    rejected = rejections(space.ledger)
    return [rule for rule in run.passed if not rejected_as(rule.id, rule.rule, rejected)]


def draw_again(space: Workspace, knowledge: Knowledge, saved: SavedRun, model: Model | None) -> None:
    """Replaces the run's card with one that has no rejected rule. With a `model`, the portrait is written anew."""
    run = saved.report
    turns = [item for id in saved.turn_ids if (item := space.turns.get(id))]
    if not (run.card and turns):
        raise GoodcallError(f"run {run.run} mined nothing, so it has no card")
    rules, name_filter = standing_rules(space, run), name_filter_for(space, knowledge, turns)
    written = write_portrait(model, rules, name_filter) if model else None
    run.portrait = written or (run.portrait and still_standing(run.portrait, rules, name_filter))
    quiet = [text for text in run.card.quiet_memories if name_filter.allows(text)]
    run.card = make_card(run, Evidence(rules, turns, quiet, run.card.fingerprint), name_filter)
    # `forget` holds this lock, so it either is seen here or sees what is written here.
    with space.stores.locked():
        if is_withdrawn(space, saved):
            raise GoodcallError("some of these turns were forgotten or skipped meanwhile. Audit again")
        run.card_files = list(map(str, replace_card(run.card, run.card_files, knowledge.cards)))
        space.ledger.append(CardWritten(run.card_files))
        update_run(space, saved)
