"""Showing a review, and deciding on its items."""

from collections.abc import Callable, Iterable

import msgspec

from goodcall.errors import UsageError
from goodcall.moments.decisions import finished_at, sessions_in_hand
from goodcall.moments.lookup import find_id, find_session
from goodcall.moments.queue import Moment
from goodcall.moments.workspace import Workspace
from goodcall.protocol.review import (
    REVIEW,
    REVIEW_SESSIONS,
    FolderParams,
    Listing,
    Reviewed,
    ReviewParams,
    WaitingSessions,
)
from goodcall.review import listing
from goodcall.review.actions import Batch
from goodcall.review.repos import count_entries, without_a_rule
from goodcall.review.settling import settle
from goodcall.review.unnamed_finish import check_not_moving_on, folder_mark
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import guards, handles
from goodcall.server.relay import Relay
from goodcall.server.upkeep import apply_rules


@handles(REVIEW_SESSIONS)
def review_sessions(app: App, params: FolderParams, caller: Caller) -> WaitingSessions:
    app.space.config.current()
    return WaitingSessions(
        sessions=listing.sessions(app.space, params.folder),
        held_back=app.space.moments.count_held_back(),
        caught_up=not app.pipeline.has_backlog,
    )


@handles(REVIEW)
def review(app: App, params: ReviewParams, caller: Caller) -> Reviewed:
    """With no action it only shows. The items are listed as the actions leave them."""
    space = app.space
    space.config.current()
    if params.top and params.finish:
        raise UsageError("the best items change as they are decided, so name the session to finish")
    caught_up = not app.pipeline.has_backlog
    session = None if params.session is None else find_session(space, params.session)
    with space.stores.locked():
        if params.has_actions:
            settle(space)
        batch = Batch(space, session)
        _decide_by_id(batch, params)
        named = [session] if session else batch.sessions
        sessions, shown = _under_review(space, params, named)
        if params.keep_confirmed:
            batch.keep_confirmed(shown)
        if params.drop_candidates:
            batch.drop_candidates(shown)
        for name, answer in params.repos.items():
            batch.answer_for_repo(name, answer, shown)
        if params.finish:
            batch.finish(sessions, shown, None if named or params.only is not None else folder_mark(params.folder))
        if params.has_actions:
            batch.commit()
    skipped = [name for name, rule in batch.rules.items() if rule == "skip"]
    if skipped:
        apply_rules(space, space.config.current())
    return Reviewed(
        **msgspec.structs.asdict(describe(space, sessions, shown, answered=params.repos)),
        kept=listing.items(space, _again(space, list(batch.kept))),
        dropped=list(batch.dropped),
        plain=batch.plain,
        rules=batch.rules,
        older_entries={name: count for name in skipped if (count := count_entries(space, name))},
        finished=batch.finished,
        caught_up=caught_up,
    )


@guards(REVIEW)
def review_for_an_agent(relay: Relay, params: ReviewParams, handle: Callable[[ReviewParams], Reviewed]) -> Reviewed:
    space = relay.space
    if params.top or params.only is not None:
        raise UsageError("an agent reviews one session at a time")
    relay.check_turns([find_id(space, id, table="turns") for id in params.named_ids], "that item")
    if params.session:
        session = find_session(space, params.session)
    elif params.has_actions:
        raise UsageError("name the session that the decisions are about")
    elif waiting := [summary.id for summary in listing.sessions(space, params.folder)]:
        withheld = relay.withheld()
        session = next((id for id in waiting if id not in withheld), waiting[0])
    else:
        return handle(msgspec.structs.replace(params, only=[]))  # not even what is captured meanwhile
    relay.check_sessions([session], "what awaits review")
    return handle(msgspec.structs.replace(params, session=session))


def describe(space: Workspace, sessions: list[str], shown: list[Moment], answered: Iterable[str] = ()) -> Listing:
    left = [moment for moment in _again(space, [moment.id for moment in shown]) if moment.review != "closed"]
    unruled, settled = without_a_rule(space, left), {name.casefold() for name in answered}
    session = sessions[0] if len(sessions) == 1 else None
    return Listing(
        session=session,
        last_finished=finished_at(space.ledger, session) if session else None,
        items=listing.items(space, left),
        unknown_repos={name: len(moments) for name, moments in unruled.items() if name.casefold() not in settled},
    )


def _decide_by_id(batch: Batch, params: ReviewParams) -> None:
    for id in params.drop:
        batch.drop(id)
    for id in dict.fromkeys(params.promote):
        batch.promote(id, params.edit.get(id, {}).get("category"))
    for id, fields in params.edit.items():
        batch.edit(id, fields)
    for id in params.keep:
        batch.keep(id)


def _under_review(space: Workspace, params: ReviewParams, sessions: list[str]) -> tuple[list[str], list[Moment]]:
    if params.top or params.only is not None:
        shown = listing.best(space, params.top) if params.top else _again(space, params.only or [])
        shown = [moment for moment in shown if moment.review != "closed"]
        return list(dict.fromkeys([*sessions, *(moment.turn.session for moment in shown)])), shown
    if not sessions and (params.finish or params.repos):
        # Dropping a session's last item must not turn the finish that follows on some other session.
        sessions = sessions_in_hand(space)
    if not (sessions or params.drop) and (waiting := listing.sessions(space, params.folder)):
        if params.finish:
            check_not_moving_on(space, waiting[0], params.folder)
        sessions = [waiting[0].id]
    return sessions, [moment for session in sessions for moment in space.moments.unfinished(session)]


def _again(space: Workspace, ids: list[str]) -> list[Moment]:
    return [moment for id in dict.fromkeys(ids) if (moment := space.moments.get(id))]
