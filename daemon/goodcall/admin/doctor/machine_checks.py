"""Checks on the config, the permissions and the transcript roots."""

import os
import stat
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from goodcall.admin.doctor.finding import Finding, note, ok, problem, repairable
from goodcall.config import load_config
from goodcall.locations import Locations
from goodcall.store.consent import why_not_set_up
from goodcall.store.files import explaining
from goodcall.store.ledger import Ledger
from goodcall.terminal import counted
from goodcall.transcripts.roots import candidate_roots


def check_config(locations: Locations) -> Iterator[Finding]:
    locations.check()
    yield from map(note, load_config(locations).warnings)
    if reason := why_not_set_up(locations):
        yield problem(reason, "goodcall setup")
    else:
        yield ok("valid, and consent is recorded")
    for line in Ledger(locations.ledger).damaged_lines:
        yield note(
            f"{locations.ledger}:{line} cannot be read; a decision that was being saved then did not take effect"
        )


def check_permissions(locations: Locations) -> Iterator[Finding]:
    # The state folder guards all that is in it.
    private = {locations.state_dir: 0o700, locations.sidecar: 0o600}
    found = [
        repairable(f"{path} is open to other users", partial(_restrict, path, mode))
        for path, mode in private.items()
        if path.exists() and stat.S_IMODE(path.stat().st_mode) & 0o077
    ]
    for path in (locations.store, locations.store.parent, locations.sidecar.parent, *private):
        if path.exists() and not os.access(path, os.R_OK | os.W_OK):
            found.append(problem(f"{path} cannot be written", "give yourself write access, or remount its disk"))
    yield from found or [ok("the private files are yours alone, and the stores can be written")]


def check_roots(locations: Locations) -> Iterator[Finding]:
    extra = load_config(locations).settings.transcripts.extra_folders
    roots = [root for root in candidate_roots(os.environ, extra) if root.host == "custom" or os.path.isdir(root.path)]
    for root in roots:
        name = locations.shorten(root.path)
        if not os.path.isdir(root.path):
            yield problem(f"{name} is not a folder", "correct transcripts.extra_roots in the local config")
        elif not os.access(root.path, os.R_OK | os.X_OK):
            yield problem(f"{name} cannot be read", "give yourself read access to it")
        else:
            yield ok(f"{name}: {counted(sum(1 for _ in root.transcripts()), 'transcript')}")
    if not roots:
        yield note("no agent has written transcripts here yet", "if yours are elsewhere, set transcripts.extra_roots")


def _restrict(path: Path, mode: int) -> None:
    with explaining("protect", path):
        path.chmod(mode)
