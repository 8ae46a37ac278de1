"""An MCP client of the real `goodcall mcp`, in bare JSON-RPC so that it shares no code with the server."""

import json
import re

from tests.support import processes
from tests.support.home import COMMAND
from tests.support.jobs import Request


class McpClient:
    def __init__(self, home, agent="claude", cwd=None, name="a-test", workspace=None, command=None):
        self._workspace, self._last_id, self.outputs = workspace, 0, []
        self._process = processes.start_piped(
            command or [*COMMAND, "mcp", agent], env=home.env, cwd=cwd or home.path, forked=home.forks
        )
        self.request(
            "initialize",
            protocolVersion="2025-06-18",
            capabilities={"roots": {}} if workspace else {},
            clientInfo={"name": name, "version": "1"},
        )
        self._send(method="notifications/initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.stdin.close()
        self._process.wait(30)
        with self._process.stdout as rest:
            assert rest.read() == b""

    def request(self, method, **params):
        self._last_id += 1
        self._send(id=self._last_id, method=method, params=params)
        while (message := json.loads(self._process.stdout.readline())).get("method") == "roots/list":
            self._send(id=message["id"], result={"roots": [{"uri": self._workspace.as_uri()}]})
        return message["result"]

    def call(self, tool, *, fails=False, **arguments):
        """The tool's text. `fails=None` takes either outcome."""
        result = self.request("tools/call", name=tool, arguments=arguments)
        self.outputs.append(text := "".join(block["text"] for block in result["content"]))
        assert fails in (None, result.get("isError", False)), text
        return text

    def hits(self, query, **arguments):
        return json.loads(self.call("search_calls", query=query, **arguments))["hits"]

    def finish(self, output, answer):
        """Answers each request with `answer(request)`, and returns the job's result."""
        while name := re.search(r"(?m)^Request (\S+):", output):
            assert len(self.outputs) < 30, output
            parts = [output]
            while more := re.search(r"read_request\(name=\S+, part=(\d+)\)$", parts[-1]):
                parts.append(self.call("read_request", name=name[1], part=int(more[1])))
            text = "".join(
                re.search(r"(?ms)^Request .*?\n\n(.*)\n\n(?:Read the rest|End of the)", it)[1] for it in parts
            )
            output = self.call("answer_request", name=name[1], answer=answer(Request(name[1], text, parts)))
        return output

    def _send(self, **message):
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()
