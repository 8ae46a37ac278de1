"""Which waiting turns go in the next call."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from goodcall.capture.judge.intake import Intake
from goodcall.capture.judge.prompt import Question, write_prompt
from goodcall.capture.judge.worklist import Job
from goodcall.models.language.exchange import count_tokens
from goodcall.moments.workspace import Workspace
from goodcall.store.turn_index import IndexedTurn
from goodcall.turn import Turn

_PROMPT_TOKENS = 6000
_NEIGHBOURS = 2


@dataclass(frozen=True)
class Batch:
    jobs: list[Job]
    questions: list[Question]

    @property
    def prompt(self) -> str:
        return write_prompt(self.questions)

    @property
    def turns(self) -> list[Turn]:
        return [turn for question in self.questions for turn in question.turns]

    @property
    def turn_ids(self) -> list[str]:
        return list(dict.fromkeys(turn.id for turn in self.turns))


class Batches:
    def __init__(self, space: Workspace, intake: Intake) -> None:
        self._space, self._intake = space, intake

    def next_due(self, *, with_history: bool) -> Batch | None:
        """The most urgent job that is due, and others that can share its call. Clears away what may not be sent."""
        worklist = self._intake.worklist
        while first := worklist.first_due(with_history=with_history):
            # Each failure halves the batch, until the turn that causes it is alone.
            size = max(self._space.config.current().model.batch_turns >> first.failures, 1)
            # One call holds one project's turns, so that no entry can pick up another project's names.
            jobs = [first, *worklist.companions(first, with_history=with_history, limit=size - 1)]
            barred = [job for job in jobs if not self._intake.may_send(job.item) or self._is_settled(job)]
            for job in barred:
                worklist.finish(job, "not_sent")
            if not barred:
                return next(self._split(jobs))
        return None

    def plan(self, jobs: Sequence[Job]) -> Iterator[Batch]:
        """The calls that these jobs would take."""
        by_project: dict[object, list[Job]] = {}
        for job in jobs:
            by_project.setdefault((job.item.place.project, job.item.place.repo), []).append(job)
        for group in by_project.values():
            yield from self._split(group)

    def has_neighbours(self, item: IndexedTurn) -> bool:
        return bool(self._neighbours(item, later=False) or self._neighbours(item, later=True))

    def _is_settled(self, job: Job) -> bool:
        """Whether the user has meanwhile left the model nothing to decide."""
        moment = self._space.moments.get(job.id)
        return job.task != "word" and moment is not None and not moment.is_open and moment.wording is not None

    def _split(self, jobs: Sequence[Job]) -> Iterator[Batch]:
        most = self._space.config.current().model.batch_turns
        batch, tokens = Batch([], []), 0
        for job in jobs:
            question = self._question(job)
            cost = count_tokens(write_prompt([question]))
            if batch.jobs and (len(batch.jobs) == most or tokens + cost > _PROMPT_TOKENS):
                yield batch
                batch, tokens = Batch([], []), 0
            batch.jobs.append(job)
            batch.questions.append(question)
            tokens += cost
        yield batch

    def _question(self, job: Job) -> Question:
        item = job.item
        looks_around = job.task == "again"
        return Question(
            item.turn,
            anonymize=self._space.leak_context(item).anonymized,
            kept=job.task == "word",
            before=self._neighbours(item, later=False)[::-1] if looks_around else (),
            after=self._neighbours(item, later=True) if looks_around else (),
            correction=job.correction,
        )

    def _neighbours(self, item: IndexedTurn, *, later: bool) -> list[Turn]:
        near = self._intake.worklist.neighbours(item, later=later, limit=_NEIGHBOURS)
        return [other.turn for other in near if self._intake.may_send_unasked(other)]
