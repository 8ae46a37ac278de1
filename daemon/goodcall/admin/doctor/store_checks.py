"""Checks on the two stores, and on whether they agree."""

import contextlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from goodcall.admin.doctor.finding import Finding, note, ok, repairable
from goodcall.errors import NotRunningError
from goodcall.locations import Locations
from goodcall.protocol.calls import call
from goodcall.protocol.repair import MISSING_LINES, MissingParams
from goodcall.store.jsonl import read_records
from goodcall.store.lock import StoreLock
from goodcall.store.stores import read_entries
from goodcall.store.torn import set_aside_torn_lines, torn_lines
from goodcall.terminal import counted


def check_stores(locations: Locations) -> Iterator[Finding]:
    for path in (locations.store, locations.sidecar):
        torn = torn_lines(path)
        if torn:
            yield repairable(f"{path} has a torn line: {_listed(torn)}", partial(_mend_torn, locations, path))
        if foreign := [number for number, record in read_records(path) if record is None and number not in torn]:
            fix = "if it is left from a merge, delete it in an editor"
            yield note(f"{path} has a line that is not JSON and not goodcall's: {_listed(foreign)}", fix)
    # The main store first: its lines are written second.
    main, sidecar = read_entries(locations.store).keys(), read_entries(locations.sidecar).keys()
    yield ok(f"{counted(len(sidecar), 'capture')}, of which {len(sidecar & main):,} worded")
    if elsewhere := main - sidecar:
        entries = counted(len(elsewhere), "entry", "entries")
        yield note(f"{entries} with no sidecar line here, as is normal for those from another machine")
    with contextlib.suppress(NotRunningError):
        if missing := call(MISSING_LINES, MissingParams()).ids:
            message = f"{counted(len(missing), 'capture')} that this machine wrote can no longer be found in a store"
            yield repairable(message, partial(call, MISSING_LINES, MissingParams(restore=True)))


def _mend_torn(locations: Locations, path: Path) -> None:
    with StoreLock(locations).held():
        set_aside_torn_lines(path, keep_in=locations.torn_lines)


def _listed(numbers: list[int]) -> str:
    return "line " + ", ".join(map(str, numbers[:10])) + (" and more" if len(numbers) > 10 else "")
