"""One request of a job, and the check that its answer has to pass."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic

import msgspec

from goodcall.job_mark import request_name
from goodcall.models.language.exchange import T, strict_schema
from goodcall.models.language.failures import ModelError

_MOST_FLAWS = 20
_LONGEST_FLAW = 400


@dataclass(frozen=True)
class Question(Generic[T]):
    purpose: str  # a word or two, for the user and for the list of calls
    instructions: str  # holds none of the user's text: it may appear in a command line
    prompt: str  # already redacted
    answer: type[T]  # with no dict or tuple of fixed length in it, which strict schemas cannot express
    turn_ids: Sequence[str] = ()  # the indexed turns that the prompt draws on
    check: Callable[[T], Iterable[str]] | None = None  # gives a sentence for each thing that the model must mend
    tries: int = 2
    accept_flawed: bool = False  # return the last try even if it fails the check, for a caller that drops the bad parts

    @property
    def digest(self) -> str:
        """The same for the same question, whenever it is asked."""
        asked = [self.instructions, self.prompt, strict_schema(self.answer)]
        return hashlib.sha256(json.dumps(asked).encode()).hexdigest()

    @property
    def marked_prompt(self) -> str:
        """The prompt with goodcall's mark, since a back end may save it as if the user had typed it."""
        name = request_name(self.digest)
        if self.prompt.startswith('{"') and self.prompt.endswith("}"):
            return f'{self.prompt[:-1]},"request":"{name}"}}'
        return f"{name}\n{self.prompt}"

    def flaws_of(self, answer: T) -> list[str]:
        flaws = dict.fromkeys(self.check(answer)) if self.check else {}
        return [flaw[:_LONGEST_FLAW] for flaw in flaws][:_MOST_FLAWS]

    def failure(self) -> ModelError:
        return ModelError("bad_answer", f"the model's answer ({self.purpose}) still failed its checks after mending")


def mending_note(flaws: Sequence[str], earlier: msgspec.Struct | None = None) -> str:
    """Tells the model what to mend. `earlier` is its answer, for a model that no longer has it."""
    shown = f"Your earlier answer:\n{msgspec.json.encode(earlier).decode()}\n" if earlier else ""
    listed = "".join(f"- {flaw}\n" for flaw in flaws)
    return f"{shown}The answer was not accepted. Mend this, and give the whole answer again:\n{listed}"
