"""Finds the commits and pull requests that came of each moment, and stores them beside its turn."""

import os
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

import structlog

from goodcall import clock
from goodcall.moments.attribution import Attribution
from goodcall.moments.workspace import Workspace
from goodcall.privacy.redaction import redact_outcome
from goodcall.server.stepwise import Stepwise
from goodcall.transcripts.activity import Activity
from goodcall.transcripts.work_log import WorkLog
from goodcall.turn import Turn

log = structlog.get_logger()

_LOGS_HELD = 6
_IN_PROGRESS_MINUTES = 60


class OutcomeFinder:
    """Holds the logs of sessions in progress, so that each new record is read once."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._logs: dict[tuple[str, str], WorkLog] = {}  # by file and session, the latest used last
        self.step = Stepwise(space.later_reads.next_for_outcomes, self._follow).step

    def _follow(self, session: str) -> Iterator[None]:
        space, logs = self._space, []
        for file in {moment.turn.file for moment in space.moments.of_session(session)}:
            work = self._logs.pop((file, session), None) or WorkLog(file, session)
            try:
                while work.read_on():
                    yield
                logs.append((work, _written_at(file)))
            except OSError:
                pass  # what is stored outlives the transcript
            except Exception:
                log.exception("outcomes_failed", file=file)
        with space.db.transaction():  # so that no turn is forgotten, and no moment found, in between
            wanted = {moment.id for moment in space.moments.of_session(session)}
            for work, written_at in logs:
                self._store(work.items(), wanted, written_at)
            space.later_reads.clear_outcomes(session)
        for work, written_at in logs:
            if work.can_go_on and written_at > clock.ago(minutes=_IN_PROGRESS_MINUTES):
                self._logs[work.path, session] = work
        self._logs = dict(list(self._logs.items())[-_LOGS_HELD:])

    def _store(self, items: Sequence[Activity], wanted: set[str], written_at: str) -> None:
        space = self._space
        allowed, is_whole, ends_at_refusal = self._allowed(items, written_at)
        attribution = Attribution(allowed)
        for at, turn in enumerate(allowed):
            if not isinstance(turn, Turn) or turn.id not in wanted or turn.id in space.forgotten.quoting:
                continue
            commits, requests = attribution.of(at)
            # What was found before a pause began is not lost when its exchange is left out.
            loses_nothing = is_whole or len(commits) + len(requests) >= len(turn.commits) + len(turn.pull_requests)
            if loses_nothing and (ends_at_refusal or space.admission.admits_agent_text(turn)):
                space.turns.set_outcome(turn, *redact_outcome(commits, requests))

    def _allowed(self, items: Sequence[Activity], written_at: str) -> tuple[list[Activity], bool, bool]:
        """Returns `items` with the indexed turns put in, whether all are there, and whether a kept-out turn ends them.

        They end at the first turn that is not indexed, since the agent may repeat it at any later point. What the agent
        did in an exchange during which capture was off is left out too.
        """
        space, consent = self._space, self._space.consent
        ends = iter([*(item.ts for item in items if isinstance(item, Turn)), written_at][1:])
        allowed: list[Activity] = []
        is_cut, is_whole = False, True
        for item in items:
            if isinstance(item, Turn):
                indexed = space.turns.get(space.turns.find_id(item.id, item.replay_key) or "")
                if indexed is None:
                    return allowed, False, space.admission.kept_out.holds(item)
                is_cut = consent.was_withheld_during(item.ts, next(ends))
                is_whole &= not is_cut
                allowed.append(indexed.turn)
            elif not is_cut:
                allowed.append(item)
        return allowed, is_whole, False


def _written_at(file: str) -> str:
    return clock.stamp(min(datetime.fromtimestamp(os.path.getmtime(file), UTC), clock.now()))
