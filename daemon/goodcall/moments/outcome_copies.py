"""A copy of a capture's outcome in its sidecar line, for when no transcript is left to find it in again."""

import os

import msgspec

from goodcall.moments.workspace import Workspace
from goodcall.store.jsonl import Record


def copy_outcomes(space: Workspace) -> None:
    """Makes the copies agree with the index, so that what has been forgotten or skipped there goes here too."""

    def revised(line: Record) -> Record:
        indexed = space.turns.get(line["id"])
        outcome = indexed.turn.outcome if indexed else None
        if indexed and outcome and ("outcome" in line or not os.path.exists(indexed.turn.file)):
            return line | {"outcome": msgspec.json.decode(msgspec.json.encode(outcome))}
        return without_outcome(line)

    with space.stores.locked():
        space.stores.sidecar.revise(revised)


def without_outcome(line: Record) -> Record:
    return {field: value for field, value in line.items() if field != "outcome"}
