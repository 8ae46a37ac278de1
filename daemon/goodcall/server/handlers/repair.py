"""Putting back lines that have gone from the stores without the user's say, as when a sync client loses them."""

import dataclasses

from goodcall.protocol.repair import MISSING_LINES, Missing, MissingParams
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import handles


@handles(MISSING_LINES)
def missing_lines(app: App, params: MissingParams, caller: Caller) -> Missing:
    space = app.space
    with space.stores.locked():
        missing = [
            moment
            for moment in space.moments.select("stage = 'stored'")
            if moment.id not in space.stores.sidecar or (moment.wording and moment.id not in space.stores.main)
        ]
        for moment in missing if params.restore else ():
            space.moments.save(dataclasses.replace(moment, stage="due"))
            app.capture.write(moment.id)
    return Missing([moment.id for moment in missing])
