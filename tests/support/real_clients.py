"""The real agent programs, with a dummy key, against loopback mocks of their vendors' APIs.

TEST_CLIENTS_BIN names the folder that holds them; PATH is never searched. Run these tests with only loopback:

    unshare -rn sh -c 'ip link set lo up && pytest -m clients'

The mocks are scripted as `MockModel` is. A dict is a structured answer, a string is plain text, and a
`ToolCall` uses one of the agent's tools.
"""

import json
import os
import shlex
import shutil
import socket
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.mock_model import Http, MockModel

DUMMY_KEY = "dummy-key-for-the-loopback-mock"


@dataclass
class ToolCall:
    name: str
    input: dict | str  # a string for a tool that takes free text
    namespace: str | None = None  # where Codex keeps an MCP server's tools


def named_path(variable):
    """The path in a variable that opts in to a test of real programs."""
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    if {name for _, name in socket.if_nameindex()} - {"lo", "lo0"}:
        pytest.fail("real programs are run only in a network namespace that has nothing but loopback")
    return Path(os.environ[variable])


def real_program(name):
    program = named_path("TEST_CLIENTS_BIN") / name
    assert program.exists(), f"TEST_CLIENTS_BIN holds no {name}"
    return program


def tools_offered(call):
    """The names of all tools in a request. Codex may list them in an item of its input."""
    items = [item for item in call.body.get("input", []) if item.get("type") == "additional_tools"]
    return [tool.get("name") or tool["type"] for holder in (call.body, *items) for tool in holder.get("tools") or []]


def _events(*events):
    body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return Http(200, body, {"Content-Type": "text/event-stream"})


class MockAnthropic(MockModel):
    @property
    def env(self):
        """Points Claude Code at this mock."""
        quiet = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
        return {"ANTHROPIC_BASE_URL": self.origin, "ANTHROPIC_API_KEY": DUMMY_KEY} | dict.fromkeys(quiet, "1")

    def wrap(self, answer, call):
        if isinstance(answer, str):
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}
        else:
            use = answer if isinstance(answer, ToolCall) else ToolCall("StructuredOutput", answer)
            block = {"type": "tool_use", "id": f"toolu_{len(self.calls)}", "name": use.name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(use.input)}
        message = {"id": f"msg_{len(self.calls)}", "type": "message", "role": "assistant", "model": call.body["model"]}
        stop = "end_turn" if isinstance(answer, str) else "tool_use"
        return _events(
            {"type": "message_start", "message": message | {"content": [], "usage": {"input_tokens": 100}}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 20}},
            {"type": "message_stop"},
        )


class MockChat(MockModel):
    """Chat completions as agents ask for them: streamed, in plain text or as a `ToolCall`."""

    def wrap(self, answer, call):
        if not call.body.get("stream"):
            return super().wrap(answer, call)
        chunk = {"id": f"chat_{len(self.calls)}", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
        usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
        delta, stop = {"content": answer}, "stop"
        if isinstance(answer, ToolCall):
            function = {"name": answer.name, "arguments": json.dumps(answer.input)}
            use = {"index": 0, "id": f"call_{len(self.calls)}", "type": "function", "function": function}
            delta, stop = {"tool_calls": [use]}, "tool_calls"
        chunks = [
            chunk | {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
            chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage},
        ]
        body = "".join(f"data: {data}\n\n" for data in (*map(json.dumps, chunks), "[DONE]"))
        return Http(200, body, {"Content-Type": "text/event-stream"})


class MockResponses(MockModel):
    @property
    def env(self):
        node = shutil.which("node")  # npm's codex is a script
        return {
            "MOCK_API_KEY": DUMMY_KEY,
            "PATH": os.pathsep.join([os.path.dirname(node or "/bin/"), "/usr/bin", "/bin"]),
        }

    @property
    def options(self):
        """The arguments that point Codex at this mock, even when it ignores its config file."""
        provider = {"name": "mock", "base_url": self.url, "env_key": "MOCK_API_KEY", "wire_api": "responses"}
        settings = ["model_provider=mock", "model_providers.mock.request_max_retries=0"]
        settings += ["model_providers.mock.stream_max_retries=0", "check_for_update_on_startup=false"]
        settings += [f"model_providers.mock.{key}={json.dumps(value)}" for key, value in provider.items()]
        return [part for setting in settings for part in ("-c", setting)]

    def wrapper(self, folder):
        """A program that runs the real Codex with `options` added to `exec`."""
        codex, path = shlex.quote(str(real_program("codex"))), folder / "codex-on-mock"
        path.write_text(
            f'#!/bin/sh\nif [ "$1" = exec ]; then shift; exec {codex} exec {shlex.join(self.options)} "$@"; fi\n'
            f'exec {codex} "$@"\n'
        )
        path.chmod(0o755)
        return path

    def wrap(self, answer, call):
        if isinstance(answer, ToolCall):
            item = {"call_id": f"call_{len(self.calls)}", "name": answer.name}
            if answer.namespace:
                item["namespace"] = answer.namespace
            if isinstance(answer.input, str):
                item |= {"type": "custom_tool_call", "input": answer.input}
            else:
                item |= {"type": "function_call", "arguments": json.dumps(answer.input)}
        else:
            content = [{"type": "output_text", "text": answer if isinstance(answer, str) else json.dumps(answer)}]
            item = {"type": "message", "role": "assistant", "id": f"msg_{len(self.calls)}", "content": content}
        response = {"id": f"resp_{len(self.calls)}"}
        usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
        return _events(
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response | {"usage": usage}},
        )
