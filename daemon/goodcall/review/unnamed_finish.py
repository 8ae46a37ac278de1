"""A finish that names no session cannot be undone either, so it never moves on to the next one in line."""

import shlex

from goodcall import clock
from goodcall.moments.decisions import RefusedError
from goodcall.moments.lookup import Folder
from goodcall.moments.workspace import Workspace
from goodcall.protocol.review import SessionSummary
from goodcall.terminal import one_line
from goodcall.transcripts.cursor import digest


def folder_mark(folder: str | None) -> str:
    """Stands for the folder in the ledger, which `forget` cannot erase a name from."""
    return digest(folder or "")


def check_not_moving_on(space: Workspace, waiting: SessionSummary, folder: str | None) -> None:
    """Refuses to finish `waiting`, the first unfinished review as seen from `folder`, if another was meant."""
    if _is_repeat(space, waiting, folder) or _is_behind_a_finished_one(space, waiting, folder):
        refusal = RefusedError("that review is finished already, so nothing was changed")
        raise refusal.advising("name_the_session", session=shlex.quote(one_line(waiting.id)))


def _is_repeat(space: Workspace, waiting: SessionSummary, folder: str | None) -> bool:
    """Whether an unnamed finish here passed this session by within the hour, and it has had no moment since."""
    mark, since = folder_mark(folder), max(waiting.ts, clock.ago(minutes=60))
    return any(
        finish.unnamed_in == mark and finish.ts > since and waiting.id not in finish.sessions
        for finish in space.decisions.finishes
    )


def _is_behind_a_finished_one(space: Workspace, waiting: SessionSummary, folder: str | None) -> bool:
    here = Folder(folder)

    def rank(session: str) -> tuple[bool, str]:
        last_at_each_place = space.turns.last_at_each_place(session)
        return max(((here.holds(item.place), item.turn.ts) for item in last_at_each_place), default=(False, ""))

    own = rank(waiting.id)
    finished = {session for finish in space.decisions.finishes for session in finish.sessions}
    return any(rank(session) > own for session in finished)
