"""What came of a turn, with the fields that an agent may see."""

from goodcall.outcome import Outcome, OutcomeCommit, OutcomeRequest
from goodcall.protocol.agent_view import agent_sees

__all__ = ["Outcome", "OutcomeCommit", "OutcomeRequest"]

agent_sees("reply commits pull_requests")(Outcome)
agent_sees("hash subject")(OutcomeCommit)
agent_sees("url title status")(OutcomeRequest)
