"""Backing up and restoring."""

import os
from pathlib import Path

from goodcall.errors import UsageError
from goodcall.protocol.transfer import BACKUP, RESTORE, ArchiveParams, BackedUp, Restored
from goodcall.server.app import App, Stored
from goodcall.server.caller import Caller
from goodcall.server.handlers import handles


@handles(BACKUP)
def backup(app: Stored, params: ArchiveParams, caller: Caller) -> BackedUp:
    from goodcall.transfer.backup import back_up

    return back_up(app.space, _path(params))


@handles(RESTORE)
def restore(app: App, params: ArchiveParams, caller: Caller) -> Restored:
    from goodcall.transfer import restore as restoring

    try:
        return restoring.restore(app.space, _path(params))
    finally:
        app.pipeline.wake()


def _path(params: ArchiveParams) -> Path:
    if not os.path.isabs(params.file) or "\0" in params.file:
        raise UsageError("`file` should be an absolute path")
    return Path(params.file)
