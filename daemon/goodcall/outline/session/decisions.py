"""The Decisions branch with no model: choices that the transcript shows in so many words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from goodcall.moments.spans import mark_spans, own_sentences
from goodcall.outline.fidelity import content_words, has_negation
from goodcall.outline.markdown import sentences
from goodcall.outline.session.replies import closing_reply, cut_at_word, is_question, read_reply
from goodcall.privacy.redaction import redact
from goodcall.transcripts.activity import Activity, AgentText, ToolCall
from goodcall.turn import Turn

_SHORT_TURN = 240
_GIVES_REASON = re.compile(r"(?i)\b(?:because|since|otherwise|so that|given that|to avoid|to prevent)\b")
_MOST_DECISIONS = 12
_LONGEST_DECISION = 420
_LONGEST_QUESTION = 200
_MOST_ANSWER_WORDS = 30
_AGENT_CHOSE = re.compile(
    r"(?:[\w ]{0,30}, )?I(?:['’]ve| have)? (?:also |deliberately )?"
    r"(?:chose|chosen|decided|opted|picked|went with|gone with|settled on)\b"
)
_OFFERS_CHOICE = re.compile(r"(?i)\bor\b|\bwhich\b|^what \w+(?: \w+)? (?:should|do|would)\b")
_OPTION_NAME = re.compile(r"(?i)(?:option )?[1-9a-d]\b")
_TAKES_BACK = re.compile(
    r"(?i)^\W*+(?>(?:ok|okay|hm+|oh|ah|no|sorry)\W++)*+(?:actually|wait|you['’]?re right|fair (?:enough|point))\b"
    r"|\b(?:second thoughts?|never ?mind|(?:scratch|forget|ignore) (?:that|what i)|changed my mind|after all"
    r"|i was wrong|take (?:that|it) back)\b"
)


@dataclass(frozen=True)
class Stance:
    """What a judgment moment decided."""

    words: str
    quoted: bool = True  # in the user's own words


Stances = Mapping[str, Stance | None]
"""By turn id. None leaves a turn out, because the user dropped it."""


def stance_in(turn: Turn, confirmed: bool) -> Stance | None:
    """The sentences that hold a moment's decision.

    Whole sentences, since a clause alone can mislead. A mere candidate counts only if it gives a reason.
    """
    spans = mark_spans(turn)
    marked = [span for span in (spans.decision, spans.reason) if span]
    chosen = [(start, end) for start, end in own_sentences(turn) if any(start < b and a < end for a, b in marked)]
    words = turn.own_words
    if len(words) > _SHORT_TURN and chosen:
        # Sentences that lie apart may be about different things, so then only the decision's is quoted.
        is_one_passage = not any(turn.text[end:start].strip() for (_, end), (start, _) in pairwise(chosen))
        deciding = next((each for each in chosen if spans.decision and each[1] > spans.decision[0]), chosen[0])
        words = turn.text[chosen[0][0] : chosen[-1][1]] if is_one_passage else turn.text[slice(*deciding)]
    return Stance(words) if confirmed or _GIVES_REASON.search(words) else None


def decisions(items: Sequence[Activity], stances: Stances) -> list[str]:
    """The latest decisions in order, each as it last stood. With no transcript left, the stances alone."""
    turns = [item for item in items if isinstance(item, Turn)]
    following = dict(zip((turn.id for turn in turns), turns[1:], strict=False))
    known = {turn.id for turn in turns}
    found = [_worded(stance) for id, stance in stances.items() if stance and id not in known]
    reverses = False
    for at, item in enumerate(items):
        if isinstance(item, AgentText):
            found += _agents_choices(item)
        elif isinstance(item, ToolCall):
            found += _picked_options(item)
        elif isinstance(item, Turn):
            decided = _users_choice(item, items[max(at - 3, 0) : at], stances, reverses=reverses)
            later = following.get(item.id)
            reverses = bool(decided and later and _reverses(item.own_words, later.own_words))
            if decided and not reverses:
                found.append(decided)
    return list(dict.fromkeys(found))[-_MOST_DECISIONS:]


def _users_choice(turn: Turn, before: Sequence[Activity], stances: Stances, *, reverses: bool) -> str | None:
    if turn.id in stances and (stance := stances[turn.id]) and not stance.quoted:
        return _worded(stance)
    stance = stances.get(turn.id, Stance(turn.own_words) if reverses else None)
    if turn.id not in stances and (question := _question_answered(turn, before)):
        return _answer(question, turn.own_words)
    return _worded(stance) if stance and not _only_asks(stance.words) else None


def _worded(stance: Stance) -> str:
    words = cut_at_word(redact(stance.words).lstrip(")],;: "), _LONGEST_DECISION)
    return f"“{words}”" if stance.quoted else words


def _answer(question: str, answer: str) -> str:
    """The answer leads, since in a long list the opening words become the label."""
    asked, answered = cut_at_word(question, _LONGEST_QUESTION), cut_at_word(answer, _LONGEST_DECISION)
    return f"“{answered}”: the user's answer to “{asked}”"


def _only_asks(words: str) -> bool:
    """Whether the words end on a question, or begin with one and so only lead up to it."""
    said = sentences(" ".join(words.split()))
    return not said or is_question(said[0]) or is_question(said[-1])


def _question_answered(turn: Turn, before: Sequence[Activity]) -> str | None:
    """The choice that the agent's reply closed on, if this turn names one side of it."""
    words = turn.own_words
    last = [sentence for passage in closing_reply(before)[-4:] for sentence in sentences(passage.text)]
    questions = [sentence for sentence in last if is_question(sentence)]
    if len(questions) != 1 or len(words.split()) > _MOST_ANSWER_WORDS or "?" in words:
        return None
    [question] = questions
    if not _OFFERS_CHOICE.search(question) or _OPTION_NAME.fullmatch(words):
        return None
    is_bare_name = len(words.split()) <= 3 and question.lower().startswith(("which", "what"))
    return question if is_bare_name or content_words(words) & content_words(question) else None


def _picked_options(call: ToolCall) -> Iterator[str]:
    """The options of a question prompt that its result names. A call's text lists them below each question."""
    if call.kind != "question" or call.ok is False:
        return
    asked: dict[str, list[str]] = {}
    for line in call.text.split("\n"):
        if not line.startswith("- "):
            options = asked.setdefault(line, [])
        elif asked:
            options.append(line[2:])
    for question, options in asked.items():
        answered = re.search(rf'{re.escape(question)}"="([^"]{{1,400}})"', call.output)
        if answered and not is_question(answered[1]):
            yield _answer(question, answered[1].removesuffix(" (Recommended)"))
        elif not answered and len(named := [each for each in options if f'"{each}"' in call.output]) == 1:
            yield _answer(question, named[0].removesuffix(" (Recommended)"))


def _agents_choices(reply: AgentText) -> Iterator[str]:
    if _AGENT_CHOSE.search(reply.text):
        for passage in read_reply(reply.text):
            chosen = (each for each in sentences(passage.text) if _AGENT_CHOSE.match(each))
            yield from (
                f"The agent: “{cut_at_word(each, _LONGEST_DECISION)}”" for each in chosen if each[-1] not in ":?"
            )


def _reverses(stance: str, later: str) -> bool:
    """Whether the next turn says that it takes a stance back, or says the opposite of the same things."""
    if _TAKES_BACK.search(later[:300]):
        return True
    first, then = (re.split(r"[,.;:\n]", words.strip()[:300], maxsplit=1)[0] for words in (stance, later))
    subject = content_words(first)
    return has_negation(first) != has_negation(then) and 2 * len(subject & content_words(then)) >= max(len(subject), 1)
