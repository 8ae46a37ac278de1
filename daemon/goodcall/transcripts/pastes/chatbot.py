"""A chatbot's prose that was copied from its page, and so has lost the formatting that would give it away."""

import re
from collections.abc import Iterator

from goodcall.transcripts.pastes.lines import Line, Paragraph, is_wordy
from goodcall.turn import Span

_BOTS = r"assistant|ai|bot|model|chat ?gpt|gpt[\w.-]{0,8}|claude|gemini|copilot|grok|deepseek|perplexity"
_SPEAKER = r"(?i)[#*\[ ]{{0,5}}(?:{icons}|(?:{names})(?: said)?(?:[*\]]{{0,2}}:|[*\]]{{0,2}}\s*+$))"
_BOT_SPEAKS = re.compile(_SPEAKER.format(icons="🤖", names=_BOTS))
_PERSON_SPEAKS = re.compile(_SPEAKER.format(icons="[👤🧑👨👩🙋]", names="you|me|user|human"))

_OFFER = re.compile(
    r"(?i)\b(?:(?:want|like) me to|shall i|should i \w+ .{0,80} for you|if you(?: want|(?:['’]d| would)? like), i"
    r"|i can (?:also )?(?:help|sketch|draft|show|walk|write)|would you like|happy to (?:help|sketch|draft|walk)"
    r"|hope (?:this|that) helps|let me know if you(?:['’]d like| want| would like| need))\b"
)
# How review bots close.
_SUGGESTION = re.compile(r"(?:^|\. |, )[Cc]onsider (?:also )?(?:either|\w+ing)\b", re.MULTILINE)
_OPENER = re.compile(
    r"(?i)\W{0,3}(?:(?:that['’]s an? )?(?:great|good|excellent|fair) (?:question|instinct|catch|point|idea)"
    r"|you['’]re (?:\w+ly |not )?(?:right|wrong|thinking|on the right|asking)|it sounds like|this is exactly"
    r"|(?:the )?short answer|absolutely|certainly|exactly|here['’]s (?:the|an?|how|what|why)"
    r"|what you['’]re describing)\b"
)
# A person who writes to their agent speaks of their own wishes and project, and asks for things.
_USERS_VOICE = re.compile(
    r"(?i)\b(?:we|we['’](?:re|ve|d)|our|my|please|pls|(?:can|could|did) you|i (?:want|need|have|had|am|was|just|tried)"
    r"|i (?:don['’]?t|think|guess)|i['’]d (?:like|rather|prefer))\b"
)
_SLIP = re.compile(
    r"^[a-z]|\bi\b(?![.)/-])|\w\.\.(?!\.)|[a-z]{4}[.?] [a-z]|\w [,?](?: |$)|\b(?:dont|cant|doesnt|isnt|lets)\b"
)
_ADVISING = re.compile(r"\b[Yy]our\b|\b[Yy]ou['’](?:ve|ll|d)\b")
_POINTING = re.compile(r"(?i)\b(?:this|these|below|following)\b")
_TYPOGRAPHY = re.compile("[—→]")
_SHORTEST = 250
_LONGEST_REMARK = 300
_LONGEST_TITLE = 60
_SIGNS_NEEDED = 3


def chatbot_prose(paragraphs: list[Paragraph], *, explained: bool) -> Iterator[Span]:
    """Yields a pasted chat or answer. If another paste has `explained` the turn, only marked speakers count."""
    lines = [line for paragraph in paragraphs for line in paragraph]
    if pasted := _marked_chat(paragraphs, lines) or ([] if explained else _unmarked_answer(lines)):
        yield pasted[0].start, pasted[-1].end


def _marked_chat(paragraphs: list[Paragraph], lines: list[Line]) -> list[Line]:
    """A conversation with its speakers' names or icons. What the user asked there was not said to this agent."""
    bot = [line for line in lines if _BOT_SPEAKS.match(line.text)]
    person = [line for line in lines if _PERSON_SPEAKS.match(line.text)]
    if not bot or not (person or bot[0].text.strip() == "🤖"):
        return []
    start, last_mark = min(bot + person).start, max(bot + person)
    for paragraph in paragraphs[1:]:
        if bot[0] in paragraph and start == bot[0].start:  # a copy often begins just after the first mark
            start = paragraph[0].start
    last_words = last_mark if len(last_mark.text) > 20 else lines[min(lines.index(last_mark) + 1, len(lines) - 1)]
    while paragraphs[-1][0].start > last_words.start and _is_remark(paragraphs[-1][0].text):
        paragraphs = paragraphs[:-1]
    return [line for line in lines if start <= line.start <= paragraphs[-1][-1].start]


def _unmarked_answer(lines: list[Line]) -> list[Line]:
    """Faultless prose with several signs of an adviser's voice. Careful writing alone is never enough."""
    if sum(len(line.text) for line in lines) < _SHORTEST:
        return []
    first = next((n for n, line in enumerate(lines) if not _is_lead_in(line.text, is_first=n == 0)), len(lines))
    last = len(lines)
    while last > first and _is_remark(lines[last - 1].text):
        last -= 1
    body, typed = lines[first:last], lines[:first] + lines[last:]
    text = "\n".join(line.text for line in body)
    unpolished = sum(len(line.text) for line in body if not _is_polished(line.text))
    if len(text) < _SHORTEST or unpolished > len(text) / 5 or not is_wordy(text):
        return []
    offers = any(_OFFER.search(line.text) for line in body[-2:]) or bool(_SUGGESTION.search(text))
    opens = bool(_OPENER.match(text))
    is_set_off = any(_SLIP.search(line.text) or not line.text.rstrip().endswith((".", "!")) for line in typed)
    signs = 2 * offers + opens + is_set_off + bool(_ADVISING.search(text)) + bool(_TYPOGRAPHY.search(text))
    signs += 1 - min(len(_USERS_VOICE.findall(text)), 3)
    return body if (offers or opens or is_set_off) and signs >= _SIGNS_NEEDED else []


def _is_lead_in(text: str, *, is_first: bool) -> bool:
    if _OPENER.match(text) and not _SLIP.search(text):
        return False
    may_introduce = is_first and len(text) < 2 * _LONGEST_TITLE and (". " not in text or _POINTING.search(text))
    return bool(may_introduce) or _is_remark(text)


def _is_remark(text: str) -> bool:
    if _SLIP.search(text):
        return True
    if _OFFER.search(text) or len(text) > _LONGEST_REMARK:
        return False
    return bool(_USERS_VOICE.search(text)) or (text[0].isalpha() and text.rstrip()[-1].isalnum())


def _is_polished(text: str) -> bool:
    """A title or a list's item needs no full stop."""
    return not _SLIP.search(text) and (len(text) < _LONGEST_TITLE or not text.rstrip()[-1].isalnum())
