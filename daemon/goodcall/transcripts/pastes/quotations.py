"""Text that is plainly not the user's: fenced, quoted, copied from the agent, or printed by goodcall."""

import re
from collections.abc import Iterator

from goodcall.transcripts.pastes.lines import Paragraph
from goodcall.turn import Span

_FENCE = re.compile(r"`{3,}+|^~{3,}+", re.MULTILINE)
_LANGUAGE = re.compile(r"[a-z]{1,12}\r?\n")
_QUOTED_LINE = re.compile(r"^ {0,3}(?:>(?![=>])|▎)[^\n]*+", re.MULTILINE)
_IN_QUOTES = re.compile(r'"""(?>[^"]|"(?!""))*+"""|"[^"]*+"|“[^“”]*+”')
_QUOTATION_WORDS = 12
_SHORTEST_ECHO = 40
_MARKUP = re.compile(r"[\W_]++")
_SENTENCE = re.compile(r"(?>[^.?!:]|[.?!:](?!\s))++[.?!:]?")
_OUR_LINE = re.compile(r"^[^\n]{0,20}📌 Captured judgment[^\n]*+", re.MULTILINE)
_OUR_OUTLINE = re.compile(
    r"^(?:(?:- [^\n]*+\n)? {2,40}↪ |[-•] \*{0,2}Session summary\b)[^\n]*+(?>\n  [^\n]*+)*+", re.MULTILINE
)
_OUR_HINTS = ("audit style", "receipts gate", "Working Style", "orking style", "goodcall", "Judgment evidence")
_OUR_HEADING = re.compile(
    r"^[^\w\n]{0,12}(?:(?:goodcall )?audit style [—·]|Passed the receipts gate|(?:Your |My )?Working [Ss]tyle\W{0,9}$)"
    r"|^(?:📌|#) Judgment evidence\b|<!-- goodcall",
    re.MULTILINE,
)


def fences(text: str) -> Iterator[Span]:
    opening, nested = None, 0
    for fence in _FENCE.finditer(text) if "```" in text or "~~~" in text else ():
        if opening is None:
            opening = fence
        elif not fence[0].startswith(opening[0]):
            continue
        elif _LANGUAGE.match(text, fence.end()):
            nested += 1
        elif nested:
            nested -= 1
        else:
            yield opening.start(), fence.end()
            opening = None
    # A lone fence in the middle of a short sentence is only being talked about.
    if opening and (text.find("\n", opening.end()) >= 0 or text[opening.end() : opening.end() + 1].strip()):
        yield opening.start(), len(text)


def quotes(text: str) -> Iterator[Span]:
    """Quoted lines, and whole sentences in quotation marks. A quoted name or phrase is part of the user's sentence."""
    for line in _QUOTED_LINE.finditer(text):
        yield line.span()
    for quote in _IN_QUOTES.finditer(text):
        if quote[0].count(" ") + 1 >= _QUOTATION_WORDS and not text[quote.start() - 1 : quote.start()].isalnum():
            yield quote.span()


def repeated_agent_words(paragraphs: list[Paragraph], agent_words: str) -> Iterator[Span]:
    """Lines and sentences that the agent has just said. The screen showed them without their markup."""
    lines = [line for paragraph in paragraphs for line in paragraph if len(line.text) >= _SHORTEST_ECHO]
    said = ""
    for line in lines if agent_words else ():
        for sentence in _SENTENCE.finditer(line.text):
            # Folding a long reply is slow, and a sentence that shares few words with it cannot come from it.
            words = sentence[0].split()[1:9]
            if len(sentence[0]) >= _SHORTEST_ECHO and sum(word in agent_words for word in words) >= len(words) - 1:
                said = said or _folded(agent_words)
                if (folded := _folded(sentence[0].lstrip("0123456789. "))) and folded in said:
                    yield line.start + sentence.start(), line.start + sentence.end()


def goodcall_output(text: str) -> Iterator[Span]:
    """Yields our own pasted reports, whose quotes of the user must not count as said again."""
    if "📌" in text:
        yield from (line.span() for line in _OUR_LINE.finditer(text))
    if "↪" in text or "Session summary" in text:
        yield from (outline.span() for outline in _OUR_OUTLINE.finditer(text))
    if any(hint in text for hint in _OUR_HINTS) and (heading := _OUR_HEADING.search(text)):
        last = text.rfind("\n\n", heading.end())
        remark = text[last:].strip() if last >= 0 else ""
        yield heading.start(), last if remark[:1].islower() or remark.endswith("?") else len(text)


def _folded(text: str) -> str:
    return _MARKUP.sub("", text)
