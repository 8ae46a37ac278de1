"""Requests made for a coding agent. What they return reaches its vendor, so they obey the same rule as a model."""

import os

from goodcall.errors import GoodcallError, UsageError
from goodcall.integration.agents import AGENTS
from goodcall.integration.record import read_installation
from goodcall.integration.viewer import agent_viewer
from goodcall.models.jobs.desk import Answerer
from goodcall.models.jobs.sight import Sight
from goodcall.moments.keep_rule import keeps_all
from goodcall.moments.workspace import Workspace
from goodcall.protocol.jobs import Resume
from goodcall.transcripts.read import read_turns


class WithheldError(GoodcallError):
    code = "withheld"


class Relay:
    def __init__(self, space: Workspace, agent_name: str, agent_session: str | None = None) -> None:
        if agent_name not in AGENTS:
            raise UsageError(f"`for_agent` is one of: {', '.join(AGENTS)}")
        self.space, self._agent = space, AGENTS[agent_name]
        installation = read_installation(space.locations, self._agent)
        if installation is None:
            raise WithheldError(f"nothing may be shown to {self._agent.title} until: goodcall integrate {agent_name}")
        self._installation, self._agent_session = installation, agent_session
        viewer = agent_viewer(space, self._agent, installation, agent_session)
        self.sight = Sight(space.db, space.config, lambda: viewer)

    def answerer(self, resume: Resume) -> Answerer:
        return Answerer(self._agent.name, self._agent_session, self.sight, self._agent.output_bytes, resume)

    def check_may_search(self) -> None:
        """Raises WithheldError unless the user was told of the MCP tools when they integrated this agent."""
        if not self._installation.mcp_file:
            raise WithheldError(
                f"{self._agent.title} was integrated before it could search. "
                f"To allow that, the user runs: goodcall integrate {self._agent.name}"
            )

    @property
    def may_recall(self) -> bool:
        return self._installation.recall

    def withheld(self) -> frozenset[str]:
        return self.sight.withheld_sessions()

    def check_sessions(self, sessions: list[str], what: str) -> None:
        """Raises WithheldError, about `what`, unless the agent may see all of these sessions."""
        if not self.withheld().isdisjoint(sessions):
            raise self._refusal(f"{what} holds words from an offline repo, or from another host or provider")

    def check_turns(self, ids: list[str], what: str) -> None:
        self.check_sessions([item.turn.session for id in ids if (item := self.space.turns.get(id))], what)

    def check_transcripts(self, files: list[str], session: str | None = None) -> None:
        """A summary is made from the transcripts themselves, so all of their turns must be ones that may be kept."""
        space, settings = self.space, self.space.config.current()
        turns = read_turns(list(filter(os.path.exists, files)), lambda _: None, text_only=True, session=session)
        if not keeps_all(space.admission.rule(), turns, lambda it: space.places.find(it.cwd, it.remote, settings)):
            raise self._refusal("that session holds words that were skipped, paused or forgotten")

    def _refusal(self, reason: str) -> WithheldError:
        return WithheldError(
            f"{reason}, which may not be shown to {self._agent.title}. "
            "The user can see it by running goodcall in their own terminal."
        )
