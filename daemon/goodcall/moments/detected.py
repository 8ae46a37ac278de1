"""What the screen's verdict on a turn does to its moment."""

from goodcall.moments.drafting import draft
from goodcall.moments.judgment import Assessment
from goodcall.moments.moment import Moment
from goodcall.moments.workspace import Workspace
from goodcall.privacy.repo_rules import policy_for
from goodcall.settings import Settings
from goodcall.store.turn_index import IndexedTurn


def moment_for(
    item: IndexedTurn, assessment: Assessment, settings: Settings, *, automatic: bool = True
) -> Moment | None:
    """A new moment, in the built-in writer's words if it has any. Unless `automatic`, it waits for review."""
    if assessment.verdict not in ("capture", "review"):
        return None
    moment = Moment.found(item, assessment, at_once=automatic and _needs_no_review(item, settings))
    wording = draft(item.turn, item.place, settings)
    return moment.worded(wording, "built-in") if wording else moment


def add(space: Workspace, moment: Moment) -> None:
    """Stores a new moment, unless its turn has one or the user has turned one down."""
    if space.is_undecided(moment.id):
        space.moments.save(moment)


def doubt(space: Workspace, moment: Moment) -> None:
    """Lowers a suggestion that repeats a better moment."""
    space.moments.save(moment.doubted())


def withdraw(space: Workspace, id: str) -> None:
    """Removes a moment whose verdict no longer holds, unless it is in the stores."""
    if (moment := space.moments.get(id)) and not moment.is_captured:
        space.moments.remove(id)


def raise_verdict(space: Workspace, item: IndexedTurn, assessment: Assessment, *, automatic: bool) -> None:
    """Gives a turn the moment that a later sign, such as the agent's reply, earns it. A capture is left due.

    It lowers nothing, and changes nothing that is captured, rejected, dropped or in a finished review.
    """
    settings, turn = space.config.current(), item.turn
    with space.stores.locked(), space.db.transaction():
        if space.decisions.has_reviewed(turn) or space.is_turned_down(turn.id) or not space.turns.get(turn.id):
            return
        if not (old := space.moments.get(turn.id)):
            if new := moment_for(item, assessment, settings, automatic=automatic):
                space.moments.save(new)
        else:
            if assessment.verdict == "capture":
                at_once = automatic and _needs_no_review(item, settings)
                old = old.rescored(assessment.score).raised(assessment.category, at_once=at_once)
            space.moments.save(old.rescored(assessment.score))


def _needs_no_review(item: IndexedTurn, settings: Settings) -> bool:
    return item.live and not policy_for(item.place, settings).needs_review
