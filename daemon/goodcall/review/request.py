"""One request to the review: what it is about, and the order in which its actions are taken."""

from collections.abc import Iterable
from dataclasses import dataclass

from goodcall import clock
from goodcall.errors import UsageError
from goodcall.moments.lookup import find_session
from goodcall.moments.moment import Moment
from goodcall.moments.settling import settle
from goodcall.moments.workspace import Workspace
from goodcall.protocol.review import ReviewParams
from goodcall.review import listing
from goodcall.review.actions import Actions
from goodcall.review.unnamed_finish import check_not_moving_on, folder_mark

_RECENT_MINUTES = 60


@dataclass(frozen=True)
class CarriedOut:
    sessions: list[str]
    shown: list[Moment]  # as they were before the actions
    actions: Actions


def carry_out(space: Workspace, request: ReviewParams, withheld: frozenset[str] = frozenset()) -> CarriedOut:
    """Takes the request's actions, all or none: those that name ids first, and the finish last.

    The `withheld` sessions are neither shown nor acted on.
    """
    if request.top and request.finish:
        raise UsageError("the best items change as they are decided, so name the session to finish")
    if request.period and (request.session is not None or request.only is not None):
        raise UsageError("a period covers every session, so give either a period or a session")
    session = None if request.session is None else find_session(space, request.session)
    with space.stores.locked():
        if request.has_actions:
            settle(space)
        actions = Actions(space, session)
        _decide_by_id(actions, request)
        named = [session] if session else actions.sessions
        sessions, shown = _under_review(space, request, named, withheld)
        if request.keep_best:
            actions.keep_best(request.keep_best, shown)
        if request.keep_confirmed:
            actions.keep_confirmed(shown)
        if request.drop_candidates:
            actions.drop_candidates(shown)
        for name, answer in request.repos.items():
            actions.answer_for_repo(name, answer, shown)
        if request.finish:
            is_named = named or request.period or request.only is not None
            actions.finish(sessions, shown, None if is_named else folder_mark(request.folder))
        if request.has_actions:
            actions.commit()
    return CarriedOut(sessions, shown, actions)


def as_they_are_now(space: Workspace, ids: Iterable[str]) -> list[Moment]:
    """The moments with these ids, but for those that have gone."""
    return [moment for id in dict.fromkeys(ids) if (moment := space.moments.get(id))]


def still_under_review(space: Workspace, ids: Iterable[str]) -> list[Moment]:
    return [moment for moment in as_they_are_now(space, ids) if moment.phase != "closed"]


def _decide_by_id(actions: Actions, request: ReviewParams) -> None:
    for id in request.drop:
        actions.drop(id)
    for id in dict.fromkeys(request.promote):
        actions.promote(id, request.edit.get(id, {}).get("category"))
    for id, fields in request.edit.items():
        actions.edit(id, fields)
    for id in request.keep:
        actions.keep(id)


def _under_review(
    space: Workspace, request: ReviewParams, sessions: list[str], withheld: frozenset[str]
) -> tuple[list[str], list[Moment]]:
    """The sessions that the request is about, and their moments. `sessions` are those that it names."""
    if request.is_across_sessions or request.only is not None:
        shown = (
            _best(space, request, withheld)
            if request.is_across_sessions
            else still_under_review(space, request.only or [])
        )
        return list(dict.fromkeys([*sessions, *(moment.turn.session for moment in shown)])), shown
    if not sessions and (request.finish or request.repos):
        # Dropping a session's last item must not turn the finish that follows on some other session.
        sessions = _sessions_being_reviewed(space)
    if not (sessions or request.drop) and (waiting := listing.sessions(space, request.folder)):
        if request.finish:
            check_not_moving_on(space, waiting[0], request.folder)
        sessions = [waiting[0].id]
    return sessions, [moment for session in sessions for moment in space.moments.unfinished(session)]


def _best(space: Workspace, request: ReviewParams, withheld: frozenset[str]) -> list[Moment]:
    moments = listing.in_period(space, request.period) if request.period else space.moments.awaiting_review()
    allowed = [moment for moment in moments if moment.turn.session not in withheld]
    return listing.best(space, [moment for moment in allowed if moment.is_open or not request.top], request.top)


def _sessions_being_reviewed(space: Workspace) -> list[str]:
    """Those of the latest decision, if it is recent and no review has been finished since."""
    latest = space.decisions.latest
    if latest is None or latest.ts <= clock.ago(minutes=_RECENT_MINUTES):
        return []
    return list(dict.fromkeys(item.turn.session for id in latest.ids if (item := space.turns.get(id))))
