"""The bounded part of a turn that the models read, and what passes between the screen and its child process."""

import msgspec

from goodcall.capture.screen.language import is_foreign, word_count
from goodcall.moments.judgment import Assessment
from goodcall.turn import Turn

_HEAD, _TAIL = 2400, 800
_AGENT_TAIL = 800
_REPLY_HEAD = 240
_FEWEST_WORDS = 4
_FEWEST_WORDS_TO_ASK = 6


class Passage(msgspec.Struct, frozen=True):
    words: str
    via: str = "prompt"
    agent_words: str = ""
    has_paste: bool = False
    reply: str = ""  # the opening of the agent's answer


class ScreenRequest(msgspec.Struct):
    passages: list[Passage]
    use_encoder: bool


def passage_of(turn: Turn) -> Passage:
    words = turn.own_words
    if len(words) > _HEAD + _TAIL:
        words = f"{words[:_HEAD]}\n{words[-_TAIL:]}"
    before, reply = turn.agent.words[-_AGENT_TAIL:], turn.reply[:_REPLY_HEAD]
    return Passage(_tidy(words), turn.via, _tidy(before), bool(turn.pastes), _tidy(reply))


def settled_without_model(passage: Passage) -> Assessment | None:
    """The verdict on a passage that is foreign or too short to hold a reason."""
    words = word_count(passage.words)
    if is_foreign(passage.words):
        return Assessment("unsupported", worth_asking=words >= _FEWEST_WORDS_TO_ASK)
    return Assessment("none") if words < _FEWEST_WORDS else None


def _tidy(text: str) -> str:
    return text.encode(errors="replace").decode().replace("’", "'")  # a lone surrogate cannot be sent as JSON
