"""Cutting a turn into the stretches that the parser reads: the user's own sentences, split where a clause must end."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from goodcall.moments.wording.reading.tokens import Token, tokenize
from goodcall.moments.wording.spans import sentences
from goodcall.privacy.leaks import LeakContext
from goodcall.turn import Span, Turn

Link = Literal[
    "paragraph", "sentence", "pause", "because", "since", "so", "so that", "then", "otherwise", "but", "and", "or"
]

_MOST_SENTENCES = 16
_LONGEST_SENTENCE = 500  # characters

# These patterns read tokens in lower case, each followed by a space, with "_" for a name.
_SUBJECT = r"(?:we|i|you|it|they|the|an?|there|this|that|these|those|our|nobody|no|not many|_) "
_LATER_VERB = r"(?!(?:long|soon|far|well|much|if) )(?:\w+ ){1,4}(?:is|are|might|may|can|could|will|would) "
_LINKS: tuple[tuple[re.Pattern[str], Link], ...] = (
    (re.compile(r"\b(?:because|given)\b"), "because"),
    (re.compile(r"\b(?:since|as)\b"), "since"),
    (re.compile(r"\bso that\b|\b(?:this|that) way\b"), "so that"),
    (re.compile(r"\b(?:otherwise|else)\b"), "otherwise"),
    (re.compile(r"\b(?:but|however|though|although|whereas)\b"), "but"),
    (re.compile(r"\b(?:so|therefore|hence|thus|means|meant|why)\b"), "so"),
    (re.compile(r"\bthen\b"), "then"),
    (re.compile(r"\b(?:anyway|btw|by the way|one more thing|next|finally)\b"), "paragraph"),
    (re.compile(r"\bor\b"), "or"),
    (re.compile(r"\band\b"), "and"),
)
_LEAD_IN = re.compile(
    rf"(?:(?:so|given) that(?= {_SUBJECT}|\w+s )|(?:this|that) way|or else|in the end|for (?:example|instance)"
    r"|right now|at the moment|in general|of course|by the way|first of all|because(?! of)|since|given"
    rf"|(?:this|that|which) mean[st](?: that)?(?= {_SUBJECT}|if |when )|(?:this|that) is why"
    rf"|as(?= (?:{_SUBJECT}|{_LATER_VERB}))"
    r"|(?:we should )?(?:keep|bear|have) in mind(?: that)?|what i mean is(?: that)?|i mean(?= ,)|note that"
    r"|(?:one |a )?question(?= [:,])|one more thing|technically|essentially|personally|often times"
    r"|(?:one|small|quick|another) (?:thing|concern|problem|worry)(?= [:,])"
    r"|otherwise|but|however|though|although|whereas|so|therefore|hence|thus|then|or|and|also|ok|okay|yes|yeah|yep"
    r"|nope|nah|oh|ugh|well|wait(?! (?:for|on|until))|(?:hang|hold) on(?= ,)|actually|please|now|btw|alright|hey|sorry"
    r"|basically|honestly|currently|still|ideally|especially|again|anyway|instead(?! of)|plus|besides|additionally"
    r"|last but not least|thinking (?:aloud|out loud|about (?:it|this)(?: more)?)|finally"
    r"|next(?= (?:,|we|i|you|let) )|like(?! that| this)|[,.!?)]"
    r"|no(?= (?:,|i|we|it|they|this|that|the|do|let|you|just|there|wait|\w+ (?:the|this|that|those|it)) )) "
)
_BREAK = re.compile(
    rf"(?<= )(?:[:;-] |(?=because (?!of )|otherwise |so that "
    rf"|(?:since|so|but|whereas) (?:then |now )?(?:{_SUBJECT}|if )"
    r"|, as |given that |(?:which|that|this) means |this (?:will|would|way we) "
    r"|, (?:(?:we|i|it|they|there|let|can we|could we|this|that is|no) |and (?:we|i|it|they|there) )))"
)
_UNFINISHED = re.compile(
    r"(?:.* )?(?:if|when|whenever|once|unless) [^,]*$|(?:for|in|on|with|after|before|instead|rather|while) [^,]*$"
    r"|.*\b(?:is|was|that|and|or|think|know|sure|of|to|for|with) $|(?:\S+ ){0,2}$"
)
_OPENS_CONDITION = re.compile(r"(?:if|when|whenever|once|unless) [^,]*$")

_TAG = re.compile(
    r"(?i)(?:,? (?:right|correct|or|yeah|hey|(?:is|are|do|does|wo|would)n'?t (?:it|they))|, (?:no|yes)) ?\?+$"
    r"|,? i (?:think|guess)[.?]?$"
)
_DISOWNS = re.compile(
    r"(?i)\b(?:(?:not|just|simply|only(?: \w+)?) because|not that|said|saying|claim(?:s|ed)|told"
    r"|according to|(?:\w+er|bot|you) says?)\b"
    r"|n't think (?!(?:we|you) (?:should|need)).{0,80}because"
    r"|n't .{0,80}because .{0,80}because|\byou may\b"
)
_RETRACTS = re.compile(
    r"(?i)\b(?:never ?mind|nvm|scratch that|on second thoughts?|ignore (?:that|this|me)|actually,? no"
    r"|forget (?:it|that)|just kidding)\b"
)
_IMAGINES = re.compile(r"(?i)\b(?:let'?s say|following scenario|imagine|suppose|hypothetically)\b|\bif: ?$")
_HANDS_OVER = re.compile(
    r"(?i)\b(?:feedback|review(?:er)?|comments?|said|says|wrote|suggest\w*|output|response|reply)\b[^:]{0,30}:\s*$"
)
_SHOWS_MESSAGE = re.compile(r"\b(?i:error|warning|exception|console|terminal|output)s?: (?:\w{1,20}: )?(?!I\b)[A-Z\"]")


class Segment(NamedTuple):
    link: Link
    span: Span
    tokens: list[Token]  # none if it is not to be reported
    opens: bool = True  # it is the first of its sentence
    is_question: bool = False  # its sentence ends in a question mark
    is_leading: bool = False  # it ends in a tag, such as "right?"


def segments(turn: Turn, context: LeakContext) -> list[Segment]:
    """Of the sentences that the user means: not quoted, echoed, supposed or taken back."""
    found: list[Segment] = []
    agent_words, last_end = " ".join(turn.agent.words.lower().split()), 0
    in_message = False  # a program's message, pasted after a colon, runs to the end of its line
    for start, end in sentences(turn)[:_MOST_SENTENCES]:
        text, between = turn.text[start : min(end, start + _LONGEST_SENTENCE + 1)], turn.text[last_end:start]
        link: Link = "paragraph" if between.strip() or between.count("\n") > 1 else "sentence"
        last_end = end
        if _RETRACTS.search(text):
            found.clear()
        if _IMAGINES.search(text):
            break
        is_echo = len(text) > 25 and " ".join(text.lower().split()).rstrip(".") in agent_words
        in_message = (in_message and "\n" not in between) or bool(_SHOWS_MESSAGE.search(text))
        is_quoted = in_message or turn.text[turn.text.rfind("\n", 0, start) + 1] == ">"
        if len(text) > _LONGEST_SENTENCE or is_echo or is_quoted or _DISOWNS.search(text):
            found.append(Segment(link, (start, end), []))
            continue
        tag = _TAG.search(text)
        parts = list(_split(tokenize(turn.text, (start, start + tag.start() if tag else end), context), link))
        if parts:
            parts[-1] = parts[-1]._replace(is_question="?" in text[-3:], is_leading=bool(tag))
        found += parts
        if _HANDS_OVER.search(text):
            break
    return found


def lead_in(words: list[str]) -> list[str]:
    """The words such as "ok but" with which a clause opens."""
    text, end = _spelt(words), 0
    while found := _LEAD_IN.match(text, end):
        end = found.end()
    return words[: text.count(" ", 0, end)]


def link_in(lead: list[str], otherwise: Link) -> Link:
    return next((link for shape, link in _LINKS if shape.search(" ".join(lead))), otherwise)


def _spelt(words: list[str]) -> str:
    return "".join(f"{word or '_'} " for word in words)


def _split(tokens: list[Token], link: Link) -> Iterator[Segment]:
    lead: list[str] = []
    opens = True
    while tokens:
        opening = lead_in([token.text for token in tokens])
        lead, tokens = lead + opening, tokens[len(opening) :]
        size, is_marked = _first_break(_spelt([token.text for token in tokens]))
        if size:
            span = (tokens[0].span[0], tokens[size - 1].span[1])
            yield Segment(link_in(lead, link if opens else "pause"), span, tokens[:size], opens)
            lead, opens = [], False
        tokens = tokens[size + is_marked :]


def _first_break(text: str) -> tuple[int, bool]:
    """How many tokens come before the first break, and whether the break is a mark such as a colon."""
    for found in _BREAK.finditer(f" {text}"):
        before = text[: found.start() - 1]
        is_soft = text.startswith((", ", "this "), len(before))
        if found[0] or (before and not (_UNFINISHED if is_soft else _OPENS_CONDITION).match(before)):
            return before.count(" "), bool(found[0])
    return text.count(" "), False
