"""The one door to the user's language model: consent, budget, the call itself and the check of its answer."""

import importlib
import secrets
from collections.abc import Callable, Iterable

from goodcall import clock
from goodcall.config import LiveConfig
from goodcall.locations import Locations
from goodcall.models.language import choice
from goodcall.models.language.exchange import (
    CallLimits,
    ModelReply,
    ModelRequest,
    T,
    count_tokens,
    read_answer,
    strict_schema,
)
from goodcall.models.language.failures import ModelError
from goodcall.models.language.question import Question, mending_note
from goodcall.models.language.usage import Usage
from goodcall.models.language.viewers import Viewer, background_viewer
from goodcall.protocol.model import Estimate
from goodcall.settings import ModelSettings

__all__ = ["Estimate", "Gateway", "ModelError"]

TYPICAL_ANSWER_TOKENS = 800


class Gateway:
    """Thread-safe, and usable from several processes at once."""

    def __init__(self, locations: Locations, config: LiveConfig) -> None:
        self._config = config
        self._closed = False
        self.usage = Usage(locations)

    @property
    def settings(self) -> ModelSettings:
        return self._config.current().model

    @property
    def configured(self) -> bool:
        return self.settings.backend != "none"

    def require(self) -> ModelSettings:
        model = self.settings
        if model.backend == "none":
            raise ModelError("not_configured", "no language model is chosen. Choose one with: goodcall model use")
        return model

    def describe(self) -> str:
        """Which model, and whose: "sonnet through claude (Anthropic)"."""
        return choice.describe_model(self.settings)

    @property
    def viewer(self) -> Viewer | None:
        return background_viewer(self.settings)

    def estimate(self, texts: Iterable[str]) -> Estimate:
        """The cost of one call for each text, which should be that call's system text and prompt together."""
        costs = [count_tokens(text) + TYPICAL_ANSWER_TOKENS for text in texts]
        return Estimate(len(costs), sum(costs), *self.usage.today().left(self.settings))

    def ask(
        self,
        purpose: str,
        system: str,
        prompt: str,
        answer: type[T],
        *,
        turn_ids: Iterable[str] = (),
        cancelled: Callable[[], bool] | None = None,
    ) -> T:
        """One call, with no retry. The caller has redacted `prompt` and checked `may_see` for all that is in it.

        `system` holds none of the user's text: it may appear in a command line. `answer` has no dict or tuple
        of fixed length in it, which strict schemas cannot express. `purpose` and `turn_ids` go in the sent list.
        """
        model = self.require()
        limits = CallLimits(model.timeout_seconds, lambda: self._closed or bool(cancelled and cancelled()))
        limits.check()
        call, charged = secrets.token_hex(6), count_tokens(system + prompt) + TYPICAL_ANSWER_TOKENS
        record = {"call": call, "ts": clock.stamp(), "purpose": purpose, "model": choice.describe_model(model)}
        self.usage.begin_call(model, charged, record | {"characters": len(prompt), "turns": list(turn_ids)})
        used = charged
        try:
            reply = send(model, ModelRequest(system, prompt, strict_schema(answer)), limits)
            used = reply.tokens or count_tokens(system + prompt + reply.text)
            result = read_answer(reply.text, answer)
        except ModelError as error:
            self.usage.end_call(model, call, charged, used, error)
            raise
        self.usage.end_call(model, call, charged, used, None)
        return result

    def ask_checked(
        self,
        question: Question[T],
        *,
        cancelled: Callable[[], bool] | None = None,
        before_call: Callable[[], None] = lambda: None,
    ) -> T:
        """Asks until the answer passes the question's check, telling the model what to mend."""
        prompt = question.marked_prompt
        for tries_left in reversed(range(question.tries)):
            before_call()
            answer = self.ask(
                question.purpose,
                question.instructions,
                prompt,
                question.answer,
                turn_ids=dict.fromkeys(question.turn_ids),
                cancelled=cancelled,
            )
            flaws = question.flaws_of(answer)
            if not flaws or (question.accept_flawed and not tries_left):
                return answer
            prompt = f"{question.marked_prompt}\n\n{mending_note(flaws, answer)}"
        raise question.failure()

    def close(self) -> None:
        """Cancels the calls in progress, and any later one."""
        self._closed = True


def send(model: ModelSettings, request: ModelRequest, limits: CallLimits) -> ModelReply:
    # Loaded on first use, so that a daemon with no model carries no HTTP or TLS code.
    reply: ModelReply = importlib.import_module(f"{__package__}.backends.{model.backend}").send(model, request, limits)
    return reply
