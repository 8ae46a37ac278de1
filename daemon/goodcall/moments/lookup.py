"""Finding sessions and moments by the start of their ids."""

from collections.abc import Collection

from goodcall.errors import UsageError
from goodcall.moments.ids import complete_id
from goodcall.moments.workspace import Workspace
from goodcall.privacy.places import Place, Places
from goodcall.terminal import one_line


def find_session(space: Workspace, prefix: str) -> str:
    return _found(space.sessions.ids_starting_with(prefix), prefix, "session")


def find_turn(space: Workspace, prefix: str) -> str:
    return _found(space.turns.ids_starting_with(prefix), prefix, "turn")


def find_moment(space: Workspace, prefix: str, *, also: Collection[str] = ()) -> str:
    return _found([*space.moments.ids_starting_with(prefix), *also], prefix, "moment")


def latest_session(space: Workspace, folder: str | None) -> str | None:
    """The session that was last typed in: in `folder` if any was, else anywhere."""
    here = Folder(folder)
    latest = space.turns.last_at_each_place()
    best = max(latest, key=lambda item: (here.holds(item.place), item.turn.ts), default=None)
    return best.turn.session if best else None


class Folder:
    """Where the user stands. All the worktrees of a repository count as one place."""

    def __init__(self, path: str | None) -> None:
        self._path, self._project = path, Places().find(path).project

    def holds(self, place: Place) -> bool:
        if not (self._path and place.project):
            return False
        return place.project == self._project or self._path == place.cwd


def _found(known: list[str], prefix: str, noun: str) -> str:
    if id := complete_id(prefix, known, noun):
        return id
    raise UsageError(f"no {noun} has an id that starts with {one_line(prefix, 40)}. See: goodcall queue")
