"""What an agent runs when a turn or a session ends. It must be quick, never block the agent, and never fail."""

from __future__ import annotations

import json
import sys

from goodcall.errors import EXIT_OK
from goodcall.protocol.connection import quick_call, tell

_PATIENCE_SECONDS = 0.15


def run_hook(*, checks: bool) -> int:
    try:
        lines = _lines_to_show(json.loads(sys.stdin.buffer.read()), checks)
    except Exception:  # whatever is wrong, `goodcall status` is the place to hear of it
        return EXIT_OK
    if lines:
        # The agents show this field to the user and keep it out of the model's context, unlike plain output.
        print(json.dumps({"systemMessage": "\n".join(lines)}))
    return EXIT_OK


def _lines_to_show(event: dict[str, str], checks: bool) -> list[str]:
    session = event["session_id"]
    if event["hook_event_name"] == "SessionEnd":
        tell("end_session", {"session": session}, timeout=_PATIENCE_SECONDS)
        return []
    lines = quick_call("take_notices", {"session": session}, timeout=_PATIENCE_SECONDS)
    if checks:
        from goodcall.integration.stop_checks import advice

        for line in advice(event.get("last_assistant_message") or "", event.get("transcript_path") or ""):
            print(line, file=sys.stderr)
            lines.append(line)
    return lines
