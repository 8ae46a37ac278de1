"""The Next and Open questions branches: only what was still open when the transcript ends."""

import re
from collections.abc import Iterator, Sequence

from goodcall.outline.markdown import ProseBlock, sentences
from goodcall.outline.session.replies import closing_reply, cut_at_word, is_question, read_reply
from goodcall.transcripts.activity import Activity, AgentText, Task, ToolCall
from goodcall.transcripts.repository import Repository
from goodcall.turn import Turn

_OPEN = ("pending", "in_progress", "blocked")
_TASK_NUMBER = re.compile(r"Task #(\w{1,12})")
_TURNS_UNTIL_STALE = 3
_EVENTS_UNTIL_STALE = 60
_EVENTS_TO_FINISH_A_TASK = 15
_NEXT_HEADING = re.compile(
    r"(?i)\bnext steps?\b|^\W*+(?:next|to-?do"
    r"|remaining(?: work| items| tasks| (?:for|before|unchecked) .{1,60})?|follow[- ]ups?"
    r"|what['’]s (?:next|left)|still (?:to do|open|needed)|manual (?:verification|testing)(?: needed| steps)?)\W*+$"
)
_NEXT_SENTENCE = re.compile(
    r"(?i)^(?:next(?: steps?)?|remaining|still to do|todo)[:,] \S|\b(?:next|remaining) step (?:is|would be) \S"
    r"|\b(?:you['’]ll|you will|you still|we still|still) needs? to \S"
    r"|\b(?:you(?: may| might|['’]ll| will)(?: also| still| probably)? want to|you should (?:also|still|probably)) \S"
)
_QUESTION_HEADING = re.compile(r"(?i)\b(?:open|unresolved|outstanding) questions?\b|^questions?\b")
_PLEASANTRY = re.compile(
    r"(?i)anything else|what(?:['’]s| would you like| do you want| should we)[\w ]{0,20} (?:next|do\?)|can i help"
)
_STEP_HEADING = re.compile(r"(?i)^\W*+plan\b|\b(?:steps?|changes|implementation|plan|tasks|approach|to do)\W*+$")
_NUMBERED_HEADING = re.compile(r"(?i)((?:step|phase|task) \d{1,2}[.:]?|\d{1,2}[.)]) (.{1,200})")
_HEADING = re.compile(r"(?m)^(#{1,4}) (.{1,300})")
_OPTION = re.compile(r"(?:Option )?[1-9A-D][.:)] ")
_POINTS_BACK = re.compile(r"\b(?:that|this|it|these|those|them|both|instead)\b")
_LONGEST = 260


def next_steps(items: Sequence[Activity], repository: Repository, last_edit: int) -> list[str]:
    steps = list(_open_tasks(items, repository)) or _unstarted_plan(items, last_edit)
    steps = steps or list(_announced_steps(closing_reply(items)))
    if (request := _unanswered(items)) and not is_question(request):
        steps.insert(0, f"Unanswered request: “{cut_at_word(request, _LONGEST)}”")
    return [cut_at_word(step, _LONGEST + 30) for step in dict.fromkeys(steps)]


def open_questions(items: Sequence[Activity]) -> list[str]:
    if (request := _unanswered(items)) and is_question(request):
        return [f"The user asked: “{cut_at_word(request, _LONGEST)}”"]
    last = items[-1] if items else None
    if isinstance(last, ToolCall) and last.kind == "question" and not (last.ok and last.output):
        return [cut_at_word(line, _LONGEST) for line in last.text.split("\n") if line and not line.startswith("- ")]
    return list(_closing_questions(closing_reply(items)))


def last_plan(items: Sequence[Activity], last_edit: int) -> ToolCall | None:
    """The plan that the session ends on: nothing was edited after it, and the user has not moved on."""
    for item in reversed(items[last_edit + 1 :]):
        if isinstance(item, Turn) and item.via not in ("approval_note", "plan_rejection"):
            break
        if isinstance(item, ToolCall) and item.kind == "plan" and item.text:
            return item
    return None


def plan_title(plan: ToolCall) -> str:
    return cut_at_word(plan.text.strip().partition("\n")[0].lstrip("# "), 160)


def _unanswered(items: Sequence[Activity]) -> str:
    """The user's last words, if the agent said nothing after them."""
    last = next((item for item in reversed(items) if isinstance(item, Turn | AgentText | ToolCall)), None)
    return last.own_words if isinstance(last, Turn) and len(last.own_words.split()) > 2 else ""


def _open_tasks(items: Sequence[Activity], repository: Repository) -> Iterator[str]:
    tasks: dict[str, Task] = {}
    updated_at = 0
    for at, call in enumerate(items):
        if not (isinstance(call, ToolCall) and call.kind == "todo" and call.ok is not False):
            continue
        updated_at = at
        if call.name == "TaskCreate":
            number = _TASK_NUMBER.search(call.output)
            tasks |= {number[1] if number else call.id: task for task in call.tasks}
        elif call.name != "TaskUpdate":
            tasks = {str(index): task for index, task in enumerate(call.tasks)}
        elif task := tasks.get(key := str(call.input.get("taskId"))):
            tasks[key] = Task(str(call.input.get("subject") or task.text), str(call.input.get("status") or task.status))
    # Agents stop ticking a list off, so one that the work has left behind says nothing about what is open.
    later = items[updated_at:]
    if sum(isinstance(item, Turn) for item in later) >= _TURNS_UNTIL_STALE or len(later) > _EVENTS_UNTIL_STALE:
        return
    committed = any(commit.at > updated_at for commit in repository.commits)
    worked_on = committed or (len(later) > _EVENTS_TO_FINISH_A_TASK and bool(closing_reply(items)))
    for task in tasks.values():
        overtaken = (worked_on and task.status == "in_progress") or (committed and task.text.startswith("Commit"))
        if task.status in _OPEN and not overtaken:
            yield task.text


def _unstarted_plan(items: Sequence[Activity], last_edit: int) -> list[str]:
    plan = last_plan(items, last_edit)
    if not plan or plan.ok is False:
        return []
    listed = (each for each in read_reply(plan.text) if each.is_numbered and each.list_depth == 1)
    # A numbered list under any other heading describes something, such as a request's flow.
    steps = [each.text for each in listed if not each.heading or _STEP_HEADING.search(each.heading)]
    return list(_step_headings(plan.text)) or steps


def _step_headings(plan: str) -> Iterator[str]:
    above: dict[int, str] = {}
    for marks, title in _HEADING.findall(plan):
        above = {level: text for level, text in above.items() if level < len(marks)}
        parent = above[max(above)] if above else "plan"
        if (numbered := _NUMBERED_HEADING.match(title)) and (title[0].isalpha() or _STEP_HEADING.search(parent)):
            yield numbered[2]
        above[len(marks)] = title


def _announced_steps(reply: list[ProseBlock]) -> Iterator[str]:
    for passage in reply:
        if passage.list_depth == 1 and _NEXT_HEADING.search(passage.heading):
            if not passage.text.lower().startswith("[x]"):
                yield passage.text.removeprefix("[ ] ")
        elif not passage.list_depth:
            said = sentences(passage.text)
            yield from (each for each in said if _NEXT_SENTENCE.search(each) and not each.endswith(("?", ":")))


def _closing_questions(reply: list[ProseBlock]) -> Iterator[str]:
    """Questions at the reply's end, or listed as open. One that the agent goes on from is rhetorical."""
    statements = [index for index, each in enumerate(reply) if not each.list_depth and "?" not in each.text]
    for index, passage in enumerate(reply):
        is_listed = passage.list_depth == 1 and _QUESTION_HEADING.search(passage.heading)
        is_closing = not statements or index > statements[-1] or index == len(reply) - 2
        asks = [each for each in sentences(passage.text) if is_question(each) and not _PLEASANTRY.search(each)]
        if asks and (is_listed or is_closing):
            yield cut_at_word(passage.text if is_listed else _in_context(asks, passage, reply[:index]), 2 * _LONGEST)


def _in_context(asks: list[str], passage: ProseBlock, before: list[ProseBlock]) -> str:
    """Adds what a question refers to, since "Want me to do that?" means nothing alone."""
    question = " ".join(asks)
    options = [each.text for each in before[-4:] if each.is_numbered or _OPTION.match(each.text)]
    if question.startswith("Which") and len(options) > 1:
        return f"{question} ({' / '.join(cut_at_word(each, 70) for each in options)})"
    if not _POINTS_BACK.search(" ".join(question.split()[:8])):
        return question
    lead = passage.text.partition(asks[0])[0] or "".join(each.text for each in before[-1:] if not each.list_depth)
    lead = " ".join(each for each in sentences(lead)[-2:] if not is_question(each))
    return f"{cut_at_word(lead, _LONGEST)} {question}".strip()
