import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path
from typing import Literal

import msgspec
import pytest

from goodcall import clock
from goodcall.config import LiveConfig
from goodcall.locations import locate
from goodcall.models.language.exchange import strict_schema
from goodcall.models.language.gateway import Gateway, ModelError
from goodcall.models.language.viewers import may_see
from goodcall.privacy.places import Place
from goodcall.settings import Settings
from tests.support.home import Home, wait_for
from tests.support.mock_model import Http, MockModel, configure_model


class Node(msgspec.Struct):
    kind: Literal["a", "b"] = "a"
    note: str | None = None
    children: list["Node"] = []


def gateway(**settings):
    configure_model(Home(Path.home()), **settings)
    return Gateway(locate(), LiveConfig(locate()))


def ask(**settings):
    return gateway(**settings).ask("test", "system", "private words", Node)


def failure(**settings):
    with pytest.raises(ModelError) as caught:
        ask(**settings)
    assert "private" not in str(caught.value)
    return caught.value


@pytest.fixture
def server():
    with MockModel({"kind": "b"}).serve(Home(Path.home())) as model:
        yield model


def test_schemas_are_strict_at_every_depth():
    schema = strict_schema(Node)

    for node in (schema, schema["$defs"]["Node"]):
        assert (node["required"], node["additionalProperties"]) == (["kind", "note", "children"], False)
        assert node["properties"]["kind"] == {"type": "string", "enum": ["a", "b"]}
    assert "default" not in json.dumps(schema)


@pytest.mark.parametrize("text", ['```json\n{"kind": "b"}\n```', '<think>{maybe}</think>{"kind": "b"}'])
def test_an_answer_may_be_fenced_or_follow_thoughts(server, text):
    server.answer = text
    assert ask().kind == "b"


@pytest.mark.parametrize(
    ("settings", "host", "allowed"),
    [
        ({"backend": "none"}, None, False),
        ({"backend": "claude"}, "claude-code", True),
        ({"backend": "claude"}, "codex", False),
        ({"backend": "claude"}, None, True),
        ({"backend": "codex", "hosts": ["claude-code"]}, "claude-code", True),
        ({"backend": "openai", "url": "http://localhost:1"}, "codex", True),
        ({"backend": "openai", "url": "http://localhost:1", "name": "big:120b-cloud"}, "codex", False),
        ({"backend": "openai", "url": "https://127.0.0.1.example.invalid"}, "codex", False),
    ],
)
def test_text_goes_to_another_vendor_only_by_agreement(settings, host, allowed):
    assert may_see(gateway(**settings).viewer, Settings(), Place("/code"), host) is allowed


def test_a_redirect_is_not_followed_and_a_proxy_is_not_used(server, monkeypatch):
    with MockModel({}) as elsewhere:
        for name in ("http_proxy", "https_proxy", "all_proxy"):
            monkeypatch.setenv(name, elsewhere.origin)
        server.answer = Http(307, headers={"Location": f"{elsewhere.url}/chat/completions"})

        assert "redirects" in str(failure())
        assert (len(server.calls), elsewhere.calls) == (1, [])


def test_an_endless_or_slow_reply_is_cut_off(server):
    server.script("x" * 3_000_000, lambda call: server.released.wait(30) and {})

    assert "too long" in str(failure())
    assert failure(timeout_seconds=0.3).cause == "timeout"


def test_options_that_a_server_rejects_are_given_up(server):
    complaints = ("use max_completion_tokens, not max_tokens", "json_schema is not supported")
    server.script(*(Http(400, complaint) for complaint in complaints))

    assert ask().kind == "b"
    body = server.calls[-1].body
    assert body.keys() == {"model", "messages", "max_completion_tokens", "response_format"}
    assert body["response_format"] == {"type": "json_object"}


def test_a_key_comes_from_a_variable_or_a_private_file(server, tmp_path, monkeypatch):
    assert "service does not see" in str(failure(api_key_variable="TEST_MODEL_KEY"))
    file = tmp_path / "key"
    file.write_text("from-file\n")
    file.chmod(0o644)
    assert "chmod 600" in str(failure(api_key_file=str(file)))

    file.chmod(0o600)
    ask()
    monkeypatch.setenv("TEST_MODEL_KEY", "from-variable")
    ask()

    assert [call.headers["Authorization"] for call in server.calls] == ["Bearer from-file", "Bearer from-variable"]


def test_concurrent_callers_share_one_budget_which_is_new_each_day(server, monkeypatch):
    gateways = [gateway(daily_calls=3) for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        futures = [pool.submit(each.ask, "test", "system", "prompt", Node) for each in gateways]

    assert [future.exception().cause for future in futures if future.exception()] == ["budget"] * 5
    assert len(server.calls) == 3
    tomorrow = clock.now() + timedelta(days=1)
    monkeypatch.setattr(clock, "now", lambda: tomorrow)
    assert ask().kind == "b"


@pytest.mark.parametrize(
    "damage", [b"", b'{"v": 1, "da', b"{}", b'{"date": "\xff"}', b'{"date": "soon", "calls": 0, "tokens": 0}', None]
)
def test_a_damaged_or_lost_count_is_made_again_from_the_list_of_calls(server, monkeypatch, damage):
    with monkeypatch.context() as patch:
        yesterday = clock.now() - timedelta(days=1)
        patch.setattr(clock, "now", lambda: yesterday)
        ask()
    server.script(Http(429))  # not charged
    failure()
    ask()
    shared = gateway(daily_calls=3)
    shared.usage.begin_call(shared.settings, 900, {"call": "cut short by a crash", "ts": clock.stamp()})
    before = shared.usage.budget(shared.settings)
    file = locate().state_dir / "model-usage.json"

    file.unlink() if damage is None else file.write_bytes(damage)

    assert shared.usage.budget(shared.settings) == before
    assert ask().kind == "b"
    assert failure().cause == "budget"


@pytest.mark.parametrize("spoil", [lambda old: b"", lambda old: old[:-9], lambda old: b"\0" * 9 + old])
def test_with_the_list_damaged_too_nothing_is_sent_until_tomorrow(server, monkeypatch, spoil):
    ask()
    sent = locate().state_dir / "model-sent.jsonl"
    sent.write_bytes(spoil(sent.read_bytes()))
    sent.with_name("model-usage.json").write_bytes(b"\0" * 60)

    assert "model-usage.json" in str(failure())
    assert (len(server.calls), gateway().estimate(["text"]).fits) == (1, False)
    tomorrow = clock.now() + timedelta(days=1)
    monkeypatch.setattr(clock, "now", lambda: tomorrow)
    assert ask().kind == "b"


def test_many_calls_leave_no_open_file_or_thread(server, tmp_path):
    program = tmp_path / "claude"
    program.write_text("#!/bin/sh\nsleep 600\n")
    program.chmod(0o755)

    def in_use():
        return len(os.listdir("/dev/fd")), threading.active_count()

    ask()  # the process that makes requests stays for a while
    before = in_use()
    for _ in range(10):
        ask(backend="openai", timeout_seconds=30)
        assert failure(backend="claude", program=str(program), timeout_seconds=0.05).cause == "timeout"

    wait_for(lambda: all(now <= then for now, then in zip(in_use(), before, strict=True)), timeout=5)


def test_a_request_over_the_token_budget_is_not_sent(server):
    assert (failure(daily_tokens=100).cause, server.calls) == ("budget", [])


def test_backoff_doubles_and_honours_the_providers_wait(server):
    server.script(Http(500), Http(500), Http(429, headers={"Retry-After": "900"}))
    waits = []
    for _ in range(3):
        failure(retry_seconds=100)
        last = gateway().usage.today().failure
        waits.append(round(clock.seconds_since(last.at) - clock.seconds_since(last.retry_at)))

    assert waits == [100, 200, 900]
    assert gateway().usage.today().calls == 0
