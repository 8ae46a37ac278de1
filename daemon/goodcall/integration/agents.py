"""The agents that goodcall can be installed into."""

import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from goodcall.errors import GoodcallError
from goodcall.hosts import HOSTS, mcp_file
from goodcall.paths import PATH_VARIABLES

# Hosts that may load another agent's skills, and may run on any provider, by a variable that each sets.
_OTHER_HOSTS = {"OPENCODE": "opencode", "COPILOT_CLI": "copilot", "CURSOR_AGENT": "cursor", "GEMINI_CLI": "gemini"}

# Hosts that may start the servers in another agent's MCP file, by a word of the name that each gives as a client.
_MCP_CLIENTS = {
    "cursor": "cursor",
    "visual studio code": "vscode-chat",
    "copilot": "copilot-cli",
    "opencode": "opencode",
    "qwen": "qwen-code",
    "cline": "cline",
    "claude-code": "claude",
    "codex": "codex",
}


@dataclass(frozen=True)
class Hooks:
    """How an agent takes our hook and skills."""

    root_variable: str
    file_name: str
    transcripts: str  # the folder under its root
    session_variable: str  # which it sets for the commands that it runs


@dataclass(frozen=True)
class Agent:
    name: str
    host: str  # the name under which its own transcripts are indexed
    vendor: str | None = None  # None if it may run on any provider
    hooks: Hooks | None = None  # None if it gets the MCP server alone
    first_use: str = "It takes effect in your next session."
    output_bytes: int = 9_000  # the most of a request that is printed at once, since hosts cut a long output short

    @property
    def title(self) -> str:
        return HOSTS[self.host].title

    @property
    def mcp_file(self) -> Path:
        return Path(mcp_file(HOSTS[self.host], os.path.expanduser("~"), os.environ)).absolute()

    @property
    def root(self) -> Path:
        if self.hooks is None:
            return self.mcp_file.parent
        return Path(os.environ.get(self.hooks.root_variable) or f"~/.{self.name}").expanduser().absolute()


AGENTS_WITH_SKILLS = {
    "claude": Agent(
        name="claude",
        host="claude-code",
        vendor="Anthropic",
        hooks=Hooks("CLAUDE_CONFIG_DIR", "settings.json", "projects", "CLAUDE_CODE_SESSION_ID"),
        output_bytes=28_000,
    ),
    "codex": Agent(
        name="codex",
        host="codex",
        vendor="OpenAI",
        hooks=Hooks("CODEX_HOME", "hooks.json", "sessions", "CODEX_THREAD_ID"),
        first_use="Codex will ask you to approve the hook when it next starts.",
    ),
}
AGENTS = AGENTS_WITH_SKILLS | {
    name: Agent(name, name)
    for name, host in HOSTS.items()
    if host.mcp and all(agent.host != name for agent in AGENTS_WITH_SKILLS.values())
}


def agent_name(typed: str) -> str:
    """Returns the name of the agent that the user means, who may give its host's name."""
    return next((agent.name for agent in AGENTS.values() if agent.host == typed), typed)


def goodcall_command() -> str:
    """Returns a shell command that finds this goodcall and its files, whatever the agent's PATH and environment are."""
    variables = [f"{name}={shlex.quote(os.environ[name])}" for name in PATH_VARIABLES if os.environ.get(name)]
    return " ".join([*variables, shlex.quote(sys.executable), "-P -m goodcall"])


def own_session(name: str) -> str | None:
    """Returns the id of the conversation that this process runs in, if that agent says."""
    hooks = AGENTS[name].hooks
    return (os.environ.get(hooks.session_variable) or None) if hooks else None


def calling_agent(named: str) -> tuple[str, str | None]:
    """Returns the agent that runs this command from a skill that was installed for `named`, and its session's id."""
    if (session := own_session(named)) or named not in AGENTS_WITH_SKILLS:
        return named, session
    if other := next((name for variable, name in _OTHER_HOSTS.items() if os.environ.get(variable)), None):
        raise GoodcallError(
            f"this skill was installed for {AGENTS[named].title}, and nothing may be shown to {other} through it. "
            "Use goodcall's MCP tools if you have them. The user can also run goodcall in their own terminal."
        )
    return named, None


def mcp_caller(named: str, client: str) -> str:
    """Returns the agent behind the MCP client called `client`, which started the server registered for `named`."""
    recognised = [name for word, name in _MCP_CLIENTS.items() if word in client.lower()]
    return named if named in recognised or not recognised else recognised[0]
