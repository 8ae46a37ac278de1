"""Recognises goodcall's own requests and answers in an agent's transcript.

They quote turns of other sessions, so neither they nor what the agent says about them is kept with a turn.
"""

import re

from goodcall.job_mark import is_job_traffic
from goodcall.transcripts.events import AgentText, Event, ToolCall

HINT = b"goodcall"  # every record of ours holds it, so the others need not be parsed
_COMMAND = re.compile(r"""(?:^|[\s;&|(/"'])goodcall["']? +[a-z]""")
_SCRIPTED_TOOL = re.compile(r"\bmcp__goodcall__\w+ ?\(")
# Some hosts call every MCP tool through one tool of their own, and name the server or the tool in its input.
_NAMING_KEYS = ("server", "server_name", "serverName", "providerIdentifier", "tool", "tool_name", "toolName")


def is_own_traffic(event: Event) -> bool:
    """Whether the agent ran goodcall here, as a command or an MCP tool, or worked on one of its model jobs."""
    if isinstance(event, ToolCall):
        return _is_our_tool(event) or bool(_COMMAND.search(event.command)) or is_job_traffic(str(event.input))
    return isinstance(event, AgentText) and is_job_traffic(event.text)


def _is_our_tool(call: ToolCall) -> bool:
    names = (call.name, *(str(call.input.get(key, "")) for key in _NAMING_KEYS))
    return any("goodcall" in name for name in names) or bool(_SCRIPTED_TOOL.search(str(call.input.get("input", ""))))
