"""The named numbers that describe a passage's wording and setting."""

import math
import re
from functools import lru_cache
from itertools import pairwise

from goodcall.capture.screen.cues import CONCESSION, CUES
from goodcall.capture.screen.frames import plain_reasoning
from goodcall.capture.screen.passage import Passage

_CODE = re.compile(r"`[^`\n]{1,200}+`|(?<!\S)(?=\S{0,200}?(?:\w[/_\\]\w|\w\.[a-z]{2,4}\b|[a-z][A-Z]|@\w))\S++")
_TOKEN = re.compile(r"[a-z]++(?:'[a-z]++)?|\d++|[?,.!:(]")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s++|\n++")
_STRETCH_WORDS = 14
_CODE_WORD = "something"
_REPLY_OPENING = 120  # characters; what follows is about the subject, not about the call
_REPLY_GRAM_WEIGHT, _CONCESSION_WEIGHT = 2.6, 2.0
_EXPLAINING = ("because", "since", "purpose", "result", "otherwise")
_OBJECTING = ("refusal", "opens_no", "instead", "leading", "why", "tag")
_FIRST_PERSON = frozenset({"i", "i'm", "i'd", "i'll", "i've", "we", "we're", "we'd", "our", "my", "me", "us", "let's"})
_GLUE = frozenset({"is", "are", "it", "it's", "that", "they", "be", "not", "have", "has", "will", "would", "there"})
_ORDER = re.compile(
    r"(?:(?:ok|okay|yes|yeah|now|also|and|then|so|just)\W{1,3}){0,3}(?:please|let'?s|i want|i'd like|add|update|fix|"
    r"make|create|run|check|review|use|remove|change|write|read|look|commit|push|go|take|give|show|ask|implement)\b"
)


@lru_cache(maxsize=4)
def normalized(text: str) -> str:
    """Lower case, with one word standing for every path, link and identifier."""
    return _CODE.sub(_CODE_WORD, text).lower()


def sentences(text: str) -> list[str]:
    return [sentence for sentence in map(str.strip, _SENTENCE_END.split(text)) if sentence]


def stretches(text: str) -> list[str]:
    """Runs of whole sentences, each about long enough for one point and its reason."""
    runs: list[list[str]] = [[]]
    for sentence in sentences(text):
        if len(runs[-1]) >= _STRETCH_WORDS:
            runs.append([])
        runs[-1] += sentence.split()
    if len(runs) > 1 and len(runs[-1]) < _STRETCH_WORDS // 2:
        runs[-2:] = [runs[-2] + runs[-1]]
    return [" ".join(run) for run in runs]


def tokens(text: str) -> list[str]:
    return ["0" if token.isdigit() else token for token in _TOKEN.findall(text)]


def grams(text: str) -> set[str]:
    """The words and word pairs of a plain text."""
    found: set[str] = set()
    for sentence in sentences(text):
        words = tokens(sentence)
        found.update(words, map(" ".join, pairwise(["^", *words])))
    return found


def signals(passage: Passage) -> dict[str, float]:
    setting = _setting(passage.agent_words, tokens(normalized(passage.words)) if passage.agent_words else [])
    return _wording(passage.words) | setting | {f"via:{passage.via}": 1.0, "paste": float(passage.has_paste)}


def reply_signals(reply: str) -> dict[str, float]:
    """How the agent's reply opens. There are none until it has come."""
    text = normalized(reply)
    found = grams(text[:_REPLY_OPENING])
    named = {f"gram:{gram}": _REPLY_GRAM_WEIGHT / (len(found) + 10) ** 0.5 for gram in found}
    return named | {"concedes": _CONCESSION_WEIGHT} if CONCESSION.search(text) else named


@lru_cache(maxsize=1)  # a short turn is also its own one stretch
def _wording(raw: str) -> dict[str, float]:
    text = normalized(raw)
    words = tokens(text)
    counts = {name: len(cue.findall(text)) for name, cue in CUES.items()}
    found = {f"cue:{name}": math.log1p(min(3, count)) for name, count in counts.items()}
    size = math.log1p(len(words))
    found |= {f"length:{knee}": min(0, size - math.log(knee)) for knee in (12, 25, 50, 100, 300)}
    found["frame"] = float(plain_reasoning(text) is not None)
    explains = any(counts[name] for name in _EXPLAINING)
    objects = any(counts[name] for name in _OBJECTING)
    found |= {"explains": explains, "objects": objects, "explains_and_objects": explains and objects}
    return found | _sentence_kinds(text) | _register(raw, words)


def _sentence_kinds(text: str) -> dict[str, float]:
    """How many words go to questions, to orders and to statements: a reason is nearly always a statement."""
    spent = dict.fromkeys(("question", "order", "statement"), 0)
    for sentence in sentences(text):
        kind = "question" if "?" in sentence[-3:] else "order" if _ORDER.match(sentence) else "statement"
        spent[kind] += len(tokens(sentence))
    total = sum(spent.values()) or 1
    shares = {f"share:{kind}": count / total for kind, count in spent.items()}
    return shares | {f"words:{kind}": math.log1p(min(count, 60)) / 2 for kind, count in spent.items()}


def _register(raw: str, words: list[str]) -> dict[str, float]:
    """Marks of logs and of a review bot's prose, for the pastes that were not recognised as such."""
    total, visible = len(words) + 5, "".join(raw.split())
    personal = sum(word in _FIRST_PERSON for word in words)
    return {
        "first_person": min(1.0, 10 * personal / total),
        "impersonal_and_long": float(not personal and len(words) > 45),
        "code_share": min(1.0, 6 * words.count(_CODE_WORD) / total),
        "symbol_share": min(1.0, 4 * (len(visible) - sum(map(str.isalpha, visible))) / (len(raw) + 20)),
        "glue_share": 3 * sum(word in _GLUE for word in words) / total,
        "lines": math.log(min(raw.count("\n") + 1, 20)) / 2,
    }


def _setting(agent_words: str, words: list[str]) -> dict[str, float]:
    """Whether the turn answers the agent, and how far it only repeats what the agent said."""
    said = tokens(normalized(agent_words))
    if not said:
        return {"agent:silent": 1.0}
    content = {word for word in words if len(word) > 4}
    pairs = set(pairwise(words))
    return {
        "agent:asked": float("?" in said[-30:]),
        "agent:shared_words": 2 * len(content.intersection(said)) / (len(content) + 3),
        "agent:shared_pairs": 2 * len(pairs.intersection(pairwise(said))) / (len(pairs) + 3),
    }
