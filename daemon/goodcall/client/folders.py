"""Paths as the user types and reads them."""

import os
from pathlib import Path

from goodcall.errors import UsageError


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


def short_path(path: str) -> str:
    return f"~/{Path(path).relative_to(Path.home())}" if Path.home() in Path(path).parents else path
