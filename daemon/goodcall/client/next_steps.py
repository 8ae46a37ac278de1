"""How an agent is told to go on with a model job: by a shell command, or by an MCP tool."""

import shlex
from dataclasses import dataclass


@dataclass(frozen=True)
class ShellSteps:
    relay: str  # the command, up to the agent's name

    def part(self, name: str, number: int) -> str:
        return f"{self.relay} request {name} {number}"

    def instructions(self, name: str) -> str:
        return f"{self.relay} request {name} --instructions"

    def answer(self, name: str) -> str:
        # JSON has no raw line break inside a string, so no line of an answer can end the quoted document early.
        return f"{self.relay} answer {name} <<'END_OF_ANSWER'\n{{your JSON}}\nEND_OF_ANSWER"

    def again(self, command: list[str]) -> str:
        return f"{self.relay} --as-model {shlex.join(command)}"


class ToolSteps:
    def part(self, name: str, number: int) -> str:
        return f'read_request(name="{name}", part={number})'

    def instructions(self, name: str) -> str:
        return f'read_request(name="{name}", with_instructions=true)'

    def answer(self, name: str) -> str:
        return f'answer_request(name="{name}", answer=<your JSON>)'

    def again(self, command: list[str]) -> str:
        return "the tool call that began it"


NextSteps = ShellSteps | ToolSteps
