"""The real goodcall on a clock that a test moves: start it with `command()`, and call `shift`."""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path


def command():
    return [sys.executable, "-P", __file__, "run"]


def shift(home, seconds):
    """From now on the daemon's wall clock is off by this much."""
    (home.path / "shift.new").write_text(str(seconds))
    (home.path / "shift.new").rename(home.path / "shift")


def _now():
    file = Path.home() / "shift"
    return datetime.now(UTC) + timedelta(seconds=float(file.read_text()) if file.exists() else 0)


if __name__ == "__main__":
    from goodcall import clock
    from goodcall.client.main import main

    clock.now = _now
    raise SystemExit(main())
