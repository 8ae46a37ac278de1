"""Where the agent in the conversation is handed a request, and hands back its answer."""

import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import msgspec

from goodcall import clock
from goodcall.errors import UsageError
from goodcall.job_mark import request_name
from goodcall.models.jobs.answers import Answers
from goodcall.models.jobs.pages import Shown
from goodcall.models.jobs.sight import Sight
from goodcall.models.language.question import Question
from goodcall.privacy.redaction import redact
from goodcall.protocol.jobs import Answered, JobRequest, Resume
from goodcall.store.database import Database

LEASE = timedelta(minutes=10)
RUN = "run"  # the kind of a request whose answer is saved for a job that is then run again

_REMEMBERED_DAYS = 7
_MOST_IN_MEMORY = 16
_AGAIN = "Nothing was changed. Send the whole answer again, under the same request name."


@dataclass(frozen=True)
class Answerer:
    """An agent that has offered to answer requests."""

    agent: str
    session: str | None  # its own conversation
    sight: Sight
    output_bytes: int  # the most of a command's output that its host shows
    resume: Resume


@dataclass(frozen=True)
class Lease:
    name: str
    kind: str
    subject: str  # what the request is about, as its kind spells it; never any of the user's text


Settle = Callable[[Lease, object, Answerer], list[str]]
"""Takes a queue's answer, and returns notes for the agent. Raises msgspec.ValidationError, before any change."""


class AnswerNeededError(Exception):
    """Ends a handler with a request for the agent. Not a GoodcallError, so that no fallback swallows it."""

    def __init__(self, request: JobRequest) -> None:
        super().__init__(request.name)
        self.request = request


@dataclass(frozen=True)
class _Out:
    """What is never stored of a request. After a restart the job is run again, which makes it anew."""

    first: JobRequest
    shown: Shown
    turn_ids: Sequence[str]
    input: str


class Desk:
    def __init__(self, database: Database) -> None:
        self._db = database
        self.answers = Answers(database)
        self.lock = threading.RLock()  # held from choosing a request until it is leased
        self._settlers: dict[str, Settle] = {RUN: self._save}
        self._out: dict[str, _Out] = {}

    def serve(self, kind: str, settle: Settle) -> None:
        """Says what takes the answers to one queue's requests."""
        self._settlers[kind] = settle

    def leased(self, kind: str) -> list[str]:
        """Returns the subjects that agents are working on.

        A request counts as abandoned when its lease ends, or when the user has since spoken in that conversation.
        """
        # A lease that ends further off than a new one would was given under a clock that has since been put back.
        sql = """SELECT subject FROM model_leases AS lease
            WHERE kind = ? AND NOT answered AND ends_at > ? AND ends_at <= ?
            AND NOT EXISTS (SELECT 1 FROM turns WHERE turns.session = lease.session AND ts > given_at)"""
        return [subject for (subject,) in self._db.rows(sql, kind, clock.stamp(), _lease_end())]

    def hand_out(
        self,
        to: Answerer,
        question: Question[Any],
        *,
        kind: str,
        subject: str,
        progress: str = "",
        note: str = "",
        items: int = 0,
    ) -> AnswerNeededError:
        """Leases a request, and returns what to raise. A `note` on the question that was just answered goes alone."""
        shown, resume, name = Shown.of(question, note), to.resume, request_name(secrets.token_hex(5))
        is_known = shown.instructions_digest in resume.known
        brief = replace(shown, body=note) if note and is_known and resume.last == question.digest else shown
        parts = brief.parts(to.output_bytes, with_instructions=not is_known)
        first = JobRequest(name, question.purpose, progress, parts[0], 1, len(parts), is_known)
        known = sorted({*resume.known, shown.instructions_digest})
        stored = msgspec.structs.replace(
            resume, input="", known=known, last=question.digest, taken=resume.taken + items
        )
        with self.lock:
            self._db.run(
                "INSERT INTO model_leases (name, kind, subject, agent, ends_at, resume, has_input, session, given_at)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                *(name, kind, subject, to.agent, _lease_end(), msgspec.json.encode(stored), bool(resume.input)),
                *(to.session, clock.stamp()),
            )
            self._out[name] = _Out(first, shown, question.turn_ids, resume.input)
            for oldest in list(self._out)[:-_MOST_IN_MEMORY]:
                del self._out[oldest]
        return AnswerNeededError(first)

    def part(self, to: Answerer, name: str, number: int, *, with_instructions: bool) -> JobRequest:
        """Returns one part of a request that is out, if the agent may still see it."""
        with self.lock:
            self._lease(to, name)
            out = self._out.get(name)
            if out is None or not to.sight.sees_turns(out.turn_ids):
                self._db.run("UPDATE model_leases SET ends_at = '' WHERE name = ?", name)
                raise UsageError(f"{name} is no longer out, and nothing is lost. Run the job's first command again.")
            self._renew(name)
            if with_instructions:
                out = self._out[name] = replace(
                    out, first=msgspec.structs.replace(out.first, repeats_instructions=False)
                )
        parts = out.shown.parts(to.output_bytes, with_instructions=not out.first.repeats_instructions)
        if number > len(parts):
            raise UsageError(f"{name} ends with part {len(parts)}")
        return msgspec.structs.replace(out.first, text=parts[number - 1], part=number, parts=len(parts))

    def take(self, by: Answerer, name: str, text: str) -> Answered:
        """Takes an answer, however late. One that cannot be read raises UsageError, and the request stays out."""
        with self.lock:
            lease, resume, is_answered, has_input = self._lease(by, name)
            if is_answered:
                return Answered([f"{name} was answered already, so nothing was changed."], None, resume.command)
            try:
                notes = self._settlers[lease.kind](lease, _redacted(_decoded(text)), by)
            except (msgspec.DecodeError, RecursionError) as error:
                self._renew(name)
                raise UsageError(f"the answer could not be read: {error}. {_AGAIN}") from None
            self._db.run("UPDATE model_leases SET answered = 1 WHERE name = ?", name)
            out = self._out.pop(name, None)
        if has_input and out is None:
            return Answered([*notes, "The answer is saved, but the job's input is needed again."], None, resume.command)
        return Answered(notes, msgspec.structs.replace(resume, input=out.input if out else ""), resume.command)

    def discard_old(self) -> None:
        self.answers.discard_old()
        self._db.run("DELETE FROM model_leases WHERE ends_at < ?", clock.ago(days=_REMEMBERED_DAYS))

    def _lease(self, to: Answerer, name: str) -> tuple[Lease, Resume, bool, bool]:
        sql = "SELECT kind, subject, resume, answered, has_input FROM model_leases WHERE name = ? AND agent = ?"
        for kind, subject, resume, is_answered, has_input in self._db.rows(sql, name, to.agent):
            return Lease(name, kind, subject), msgspec.json.decode(resume, type=Resume), is_answered, has_input
        raise UsageError("this agent was given no request of that name. Copy it from the request's first line.")

    def _renew(self, name: str) -> None:
        self._db.run("UPDATE model_leases SET ends_at = ? WHERE name = ?", _lease_end(), name)

    def _save(self, lease: Lease, answer: object, by: Answerer) -> list[str]:
        if self.answers.give(lease.subject, msgspec.json.encode(answer)):
            return []
        return ["That answer was not needed: the request had been answered by another, or withdrawn."]


def _lease_end() -> str:
    return clock.stamp(clock.now() + LEASE)


def _decoded(text: str) -> object:
    """Reads the object in `text`, whatever fence or remark surrounds it."""
    start = text.find("{")
    if start < 0 or text.lstrip().startswith("["):
        raise msgspec.DecodeError("expected one JSON object")
    return msgspec.json.decode(text[start : text.rfind("}") + 1 or None].encode(errors="replace"))


def _redacted(value: object) -> object:
    """An agent knows more than it was shown, so its answer may hold a secret."""
    if isinstance(value, dict):
        return {key: _redacted(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_redacted(item) for item in value]
    return redact(value) if isinstance(value, str) else value
