"""Judging by the agent in the conversation: the same queue, prompt and gates as in the background."""

from collections.abc import Iterator, Sequence

import msgspec

from goodcall.capture.judge.batches import JobBatch
from goodcall.capture.judge.judge import LEASE_KIND, Judge
from goodcall.capture.judge.prompt import Answer, instructions, question_about
from goodcall.capture.judge.settling import AnswerSource
from goodcall.capture.judge.worklist import Job, Task, Unjudged
from goodcall.models.jobs.desk import Answerer, Desk, Lease
from goodcall.moments.workspace import Workspace
from goodcall.protocol.judging import TOKENS_A_TURN, StillWaiting
from goodcall.terminal import counted

_MOST_TURNS = 20  # in one request
_FRAME_BYTES = 1500  # the schema, and the lines around a request


class ConversationJudge:
    def __init__(self, space: Workspace, judge: Judge, desk: Desk) -> None:
        self._space, self._judge, self._desk = space, judge, desk
        desk.serve(LEASE_KIND, self._take)

    def hand_out_next(self, agent: Answerer, limit: int | None) -> StillWaiting:
        """Raises the agent's next request, until it has been given `limit` turns. Then says what is left."""
        with self._desk.lock:
            withheld, busy, taken = agent.sight.withheld_sessions(), self._judge.busy_ids(), agent.resume.taken
            waiting = [it for it in self._judge.worklist.unjudged() if not self._space.is_turned_down(it.id)]
            shown = [it for it in waiting if it.session not in withheld]
            free = [it for it in shown if it.id not in busy]
            # Mending an entry does not count towards the limit.
            to_mend = [it for it in free if it.refused_to == agent.sight.title]
            fresh = [it for it in free if it.refused_to != agent.sight.title]
            chosen = fresh if limit is None else fresh[: max(limit - taken, 0)]
            room = agent.output_bytes - _FRAME_BYTES - (0 if agent.resume.known else len(instructions().encode()))
            jobs = self._jobs([*to_mend, *chosen])
            batch = next(self._judge.batches.split(jobs, agent.sight, most_turns=_MOST_TURNS, most_bytes=room), None)
            if batch is None:
                return StillWaiting(taken, len(free), len(shown) - len(free), len(waiting) - len(shown))
            new = sum(entry.correction is None for entry in batch.entries)
            raise self._desk.hand_out(
                agent,
                question_about("judging", batch.entries),
                kind=LEASE_KIND,
                subject=" ".join(f"{job.task}:{job.id}" for job in batch.jobs),
                progress=_progress(taken, new, len(batch.jobs) - new, len(chosen), len(fresh)),
                items=new,
            )

    def _jobs(self, waiting: Sequence[Unjudged]) -> Iterator[Job]:
        return filter(None, (self._judge.worklist.job(it.id, it.task) for it in waiting))

    def _take(self, lease: Lease, given: object, agent: Answerer) -> list[str]:
        """Applies an answer, however late, to each turn that nobody else has judged meanwhile."""
        judge, judgments = self._judge, msgspec.convert(given, Answer).by_number()
        asked = [msgspec.convert(part.split(":", 1), tuple[Task, str]) for part in lease.subject.split()]
        jobs = {str(n): job for n, (task, id) in enumerate(asked, 1) if (job := judge.worklist.job(id, task))}
        entries = {number: judge.batches.entry_for(job, agent.sight) for number, job in jobs.items()}
        batch = JobBatch(list(jobs.values()), list(entries.values()), is_whole=len(jobs) == len(asked))
        source = AnswerSource(
            agent.sight, is_trusted=True, is_awaited=lambda job: bool(judge.worklist.unjudged(job.id))
        )
        left_out = [number for number in jobs if number not in judgments]
        if len(left_out) == len(jobs) > 0:
            raise msgspec.ValidationError(f'it judges none of the turns, whose ids are "1" to "{len(asked)}"')
        unwanted = len(asked) - len(jobs)
        for number, job in jobs.items():
            if number in judgments:
                unwanted += not judge.settler.settle(job, entries[number], judgments[number], batch, source)
        notes = [f"Ids left out or judged twice, which go back in the queue: {', '.join(left_out)}."] * bool(left_out)
        return notes + [f"{counted(unwanted, 'turn')} had been judged or withdrawn meanwhile."] * bool(unwanted)


def _progress(taken: int, new: int, mended: int, to_do: int, waiting: int) -> str:
    parts = [f"{counted(mended, 'refused entry', 'refused entries')} to mend"] * bool(mended)
    if new:
        parts.append(f"turns {taken + 1} to {taken + new} of {taken + to_do}")
    if not taken and new:
        parts.append(f"{waiting:,} waiting in all, best first; this run takes about {to_do * TOKENS_A_TURN:,} tokens")
    return "; ".join(parts)
