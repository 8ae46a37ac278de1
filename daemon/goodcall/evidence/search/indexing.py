"""Keeps the search index up with the turns, the moments and the main store."""

import contextlib
import time

from goodcall.evidence.lines import MainLine, StoreReader, wording_text
from goodcall.evidence.search.requests import WORKER, Encode
from goodcall.models.child import Child, ChildClosedError, ChildError
from goodcall.models.encoder_files import encoder_stamp
from goodcall.moments.workspace import Workspace

_VECTORS_AT_A_TIME = 32
_RETRY_ENCODER_SECONDS = 600


def index_words(space: Workspace) -> None:
    """Gives the word index all that it lacks."""
    while space.search.add_due_turns():
        pass
    index_wording(space)


def index_wording(space: Workspace) -> None:
    """Indexes the titles and wording of the moments and the main store, if any has changed."""
    space.search.set_wording(lambda: _read_wording(space), space.stores.version())


def _read_wording(space: Workspace) -> dict[str, str]:
    lines: dict[str, MainLine] = {}
    with contextlib.closing(StoreReader(space.locations.store, MainLine)) as store:
        for _, line in store.scan():
            if line.rev >= lines.get(line.id, line).rev:
                lines[line.id] = line
    moments = space.moments.titles_and_wording()
    texts = {id: wording_text(title, lines.get(id, wording)) for id, (title, wording) in moments.items()}
    texts |= {id: wording_text(None, line) for id, line in lines.items() if id not in texts}
    # A capture whose turn has left the index, as after a skip rule, leaves nothing in the database.
    gone = (space.search.unindexed(texts) & space.stores.sidecar.ids()) | space.forgotten.ids
    return {id: text for id, text in texts.items() if id not in gone}


class VectorMaker:
    """Makes the missing vectors in a child process of low priority."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._child = Child(WORKER, list[bytes], low_priority=True)
        self._broken_stamp: tuple[int, ...] | None = None
        self._broken_until = 0.0

    @property
    def has_encoder(self) -> bool:
        """Whether the encoder can be used. One that failed is tried again after a while, or when its files change."""
        stamp = encoder_stamp() if self._space.config.last_good.settings.capture.encoder else None
        return stamp is not None and not (stamp == self._broken_stamp and time.monotonic() < self._broken_until)

    @property
    def is_done(self) -> bool:
        if not self.has_encoder:
            return True
        space = self._space
        return space.search.wording_version == space.stores.version() and not space.search.count_missing_vectors()

    def step(self) -> bool:
        """Makes one batch, and says whether there was one."""
        texts = self._space.search.without_vectors(_VECTORS_AT_A_TIME)
        if not (texts and self.has_encoder):
            return False
        try:
            vectors = self._child.call(Encode(list(texts.values())))
        except ChildClosedError:
            return False
        except ChildError:
            self._broken_stamp, self._broken_until = encoder_stamp(), time.monotonic() + _RETRY_ENCODER_SECONDS
            return False
        self._space.search.set_vectors(zip(texts, vectors, strict=True))
        return True

    def close(self) -> None:
        self._child.close()
