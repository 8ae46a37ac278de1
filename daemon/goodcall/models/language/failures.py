"""Why a call to the model failed, in our own words: a provider's message may echo the prompt."""

from typing import Literal

from goodcall.errors import GoodcallError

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
        self.details = {"cause": cause}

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
    "unavailable": ("connect", "error sending request", "high demand", "overloaded"),
}
_BY_STATUS: dict[int, Cause] = {401: "logged_out", 402: "quota", 403: "logged_out", 413: "too_large", 429: "quota"}


def provider_failure(
    who: str, said: str, *, status: int | None = None, login_hint: str, retry_after: float | None = None
) -> ModelError:
    """Tells the cause from an HTTP status and from what the provider `said`, which goes no further."""
    said = said[:4000].lower()
    cause = _BY_STATUS.get(status or 0) or next(
        (cause for cause, signs in _SIGNS.items() if any(sign in said for sign in signs)), None
    )
    if cause is None and status and (status >= 500 or status == 404):
        cause = "unavailable"
    code = f" (HTTP {status})" if status else ""
    messages = {
        "too_large": f"the request is too long for the context window of {who}",
        "quota": f"{who} reports a usage or rate limit{code}",
        "logged_out": f"{who} did not accept the login{code}. {login_hint}",
        "unavailable": f"{who} knows no such model or address{code}"
        if status == 404
        else f"{who} is not reachable, or not serving{code}",
        "refused": f"{who} refused the request{code}",
    }
    return ModelError(cause or "refused", messages[cause or "refused"], retry_after=retry_after)
