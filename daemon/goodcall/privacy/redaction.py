"""Replacing secrets with markers, before any text is stored, logged or sent to a model."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from goodcall.outcome import OutcomeCommit, OutcomeRequest
from goodcall.privacy.loose_secrets import find_loose
from goodcall.privacy.named_secrets import find_named
from goodcall.privacy.secret_names import find_names
from goodcall.privacy.secret_patterns import CREDENTIALS, MIN_KEY_LENGTH, PATTERNS, VENDOR_KEYS, SecretPattern
from goodcall.privacy.secret_values import looks_random
from goodcall.turn import AgentMove, Span, Turn

REDACTION = re.compile(r"\[REDACTED-[A-Z0-9-]{1,40}\]")

# A marker can uncover a secret that was glued to the one it replaced, so text is searched again until it is clean.
_MAX_PASSES = 4
_LONGEST_SUBJECT = 300
# How much of a rejected match is searched again, for the likes of `secret: password: hunter2`.
_RESCAN_LENGTH = 32
_MIN_WORDS_PER_MARKER = 3
_VENDOR_HINTS = {hint for pattern in VENDOR_KEYS for hint in pattern.hints}
_CONTEXT_HINTS = {hint for pattern in PATTERNS if pattern not in VENDOR_KEYS for hint in pattern.hints}
_BETWEEN_TEXTS = "\n\0\n"  # no secret or name reaches across it


class Secret(NamedTuple):
    start: int
    end: int
    kind: str

    @property
    def marker(self) -> str:
        return f"[REDACTED-{self.kind}]"


def find_secrets(text: str) -> list[Secret]:
    """The secrets in `text`, sorted and disjoint. Those that overlap become one."""
    names = sorted(find_names(text))
    formatted = find_formats(text, PATTERNS)
    marked = _merged([*formatted, *(Secret(*span, "SECRET") for span in find_named(text, names))])
    # The edges that a format or the syntax gives are better than those of a run of characters.
    ends = [secret.end for secret in marked]
    loose = [
        Secret(start, end, "SECRET")
        for start, end in find_loose(text, names)
        if (index := bisect_right(ends, start)) == len(marked) or marked[index].start >= end
    ]
    return _merged([*marked, *loose])


def find_formats(text: str, patterns: Sequence[SecretPattern] = CREDENTIALS) -> list[Secret]:
    """As `find_secrets`, by `patterns` alone. It suits a branch or a remote, whose name may well look random."""
    present = _hints_in(text)
    searched = (pattern for pattern in patterns if not present.isdisjoint(pattern.hints))
    return _merged([secret for pattern in searched for secret in _search(pattern, text)])


def _merged(found: list[Secret]) -> list[Secret]:
    merged: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(secret.end, merged[-1].end))
        else:
            merged.append(secret)
    return merged


def redact(text: str) -> str:
    """`text` with `[REDACTED-KIND]` in place of each secret. Redacting it again changes nothing."""
    return _redact(text, find_secrets)[0]


def redact_with_spans(text: str, spans: tuple[Span, ...]) -> tuple[str, tuple[Span, ...]]:
    """As `redact`, and where the sorted, disjoint `spans` then lie."""
    return _redact(text, find_secrets, spans)


def redact_turn(turn: Turn) -> Turn:
    """`turn` with no secret left in it, and its pastes still marking the same words."""
    text, pastes = redact_with_spans(turn.text, turn.pastes)
    # The agent's side is nearly always clean, and one search of all its parts costs far less than one of each.
    agent_texts = (turn.agent.words, *turn.agent.actions, turn.reply)
    is_agent_clean = not (any(agent_texts) and find_secrets(_BETWEEN_TEXTS.join(agent_texts)))
    return replace(
        turn,
        text=text,
        pastes=pastes,
        agent=turn.agent if is_agent_clean else _redact_move(turn.agent),
        reply=turn.reply if is_agent_clean else redact(turn.reply),
        branch=turn.branch and _redact_label(turn.branch),
        remote=turn.remote and _redact_remote(turn.remote),
    )


def redact_outcome(
    commits: Sequence[OutcomeCommit], requests: Sequence[OutcomeRequest]
) -> tuple[tuple[OutcomeCommit, ...], tuple[OutcomeRequest, ...]]:
    """Subjects and titles are cut only once redacted, since half a secret would not be found."""
    return (
        tuple(replace(it, subject=redact(it.subject)[:_LONGEST_SUBJECT]) for it in commits),
        tuple(
            replace(it, url=redact(it.url), title=it.title and redact(it.title)[:_LONGEST_SUBJECT]) for it in requests
        ),
    )


def _redact_move(move: AgentMove) -> AgentMove:
    return AgentMove(redact(move.words), tuple(map(redact, move.actions)))


def is_entangled(text: str) -> bool:
    """Whether a redacted quote may still give a secret away, or has lost its meaning along with its secrets."""
    if find_secrets(text) or any(map(_is_unknown_key, re.findall(r"[A-Za-z0-9+_=-]{24,}", text))):
        return True
    pieces = REDACTION.split(text)
    if len(pieces) == 1:
        return False
    if any(_is_fragment(piece[:80]) for piece in pieces[1:]):
        return True
    if any(_is_fragment(piece[:-81:-1], backwards=True) for piece in pieces[:-1]):
        return True
    # Chinese and Japanese have no spaces: two of their characters count as a word.
    words = re.findall(r"[\u3040-\u9fff]{2}|[^\W\d_]+", " ".join(pieces))
    return len(words) < _MIN_WORDS_PER_MARKER * (len(pieces) - 1)


def _is_unknown_key(run: str) -> bool:
    """Random and not plain hexadecimal, as git hashes and UUIDs are."""
    return looks_random(run) and not re.search(r"(?:[0-9a-fA-F]-?){24}", run[:200])


def _is_fragment(beside: str, backwards: bool = False) -> bool:
    """Whether the text that leads away from a marker begins with what could be more of the secret."""
    glued = r"[A-Za-z0-9]|[_+*!#$%^~.-]{1,3}[A-Za-z0-9]|…[A-Za-z0-9]"
    if re.match(glued, beside):
        return True
    neighbour = re.match(r"\s+([A-Za-z0-9+/_-]+)", beside)
    return neighbour is not None and looks_random(neighbour[1][::-1] if backwards else neighbour[1])


def _redact_remote(remote: str) -> str:
    """A marker in front of the host would stop the URL from parsing, so a login is removed instead."""
    without_login = re.sub(r"^([\w+.-]++://)(?!git@)[^/]*@|^[^/@:]*+:[^/@]*+@(?=[^/]*:)", r"\1", remote)
    return _redact_label(without_login)


@lru_cache(maxsize=64)
def _redact_label(label: str) -> str:
    return _redact(label, find_formats)[0]


def _hints_in(text: str) -> set[str]:
    lowered = text.lower()
    present = {hint for hint in _CONTEXT_HINTS if hint in lowered}
    # Most hints are vendors' prefixes, and only long words need to be searched for those.
    if long_words := " ".join([word for word in lowered.split() if len(word) >= MIN_KEY_LENGTH]):
        present.update([hint for hint in _VENDOR_HINTS if hint in long_words])
    return present


@cache
def _compiled(regex: str) -> re.Pattern[str]:
    return re.compile(regex, re.ASCII)


def _search(pattern: SecretPattern, text: str) -> Iterator[Secret]:
    regex = _compiled(pattern.regex)
    group = regex.groupindex.get("secret", 0)
    position = 0
    while match := regex.search(text, position):
        start, position = match.start(group), match.end()
        if start < 0:
            continue
        if pattern.accepts is None or pattern.accepts(match):
            yield Secret(start, match.end(group), pattern.kind)
        elif group:
            position = max(start, match.start() + 1, position - _RESCAN_LENGTH)


def _redact(
    text: str, find: Callable[[str], list[Secret]], pastes: tuple[Span, ...] = ()
) -> tuple[str, tuple[Span, ...]]:
    for _ in range(_MAX_PASSES):
        secrets = find(text)
        if not secrets:
            break
        kept_from = [0, *(secret.end for secret in secrets)]
        pieces = [text[start : secret.start] + secret.marker for start, secret in zip(kept_from, secrets, strict=False)]
        text = "".join(pieces) + text[kept_from[-1] :]
        pastes = _move_pastes(pastes, secrets)
    return text, pastes


def _move_pastes(pastes: tuple[Span, ...], secrets: list[Secret]) -> tuple[Span, ...]:
    """Where the pastes lie once `secrets` are markers. A secret across a paste's edge becomes part of the paste."""
    ends = [secret.end for secret in secrets]
    growth = [0, *accumulate(len(secret.marker) - (secret.end - secret.start) for secret in secrets)]

    def moved(offset: int, is_end: bool) -> int:
        index = bisect_right(ends, offset)
        if index < len(secrets) and secrets[index].start < offset:
            return ends[index] + growth[index + 1] if is_end else secrets[index].start + growth[index]
        return offset + growth[index]

    spans: list[Span] = []
    for old_start, old_end in pastes:
        start, end = moved(old_start, is_end=False), moved(old_end, is_end=True)
        if spans and start < spans[-1][1]:
            start = spans.pop()[0]
        spans.append((start, end))
    return tuple(spans)
