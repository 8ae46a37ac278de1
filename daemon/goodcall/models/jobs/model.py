"""The model as a job sees it, and the two ways to reach one."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, TypeVar

import msgspec

from goodcall.models.jobs.desk import RUN, Answerer, Desk
from goodcall.models.jobs.sight import Sight
from goodcall.models.language.exchange import T, count_tokens
from goodcall.models.language.failures import ModelError
from goodcall.models.language.gateway import TYPICAL_ANSWER_TOKENS, Gateway
from goodcall.models.language.question import Question, mending_note
from goodcall.store.turn_index import IndexedTurn
from goodcall.terminal import counted

_V = TypeVar("_V")


@dataclass(frozen=True)
class Cost:
    calls: int
    tokens: int
    fits: bool  # today's budget, which an agent in the conversation does not have
    text: str


class Model(ABC):
    """Serves one run of one job. Leaving it without an error ends the job, and discards the saved answers."""

    is_resumed = False  # this run follows an answer of the agent's, so the user has had the estimate

    def __init__(self, desk: Desk, sight: Sight) -> None:
        self.sight = sight
        self._answers = desk.answers
        self._used: set[str] = set()
        self._drawn_on: set[str] = set()  # a later answer may quote any turn of an earlier step
        self._sessions: dict[str, bool] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            self._answers.discard(self._used)

    def describe(self) -> str:
        """Says which model, and whose."""
        return self.sight.title

    def may_see(self, item: IndexedTurn) -> bool:
        """Tells whether a question may draw on this turn. It is checked afresh before each request."""
        session = item.turn.session
        if session not in self._sessions:
            self._sessions[session] = self.sight.sees_session(session)
        return self._sessions[session]

    def remember(self, name: str, kind: type[_V], compute: Callable[[], _V]) -> _V:
        """Returns what `compute` gave when this job was first run. For ids and times, never for the user's text."""
        digest = hashlib.sha256(f"{self.describe()} {name}".encode(errors="replace")).hexdigest()
        self._used.add(digest)
        if (saved := self._answers.get(digest)) and saved.answer:
            return msgspec.json.decode(saved.answer, type=kind)
        value = compute()
        self._answers.expect(digest, ())
        self._answers.give(digest, msgspec.json.encode(value), "accepted")
        return value

    def is_answered(self, question: Question[Any]) -> bool:
        """Tells whether an earlier run of this job has the answer, so that asking costs nothing."""
        saved = self._answers.get(question.digest)
        return saved is not None and saved.state == "accepted"

    def ask(self, question: Question[T]) -> T:
        """Returns an answer that fits the schema and passes the check. Raises ModelError if none comes."""
        return self.ask_all([question])[0]

    def ask_all(self, questions: Sequence[Question[T]], progress: Callable[[int], None] = lambda _: None) -> list[T]:
        """Asks questions that do not depend on each other, so several agents can share them.

        `progress` is given the number of each, from 1, that a background model is about to be asked.
        """
        self._used.update(question.digest for question in questions)
        answers = self._ask_all(questions, progress)
        self._drawn_on.update(id for question in questions for id in question.turn_ids)
        return answers

    @abstractmethod
    def estimate(self, calls: Iterable[tuple[str, str]]) -> Cost:
        """Returns the cost of these requests, each given as its instructions and its prompt."""

    @abstractmethod
    def _ask_all(self, questions: Sequence[Question[T]], progress: Callable[[int], None]) -> list[T]: ...

    def _accepted(self, question: Question[T]) -> T | None:
        saved = self._answers.get(question.digest)
        if saved and saved.answer and saved.state == "accepted":
            return msgspec.json.decode(saved.answer, type=question.answer)
        return None

    def _prepare(self, question: Question[Any]) -> None:
        ids = self._drawn_on.union(question.turn_ids)
        if not (self.sight.sees_turns(ids) and self._answers.expect(question.digest, ids)):
            raise ModelError("refused", "some turns were forgotten meanwhile, or may no longer be sent")


class BackgroundModel(Model):
    def __init__(self, desk: Desk, sight: Sight, gateway: Gateway, cancelled: Callable[[], bool]) -> None:
        super().__init__(desk, sight)
        self._gateway, self._cancelled = gateway, cancelled

    def estimate(self, calls: Iterable[tuple[str, str]]) -> Cost:
        estimate = self._gateway.estimate(instructions + prompt for instructions, prompt in calls)
        return Cost(estimate.calls, estimate.tokens, estimate.fits, str(estimate))

    def _ask_all(self, questions: Sequence[Question[T]], progress: Callable[[int], None]) -> list[T]:
        answers = []
        for number, question in enumerate(questions, 1):
            if (answer := self._accepted(question)) is None:
                progress(number)
                answer = self._gateway.ask_checked(
                    question, cancelled=self._cancelled, before_call=partial(self._prepare, question)
                )
                self._answers.ask_again(question.digest, counts=False)  # an agent may have left one unchecked
                self._answers.give(question.digest, msgspec.json.encode(answer), "accepted")
            answers.append(answer)
        return answers


class ConversationModel(Model):
    def __init__(self, desk: Desk, agent: Answerer) -> None:
        super().__init__(desk, agent.sight)
        self._desk, self._agent = desk, agent
        self.is_resumed = bool(agent.resume.last)

    def estimate(self, calls: Iterable[tuple[str, str]]) -> Cost:
        listed = list(calls)
        texts = [*{instructions for instructions, _ in listed}, *(prompt for _, prompt in listed)]
        tokens = sum(map(count_tokens, texts)) + TYPICAL_ANSWER_TOKENS * len(listed)
        text = f"about {counted(len(listed), 'request')} and {tokens:,} tokens of this conversation"
        return Cost(len(listed), tokens, True, text)

    def _ask_all(self, questions: Sequence[Question[T]], progress: Callable[[int], None]) -> list[T]:
        notes = {question.digest: self._check_given(question) for question in questions}
        answers = [self._accepted(question) for question in questions]
        waiting = [question for question, answer in zip(questions, answers, strict=True) if answer is None]
        if not waiting:
            return [answer for answer in answers if answer is not None]
        with self._desk.lock:
            # With nothing else left, a leased one is asked again: its agent may be this one, interrupted.
            leased = self._desk.leased(RUN)
            question = min(waiting, key=lambda it: (not notes[it.digest], leased.count(it.digest)))
            self._prepare(question)
            question = replace(question, turn_ids=[*self._drawn_on, *question.turn_ids])
            done = f"{len(questions) - len(waiting) + 1} of {len(questions)}" if len(questions) > 1 else ""
            raise self._desk.hand_out(
                self._agent, question, kind=RUN, subject=question.digest, progress=done, note=notes[question.digest]
            )

    def _check_given(self, question: Question[T]) -> str:
        """Accepts or refuses an answer that waits for its check, and returns what there is to mend."""
        saved = self._answers.get(question.digest)
        if not (saved and saved.answer and saved.state == "given"):
            return ""
        try:
            flaws = question.flaws_of(msgspec.json.decode(saved.answer, type=question.answer))
        except msgspec.ValidationError as error:
            self._answers.ask_again(question.digest, counts=False)
            return mending_note([f"It does not fit the schema: {error}"])
        is_last_try = saved.failed_tries + 1 >= question.tries
        if not flaws or (is_last_try and question.accept_flawed):
            self._answers.accept(question.digest)
            return ""
        if is_last_try:
            self._answers.discard([question.digest])
            raise question.failure()
        self._answers.ask_again(question.digest, counts=True)
        return mending_note(flaws)
