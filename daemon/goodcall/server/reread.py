"""After an upgrade, brings the indexed turns into line with what today's readers make of their transcripts."""

from collections.abc import Iterator

import structlog

from goodcall.errors import GoodcallError
from goodcall.moments.detected import withdraw
from goodcall.moments.workspace import Workspace
from goodcall.privacy.redaction import redact_turn
from goodcall.server.stepwise import Stepwise
from goodcall.transcripts.cursor import Cursor
from goodcall.transcripts.options import Options
from goodcall.transcripts.source import open_source
from goodcall.transcripts.tail import read_new
from goodcall.turn import Turn

log = structlog.get_logger()

_BYTES_AT_A_TIME = 2 << 20
_TIME_LENGTH = 24


def begin_rereading(space: Workspace) -> None:
    """Has each file read again from its start, which adds the replies and the turns that were missed."""
    with space.db.transaction():
        space.later_reads.list_first_hosts_files()
        space.checkpoints.rewind_present()


class Rereader:
    def __init__(self, space: Workspace) -> None:
        self._space = space
        self.step = Stepwise(space.later_reads.next_to_reread, self._reread).step

    def _reread(self, file: str) -> Iterator[None]:
        space = self._space
        unseen = {item.turn.id: item.turn for item in space.turns.of_file(file)}
        damaged: set[int] = set()
        cursor: Cursor | None = None
        more = True
        try:
            while more:
                batch = read_new(file, cursor, budget=_BYTES_AT_A_TIME, options=Options(final=True))
                cursor, more = batch.cursor, batch.more
                damaged |= {damage.line for damage in batch.damage}
                with space.db.transaction():
                    for turn in batch.turns:
                        if stored := unseen.pop(space.turns.find_id(turn.id, turn.replay_key) or "", None):
                            self._revise(stored, redact_turn(turn))
                yield
            # Gemini CLI's turns also vanish when its log of prompts is cleared, which says nothing about them.
            suspects = [turn for turn in unseen.values() if turn.line not in damaged and turn.host != "gemini-cli"]
            self._remove(_still_recorded(file, suspects) if cursor and cursor.context.host else [])
        except OSError:
            pass  # its turns outlive it
        except GoodcallError:
            raise
        except Exception:  # the fault is in this file, so it must not hold up the others
            log.exception("reread_failed", file=file)
        space.later_reads.clear_reread(file)

    def _revise(self, stored: Turn, turn: Turn) -> None:
        """A turn whose own words change is screened again, unless it is in the stores."""
        space = self._space
        moment = space.moments.get(stored.id)
        rescreen = turn.own_words != stored.own_words and not (moment and moment.is_captured)
        space.turns.revise(stored.id, turn, rescreen=rescreen)
        if rescreen:
            withdraw(space, stored.id)

    def _remove(self, turns: list[Turn]) -> None:
        """What the user has kept stays. So does every line in the stores, which only the user may remove."""
        space = self._space
        with space.db.transaction():
            ids = [turn.id for turn in turns if not (moment := space.moments.get(turn.id)) or moment.is_open]
            if space.turns.remove(ids):
                log.info("machine_text_removed", file=turns[0].file, turns=len(ids))


def _still_recorded(file: str, turns: list[Turn]) -> list[Turn]:
    """Those whose times are still in the file. A turn that its host has cut out is no less the user's."""
    missing = {turn.id: turn for turn in turns}
    with open_source(file) as source:
        offset = 0
        while missing and (block := source.read(offset, _BYTES_AT_A_TIME + _TIME_LENGTH)):
            for id, turn in list(missing.items()):
                if turn.ts[:-1].encode() in block or turn.ts.replace(".000Z", "Z").encode() in block:
                    del missing[id]
            offset += _BYTES_AT_A_TIME
    return [turn for turn in turns if turn.id not in missing]
