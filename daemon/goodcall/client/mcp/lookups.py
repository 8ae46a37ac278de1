"""The tools that look something up. Each docstring is what the agent is told of its tool."""

import json
from typing import Annotated, Any

import anyio.to_thread
import msgspec
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from goodcall.client.mcp.caller import DATA_NOTE, ToolCaller, caller_of
from goodcall.errors import GoodcallError
from goodcall.integration.agents import own_session
from goodcall.protocol import connection
from goodcall.protocol.calls import call
from goodcall.protocol.method import Method, P, R
from goodcall.protocol.recall import PROMOTED_RULES, ProjectParams
from goodcall.protocol.search import CALL, LONGEST_QUERY, SEARCH, CallParams, Hit, SearchParams

_HITS = 8


class Lookups:
    def __init__(self, agent: str) -> None:
        self._agent = agent
        self._one_at_a_time = anyio.CapacityLimiter(1)  # whom the connection speaks for is the process's state

    async def search_calls(
        self,
        context: Context,
        query: Annotated[str, Field(min_length=1, max_length=LONGEST_QUERY, description="The subject, in plain words")],
        all_projects: Annotated[bool, Field(description="Search beyond the current project")] = False,
    ) -> str:
        """Searches the user's past decisions and messages to coding agents, by meaning. Use it for "didn't I settle
        this already?". A hit's standing is kept (a recorded good call), suggested (awaits review) or turn (any other
        message). The nearest hits come back even if none is relevant."""
        caller = await caller_of(context, self._agent)
        params = SearchParams(words=[query], limit=_HITS, folder=caller.folder, all_projects=all_projects)
        found = await self._ask(caller, SEARCH, params)
        scope = "all projects" if all_projects else "the current project; all_projects covers the others"
        return _as_data(searched=scope, hits=list(map(_fields, found.hits)), notes=found.notes)

    async def get_call(self, context: Context, id: Annotated[str, Field(description="From search_calls")]) -> str:
        """Shows one past decision: the user's words, the reason, and the reply, commits and pull requests after it."""
        return _as_data(call=_fields(await self._ask(await caller_of(context, self._agent), CALL, CallParams(id))))

    async def promoted_rules(self, context: Context) -> str:
        """Lists the rules about how they work that the user has promoted from their style audits."""
        caller = await caller_of(context, self._agent)
        found = await self._ask(caller, PROMOTED_RULES, ProjectParams(caller.folder))
        return _as_data(**msgspec.to_builtins(found))

    async def _ask(self, caller: ToolCaller, method: Method[P, R, Any], params: P) -> R:
        def ask() -> R:
            connection.speak_for(caller.agent, own_session(caller.agent))
            return call(method, params)

        try:
            return await anyio.to_thread.run_sync(ask, limiter=self._one_at_a_time)
        except GoodcallError as error:
            raise ToolError(str(error)) from None


def _fields(hit: Hit) -> dict[str, object]:
    return {name: value for name, value in msgspec.to_builtins(hit).items() if value}


def _as_data(**fields: object) -> str:
    """Returns the fields as JSON, in whose strings no past text can pass for a line of ours."""
    return json.dumps({"note": DATA_NOTE, **fields}, ensure_ascii=False)
