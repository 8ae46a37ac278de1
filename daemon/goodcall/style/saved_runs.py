"""The last few reports, kept so that the user can decide on one without a second mining run."""

import contextlib
import os
import secrets
from pathlib import Path

import msgspec

from goodcall import clock
from goodcall.errors import GoodcallError, StoreError, UsageError
from goodcall.moments.workspace import Workspace
from goodcall.protocol.audit_report import RUN_VERSION, Run
from goodcall.store.files import explaining, read_bytes, rewrite
from goodcall.style.ledger_events import Extent, coverings, decisions_on, rejections

KEPT_RUNS = 5


class SavedRun(msgspec.Struct, kw_only=True):
    v: int = RUN_VERSION
    report: Run
    sessions: dict[str, Extent]  # what keeping or promoting consumes
    turn_ids: list[str]  # all that were mined: a dropped rule may quote any of them, and `forget` looks here


class _Versioned(msgspec.Struct):
    v: int


def new_run_id() -> str:
    return f"{clock.now():%Y%m%d}-{secrets.token_hex(2)}"


def save_run(space: Workspace, saved: SavedRun) -> None:
    new = space.locations.audits / f"{saved.report.run}.json"
    rewrite(new, lambda _: msgspec.json.encode(saved))
    if (newest := _newest_first(space)[0]) != new:  # the clock has been put back
        with explaining("write", new):
            os.utime(new, (later := newest.stat().st_mtime + 1, later))
    for file in _newest_first(space)[KEPT_RUNS:]:
        _delete(file)


def update_run(space: Workspace, saved: SavedRun) -> None:
    """Saves a change to a run, which keeps its place among the others."""
    file = space.locations.audits / f"{saved.report.run}.json"
    with explaining("write", file):
        before = file.stat()
        rewrite(file, lambda _: msgspec.json.encode(saved))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def delete_withdrawn_runs(space: Workspace) -> None:
    """A damaged one is left for `load_run` to report."""
    for file in _newest_first(space):
        with contextlib.suppress(StoreError):
            if is_withdrawn(space, _decode(file)):
                _delete(file)


def load_run(space: Workspace, name: str) -> SavedRun:
    """Loads a run by its id, or `last`, with the decisions and transcripts as they are now."""
    files = _newest_first(space)
    if not files:
        raise GoodcallError("there is no saved audit. Run one with: goodcall audit style")
    file = files[0] if name == "last" else next((file for file in files if file.stem == name), None)
    if not file:
        raise UsageError(f"no such run. The saved runs, newest first, are: {', '.join(file.stem for file in files)}")
    saved = _decode(file)
    if is_withdrawn(space, saved):
        _delete(file)
        raise GoodcallError(f"run {file.stem} quoted turns that have left the index, so it is deleted. Audit again.")
    bring_up_to_date(space, saved.report)
    return saved


def is_withdrawn(space: Workspace, saved: SavedRun) -> bool:
    """Whether it holds words that have since been forgotten, put under a skip rule or aged out."""
    quoted = {receipt.turn_id for receipt in saved.report.receipts}
    return not space.forgotten.ids.isdisjoint(saved.turn_ids) or not all(map(space.turns.get, quoted))


def bring_up_to_date(space: Workspace, run: Run) -> None:
    decisions = decisions_on(space.ledger, run.run)
    rejected = rejections(space.ledger)  # `goodcall rules` rejects too, outside any run
    for item in run.numbered:
        item.decision = "reject" if item.id in rejected else decisions.get(item.id)
    run.covered = run.run in coverings(space.ledger)
    for receipt in run.receipts:
        indexed = space.turns.get(receipt.turn_id)
        file = indexed.turn.file if indexed else receipt.file  # a host may have moved it
        msgspec.structs.force_setattr(receipt, "file", file)
        msgspec.structs.force_setattr(receipt, "source_gone", not os.path.exists(file))


def _decode(file: Path) -> SavedRun:
    data = read_bytes(file)
    try:
        if msgspec.json.decode(data, type=_Versioned).v > RUN_VERSION:
            raise StoreError(f"{file} was written by a newer goodcall. Upgrade goodcall.")
        return msgspec.json.decode(data, type=SavedRun)
    except (msgspec.DecodeError, UnicodeError):
        raise StoreError(f"{file} is damaged. Audit again with: goodcall audit style") from None


def _newest_first(space: Workspace) -> list[Path]:
    with explaining("list", space.locations.audits):
        return sorted(space.locations.audits.glob("*.json"), key=lambda file: file.stat().st_mtime_ns, reverse=True)


def _delete(file: Path) -> None:
    with explaining("delete", file):
        file.unlink(missing_ok=True)
