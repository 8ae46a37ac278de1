"""Which of a session's commits and pull requests came of a turn. In doubt, none."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from goodcall.moments.topics import topic_of
from goodcall.outcome import OutcomeCommit, OutcomeRequest
from goodcall.transcripts.activity import Activity, PullRequest, ToolCall
from goodcall.transcripts.repository import Commit, Repository
from goodcall.turn import Turn

_MOST_TURNS = 5  # that may follow a call and still be about it
_MOST_COMMITS = 8
_SHIPPING = re.compile(r"(?i)\b(?:commit|push|ship|pr|pull request|merge request|amend)\b|コミット|提交")
_OPENS_WITH_COMMIT = re.compile(r"(?i)(?:(?:ok|okay|yes|good|great|now|first|please|let'?s|can you)\W++){0,3}commit\b")
_MOVING_ON = re.compile(r"(?i)\b(?:next|another|unrelated|separately|different|meanwhile|mov(?:e|ing) on|btw)\b")
_NO_SUBJECT = topic_of(
    """
    agreed ahead amend approved branch commit committing continue cool correct create current draft exactly feature fine
    finish go going great implement main meaningful message nice open option perfect proceed pull push raise ready
    remote request run ship sounds start test thank try update yep yup コミットして 提交
    """
)
_COMMIT_TYPE = re.compile(r"^\W{0,4}(?:feat|fix|chore|docs|refactor|test|ci|build|perf|style)(?=[(:!])")
_AGENTS_NOTES = re.compile(
    r"/\.(?:claude|codex|gemini|cursor|copilot|opencode|qwen)/(?:plans|projects|tmp|antigravity|session-state)"
)
_IN_SCRATCH_REPO = re.compile(r"\bmktemp\b|(?:\bcd|git -C) [\"']?(?:/private)?/tmp/")


@dataclass
class _Thread:
    """What is known so far of the work that follows one call."""

    own: set[str]  # the topic of the user's words
    wider: set[str]  # with that of the agent's words around them
    has_other_work: bool  # edits from before the call were still uncommitted, or a commit has gone by since
    commits_first: bool  # the call's turn opens by asking for a commit of earlier work
    pending: set[str] = field(default_factory=set)  # the names of the files edited for the call, and not committed
    commits: list[Commit] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)
    lead: Literal["call", "assent", "discussion"] = "call"  # what came last before the first edit
    is_done: bool = False  # the subject has changed, and only a commit of the work so far may follow
    has_spoken_since_commit: bool = False


class Attribution:
    """`items` are one session in order."""

    def __init__(self, items: Sequence[Activity]) -> None:
        self._items, self._repository = items, Repository(items)
        self._commits: dict[int, list[Commit]] = defaultdict(list)
        for commit in self._repository.commits:
            for at in (*commit.earlier, commit.at):
                self._commits[at].append(commit)

    def of(self, at: int) -> tuple[tuple[OutcomeCommit, ...], tuple[OutcomeRequest, ...]]:
        """What came of the turn at this place in `items`, as it last stood after amends and new titles."""
        thread = self._follow(at)
        commits = (OutcomeCommit(hash=it.hash or None, subject=it.subject) for it in thread.commits[:_MOST_COMMITS])
        requests = ((url, self._repository.requests[url]) for url in thread.urls)
        return tuple(commits), tuple(
            OutcomeRequest(url=url, title=it.title or None, status=it.status or None) for url, it in requests
        )

    def _follow(self, start: int) -> _Thread:
        call = self._items[start]
        assert isinstance(call, Turn)
        own = topic_of(call.own_words) - _NO_SUBJECT
        around = topic_of(call.reply) | topic_of(call.agent.words[-400:])
        commits_first = bool(_OPENS_WITH_COMMIT.match(call.own_words))
        thread, turns = _Thread(own, own | (around - _NO_SUBJECT), self._had_work(start), commits_first), 0
        for at in range(start + 1, len(self._items)):
            item = self._items[at]
            if isinstance(item, Turn):
                turns += 1
                if turns > _MOST_TURNS or thread.is_done or not _goes_on(thread, item):
                    break
            elif isinstance(item, PullRequest):
                if thread.commits or thread.pending:
                    thread.urls.append(item.url)
            elif names := _edited(item):
                if thread.is_done or thread.has_spoken_since_commit:
                    break
                thread.pending |= names
            elif isinstance(item, ToolCall) and not _is_scratch(item, call):
                for commit in self._commits.get(at, ()):
                    _take(thread, commit)
        return thread

    def _had_work(self, start: int) -> bool:
        for at in reversed(range(start)):
            if at in self._commits:
                return False
            if _edited(self._items[at]):
                return True
        return False


def _goes_on(thread: _Thread, turn: Turn) -> bool:
    """Whether a later turn leaves the subject as it is: it agrees, asks to ship the work, or says more of the same."""
    words = turn.own_words
    if not words:
        return False
    topic = topic_of(words) - _NO_SUBJECT
    is_chore = not _MOVING_ON.search(words) and len(topic - thread.own) <= bool(_SHIPPING.search(words))
    if thread.commits:
        thread.has_spoken_since_commit = True
        return is_chore
    known = thread.own if thread.pending else thread.wider  # after its work, the agent may offer some other
    is_same = len(topic & known) >= max(2, len(topic) / 4) or topic <= known
    if is_chore or (is_same and not _MOVING_ON.search(words)):
        if not thread.pending and thread.lead != "discussion":
            thread.lead = "assent" if is_chore else "discussion"
        return True
    thread.is_done = True
    return bool(thread.pending and _OPENS_WITH_COMMIT.match(words))


def _take(thread: _Thread, commit: Commit) -> None:
    staged = {os.path.basename(path) for path in commit.paths}
    if commit not in thread.commits and _came_of_it(thread, commit, staged):
        thread.commits.append(commit)
    thread.pending = thread.pending - staged if staged and not commit.earlier else set()
    thread.has_other_work = True


def _came_of_it(thread: _Thread, commit: Commit, staged: set[str]) -> bool:
    """The less the edits show, the more the commit's subject must echo the call."""
    subject = topic_of(_COMMIT_TYPE.sub("", commit.first_line)) - _NO_SUBJECT
    named, echoed = len(subject & thread.own), len(subject & thread.wider)
    holds_work = bool(thread.pending & staged if staged else thread.pending)
    if thread.commits or thread.lead == "discussion" or (thread.pending and not holds_work):
        return named >= 2  # the agent may have gone on to other work
    if holds_work and thread.has_other_work and not commit.earlier:
        return named >= 1 and (echoed >= 2 or 3 * named >= len(subject))
    if holds_work:
        return thread.lead == "call" or named >= 1 or echoed >= 2
    if thread.commits_first:  # "commit that, and then…"
        return False
    if thread.has_other_work:  # with no edit since the call, it holds what was done before
        return named >= 2 or (named >= 1 and 2 * echoed > len(subject))
    return named >= 1 or echoed >= 2  # the edits were out of sight, in a shell or a subagent


def _edited(item: Activity) -> set[str]:
    if not isinstance(item, ToolCall) or item.kind != "edit" or item.ok is False:
        return set()
    return {os.path.basename(path) for path in item.paths if not _AGENTS_NOTES.search(path)}


def _is_scratch(call: ToolCall, turn: Turn) -> bool:
    """Whether the agent committed in a repository that it made to try something."""
    return bool(_IN_SCRATCH_REPO.search(call.command)) and not (turn.cwd and turn.cwd in call.command)
