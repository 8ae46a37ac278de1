"""Noticing that another version of goodcall has been installed under the running daemon."""

import os
import subprocess
import sys

import goodcall
from goodcall.store.files import signature

_TRIAL_SECONDS = 20


class VersionWatch:
    def __init__(self) -> None:
        self.is_replaced = False
        self._tried = self._last_seen = _installed()

    def look(self) -> bool:
        """Says whether another version is installed, and is whole enough to start. Usually costs one `stat`."""
        before, self._last_seen = self._last_seen, _installed()
        # Not at first sight: the installer may still be writing.
        if before and self._last_seen == before != self._tried:
            trial = subprocess.run(
                [sys.executable, "-P", "-m", "goodcall", "--version"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_TRIAL_SECONDS,
            )
            if trial.returncode == 0:
                self._tried = before
                self.is_replaced = trial.stdout.split()[-1:] != [goodcall.__version__.encode()]
        return self.is_replaced


def become_the_new_version() -> None:
    """Keeps the process id, so that a service manager sees no exit."""
    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])


def _installed() -> object:
    try:
        return signature(os.stat(goodcall.__file__))
    except OSError:
        return None
