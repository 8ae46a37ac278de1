"""A session as an outline that someone else could take the work over from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from goodcall.outline.session.accounts import Accounts
from goodcall.outline.session.changed import changed
from goodcall.outline.session.edits import find_edits
from goodcall.outline.session.open_work import next_steps, open_questions
from goodcall.outline.session.replies import excerpt, is_notice
from goodcall.outline.session.repository import Repository
from goodcall.outline.session.shell import uncoloured
from goodcall.outline.session.state import state
from goodcall.outline.tree import Node, branch, node
from goodcall.privacy.redaction import redact, redact_turn
from goodcall.transcripts.activity import Activity, AgentText, Task, ToolCall
from goodcall.turn import Turn

_LONGEST_REQUEST = 240
_LONGEST_DECISION = 420
_FEWEST_REQUEST_WORDS = 3


@dataclass(frozen=True)
class Decision:
    words: str  # the choice and its reason
    quoted: bool = True  # in the user's own words


def summarize(activity: Iterable[Activity], decisions: Sequence[Decision]) -> list[Node]:
    """Empty if the session holds nothing to tell. Secrets are redacted."""
    items = [_redacted(item) for item in activity if not is_notice(item)]
    repository = Repository(items)
    edits = find_edits(items, repository.commits)
    last_edit = edits[-1].at if edits else -1
    branches = (
        branch("Changed", changed(edits, Accounts(items, repository.commits))),
        branch("Decisions", (Node("explanation", _worded(decision)) for decision in decisions)),
        branch("Next", (Node("step", step) for step in next_steps(items, repository, last_edit))),
        branch("State", state(items, repository, last_edit)),
        branch("Open questions", (Node("explanation", question) for question in open_questions(items))),
    )
    summary = node("concept", "Session summary", [*_first_request(items), *branches])
    return [_redacted_tree(summary)] if summary.children else []


def _first_request(items: Sequence[Activity]) -> Iterator[Node]:
    """Only one that opens the session: after work has begun, a request is a detail and not the task."""
    for item in items:
        if isinstance(item, ToolCall):
            return
        if isinstance(item, Turn) and len((request := item.own_words or item.text).split()) >= _FEWEST_REQUEST_WORDS:
            yield Node("explanation", f"The user asked: “{excerpt(request, _LONGEST_REQUEST)}”")
            return


def _worded(decision: Decision) -> str:
    words = excerpt(redact(decision.words).lstrip(")],;: "), _LONGEST_DECISION)
    return f"“{words}”" if decision.quoted else words


def _redacted(item: Activity) -> Activity:
    """Before anything is cut or reworded, since half a secret would not be recognised."""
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
    """Again at the end: taking Markdown away can bring a secret and its name together."""
    return Node(each.role, redact(each.text), tuple(map(_redacted_tree, each.children)))
