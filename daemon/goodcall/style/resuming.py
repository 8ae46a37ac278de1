"""Lets an interrupted audit go on with the sessions that it began with, so that the model's answers still fit."""

from collections.abc import Callable
from itertools import count

from goodcall import clock
from goodcall.models.jobs.model import Model
from goodcall.style.audit import Audit
from goodcall.style.scope import Begun, ScopeRequest

_FIRST_ANSWER_MINUTES = 60


def begin_or_resume(request: ScopeRequest, model: Model, audit_of: Callable[[Begun | None], Audit]) -> Audit:
    """Returns the unfinished audit that this request began, or a new one. One with no answer is soon given up."""
    asked = [request.project, request.choice, request.window_days, request.again, request.allow_damaged]
    for attempt in count():
        begun = model.remember(f"style audit {asked} {attempt}", Begun, lambda: audit_of(None).scope.begun())
        audit = audit_of(begun)
        is_recent = clock.seconds_since(begun.at) < 60 * _FIRST_ANSWER_MINUTES
        if is_recent or audit.has_answers(model):
            break
    return audit
