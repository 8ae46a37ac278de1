"""A session as an outline that someone else could take the work over from."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from goodcall.outline.fidelity import content_words
from goodcall.outline.session.accounts import Accounts
from goodcall.outline.session.changed import changed
from goodcall.outline.session.decisions import Stances, decisions
from goodcall.outline.session.edits import FileEdit, find_edits
from goodcall.outline.session.open_work import next_steps, open_questions, plan_title
from goodcall.outline.session.replies import cut_at_word, is_notice
from goodcall.outline.session.state import state
from goodcall.outline.tree import Node, branch, node
from goodcall.privacy.redaction import redact, redact_turn
from goodcall.transcripts.activity import Activity, AgentText, Task, ToolCall
from goodcall.transcripts.repository import Repository
from goodcall.transcripts.shell import uncoloured
from goodcall.turn import Turn

NO_MODEL_NOTE = "Written with no model, so a decision may be missing."
_LONGEST_REQUEST = 240
_FEWEST_SUBJECT_WORDS = 3
_WORK_IN_A_CALL = {"edit": 5, "plan": 5, "shell": 0.25}  # against any other kind
_CHARACTERS_LIKE_A_CALL = 400


@dataclass(frozen=True)
class Narrative:
    """The parts of a summary that are put into words. The rest comes from the transcript."""

    opening: str
    describe: Callable[[list[FileEdit]], str]
    decisions: Sequence[str]
    next: Sequence[str]
    questions: Sequence[str]


class SessionFacts:
    """A session with its secrets redacted, and the files and commits that it shows."""

    def __init__(self, activity: Iterable[Activity]) -> None:
        redact_once = functools.cache(redact)  # a call's input repeats its command and its text
        self.items = [_redacted(item, redact_once) for item in activity if not is_notice(item)]
        self.repository = Repository(self.items)
        self.edits = find_edits(self.items, self.repository.commits)
        self.last_edit = self.edits[-1].at if self.edits else -1

    def outline(self, telling: Narrative) -> list[Node]:
        """Returns the session's outline, which is empty if it holds nothing to tell."""
        branches = (
            Node("explanation", telling.opening),
            branch("Changed", changed(self.edits, telling.describe)),
            branch("Decisions", (Node("explanation", decision) for decision in telling.decisions)),
            branch("Next", (Node("step", step) for step in telling.next)),
            branch("State", state(self.items, self.repository, self.last_edit)),
            branch("Open questions", (Node("explanation", question) for question in telling.questions)),
        )
        summary = node("concept", "Session summary", branches)
        return [_redacted_tree(summary)] if summary.children else []


def summarize(session: SessionFacts, stances: Stances) -> list[Node]:
    """The built-in summary, which only quotes and counts."""
    items, repository = session.items, session.repository
    decided = decisions(items, stances)
    telling = Narrative(
        opening=f"{_opening(items)} {NO_MODEL_NOTE}".lstrip() if items or decided else "",
        describe=Accounts(items, session.edits, repository.commits).of,
        decisions=decided,
        next=next_steps(items, repository, session.last_edit),
        questions=open_questions(items),
    )
    return session.outline(telling)


def _opening(items: Sequence[Activity]) -> str:
    """The first request that led to much of the work. A go-ahead's work counts for the request before it."""
    request = ""  # for the work before any, as when a session starts from a plan
    work = {request: 0.0}
    for item in items:
        if isinstance(item, ToolCall):
            work[request] += _WORK_IN_A_CALL.get(item.kind, 1)
        elif isinstance(item, AgentText):
            work[request] += len(item.text) / _CHARACTERS_LIKE_A_CALL
        elif isinstance(item, Turn) and _has_a_subject(item):
            request = item.own_words or item.text
            work.setdefault(request, 0)
    most = max(work.values())
    if 3 * work.pop("") > most or not work:
        plans = (it for it in items[:1] if isinstance(it, ToolCall) and it.kind == "plan" and it.ok)
        return next((f"The session began from an approved plan: “{plan_title(plan)}”" for plan in plans), "")
    main = next(request for request, amount in work.items() if 3 * amount >= most)
    lead = "The user asked" if main == next(iter(work)) else "Along the way, the user asked"
    return f"{lead}: “{cut_at_word(main, _LONGEST_REQUEST)}”"


def _has_a_subject(turn: Turn) -> bool:
    return turn.via != "question_answer" and len(content_words(turn.own_words or turn.text)) >= _FEWEST_SUBJECT_WORDS


def _redacted(item: Activity, redact: Callable[[str], str]) -> Activity:
    """Redacts an item before anything is cut or reworded, since half a secret would not be recognised."""
    if isinstance(item, Turn):
        return redact_turn(item)
    if isinstance(item, AgentText):
        return replace(item, text=redact(item.text))
    if not isinstance(item, ToolCall) or item.kind in ("read", "search", "other", "delegate"):
        return item
    return replace(
        item,
        command=redact(item.command),
        text=redact(item.text),
        output=redact(uncoloured(item.output)) if "commit" in item.command else uncoloured(item.output),
        tasks=tuple(Task(redact(task.text), task.status) for task in item.tasks),
        input={key: redact(value) if isinstance(value, str) else value for key, value in item.input.items()},
    )


def _redacted_tree(each: Node) -> Node:
    """Redacts the outline again: taking Markdown away can bring a secret and its name together."""
    return Node(each.role, redact(each.text), tuple(map(_redacted_tree, each.children)))
