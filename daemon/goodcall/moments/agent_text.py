"""What is kept with a turn that the user did not type. Any of it may repeat what they typed earlier."""

import msgspec

from goodcall.turn import AgentMove, Turn

SIDECAR_FIELDS = ("agent_verbatim", "agent_actions", "title")


def agent_text(turn: Turn) -> str:
    """The agent's move before the turn, and its reply."""
    return "\n".join((turn.agent.words, *turn.agent.actions, turn.reply)).strip()


def outcome_text(turn: Turn) -> str:
    """The commits and pull requests that came of the turn, which may have been made several turns later."""
    pulls = (text for pull in turn.pull_requests for text in (pull.url, pull.title) if text)
    return "\n".join((*(commit.subject for commit in turn.commits), *pulls))


def without_agent_text(turn: Turn) -> Turn:
    return msgspec.structs.replace(turn, agent=AgentMove(), reply="", commits=(), pull_requests=())
