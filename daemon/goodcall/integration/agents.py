"""The agents that goodcall can be installed into."""

import os
from dataclasses import dataclass
from pathlib import Path

from goodcall.errors import GoodcallError

# Hosts that may load another agent's skills, and may run on any provider, by a variable that each sets.
_OTHER_HOSTS = {"OPENCODE": "opencode", "COPILOT_CLI": "copilot", "CURSOR_AGENT": "cursor", "GEMINI_CLI": "gemini"}


@dataclass(frozen=True)
class Agent:
    name: str
    title: str
    vendor: str
    host: str  # the name under which its own transcripts are indexed
    root_variable: str
    hooks_file_name: str
    first_use: str
    session_variable: str  # which it sets for the commands that it runs
    output_bytes: int  # the most of a request that is printed at once, since hosts cut a long output short

    @property
    def root(self) -> Path:
        return Path(os.environ.get(self.root_variable) or f"~/.{self.name}").expanduser().absolute()


AGENTS = {
    agent.name: agent
    for agent in (
        Agent(
            name="claude",
            title="Claude Code",
            vendor="Anthropic",
            host="claude-code",
            root_variable="CLAUDE_CONFIG_DIR",
            hooks_file_name="settings.json",
            first_use="It takes effect in your next session.",
            session_variable="CLAUDE_CODE_SESSION_ID",
            output_bytes=28_000,
        ),
        Agent(
            name="codex",
            title="Codex",
            vendor="OpenAI",
            host="codex",
            root_variable="CODEX_HOME",
            hooks_file_name="hooks.json",
            first_use="Codex will ask you to approve the hook when it next starts.",
            session_variable="CODEX_THREAD_ID",
            output_bytes=9_000,
        ),
    )
}


def calling_agent(named: str) -> tuple[str, str | None]:
    """Returns the agent that runs this command from a skill that was installed for `named`, and its session's id."""
    if session := os.environ.get(AGENTS[named].session_variable):
        return named, session
    name = next((name for variable, name in _OTHER_HOSTS.items() if os.environ.get(variable)), named)
    if name not in AGENTS:
        raise GoodcallError(
            f"this skill was installed for {AGENTS[named].title}, and nothing may be shown to {name} through it. "
            "The user can run goodcall in their own terminal."
        )
    return name, None
