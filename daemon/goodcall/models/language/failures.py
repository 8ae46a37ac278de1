"""Why a call to the model failed, in our own words: a provider's message may echo the prompt."""

import re
from typing import Literal

from goodcall.errors import GoodcallError
from goodcall.protocol.model import ModelFailure

Cause = Literal[
    "not_configured",
    "unavailable",  # no such program, or nothing listens
    "logged_out",
    "quota",  # the provider's limit
    "budget",  # ours
    "too_large",
    "timeout",
    "refused",
    "bad_answer",
    "cancelled",
]
UNCHARGED: tuple[Cause, ...] = ("not_configured", "unavailable", "logged_out", "quota")


class ModelError(GoodcallError):
    code = "model"

    def __init__(self, cause: Cause, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.cause = cause
        self.retry_after = retry_after  # seconds, if the provider named a time
        self.details = ModelFailure(cause)

    @property
    def cost_nothing(self) -> bool:
        return self.cause in UNCHARGED

    @property
    def may_be_the_request(self) -> bool:
        """Whether another, or a smaller, request might succeed."""
        return self.cause in ("too_large", "timeout", "refused", "bad_answer")


_SIGNS: dict[Cause, tuple[str, ...]] = {
    "too_large": ("context length", "context size", "context window", "context_length", "prompt is too long"),
    "quota": ("usage limit", "rate limit", "quota", "hit your limit", "limit reached", "credit balance", " 429"),
    "logged_out": ("not logged in", "/login", "log in again", "sign in again", "unauthorized", "api key", " 401"),
    "unavailable": ("connect", "can't reach", "error sending request", "high demand", "overloaded"),
}
_BY_STATUS: dict[int, Cause] = {401: "logged_out", 402: "quota", 403: "logged_out", 413: "too_large", 429: "quota"}
_FLAGGED = ("moderation", "flagged", "content policy", "content_policy", "content filter", "guardrail")
_NO_SUCH_MODEL = re.compile(
    r"(?:invalid|unknown|unsupported|missing|no such|provide a|not a valid)\W{1,4}model\b|model_not_found"
    r"|\bmodel\b\W{1,4}(?:[^\s,]{1,200} )?(?:is |was )?(?:not found|does not exist|required|missing|not available)"
    r"|\bmodel is not supported|selected model"
)


def provider_failure(
    who: str,
    said: str,
    *,
    status: int | None = None,
    login_hint: str,
    retry_after: float | None = None,
    otherwise: Cause = "refused",
) -> ModelError:
    """Tells the cause from an HTTP status and from what the provider `said`, which goes no further."""
    said, status = said[:4000].lower(), status or 0
    code = f" (HTTP {status})" if status else ""
    if status in (0, 400, 403) and any(sign in said for sign in _FLAGGED):
        return ModelError("refused", f"the moderation of {who} flagged the text{code}")
    cause = _BY_STATUS.get(status) or next(
        (cause for cause, signs in _SIGNS.items() if any(sign in said for sign in signs)), None
    )
    if status == 404 or (cause is None and _NO_SUCH_MODEL.search(said)):
        what = "knows no such model or address" if status == 404 else "needs the name of a model that you may use"
        return ModelError("unavailable", f"{who} {what}{code}. Choose again: goodcall model use BACKEND --name MODEL")
    cause = cause or ("unavailable" if status >= 500 or status == 408 else otherwise)
    messages = {
        "too_large": f"the request is too long for the context window of {who}",
        "quota": f"{who} reports a usage or rate limit{code}",
        "logged_out": f"{who} did not accept the login{code}. {login_hint}",
        "unavailable": f"{who} is not reachable, or not serving{code}",
        "refused": f"{who} refused the request{code}",
    }
    return ModelError(cause, messages[cause], retry_after=retry_after)
