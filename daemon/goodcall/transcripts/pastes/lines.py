"""A turn as paragraphs of lines, and whether a line sounds like someone talking."""

import re
from typing import NamedTuple

_SMALL_WORDS = frozenset(
    """a about after all also an and any are as at be because before but by can can't could did do does don't for from
    has have here how i i'm if in instead is isn't it it's its just let's lets like me more my need no not now of ok on
    only or our please pls should so still than that the then there these they this to too us use want was we what when
    where which why will with would yes you your""".split()  # noqa: SIM905
)
_ADDRESSING = re.compile(
    r"(?i)(?<![\w/.-])(?:i|i'm|i'd|i've|we|we're|let'?s|pls|my|our|(?:can|could|did|do) you|you should)(?![\w/-])"
    r"|^(?:please|why|what|how|fix|don'?t|do not|never|always|stop|no|ok|okay|so|but|also|hmm|yes|yeah)\b[ ,]"
    r"|\w ?[?？]+$|ください"
)
_UNSPACED = re.compile("[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]")
_LOOKED_AT = 400


class Line(NamedTuple):
    start: int
    end: int
    text: str


Paragraph = list[Line]


def paragraphs_of(text: str, position: int = 0) -> list[Paragraph]:
    """Splits `text` at blank lines. `position` is its offset in its turn."""
    paragraphs: list[Paragraph] = [[]]
    for line in text.split("\n"):
        if line.strip():
            paragraphs[-1].append(Line(position, position + len(line), line))
        elif paragraphs[-1]:
            paragraphs.append([])
        position += len(line) + 1
    return [paragraph for paragraph in paragraphs if paragraph]


def is_wordy(text: str) -> bool:
    """Mostly words, in any language, rather than paths, numbers and symbols."""
    text = text[:_LOOKED_AT]
    tokens = text.split()
    words = sum(token.strip('.,!?:;()"').replace("'", "").replace("’", "").isalpha() for token in tokens)
    return 2 * words > len(tokens) or len(_UNSPACED.findall(text)) > 3


def is_sentence(text: str) -> bool:
    tokens = text[:_LOOKED_AT].lower().split()
    small = sum(token.strip(".,!?:") in _SMALL_WORDS for token in tokens)
    return (len(tokens) >= 3 and 5 * small >= len(tokens)) or len(_UNSPACED.findall(text[:_LOOKED_AT])) > 3


def is_personal(text: str) -> bool:
    """Speaks for the user, or to the agent."""
    return not text[:1].isspace() and _ADDRESSING.search(text.rstrip()) is not None and is_wordy(text)
