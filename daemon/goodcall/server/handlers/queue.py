"""What awaits review."""

from goodcall.moments.episodes import Episodes
from goodcall.moments.moment import Moment
from goodcall.protocol.method import Params
from goodcall.protocol.review import QUEUE, REVIEW_NEWS, News, Period, QueueItem
from goodcall.review import listing
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import handles

_BEST_NAMED = 3


@handles(QUEUE)
def queue(app: App, params: Params, caller: Caller) -> list[QueueItem]:
    app.space.config.current()
    episodes = Episodes(app.space)
    return [_item(moment, episodes) for moment in app.space.moments.awaiting_review()]


@handles(REVIEW_NEWS)
def review_news(app: App, params: Params, caller: Caller) -> News:
    space, last = app.space, listing.last_finished(app.space)
    unfinished = listing.ranked_episodes(space, listing.in_period(space, Period()))
    waiting = [episode for episode in unfinished if all(moment.is_open for moment in episode)]
    new = [episode[0] for episode in waiting if any(moment.found_at > (last or "") for moment in episode)]
    episodes = Episodes(space)
    candidates = sum(moment.state == "candidate" for moment in new)
    return News(last, len(new), candidates, len(waiting), [_item(moment, episodes) for moment in new[:_BEST_NAMED]])


def _item(moment: Moment, episodes: Episodes) -> QueueItem:
    return QueueItem(
        id=moment.id,
        session=moment.turn.session,
        ts=moment.turn.ts,
        state=moment.state,
        category=moment.category_if_kept,
        summary=moment.wording.summary if moment.wording else None,
        excerpt=moment.turn.own_words[:200],
        episode=episodes.of(moment.id, moment.turn.session),
        title=moment.title,
        outcome=moment.turn.outcome,
    )
