"""Finding the words in which a session itself says what an edit did."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile

from goodcall.outline.markdown import ProseBlock, sentences
from goodcall.outline.session.edits import FileEdit
from goodcall.outline.session.replies import as_sentence, cut_at_word, ends_work, read_reply
from goodcall.transcripts.activity import Activity, AgentText
from goodcall.transcripts.repository import Commit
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
_NOT_DONE = re.compile(
    r"(?i)\?$|\b(?:should|could|would|want me|if you|not (?:yet )?\w+ed|didn['’]t|unchanged|pre-existing)\b"
)
_VAGUE = re.compile(r"(?i)\w+(?: up)? (?:it|that|this|them|these|those|both|all|everything)\b")
_CHECK_RESULT = re.compile(
    r"(?i)\W*+(?:all |the )?(?:\d+ )?(?:builds?|tests?|lint\w*|type ?checks?|compiles?|pass\w*)\b.{0,30}?"
    r"\b(?:pass\w*|succe\w+|clean\w*|green|ok|fail\w*|errors?|warnings?)\b"
)
_FILE_NAME = re.compile(r"`([\w./-]{1,200}\.[a-z]{1,5})`")
_TITLE = re.compile(r"^# (.+)", re.MULTILINE)
_COMMIT_TYPE = re.compile(r"^[a-z]++(?:\([^)]*+\))?!?: ")
_LONGEST = 260
_FEWEST_WORDS = 4
_MOST_SENTENCES = 3


class Accounts:
    """Takes only words that are about a file itself: they name it, or nothing else was edited with it."""

    def __init__(self, items: Sequence[Activity], edits: Sequence[FileEdit], commits: Sequence[Commit]) -> None:
        self._items, self._commits = items, commits
        self._reports = [at for at in range(len(items)) if ends_work(items, at)]
        self._turns = [at for at, item in enumerate(items) if isinstance(item, Turn)]
        self._commit_places = [commit.at for commit in commits]
        self._read = cache(read_reply)
        self._paths_by_report: dict[int, set[str]] = defaultdict(set)
        self._paths_by_commit: dict[int, set[str]] = defaultdict(set)
        for edit in edits:
            self._paths_by_report[self._report_after(edit)].add(edit.path)
            self._paths_by_commit[bisect_left(self._commit_places, edit.at)].add(edit.path)

    def of(self, edits: list[FileEdit]) -> str:
        """What the session says of the largest pieces of work in one area, in their order. May be empty."""
        paths = {edit.path for edit in edits}
        if len(paths) == 1 and edits[-1].action == "Delete":
            return "Deleted."
        pieces: dict[tuple[int, str], list[FileEdit]] = defaultdict(list)
        for edit in edits:
            pieces[self._report_after(edit), edit.path].append(edit)
        chosen: dict[str, int] = {}
        for piece in sorted(pieces.values(), key=lambda piece: -sum(edit.size for edit in piece)):
            largest = max(piece, key=lambda edit: edit.size)
            if len(chosen) < _MOST_SENTENCES and (sentence := next(self._about(largest), None)):
                name = largest.path.rpartition("/")[2]
                is_shared = len(paths) > 1 and name not in sentence
                chosen.setdefault(f"`{name}`: {sentence}" if is_shared else sentence, largest.at)
        said = sorted(chosen, key=chosen.__getitem__)
        first = edits[0]
        is_new_document = len(paths) == 1 and first.action == "Add" and first.path.endswith(".md")
        if is_new_document and (title := _TITLE.search(first.new[:1000])):
            said.insert(0, f"New document, “{cut_at_word(title[1], 120)}”.")
        return " ".join(said)

    def _report_after(self, edit: FileEdit) -> int:
        return bisect_left(self._reports, edit.at)

    def _about(self, edit: FileEdit) -> Iterator[str]:
        """Yields what was said of the edit, best first."""
        reports = self._reports[self._report_after(edit) :][:1]
        report = [passage for at in reports for passage in self._passages(self._items[at])]
        yield from _naming(edit.path, report)
        index = bisect_left(self._commit_places, edit.at)
        for commit in self._commits[index : index + 1]:
            if self._paths_by_commit[index] == {edit.path} and self._holds(commit, edit):
                yield as_sentence(_COMMIT_TYPE.sub("", commit.subject))
        if self._paths_by_report[self._report_after(edit)] == {edit.path}:
            said = (sentence for passage in report[:2] for sentence in sentences(passage.text))
            done = (sentence for sentence in said if _LEADS_WITH_DEED.match(sentence) and _is_informative(sentence))
            yield from (as_sentence(cut_at_word(each, _LONGEST)) for each in done if _is_only_about(edit, each))

    def _passages(self, item: Activity) -> list[ProseBlock]:
        return self._read(item.text) if isinstance(item, AgentText) else []

    def _holds(self, commit: Commit, edit: FileEdit) -> bool:
        """Whether the commit named this file, or named none and came soon enough to be about this edit."""
        is_prompt = bisect_left(self._turns, commit.at) - bisect_left(self._turns, edit.at) <= 1
        named = any(map(edit.path.endswith, commit.paths))
        return not commit.subject.startswith("Merge ") and (named if commit.paths else is_prompt)


def _is_only_about(edit: FileEdit, sentence: str) -> bool:
    """Whether the sentence names no other file, commit or pull request, and does not just lead in to a list."""
    is_elsewhere = sentence.endswith(":") or re.search(r"\bPR\b|\bcommit|pull request", sentence)
    return not is_elsewhere and all(map(edit.path.endswith, _FILE_NAME.findall(sentence)))


def _is_informative(sentence: str) -> bool:
    words = len(sentence.split())
    is_vague = words < _FEWEST_WORDS or (words < 8 and _VAGUE.match(sentence))
    return not (is_vague or _NOT_DONE.search(sentence) or _CHECK_RESULT.match(sentence))


def _naming(path: str, report: list[ProseBlock]) -> Iterator[str]:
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
        if _is_informative(text := " ".join(said)):
            yield as_sentence(cut_at_word(text, _LONGEST))


def _endings(path: str) -> list[str]:
    """The ways to name a file. Another folder's file of the same name matches none of them."""
    parts = path.split("/")
    return ["/".join(parts[index:]) for index in range(len(parts))]


def _listed_below(lead: ProseBlock, following: list[ProseBlock]) -> list[str]:
    below = takewhile(lambda each: each.list_depth > lead.list_depth, following)
    return [as_sentence(first) for each in below for first in sentences(each.text)[:1]]
