"""Showing a review, and deciding on its items."""

from collections.abc import Callable, Iterable

import msgspec

from goodcall.errors import UsageError
from goodcall.moments.lookup import find_session, find_turn
from goodcall.moments.moment import Moment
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
from goodcall.review.repos import count_entries, without_a_rule
from goodcall.review.request import as_they_are_now, carry_out, still_under_review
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
    """Takes the request's actions, if any, and lists the items as those leave them."""
    space = app.space
    space.config.current()
    caught_up = not app.pipeline.has_backlog
    done = carry_out(space, params, caller.withheld_sessions())
    actions = done.actions
    skipped = [name for name, rule in actions.rules.items() if rule == "skip"]
    if skipped:
        apply_rules(space, space.config.current())
    return Reviewed(
        **msgspec.structs.asdict(listing_of(space, done.sessions, done.shown, answered=params.repos)),
        kept=listing.items(space, as_they_are_now(space, actions.kept)),
        dropped=list(actions.dropped),
        plain=actions.plain,
        rules=actions.rules,
        older_entries={name: count for name in skipped if (count := count_entries(space, name))},
        finished=actions.finished,
        caught_up=caught_up,
    )


@guards(REVIEW)
def review_for_an_agent(relay: Relay, params: ReviewParams, handle: Callable[[ReviewParams], Reviewed]) -> Reviewed:
    space = relay.space
    if params.only is not None:
        raise UsageError("an agent names a session, a period or the best few, and not `only`")
    relay.check_turns([find_turn(space, id) for id in params.named_ids], "that item")
    if params.session:
        session = find_session(space, params.session)
    elif params.is_across_sessions:
        return handle(params)
    elif params.named_ids and not params.acts_on_the_list:
        return handle(msgspec.structs.replace(params, only=[]))
    elif params.has_actions:
        raise UsageError("name the session that the decisions are about")
    elif waiting := [summary.id for summary in listing.sessions(space, params.folder)]:
        withheld = relay.withheld()
        session = next((id for id in waiting if id not in withheld), waiting[0])
    else:
        return handle(msgspec.structs.replace(params, only=[]))  # not even what is captured meanwhile
    relay.check_sessions([session], "what awaits review")
    return handle(msgspec.structs.replace(params, session=session))


def listing_of(space: Workspace, sessions: list[str], shown: list[Moment], answered: Iterable[str] = ()) -> Listing:
    left = still_under_review(space, [moment.id for moment in shown])
    unruled, settled = without_a_rule(space, left), {name.casefold() for name in answered}
    session = sessions[0] if len(sessions) == 1 else None
    return Listing(
        session=session,
        last_finished=space.decisions.finished_at(session) if session else None,
        items=listing.items(space, left),
        unknown_repos={name: len(moments) for name, moments in unruled.items() if name.casefold() not in settled},
    )
