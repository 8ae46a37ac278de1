"""Which waiting turns go in the next call."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from goodcall.capture.judge.intake import Intake
from goodcall.capture.judge.prompt import Answer, TurnToJudge, as_line, question_about
from goodcall.capture.judge.worklist import Job
from goodcall.models.jobs.sight import Sight
from goodcall.models.language.question import Question
from goodcall.moments.workspace import Workspace
from goodcall.store.turn_index import IndexedTurn
from goodcall.turn import Turn

_PROMPT_BYTES = 21_000  # about 6,000 tokens
_NEIGHBOURS = 2


@dataclass(frozen=True)
class JobBatch:
    jobs: list[Job] = field(default_factory=list)
    entries: list[TurnToJudge] = field(default_factory=list)
    is_whole: bool = True  # False for one that was put together again after some of its turns had gone

    @property
    def question(self) -> Question[Answer]:
        task = self.jobs[0].task
        return question_about("capture" if task in ("live", "again") else task, self.entries)

    @property
    def turns(self) -> list[Turn]:
        return [turn for entry in self.entries for turn in entry.turns]


class Batches:
    def __init__(self, space: Workspace, intake: Intake) -> None:
        self._space, self._intake = space, intake

    def next_due(self, *, with_history: bool, leased: Collection[str]) -> JobBatch | None:
        """The most urgent job that is due, and others that can share its call. Clears away what may not be sent."""
        worklist = self._intake.worklist
        while first := worklist.first_due(with_history=with_history, without=leased):
            # Each failure halves the batch, until the turn that causes it is alone.
            size = max(self._space.config.current().model.batch_turns >> first.failures, 1)
            # One call holds one project's turns, so that no entry can pick up another project's names.
            jobs = [first, *worklist.companions(first, with_history=with_history, without=leased, limit=size - 1)]
            barred = [job for job in jobs if not self._intake.may_send(job.item) or self._is_settled(job)]
            for job in barred:
                worklist.finish(job, "not_sent")
            if not barred:
                return next(self._calls(jobs))
        return None

    def plan(self, jobs: Sequence[Job]) -> Iterator[JobBatch]:
        """The background calls that these jobs would take."""
        by_project: dict[object, list[Job]] = {}
        for job in jobs:
            by_project.setdefault((job.item.place.project, job.item.place.repo), []).append(job)
        for group in by_project.values():
            yield from self._calls(group)

    def split(self, jobs: Iterable[Job], sight: Sight, *, most_turns: int, most_bytes: int) -> Iterator[JobBatch]:
        batch, size = JobBatch(), 0
        for job in jobs:
            entry = self.entry_for(job, sight)
            cost = len(as_line(entry).encode(errors="replace")) + 3
            if batch.jobs and (len(batch.jobs) == most_turns or size + cost > most_bytes):
                yield batch
                batch, size = JobBatch(), 0
            batch.jobs.append(job)
            batch.entries.append(entry)
            size += cost
        if batch.jobs:
            yield batch

    def entry_for(self, job: Job, sight: Sight) -> TurnToJudge:
        item, correction = job.item, job.correction
        looks_around = job.task == "again"
        return TurnToJudge(
            item.turn,
            anonymize=self._space.is_anonymized(item),
            kept=job.task == "word",
            before=self._neighbours(item, later=False)[::-1] if looks_around else (),
            after=self._neighbours(item, later=True) if looks_around else (),
            correction=correction if correction and correction.viewer == sight.title else None,
        )

    def has_neighbours(self, item: IndexedTurn) -> bool:
        return bool(self._neighbours(item, later=False) or self._neighbours(item, later=True))

    def _calls(self, jobs: Sequence[Job]) -> Iterator[JobBatch]:
        most = self._space.config.current().model.batch_turns
        return self.split(jobs, self._intake.sight, most_turns=most, most_bytes=_PROMPT_BYTES)

    def _is_settled(self, job: Job) -> bool:
        """Whether the user has meanwhile left the model nothing to decide."""
        moment = self._space.moments.get(job.id)
        return job.task != "word" and moment is not None and not moment.is_open and moment.wording is not None

    def _neighbours(self, item: IndexedTurn, *, later: bool) -> list[Turn]:
        near = self._intake.worklist.neighbours(item, later=later, limit=_NEIGHBOURS)
        return [other.turn for other in near if self._intake.may_send_unasked(other)]
