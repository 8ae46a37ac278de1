"""The tools that do what the skills do. Each docstring is what the agent is told of its tool.

Each runs `goodcall relay` as a child, so a job is the same by either way, and a cancelled call ends it.
"""

import json
import sys
from typing import Annotated, Any, Literal

import anyio
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

from goodcall.client.mcp.caller import DATA_NOTE, caller_of
from goodcall.errors import EXIT_DAMAGED_INPUT, EXIT_OK

# Neither a flag nor a path, whatever the agent sends.
_Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_:-]{0,199}$")]
_Count = Annotated[int, Field(ge=1)]
_Date = Annotated[str | None, Field(description="Such as 2026-03-01, 2026-03 or 2026-Q1")]
_Period = Literal["day", "week", "new", "all"]

_AFTER_JUDGING = "Now call list_review, and show the user its list."


class Rewording(BaseModel):
    id: _Name
    summary: str | None = None
    why_it_was_good: str | None = None
    category: str | None = None


class Jobs:
    def __init__(self, agent: str) -> None:
        self._agent = agent

    async def review_judgment(self, context: Context, limit: _Count = 40, everything: bool = False) -> str:
        """Starts "review judgment": you judge and word the user's turns that wait, best first. It returns a request.
        Tell the user in one line how much waits, then answer each request with answer_request until one says Done.
        Read every turn yourself, and never show the user a request or an answer. Raise the limit only if they ask."""
        return await self._relay(context, "word", "--all" if everything else f"--limit={limit}")

    async def list_review(self, context: Context, top: _Count = 10, period: _Period = "all") -> str:
        """Lists the best good calls that await the user's review. Show the list as it is, add no item of your own, and
        ask what to keep, drop, edit or promote. The period "new" is since their last review."""
        return await self._relay(context, "review", f"--top={top}", *_flags(**{period: period != "all"}))

    async def decide_review(
        self,
        context: Context,
        keep: tuple[_Name, ...] = (),
        drop: tuple[_Name, ...] = (),
        promote: tuple[_Name, ...] = (),
        edits: tuple[Rewording, ...] = (),
        finish: _Period | None = None,
    ) -> str:
        """Passes on what the user decided, by the ids from list_review. Never decide for them. What is kept, promoted
        or edited goes into their shareable store, so an edit has no names, paths or quotations. Give finish only when
        they say that they are done: it discards all that is undecided in that period, shown or not."""
        arguments = _flags(keep=keep, drop=drop, promote=promote)
        for edit in edits:
            fields = edit.model_dump(exclude={"id"}, exclude_none=True)
            arguments += ["--edit", edit.id, *(f"{name}={value}" for name, value in fields.items())]
        arguments += [f"--{finish}", "--finish"] if finish else []
        if not arguments:
            raise ToolError("give at least one decision")
        return await self._relay(context, "review", *arguments)

    async def audit_style(
        self,
        context: Context,
        all_projects: bool = False,
        sessions: Literal["recent", "all"] | None = None,
        window_days: _Count | None = None,
        estimate: Annotated[bool, Field(description="Only say what it would cost")] = False,
        built_in: Annotated[bool, Field(description="Use the built-in miner: free, but it finds much less")] = False,
    ) -> str:
        """Mines the user's past sessions into working-style rules with dated quotes. Only when they ask, as with "audit
        my style". First get the estimate and tell it in one line; ask before going on if it is over 150,000 tokens.
        Answer each request with answer_request. Show the final report whole and unchanged, then ask what to do with
        its rules. If there are too many sessions, let the user choose sessions or window_days."""
        choice = ["window", str(window_days)] if window_days else [sessions] if sessions else []
        flags = _flags(all_projects=all_projects, estimate=estimate, no_model=built_in)
        return await self._relay(context, "--as-model", "audit", "style", *choice, *flags)

    async def decide_audit(
        self,
        context: Context,
        run: Annotated[_Name, Field(description="The run's id, from the report")],
        disposition: Literal["keep", "promote", "cancel"],
        promote: tuple[_Count, ...] = (),
        reject: tuple[_Count, ...] = (),
    ) -> str:
        """Passes on what the user decided about an audit's rules: keep stages them for later, and promote writes them
        to memory. Rules named by number are exceptions. Never choose promote yourself."""
        return await self._relay(context, "audit", "dispose", run, disposition, *_flags(promote=promote, reject=reject))

    async def draw_audit_card(self, context: Context, run: _Name) -> str:
        """Draws an audit's card again, after the user has rejected a rule. Answer its request with answer_request."""
        return await self._relay(context, "--as-model", "audit", "card", run)

    async def summarize_session(self, context: Context, session: _Name | None = None) -> str:
        """Outlines a session for handing over ("gist summary"); by default the latest in this project. Answer each
        request with answer_request, then show the outline exactly as it comes."""
        return await self._relay(context, "--as-model", "gist", "summary", *filter(None, [session]))

    async def outline_text(self, context: Context, text: str) -> str:
        """Turns prose into a structured-gist outline ("gist this"). Answer each request with answer_request, then show
        the outline exactly as it comes."""
        return await self._relay(context, "--as-model", "gist", input=text)

    async def write_brief(
        self,
        context: Context,
        since: _Date = None,
        until: _Date = None,
        during: _Date = None,
        repo: str | None = None,
        private: Annotated[bool, Field(description="Real names, quotes and commits; only if the user asks")] = False,
    ) -> str:
        """Writes a "judgment brief" of the user's best calls, for a self-review, a promotion case or an interview.
        Answer each request with answer_request, then show the Markdown as it comes."""
        flags = _flags(since=since, until=until, during=during, repo=repo, private=private)
        return await self._relay(context, "--as-model", "brief", *flags)

    async def read_request(
        self, context: Context, name: _Name, part: _Count = 1, with_instructions: bool = False
    ) -> str:
        """Returns a further part of a goodcall request, or its instructions again."""
        return await self._relay(context, "request", name, str(part), *_flags(instructions=with_instructions))

    async def answer_request(self, context: Context, name: _Name, answer: dict[str, Any] | str) -> str:
        """Hands back your answer to a goodcall request: one JSON object, in the schema that the request gives. Returns
        the next request, what to mend, or the job's result."""
        text = answer if isinstance(answer, str) else json.dumps(answer)
        return await self._relay(context, "answer", name, input=text)

    async def _relay(self, context: Context, *arguments: str, input: str = "") -> str:
        caller = await caller_of(context, self._agent)
        command = [sys.executable, "-P", "-m", "goodcall", "relay", caller.agent, "--by-tools", *arguments]
        try:
            # With no input at all, the child would inherit the server's.
            given = input.encode(errors="replace") or b"\n"
            done = await anyio.run_process(command, input=given, cwd=caller.folder, check=False)
        except (OSError, ValueError) as error:  # such as an argument that is too long, or holds a NUL
            raise ToolError(f"goodcall could not be run with that: {error}") from None
        output = (done.stdout + done.stderr).decode(errors="replace").strip()
        if done.returncode not in (EXIT_OK, EXIT_DAMAGED_INPUT):
            raise ToolError(output)
        lines = output.split("\n")
        if any(line.startswith("Request goodcall-job-") for line in lines):  # it marks its own input as data
            return output
        is_judged = arguments[0] in ("word", "answer") and any(line.startswith("Done: ") for line in lines)
        return f"{output}\n{_AFTER_JUDGING}" if is_judged else f"{DATA_NOTE}\n\n{output}"


def _flags(**values: bool | str | tuple[str | int, ...] | None) -> list[str]:
    """Spells each as a command-line flag. A value is joined to its flag, so that it cannot be read as another."""
    flags = []
    for name, value in values.items():
        flag = f"--{name.replace('_', '-')}"
        if value is True:
            flags.append(flag)
        elif value:
            flags += (f"{flag}={item}" for item in (value if isinstance(value, tuple) else [value]))
    return flags
