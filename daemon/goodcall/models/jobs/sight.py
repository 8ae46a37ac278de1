"""Applies the rule for who may see a turn to the index.

A session is withheld whole if any of its turns is: the others, and the agent's words, would give that turn away.
"""

import functools
from collections.abc import Callable, Iterable

import msgspec

from goodcall.config import LiveConfig
from goodcall.models.language.viewers import Viewer, may_see
from goodcall.privacy.places import Place
from goodcall.store.database import Database

_ORIGINS = """SELECT id, host, provider, place FROM sessions
    JOIN (SELECT DISTINCT place, session FROM turns WHERE {0}) AS places ON places.session = id
    LEFT JOIN session_providers ON session_providers.session = id"""


class Sight:
    """What one viewer may see. Nothing is cached, since turns are indexed and rules change while a job waits."""

    def __init__(self, database: Database, config: LiveConfig, viewer: Callable[[], Viewer | None]) -> None:
        self._db, self._config, self._viewer = database, config, viewer

    @property
    def viewer(self) -> Viewer | None:
        return self._viewer()

    @property
    def title(self) -> str:
        """Says which model, and whose."""
        return viewer.title if (viewer := self.viewer) else "no model"

    def withheld_sessions(self) -> frozenset[str]:
        return self._withheld(_ORIGINS.format("1"))

    def sees_session(self, session: str) -> bool:
        """Whether the session is indexed, and all of it may be shown."""
        is_indexed = self._db.value("SELECT 1 FROM sessions WHERE id = ?", session)
        return bool(is_indexed) and not self._withheld(_ORIGINS.format("session = ?"), session)

    def sees_turns(self, ids: Iterable[str]) -> bool:
        """Tells whether all of these turns are still indexed, and may be shown."""
        sessions = {self._db.value("SELECT session FROM turns WHERE id = ?", id) for id in ids}
        return all(session and self.sees_session(session) for session in sessions)

    def _withheld(self, query: str, *values: object) -> frozenset[str]:
        viewer, settings = self.viewer, self._config.current()

        @functools.cache
        def is_seen(host: str, provider: str | None, place: bytes) -> bool:
            return may_see(viewer, settings, msgspec.json.decode(place, type=Place), host, provider)

        return frozenset(session for session, *origin in self._db.rows(query, *values) if not is_seen(*origin))
