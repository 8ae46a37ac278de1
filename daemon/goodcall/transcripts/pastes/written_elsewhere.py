"""Prose from another author: a model's answer, a bot's review, a colleague's comment."""

import re
from collections.abc import Iterator

from goodcall.transcripts.pastes.lines import Paragraph, is_personal, is_wordy
from goodcall.turn import Span

_INTRODUCTION = re.compile(
    r"(?i)\b(?:(?:comments?|reviews?|findings?|feedback|response|reply|answer) from [\w@ .-]{1,40}"
    r"|(?:another|next|one more|new|pr|review|this|these|their|its|his|her) (?:comments?|reviews?|findings?|feedback)"
    r"|(?:review|check|read|assess|evaluate) (?:this|these|the following)(?: \w{1,20})?"
    r"|(?:codex|claude|gemini|chatgpt|gpt|copilot|cursor|bugbot|coderabbit|reviewer|agent|bot|he|she|they|it|you)"
    r" (?:said|says|wrote|replied|found|suggests|suggested|reports|reported|answered)(?: this)?"
    r"|(?:the|this|an?|full) (?:output|logs?|error|warning|trace|research|post|tweet|email|report)(?: below)?"
    r"|(?:output|logs?|research|post|tweet|email) below"
    r") ?:\s++(?=\S)"
)
_BOT_OPENING = re.compile(
    r"(?im)^[^\w\n]{0,8}(?:(?:low|medium|high|critical) severity\b|potential issue\b|prompt for ai agents"
    r"|verify each finding against|\[P[0-3]\] |P[0-3] badge|[\w-]{1,30}\[bot\]|(?:copilot|cursor|coderabbit)\w{0,2}"
    r" (?:ai |bot )?(?:commented|reviewed|left a comment)|comment on lines? \+?\d"
    r"|(?:\d{1,2}\. \W{0,3})?(?-i:High|Medium|Low|Critical|Major|Minor)[:)\]][\s\S]{0,240}?\w\.[a-z]{1,4}:\d)"
)
_STRUCTURE = re.compile(
    r"(?m)^ {0,4}#{1,4} \S|\*\*[^*\n]{2,120}+\*\*|^ {0,4}[•⏺] |\]\(/|^-{3,}+$|\.\w{1,4}:\d{1,5}[-`)\]]|[✅❌⚠]"
)
_POLISH = re.compile(r" — |\w—\w| → |`[^`\n]{1,80}+`")
_OFFER = re.compile(
    r"(?i)\b(?:want me to|would you like me|if you want, i|if you'd like|shall i|let me know if|here's my)"
)
_SHORTEST = 350
_MARKS_NEEDED = 5
_LONGEST_INTRODUCTION = 300
_LONGEST_REMARK = 400


def written_elsewhere(text: str, paragraphs: list[Paragraph], has_output: bool) -> Iterator[Span]:
    """Yields text from another writer. If there is a fence or program output, an introduction is for that."""
    if len(text) < 80:
        return
    bot = _BOT_OPENING.search(text)
    introduction = _INTRODUCTION.search(text, 0, _LONGEST_INTRODUCTION) if ":" in text else None
    if introduction and _opens_like_another_author(text[introduction.end() :]) and not has_output:
        start: int | None = introduction.end()
    else:
        start = bot.start() if bot else _start_of_model_prose(text, paragraphs)
    if start is not None:
        yield start, _end(text, [paragraph for paragraph in paragraphs if paragraph[-1].end > start])


def _opens_like_another_author(text: str) -> bool:
    opening = text[:60].partition("\n")[0]
    return len(text) >= 80 and not text[0].islower() and text[0] not in '"“>' and not is_personal(opening)


def _marks(text: str) -> float:
    """How much of a model's formatting `text` shows. People use dashes and backticks too, so those count for less."""
    return len(_STRUCTURE.findall(text)) + len(_POLISH.findall(text)) / 3 + 2 * len(_OFFER.findall(text))


def _start_of_model_prose(text: str, paragraphs: list[Paragraph]) -> int | None:
    length = sum(len(line.text) for paragraph in paragraphs for line in paragraph)
    if length < _SHORTEST or _marks(text) < max(_MARKS_NEEDED, length / 600):
        return None
    for paragraph in paragraphs:
        for line in paragraph:
            lead_in, colon, rest = line.text.partition(": ")
            is_typed = line.text[0].islower() or (is_personal(line.text) and _marks(line.text) < 1)
            if is_typed and colon and len(rest) > 60 and rest[0].isupper() and not _marks(lead_in):
                return line.start + len(lead_in) + len(colon)
            if not is_typed and not (line.start == 0 and line.text.rstrip().endswith(":") and not _marks(line.text)):
                return line.start
    return None


def _end(text: str, paragraphs: list[Paragraph]) -> int:
    """Leaves out the user's closing remarks."""
    kept = 2 if paragraphs and paragraphs[0][-1].end - paragraphs[0][0].start < 40 else 1  # a title has a body
    while len(paragraphs) > kept and _is_remark(text[paragraphs[-1][0].start : paragraphs[-1][-1].end]):
        paragraphs = paragraphs[:-1]
    return paragraphs[-1][-1].end if paragraphs else len(text)


def _is_remark(text: str) -> bool:
    if not text[0].isalpha() or _marks(text) >= 1 or not is_wordy(text):
        return False
    return text[:40].split()[0].islower() or (len(text) <= _LONGEST_REMARK and is_personal(text)) or len(text) < 40
