"""Requests to an OpenAI-compatible server, made in a child process.

The client library takes a second and 50 MB to load, so the daemon never does. Ending the child cancels a request,
and hanging up also tells a local server to stop generating.
"""

import contextlib
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import msgspec

from goodcall.models.child import Child, ChildError
from goodcall.models.language.exchange import POLL_SECONDS, CallLimits
from goodcall.models.language.failures import Cause, ModelError

_IDLE_SECONDS = 10  # long enough to serve the next batch of a backlog


class WebRequest(msgspec.Struct):
    url: str
    path: str
    key: str | None
    body: dict[str, Any] | None = None  # None for a GET


class Response(msgspec.Struct):
    status: int
    body: str
    retry_after: float | None


class NoResponse(msgspec.Struct):
    cause: Cause
    message: str


class WebResult(msgspec.Struct):
    response: Response | None = None
    failure: NoResponse | None = None


_resting: list[Child[WebResult]] = []  # each caller takes its own, so that cancelling one call ends no other


def fetch(request: WebRequest, limits: CallLimits) -> Response:
    child = Child(f"{__package__}.web_worker", WebResult, _IDLE_SECONDS)
    with contextlib.suppress(IndexError):
        child = _resting.pop()
    with ThreadPoolExecutor(1, "model-request") as thread:
        call = thread.submit(child.call, request, limits.seconds + 1)
        try:
            while wait([call], POLL_SECONDS).not_done:
                limits.check()
            outcome = call.result()
        except ChildError as error:
            raise ModelError("unavailable", f"cannot make a request. {error}") from None
        finally:
            while not call.done():  # a child that is only now starting outlives the first try
                child.close()
                wait([call], POLL_SECONDS)
            _resting.append(child)
    if outcome.failure:
        raise ModelError(outcome.failure.cause, outcome.failure.message)
    assert outcome.response
    return outcome.response
