"""Reading a chat completion, as the various servers write one."""

import msgspec

from goodcall.models.language.exchange import MAX_ANSWER_TOKENS, ModelReply, count_tokens
from goodcall.models.language.failures import ModelError

_SMALLEST_WINDOW = 1024
_MOST_CHARACTERS_A_TOKEN = 6
_WINDOW_SLACK = 8


class _Part(msgspec.Struct):
    type: str = "text"
    text: object = None


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    reasoning_content: object = None
    reasoning: object = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message | None = None
    finish_reason: str | None = None
    error: object = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    total_tokens: int | None = None


class Completion(msgspec.Struct):
    choices: list[_Choice] = []
    usage: _Usage | None = None
    error: object = None

    @property
    def reported_error(self) -> object:
        """An error that came after the server had sent its status of 200."""
        return self.error or next((choice.error for choice in self.choices if choice.error), None)


def parse_completion(body: str) -> Completion:
    try:
        completion = msgspec.json.decode(body, type=Completion)
    except (ValueError, RecursionError):
        completion = Completion()
    if not (completion.reported_error or (completion.choices and completion.choices[0].message)):
        raise ModelError("bad_answer", "the server's reply is not a chat completion. Check model.url.")
    return completion


def reply_in(completion: Completion, sent: str) -> ModelReply:
    """Returns the answer to the text `sent`, unless the server refused it or cut either of them."""
    choice, usage = completion.choices[0], completion.usage or _Usage()
    message = choice.message or _Message()
    if message.refusal or choice.finish_reason == "content_filter":
        raise ModelError("refused", "the model declined to answer")
    if _was_cut(sent, usage.prompt_tokens or 0):
        raise ModelError(
            "too_large",
            f"the server read only {usage.prompt_tokens:,} of about {count_tokens(sent):,} tokens. Raise its context "
            "window (for Ollama, OLLAMA_CONTEXT_LENGTH=16384), or lower model.batch_turns.",
        )
    if choice.finish_reason == "length":
        raise ModelError(
            "too_large",
            f"the model ran out of room before its answer ended (at most {MAX_ANSWER_TOKENS:,} tokens). "
            "Raise the server's context window, or choose a model that thinks less.",
        )
    return ModelReply(_text(message), usage.total_tokens)


def _text(message: _Message) -> str:
    content = message.content or ""
    if isinstance(content, list):
        content = "".join(part.text for part in content if part.type == "text" and isinstance(part.text, str))
    # With a schema, LM Studio files a reasoning model's whole answer under its thoughts.
    texts = (content, message.reasoning_content, message.reasoning)
    return next((text for text in texts if isinstance(text, str) and text.strip()), "")


def _was_cut(sent: str, read: int) -> bool:
    """Whether the server dropped part of the prompt, which Ollama does in silence."""
    if read < _SMALLEST_WINDOW - _WINDOW_SLACK:
        return False
    words = " ".join(sent.split())
    fills_a_window = abs(read - (1 << (read + _WINDOW_SLACK).bit_length() - 1)) <= _WINDOW_SLACK
    return read < len(words) / _MOST_CHARACTERS_A_TOKEN or (fills_a_window and read < 0.8 * count_tokens(words))
