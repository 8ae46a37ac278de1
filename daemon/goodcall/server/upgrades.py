"""Work that needs the open workspace and runs once after an upgrade, before any transcript is read.

A step also runs on a new or rebuilt database, which may hold what an older release stored, and again after a crash
or a failure. So it must be harmless to repeat. A change that needs only the database belongs in store/schema.py.
"""

from collections.abc import Callable

import structlog

from goodcall.errors import describe
from goodcall.moments.workspace import Workspace
from goodcall.server.redact_again import redact_again
from goodcall.server.reread import begin_rereading
from goodcall.store.database import CorruptDatabaseError

log = structlog.get_logger()

# In the order that they run. A released name is never changed, or its step would run again.
UPGRADES: dict[str, Callable[[Workspace], object]] = {"redaction": redact_again, "rereading": begin_rereading}


def run_upgrades(space: Workspace) -> None:
    """Runs the steps not yet done. One that fails shows in `status`, and is tried again at the next start."""
    for name, step in UPGRADES.items():
        if space.db.fact(f"upgraded:{name}"):
            continue
        try:
            step(space)
        except CorruptDatabaseError:
            raise
        except Exception as error:
            log.exception("upgrade_failed", step=name)
            space.start_problems[f"upgrade ({name})"] = f"{describe(error)}. To try again, run: goodcall restart"
        else:
            space.db.set_fact(f"upgraded:{name}", "done")
