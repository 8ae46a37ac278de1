"""The work that only the user can ask for: wording captures, and judging history."""

from collections.abc import Sequence

import msgspec

from goodcall import clock
from goodcall.capture.judge.judge import Judge
from goodcall.capture.judge.worklist import Job, Task
from goodcall.moments.lookup import find_moment, find_turn
from goodcall.moments.workspace import Workspace
from goodcall.privacy.repo_rules import policy_for
from goodcall.store.turn_index import IndexedTurn

_PREVIEWED = 40


class ChosenJobs(msgspec.Struct):
    jobs: list[Job]
    withheld: list[str]  # offline, or from a host that the user has not agreed to
    unchanged: list[str] = []  # worded already, for good


def to_word(space: Workspace, judge: Judge, ids: Sequence[str]) -> ChosenJobs:
    """The named moments. With no names, every unworded capture but those that the model has already turned down."""
    if ids:
        named = dict.fromkeys(find_moment(space, prefix) for prefix in ids)
        moments = [moment for id in named if (moment := space.moments.get(id))]
    else:
        moments = space.moments.unworded()
    unchanged = [moment.id for moment in moments if not moment.may_be_reworded(on_request=True)]
    items = [item for moment in moments if moment.id not in unchanged and (item := space.turns.get(moment.id))]
    return msgspec.structs.replace(_sendable(judge, items, "word"), unchanged=unchanged)


def history(space: Workspace, judge: Judge, *, days: int | None = None, limit: int | None = None) -> ChosenJobs:
    """The screened turns that the model has not judged and the user has not decided on, likeliest first."""
    items = judge.worklist.unjudged_since(clock.ago(days=days) if days else "")
    undecided = [item for item in items if space.moments.get(item.turn.id) or space.is_undecided(item.turn.id)]
    selection = _sendable(judge, undecided, "history")
    return ChosenJobs(selection.jobs[:limit], selection.withheld)


def to_preview(space: Workspace, judge: Judge, id: str | None) -> tuple[bool, list[Job]]:
    """The jobs that wait, else the named or the latest screened turns; and whether they are the former."""
    if id:
        items = list(filter(None, [space.turns.get(find_turn(space, id))]))
    elif waiting := [job for job in judge.worklist.waiting(_PREVIEWED) if judge.intake.may_send(job.item)]:
        return True, waiting
    else:
        items = judge.worklist.latest(_PREVIEWED)
    settings = space.config.current()
    if settings.model.backend != "none":
        return False, _sendable(judge, items, "live").jobs
    return False, [Job(item, "live", 0, None) for item in items if not policy_for(item.place, settings).offline]


def submit(space: Workspace, judge: Judge, jobs: Sequence[Job]) -> None:
    judge.follow_settings()
    with space.db.transaction():
        for job in jobs:
            judge.worklist.add(job.id, job.task)
    if jobs:
        judge.hurry()


def _sendable(judge: Judge, items: Sequence[IndexedTurn], task: Task) -> ChosenJobs:
    selection = ChosenJobs([], [])
    for item in items:
        if judge.intake.may_send(item):
            selection.jobs.append(Job(item, task, failures=0, correction=None))
        else:
            selection.withheld.append(item.turn.id)
    return selection
