"""What an agent runs when a session starts, or a turn or a session ends. It must be quick, and never block or fail.

Cursor and VS Code run Claude Code's hooks too, with input of their own, and may run one twice for an event.
"""

from __future__ import annotations

import json
import os
import sys

from goodcall.errors import EXIT_OK
from goodcall.protocol.connection import quick_call, speak_for, tell

_TIMEOUT_SECONDS = 0.15
_RECALL_TIMEOUT_SECONDS = 1.5
# Fields that Cursor sends, and that VS Code and Copilot CLI send, but neither Claude Code nor Codex.
_CURSOR_FIELDS = frozenset({"cursor_version", "conversation_id"})
_OTHER_HOSTS_FIELDS = _CURSOR_FIELDS | {"timestamp", "sessionId", "hookEventName"}


def run_hook(agent: str, *, checks: bool) -> int:
    try:
        output = _output(agent, json.loads(sys.stdin.buffer.read()), checks)
    except Exception:  # whatever is wrong, `goodcall status` is the place to hear of it
        return EXIT_OK
    if output:
        print(json.dumps(output))
    return EXIT_OK


def _output(agent: str, event: dict[str, str], checks: bool) -> dict[str, object] | None:
    session = event.get("session_id") or event.get("sessionId") or event["conversation_id"]
    name = (event.get("hook_event_name") or event["hookEventName"]).lower()
    is_other_host = not _OTHER_HOSTS_FIELDS.isdisjoint(event)
    if name == "sessionend":
        tell("end_session", {"session": session}, timeout=_TIMEOUT_SECONDS)
    elif name == "sessionstart":
        if not is_other_host and (calls := _recall(agent, session, event)):
            return {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": calls}}
    elif name == "stop" and _CURSOR_FIELDS.isdisjoint(event):  # Cursor would not show the lines
        lines = _lines_to_show(session, event, checks and not is_other_host)
        # The agents show this field to the user and keep it out of the model's context, unlike plain output.
        return {"systemMessage": "\n".join(lines)} if lines else None
    return None


def _lines_to_show(session: str, event: dict[str, str], checks: bool) -> list[str]:
    lines = quick_call("take_notices", {"session": session}, timeout=_TIMEOUT_SECONDS)
    if checks:
        from goodcall.integration.stop_checks import advice

        for line in advice(event.get("last_assistant_message") or "", event.get("transcript_path") or ""):
            print(line, file=sys.stderr)
            lines.append(line)
    return lines


def _recall(name: str, session: str, event: dict[str, str]) -> str:
    """Returns nothing unless the session's transcript is one of that agent's own. A resumed one has had it."""
    from goodcall.integration.agents import AGENTS
    from goodcall.protocol.calls import call
    from goodcall.protocol.recall import RECALL, ProjectParams

    agent = AGENTS[name]
    if agent.hooks is None or event.get("source") == "resume":
        return ""
    transcripts = os.path.realpath(agent.root / agent.hooks.transcripts)
    if not os.path.realpath(event["transcript_path"]).startswith(transcripts + os.sep):
        return ""
    speak_for(name, session)
    return call(RECALL, ProjectParams(event.get("cwd") or os.getcwd()), timeout=_RECALL_TIMEOUT_SECONDS)
