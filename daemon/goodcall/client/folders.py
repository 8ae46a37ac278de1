"""Paths as the user types and reads them."""

import os

from goodcall.errors import UsageError


def current_folder() -> str | None:
    """Returns the current folder, or None if it has been deleted."""
    try:
        return os.getcwdb().decode(errors="replace")
    except OSError:
        return None


def working_folder() -> str:
    return absolute(os.curdir)


def absolute(typed: str) -> str:
    """The path in the form that the daemon takes."""
    try:
        path = os.path.abspath(os.path.expanduser(typed))
        path.encode()
    except OSError:
        raise UsageError("the current folder no longer exists") from None
    except UnicodeEncodeError:
        raise UsageError(f"{path} cannot be used, because its name is not UTF-8") from None
    return path
