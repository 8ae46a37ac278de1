"""A loopback OpenAI-compatible server whose answers a test scripts.

    with MockModel(lambda call: {"rules": []}).serve(home) as model:   # or: model.answer = ..., model.script(a, b)
        ...
        assert "secret" not in model.calls[0].prompt

An answer is a dict (sent as JSON), a string (sent as it is), an `Http` reply, or a function from a `Call` to one.
"""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import tomlkit


@dataclass
class Http:
    status: int
    body: str = "{}"
    headers: dict = field(default_factory=dict)


@dataclass
class Call:
    path: str
    headers: dict
    body: dict

    @property
    def system(self):
        return self.body["messages"][0]["content"]

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    @property
    def schema(self):
        return self.body["response_format"]["json_schema"]["schema"]


def configure_model(home, **settings):
    """Sets keys of the [model] table in the home's local config. Call it before or after setup."""
    path = home.local_config
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    document = tomlkit.parse(path.read_text() if path.exists() else "")
    document.setdefault("model", tomlkit.table()).update(settings)
    draft = path.with_suffix(".draft")
    draft.write_text(tomlkit.dumps(document))
    draft.replace(path)


class MockModel:
    def __init__(self, answer=None):
        self.answer = Http(500) if answer is None else answer  # used whenever the script is empty
        self.calls = []
        self.released = threading.Event()  # set on exit: an answer that should hang can wait on it
        self._script = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.mock = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.origin}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()

    def serve(self, home, **settings):
        """Makes this the home's model. With a running daemon, it also judges live turns, after `batch_wait_seconds`."""
        defaults = {"backend": "openai", "url": self.url, "name": "mock", "batch_wait_seconds": 0, "retry_seconds": 0.2}
        configure_model(home, **defaults | settings)
        return self

    def script(self, *answers):
        """The next answers, in order."""
        self._script.extend(answers)
        return self

    def reply_to(self, call):
        self.calls.append(call)
        answer = self._script.pop(0) if self._script else self.answer
        answer = answer(call) if callable(answer) else answer
        return answer if isinstance(answer, Http) else self.wrap(answer, call)

    def wrap(self, answer, call):
        content = answer if isinstance(answer, str) else json.dumps(answer)
        return Http(200, json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]}))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(Http(200, '{"data": [{"id": "mock"}]}') if self.path == "/v1/models" else Http(404))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._send(self.server.mock.reply_to(Call(self.path, dict(self.headers), body)))

    def _send(self, reply):
        data = reply.body.encode()
        with contextlib.suppress(OSError):
            self.send_response(reply.status)
            for name, value in (
                {"Content-Type": "application/json", "Content-Length": len(data)} | reply.headers
            ).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass
