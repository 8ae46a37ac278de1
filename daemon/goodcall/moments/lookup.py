"""Finding sessions and moments by the start of their ids."""

from collections.abc import Collection

from goodcall.errors import UsageError
from goodcall.moments.ids import complete_id
from goodcall.moments.workspace import Workspace
from goodcall.privacy.places import Place, Places
from goodcall.terminal import one_line


def find_session(space: Workspace, prefix: str) -> str:
    return _found(_starting(space, "sessions", prefix), prefix, "session")


def find_id(space: Workspace, prefix: str, *, table: str = "moments", also: Collection[str] = ()) -> str:
    return _found([*_starting(space, table, prefix), *also], prefix, table.removesuffix("s"))


def latest_session(space: Workspace, folder: str | None) -> str | None:
    """The session that was last typed in: in `folder` if any was, else anywhere."""
    here = Folder(folder)
    latest = space.turns.select("rowid IN (SELECT rowid FROM (SELECT rowid, max(ts) FROM turns GROUP BY place))")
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


def _starting(space: Workspace, table: str, prefix: str) -> list[str]:
    sql = f"SELECT id FROM {table} WHERE id >= ?1 AND id < ?1 || char(1114111) ORDER BY id LIMIT 5"
    return [id for (id,) in space.db.rows(sql, prefix)]


def _found(known: list[str], prefix: str, noun: str) -> str:
    if id := complete_id(prefix, known, noun):
        return id
    raise UsageError(f"no {noun} has an id that starts with {one_line(prefix, 40)}. See: goodcall queue")
