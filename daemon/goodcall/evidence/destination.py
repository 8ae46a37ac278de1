"""The file that an export or a brief is written to."""

import os
from pathlib import Path

from goodcall.errors import UsageError
from goodcall.locations import Locations
from goodcall.store.files import explaining, rewrite


def check_destination(output: Path, locations: Locations, *, private: bool) -> None:
    """Raises UsageError unless the document may be written to `output`, whose links are resolved."""
    ours = (locations.store, locations.sidecar, locations.shared_config, locations.local_config, locations.state_dir)
    if any(output.is_relative_to(path.resolve()) for path in ours):
        raise UsageError(f"{output} is where goodcall keeps its own data; choose another place")
    if private and any(
        map(output.is_relative_to, (locations.store.parent.resolve(), locations.store.resolve().parent))
    ):
        raise UsageError(f"{output} is in the main store's folder, which may be shared; choose another place")
    if not os.path.isdir(output.parent):
        raise UsageError(f"no such folder: {output.parent}")
    if os.path.exists(output) and not os.path.isfile(output):
        raise UsageError(f"{output} is not a regular file")


def save_document(output: Path, document: bytes, *, private: bool) -> None:
    """Replaces the file whole. A private one is closed to other users."""
    with explaining("write", output):
        is_new = not output.exists()
        if private and not is_new:
            output.chmod(output.stat().st_mode & 0o600)  # first, since the new file takes the old one's mode
        rewrite(output, lambda _: document)
        if is_new and not private:
            umask = os.umask(0o077)
            output.chmod(0o666 & ~umask)
