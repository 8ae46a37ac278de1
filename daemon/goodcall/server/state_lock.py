"""The lock that lets one process at a time recover and change the state.

The daemon holds it for as long as it runs, and its stand-in only while it opens the state. The instance lock cannot
serve for this, since whoever holds that is taken for the daemon.
"""

from filelock import FileLock

from goodcall.locations import Locations


def state_lock(locations: Locations) -> FileLock:
    return FileLock(locations.state_dir / "state.lock", mode=0o600, fallback_to_soft=False)
