"""Putting back lines that have gone from the stores without the user's say, as when a sync client loses them."""

from goodcall.moments.publish import with_missing_lines
from goodcall.protocol.repair import MISSING_LINES, Missing, MissingParams
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import handles


@handles(MISSING_LINES)
def missing_lines(app: App, params: MissingParams, caller: Caller) -> Missing:
    with app.space.stores.locked():
        missing = with_missing_lines(app.space)
        if params.restore:
            app.capture.restore(missing)
    return Missing([moment.id for moment in missing])
