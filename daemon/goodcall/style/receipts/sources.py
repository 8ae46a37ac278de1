"""Source rejection: words that came from a command, an instruction file or our own output prove nothing."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable

from goodcall.style.receipts.sentences import CUT
from goodcall.style.receipts.wordruns import Words, runs_of, share_within, words_of
from goodcall.turn import Turn

_COMMAND = "a slash command"
_SPOKEN = "a voice mode, whose model may have chosen the words"
_KNOWN_FILE = "an instruction file, a memory file or an earlier audit"

_COPIED_SHARE = 0.7
_FEWEST_WORDS_COPIED = 4
# People type a short request again word for word. A longer match with a quote of ours is taken for a paste.
_FEWEST_WORDS_PASTED = 8
_SLASH_COMMAND = re.compile(r"\s*+/[A-Za-z][\w:-]{0,80}+(?:\s|\Z)")
_OUR_SHAPES = re.compile(
    r"(?im)passed the receipts gate|distinct sessions? · confidence|\d sessions · (?:high|medium)"
    r"|made by goodcall on |separate sessions (?:on|between) \d{4}|\d{4}-\d\d-\d\d: “|why it passed:"
    r"|— dropped: |\[[\w-]{1,12} \d{4}-\d\d-\d\d\] [\"“]|<!-- (?:goodcall|emulo|ditto)\b|^### \d{4}-\d\d-\d\d — "
    r"|^\W{0,8}(?:your working style|reasoning type|how to work with me|anti-patterns i reject|you keep saying)"
    r"(?:[^\w\n]{0,8}$|\*{0,2}:)|^\W{0,8}your rules — "
    r"|^contents of \S{0,300}(?:CLAUDE|AGENTS|GEMINI|MEMORY|feedback_[\w-]{1,80})\.md"
    r"|^#{1,2} (?:CLAUDE|AGENTS|GEMINI|MEMORY)\.md|^ {0,4}type: feedback$|\]\(feedback_[\w-]{1,80}\.md\)"
)
_RECEIPT_LINE = re.compile(r"\[([\w-]{1,12}) \d{4}-\d\d-\d\d\\?\]\W{0,3}[\"“](.*)")
_TAG = re.compile(r"</?[a-z][^<>\n]{0,200}+>")
_SENTENCE_END = re.compile(r"[.!?:]\s| — ")


class Sources:
    def __init__(self, known_texts: Iterable[str]) -> None:
        self._runs: set[int] = set()
        self._sentences: set[Words] = set()
        self._quoted_from: dict[Words, set[str]] = defaultdict(set)  # by the first characters of a session's id
        self._shaped: dict[str, bool] = {}
        for text in known_texts:
            self._learn(html.unescape(_TAG.sub("", text)))

    def source_of(self, turn: Turn, quote: str) -> str | None:
        """Where `quote` came from, or None if the user composed it."""
        if turn.via == "command_args" or _SLASH_COMMAND.match(turn.text):
            return _COMMAND
        if turn.via == "spoken":
            return _SPOKEN
        if turn.id not in self._shaped:
            self._shaped[turn.id] = bool(_OUR_SHAPES.search(turn.text))
        if self._shaped[turn.id]:
            return _KNOWN_FILE
        words = words_of(quote.replace(CUT, " "))
        if sessions := self._quoted_from.get(words):
            if any(map(turn.session.startswith, sessions)):
                return None
            if len(words) >= _FEWEST_WORDS_PASTED or quote.startswith(('"', "“")):
                return _KNOWN_FILE
        copied = words in self._sentences or share_within(words, self._runs) >= _COPIED_SHARE
        return _KNOWN_FILE if copied else None

    def _learn(self, text: str) -> None:
        prose = []
        for line in filter(str.strip, text.splitlines()):
            if receipt := _RECEIPT_LINE.search(line):
                self._quoted_from[words_of(receipt[2])].add(receipt[1])
            else:
                prose.append(line)
        self._runs |= runs_of(words_of(" ".join(prose)))
        sentences = (words_of(part) for line in prose for part in (line, *_SENTENCE_END.split(line)))
        self._sentences.update(words for words in sentences if len(words) >= _FEWEST_WORDS_COPIED)
