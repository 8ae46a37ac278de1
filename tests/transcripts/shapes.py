"""Made-up records in the shapes that apps and plugins give to the user's role."""

import json

CALL = "don't round the weights, the scales report tenths"
ASK = "add a shopping list"
ROUTINE = "Check the oven again. Never leave it on, because it wastes gas."
TEMPLATE = "## Input\n\n$ARGUMENTS\n\nRead the input above first. Never skip the checklist, because it is short.\n"


def codex(kind, second=0, **payload):
    return {"type": kind, "timestamp": f"2026-03-01T09:00:{second:02}.000Z", "payload": payload}


def rollout(*messages, turn_id="{:036}"):
    """A Codex session. Strings are user messages."""
    records = [codex("session_meta", id="c1", cwd="/w/pantry", source="vscode")]
    for number, message in enumerate(messages, 1):
        if isinstance(message, str):
            records.append(codex("event_msg", number, type="task_started", turn_id=turn_id.format(number)))
            message = codex("event_msg", number, type="user_message", message=message)
        records.append(message)
    return records


def diff_comments(*comments, request="", before=""):
    hunk = "File: list.py\nSide: R\nLines: 3\nDiff hunk:\n```diff\n@@ -1 +1 @@\n+grams = round(weight)\n```"
    blocks = "".join(f"## User Comment {n}\n{hunk}\nComment:\n{it}\n\n" for n, it in enumerate(comments, 1))
    return f"\n{before}# Diff comments:\n\n{blocks}## My request for Codex:\n{request}\n"


def annotations(*items, request=""):
    listed = f"<response-annotations>\n{json.dumps(items)}\n</response-annotations>"
    return f"# Response annotations:\nEach item holds selected text.\n{listed}\n\n## My request:\n{request}"


def step(index, content):
    stamp = f"2026-03-01T09:00:{index:02}Z"
    return {
        "step_index": index,
        "source": "USER_EXPLICIT",
        "type": "USER_INPUT",
        "created_at": stamp,
        "content": content,
    }


def plan_comments(*comments, request=""):
    blocks = "".join(f'Selection:\n>Round each "weight".\n\nComment: "{comment}"\n\n' for comment in comments)
    approval = "" if comments else "The user has approved this document.\n\n"
    return f"Comments on artifact URI: file:///plan.md\n\n{blocks}{approval}<USER_REQUEST>\n{request}\n</USER_REQUEST>"
