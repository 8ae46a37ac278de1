"""The State branch: where the work stands."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from goodcall.outline.markdown import ProseBlock, sentences
from goodcall.outline.session.checks import last_test_run
from goodcall.outline.session.open_work import last_plan, plan_title
from goodcall.outline.session.replies import as_sentence, closing_reply, cut_at_word
from goodcall.outline.tree import Node, explained
from goodcall.terminal import counted
from goodcall.transcripts.activity import Activity, AgentText, ToolCall
from goodcall.transcripts.repository import Commit, Repository
from goodcall.turn import Turn

_MOST_COMMITS = 5
_REPLY_CHARACTERS = 420
_VERDICTS = {True: "passed", False: "failed", None: "result not shown"}
_PLAN_STATUS = {
    True: "plan approved, no edits yet",
    False: "plan not approved",
    None: "plan proposed, no approval seen",
}


def state(items: Sequence[Activity], repository: Repository, last_edit: int) -> Iterator[Node]:
    if repository.branch:
        yield Node("part", f"branch `{repository.branch}`")
    may_be_committed = any(map(_speaks_of_committing, items[last_edit + 1 :]))
    if commits := repository.commits:
        yield _commits(commits)
        if last_edit > commits[-1].at and not may_be_committed:
            yield Node("part", "edited after the last commit")
    elif last_edit >= 0 and not repository.unsettled and not may_be_committed:
        yield Node("part", "no commit seen")
    if repository.unsettled:
        yield explained("part", "commit started, result unknown", cut_at_word(repository.unsettled, 160))
    for key, request in repository.requests.items():
        about = " ".join(filter(None, (cut_at_word(request.title, 100), "" if key.isdigit() else key)))
        yield explained("part", f"PR #{key.rpartition('/')[2]} {request.status}", about)
    if run := last_test_run(items):
        counts = f": {run.counts}" if run.counts else ""
        since = " Files were edited after it." if last_edit > run.at else ""
        yield explained(
            "part", f"last test run {_VERDICTS[run.passed]}", f"Ran `{cut_at_word(run.command, 120)}`{counts}.{since}"
        )
    if plan := last_plan(items, last_edit):
        status = _PLAN_STATUS[plan.ok]
        yield explained("part", status, plan_title(plan))
    yield from _ending(items)


def _speaks_of_committing(item: Activity) -> bool:
    """A subagent, a script or the user may commit where the transcript shows only talk of it."""
    return isinstance(item, AgentText | Turn) and bool(re.search(r"(?i)\bcommit(?:s|ted)?\b|\bpushed\b", item.text))


def _commits(commits: list[Commit]) -> Node:
    pushed = sum(commit.pushed for commit in commits)
    fate = "pushed" if pushed == len(commits) else f"{pushed} pushed" if pushed else "no push seen"
    shown = commits[-_MOST_COMMITS:]
    first = len(commits) - len(shown) + 1
    listed = (
        explained("step", commit.hash or f"commit {number}", cut_at_word(commit.subject, 160))
        for number, commit in enumerate(shown, first)
    )
    earlier = [Node("step", counted(first - 1, "earlier commit"))] if first > 1 else []
    return Node("part", f"{counted(len(commits), 'commit')}, {fate}", (*earlier, *listed))


def _statements(passages: Iterable[ProseBlock]) -> list[str]:
    return [each for passage in passages for each in sentences(passage.text) if not each.endswith("?")]


def _ending(items: Sequence[Activity]) -> Iterator[Node]:
    if reply := closing_reply(items):
        said = _statements(reply)
        opening: list[str] = []
        for sentence in _statements(takewhile(lambda passage: not passage.follows_a_block, reply)):
            if len(" ".join(opening)) > _REPLY_CHARACTERS // 2 and not opening[-1].endswith(":"):
                break
            opening.append(sentence if sentence.endswith(":") else as_sentence(sentence))
        while opening and opening[-1].endswith(":"):
            opening.pop()
        if opening:
            words = " ".join(opening) + (" […]" if len(opening) < len(said) else "")
            yield explained("part", "agent's last reply", cut_at_word(words, _REPLY_CHARACTERS))
    elif items and isinstance(items[-1], ToolCall) and items[-1].kind not in ("plan", "question"):
        last_words = next((item for item in reversed(items[-8:]) if isinstance(item, AgentText)), None)
        said = [passage.text for passage in closing_reply([last_words])] if last_words else []
        yield explained(
            "part",
            "ends without a final reply",
            *(f"The agent last said: “{cut_at_word(each, 200)}”" for each in said[-1:]),
        )
