"""Sentences about software for the parser to learn from: a corpus's turns, and the comments of Python sources."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

from goodcall.moments.wording.reading.tokens import parser_words, tokenize
from goodcall.moments.wording.spans import sentences
from goodcall.privacy.leaks import LeakContext
from goodcall.turn import Turn
from training.corpus import Example, read_made_up

Sentence = tuple[str, ...]

_LONGEST = 60  # words
_COMMENT = re.compile(r"(?:^ *# [^\n]*\n)+", re.MULTILINE)
_SPOKEN = re.compile(r"(?i)\b(?:we|you|i|because|since|should|otherwise|instead|so|but|don't|would|why)\b|\?")
_NOT_PROSE = re.compile(r"[=<>{}\[\]|\\]|(?i:copyright|licen[sc]e)")
_ORDER = r"(?:we (?:can|should|could|need to|must) |(?=(?:add|use|remove|keep|make|move|skip|check|drop|store) ))"
# Comments seldom ask or propose, and people at a prompt do little else.
_RECASTS = (
    (
        re.compile(rf"(?i)^{_ORDER}(.*?)\.?$"),
        (
            r"can we \1?", r"could we just \1?", r"shouldn't we \1?", r"why not \1?", r"why don't we \1?",
            r"let's \1", r"don't \1", r"I think we should \1", r"maybe \1", r"I'd rather \1", r"no need to \1",
            r"I don't think we need to \1", r"can you \1", r"would it be better to \1?", r"why do we \1?",
            r"I wonder if we could \1", r"what if we \1?", r"do we really need to \1?", r"please \1",
        ),
    ),
    (
        re.compile(r"(?i)^(this|that|it|the \w+(?: \w+)?) (is|are|would|should) (?!not)(.*?)\.?$"),
        (r"\2n't \1 \3?", r"why \2 \1 \3?", r"\2 \1 \3?", r"\1 \2 \3, right?", r"I think \1 \2 \3"),
    ),
    (re.compile(r"(?i)^(this|that|it|the \w+) will (?!not)(.*?)\.?$"), (r"won't \1 \2?", r"will \1 \2?")),
)  # fmt: skip


def spoken(examples: Sequence[Example]) -> tuple[list[Sentence], list[Sentence]]:
    """What the people say, and what their agents say."""
    own = _distinct(example.passage.words for example in examples)
    return own, _distinct(example.passage.agent_words.replace("*", "") for example in examples)


def made_up() -> list[Sentence]:
    return _distinct(example.passage.words for example in read_made_up())


def commented(folders: Iterable[Path], most: int) -> list[Sentence]:
    """The comments that sound most like speech, some of them recast as questions and proposals."""
    random = Random(0)
    found = sorted({text for folder in folders for path in folder.rglob("*.py") for text in _comments(path)})
    random.shuffle(found)
    found.sort(key=lambda text: not _SPOKEN.search(text))
    return _distinct(_recast(text, random) for text in found[:most])


def _comments(path: Path) -> Iterator[str]:
    for block in _COMMENT.findall(path.read_text("utf8", errors="replace")):
        for text in re.split(r"(?<=[a-z][.?]) (?=[A-Z])", " ".join(block.replace("#", " ").split())):
            if len(text.split()) > 5 and not _NOT_PROSE.search(text):
                yield text[0].lower() + text[1:]


def _recast(text: str, random: Random) -> str:
    for shape, recasts in _RECASTS:
        if (match := shape.match(text)) and random.random() < 0.6:
            return match.expand(random.choice(recasts))
    return text


def _distinct(texts: Iterable[str]) -> list[Sentence]:
    found = (tuple(words) for text in texts for words in _split(text))
    return list(dict.fromkeys(words for words in found if 2 < len(words) <= _LONGEST and _is_prose(words)))


def _split(text: str) -> Iterator[list[str]]:
    turn = Turn(id="", host="", session="", file="", line=0, ts="", text=text)
    context = LeakContext.for_turn(turn, anonymized=True, repo=None, never_mention=())
    return (parser_words(tokenize(text, span, context)) for span in sentences(turn))


def _is_prose(words: Sentence) -> bool:
    return sum(word[0].isalpha() for word in words) > 0.65 * len(words)
