"""What awaits review."""

from goodcall.moments.episodes import Episodes
from goodcall.protocol.method import Params
from goodcall.protocol.review import QUEUE, QueueItem
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import handles


@handles(QUEUE)
def queue(app: App, params: Params, caller: Caller) -> list[QueueItem]:
    app.space.config.current()
    episodes = Episodes(app.space)
    return [
        QueueItem(
            id=moment.id,
            session=moment.turn.session,
            ts=moment.turn.ts,
            state=moment.state,
            category=moment.category_if_kept,
            summary=moment.wording.summary if moment.wording else None,
            excerpt=moment.turn.own_words[:200],
            episode=episodes.of(moment.id, moment.turn.session),
        )
        for moment in app.space.moments.awaiting_review()
    ]
