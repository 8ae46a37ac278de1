"""The agent in a conversation as a viewer: which provider it runs on, and what the user has agreed that it sees."""

import tomllib
from pathlib import Path

from goodcall import clock
from goodcall.integration.agents import Agent
from goodcall.integration.record import Installation
from goodcall.models.language.choice import Recipient, destination
from goodcall.models.language.viewers import Viewer
from goodcall.moments.workspace import Workspace
from goodcall.settings import ModelSettings
from goodcall.store.consent import Consent
from goodcall.user_text import read_if_possible

_RECENT_MINUTES = 30


def agent_viewer(space: Workspace, agent: Agent, installation: Installation, session: str | None) -> Viewer:
    """Works out what the agent may see. `session` is the conversation's own, if its host says so.

    Without it, the provider is taken as known only if the host's settings and its recent sessions all agree.
    """
    providers = space.sessions.providers_of(agent.host, session) - {None}
    if not providers:
        providers = space.sessions.providers_since(agent.host, clock.ago(minutes=_RECENT_MINUTES))
        if agent.vendor:
            providers = (providers - {None}) | _configured_providers(agent, Path(installation.root))
        elif _may_miss_a_conversation(space):
            providers = set()
    # Only Claude Code can be set to an address that has no provider's name.
    is_known = len(providers) == 1 or (not providers and agent.host == "claude-code")
    recipient = Recipient(agent.vendor or "its provider", providers.pop() if len(providers) == 1 else None)
    agreed = {*installation.hosts} - (set() if installation.on_any_provider else {agent.host})
    return Viewer(
        f"{agent.title}, in this conversation", recipient, agent.host if is_known else None, frozenset(agreed)
    )


def _may_miss_a_conversation(space: Workspace) -> bool:
    """Tells whether the caller may be a session that is not indexed, and so on a provider that the index hides."""
    return bool(space.config.current().skip_repos or Consent.from_ledger(space.ledger).paused_since)


def _configured_providers(agent: Agent, root: Path) -> set[str]:
    if agent.host == "claude-code":
        return set(filter(None, [destination(ModelSettings(backend="claude")).provider]))
    try:
        return {str(tomllib.loads(read_if_possible(root / "config.toml")).get("model_provider", "openai"))}
    except ValueError:
        return {"openai"}
