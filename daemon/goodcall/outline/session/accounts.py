"""Finding the words in which a session itself says what an edit did."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile

from goodcall.outline.markdown import Passage, sentences
from goodcall.outline.session.edits import Edit
from goodcall.outline.session.replies import as_sentence, ends_work, excerpt, read_reply
from goodcall.outline.session.repository import Commit
from goodcall.transcripts.activity import Activity, AgentText, ToolCall
from goodcall.turn import Turn

_VERBS = (
    "add|adjust|bump|chang|clarif|clean|consolidat|convert|correct|creat|delet|disabl|document|drop|enabl|expos|extend"
    "|extract|fix|guard|implement|inlin|introduc|migrat|mov|refactor|remov|renam|reorder|replac|resolv|restor|revert|rework"
    "|rewrit|simplif|switch|tighten|updat|wir|wrap|writ"
)
_DID = re.compile(rf"(?i)\b(?:(?:{_VERBS})(?:ed|ied|ped)|rewrote|wrote|made|now (?:\w+s|only|has)|no longer)\b")
_LEADS_WITH_DEED = re.compile(
    rf"(?i)(?:done\W+)?(?:i(?:['’]ve| have)? (?:also )?)?(?:(?:{_VERBS})(?:ed|ied|ped)|rewrote|wrote|made) "
)
_INTENT = re.compile(
    r"(?i)(?:^|[,:—] |\b(?:let me|let['’]s|i['’]ll|i will|i['’]m|i am|need to|going to|now|next) )(?:also |now |just )?"
    rf"((?:{_VERBS})(?:e|y|ing|ying|ping)? .+)"
)
_NOT_DONE = re.compile(
    r"(?i)\?$|\b(?:should|could|would|want me|if you|not (?:yet )?\w+ed|didn['’]t|unchanged|pre-existing)\b"
)
_VAGUE = re.compile(r"(?i)\w+(?: up)? (?:it|that|this|them|these|those|both|all|everything)\b")
_ONLY_HOUSEKEEPING = re.compile(r"(?i)\b(?:imports?|lint\w*|format\w*|typo|unused|todo list|the plan)\b")
_COMMIT_TYPE = re.compile(r"^[a-z]++(?:\([^)]*+\))?!?: ")
_LONGEST = 260
_FEWEST_WORDS = 4
_DISTINCTIVE_CODE = 12  # characters

Account = tuple[int, str]
"""How well a sentence describes an edit, from 1 to 5, and the sentence."""


class Accounts:
    def __init__(self, items: Sequence[Activity], commits: Sequence[Commit]) -> None:
        self._items, self._commits = items, commits
        self._reports = [at for at in range(len(items)) if ends_work(items, at)]
        self._turns = [at for at, item in enumerate(items) if isinstance(item, Turn)]
        self._read = cache(read_reply)

    def stretch(self, edit: Edit) -> int:
        """The same for all edits between two of the agent's reports."""
        return bisect_left(self._reports, edit.at)

    def of(self, edit: Edit) -> Iterator[Account]:
        report = [
            passage for at in self._reports[self.stretch(edit) :][:1] for passage in self._passages(self._items[at])
        ]
        for sentence in _naming(edit.path, report):
            yield 5, sentence
        commit = next((commit for commit in self._commits if commit.at >= edit.at), None)
        if commit and (self._is_prompt(commit, edit) or any(map(edit.path.endswith, commit.paths))):
            yield 1 if commit.subject.startswith("Merge ") else 4, as_sentence(_COMMIT_TYPE.sub("", commit.subject))
        if intent := self._announcement(edit):
            yield 1 if _ONLY_HOUSEKEEPING.search(intent) else 3, intent
        for sentence in (sentence for passage in report[:4] for sentence in sentences(passage.text)):
            if _LEADS_WITH_DEED.match(sentence) and _is_telling(sentence):
                yield 2, as_sentence(excerpt(sentence, _LONGEST))
                break
        for sentence in (sentence for passage in report for sentence in sentences(passage.text)):
            quoted = (code for code in sentence.split("`")[1::2] if len(code) >= _DISTINCTIVE_CODE)
            if any(code in edit.new and code not in edit.old for code in quoted) and _is_telling(sentence):
                yield 2, as_sentence(excerpt(sentence, _LONGEST))
                break

    def request_behind(self, edit: Edit) -> str:
        earlier = (self._items[at] for at in reversed(self._turns[: bisect_left(self._turns, edit.at)]))
        return next((turn.own_words for turn in earlier if isinstance(turn, Turn)), "")

    def _passages(self, item: Activity) -> list[Passage]:
        return self._read(item.text) if isinstance(item, AgentText) else []

    def _is_prompt(self, commit: Commit, edit: Edit) -> bool:
        """Whether the commit came soon enough to be about this edit."""
        return not commit.paths and bisect_left(self._turns, commit.at) - bisect_left(self._turns, edit.at) <= 1

    def _announcement(self, edit: Edit) -> str:
        """What the agent said it was about to do, if nothing but other edits and reads came between."""
        for item in reversed(self._items[max(0, edit.at - 4) : edit.at]):
            if isinstance(item, AgentText):
                said = [sentence for passage in self._passages(item) for sentence in sentences(passage.text)]
                intents = (found[1] for sentence in reversed(said[-3:]) if (found := _INTENT.search(sentence[:600])))
                return next((as_sentence(excerpt(each, _LONGEST)) for each in intents if _is_telling(each)), "")
            if not isinstance(item, ToolCall) or item.kind not in ("edit", "read", "todo"):
                break
        return ""


def _is_telling(sentence: str) -> bool:
    words = len(sentence.split())
    return words >= _FEWEST_WORDS and not _NOT_DONE.search(sentence) and not (words < 8 and _VAGUE.match(sentence))


def _naming(path: str, report: list[Passage]) -> Iterator[str]:
    """What a report says of a file: in a sentence, after "name —", or in the list below it."""
    mention = re.compile(rf"(?<![\w./-])(?:{'|'.join(map(re.escape, _endings(path)))})(?![\w-])")
    for index, passage in enumerate(report):
        if not (found := mention.search(passage.text)):
            continue
        lead = re.match(r"[:\d,-]*+`?(?: \([^)]{1,30}\))?(?: [-–—] |: |:?$)", passage.text[found.end() :])
        if lead and len(passage.text[: found.start()].split()) <= 2:
            said = sentences(passage.text[found.end() + lead.end() :])[:1]
        else:
            said = [each for each in sentences(passage.text) if mention.search(each) and _DID.search(each)][:1]
            if not said:
                continue
        if not said or said[0].endswith(":"):
            listed = _listed_below(passage, report[index + 1 : index + 4])
            said = [*said, *listed] if listed else []
        if _is_telling(text := " ".join(said)):
            yield as_sentence(excerpt(text, _LONGEST))


def _endings(path: str) -> list[str]:
    """The ways to name a file. Another folder's file of the same name matches none of them."""
    parts = path.split("/")
    return ["/".join(parts[index:]) for index in range(len(parts))]


def _listed_below(lead: Passage, following: list[Passage]) -> list[str]:
    below = takewhile(lambda each: each.list_depth > lead.list_depth, following)
    return [as_sentence(first) for each in below for first in sentences(each.text)[:1]]
