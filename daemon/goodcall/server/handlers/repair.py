"""Putting back lines that have gone from the stores without the user's say, as when a sync client loses them."""

import dataclasses

from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import Params, method


class MissingParams(Params):
    restore: bool = False


@method("missing_lines", MissingParams)
def missing_lines(app: App, params: MissingParams, caller: Caller) -> object:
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
    return {"ids": [moment.id for moment in missing]}
