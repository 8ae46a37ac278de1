"""The agents that goodcall can be installed into."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Agent:
    name: str
    title: str
    vendor: str
    host: str  # the name under which its own transcripts are indexed
    root_variable: str
    hooks_file_name: str
    first_use: str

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
        ),
        Agent(
            name="codex",
            title="Codex",
            vendor="OpenAI",
            host="codex",
            root_variable="CODEX_HOME",
            hooks_file_name="hooks.json",
            first_use="Codex will ask you to approve the hook when it next starts.",
        ),
    )
}
