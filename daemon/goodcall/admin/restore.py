"""Restoring a backup where no daemon runs, as on a new machine."""

import contextlib
import os
from pathlib import Path

import structlog

from goodcall.config import LiveConfig
from goodcall.locations import Locations
from goodcall.protocol.transfer import Restored
from goodcall.server.daemon import only_instance
from goodcall.server.recovery import open_workspace
from goodcall.store.files import make_private_folder
from goodcall.transfer.restore import check_archive, restore


def restore_without_the_daemon(locations: Locations, file: Path) -> Restored:
    """Merges the backup in this process, which holds the daemon's lock meanwhile."""
    os.umask(0o077)
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    locations.check()
    config = LiveConfig(locations)
    make_private_folder(locations.state_dir)
    with only_instance(locations):
        check_archive(file, locations, config)  # first, since opening the state may build or migrate it
        space = open_workspace(locations, config)
        with contextlib.closing(space.db):
            return restore(space, file)
