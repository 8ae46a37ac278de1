"""How real OpenAI-compatible servers answer and fail, played by a mock."""

import json
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from goodcall.models.language import web
from tests.models.answers import FOREIGN, settled
from tests.models.test_gateway import Node, ask, failure, gateway
from tests.support.home import Home, wait_for
from tests.support.mock_model import Http, MockModel
from tests.support.sessions import Session

ANSWER = '{"kind": "b"}'


@pytest.fixture
def server():
    with MockModel({"kind": "b"}).serve(Home(Path.home())) as model:
        yield model


@pytest.fixture
def fresh_process(monkeypatch):
    """Requests are made by a new process, which sees the variables that the test sets."""
    monkeypatch.setattr(web, "_resting", [])


def completion(message, finish_reason="stop", **fields):
    return Http(200, json.dumps({"choices": [{"message": message, "finish_reason": finish_reason}]} | fields))


def error(status, message, code=None):
    return Http(status, json.dumps({"error": {"message": message, "code": code or status}}))


@pytest.mark.parametrize(
    "message",
    [
        {"content": "", "reasoning_content": ANSWER},
        {"content": None, "reasoning": ANSWER},
        {"content": ANSWER, "reasoning_content": '{"kind": "a"}'},
        {
            "content": [
                {"type": "thinking", "thinking": [{"type": "text", "text": '{"kind": "a"}'}]},
                {"type": "text", "text": ANSWER[:5]},
                {"type": "text", "text": ANSWER[5:]},
            ]
        },
    ],
)
def test_the_answer_is_found_wherever_a_server_puts_it(server, message):
    server.answer = completion(message)

    assert ask().kind == "b"


@pytest.mark.parametrize(
    ("words", "read", "is_cut"),
    [(6000, 4096, True), (4000, 4095, True), (6000, 2300, True), (6000, 6200, False), (3600, 3900, False)],
)
def test_a_prompt_that_the_server_cut_in_silence_is_too_large(server, words, read, is_cut):
    server.answer = completion({"content": ANSWER}, usage={"prompt_tokens": read})

    def send():
        return gateway().ask("test", "system", "word " * words, Node)

    if is_cut:
        with pytest.raises(web.ModelError, match="OLLAMA_CONTEXT_LENGTH") as caught:
            send()
        assert caught.value.cause == "too_large"
    else:
        assert send().kind == "b"


def test_room_for_the_answer_is_given_up_once_if_it_makes_the_request_too_large(server):
    too_large = error(413, "Request too large on tokens per minute (TPM): Limit 8000, Requested 10400")
    server.answer = lambda call: too_large if "max_tokens" in call.body else {"kind": "b"}
    assert ask().kind == "b"

    server.answer = too_large
    assert (failure().cause, len(server.calls)) == ("too_large", 4)


@pytest.mark.parametrize(
    ("reply", "cause", "words"),
    [
        (error(200, "Slow down", 429), "quota", "rate limit (HTTP 429)"),
        (error(200, "Provider returned error", 502), "unavailable", "not serving"),
        (Http(200, '{"choices": [{"error": {"code": "402"}}]}'), "quota", "HTTP 402"),
        (error(403, "Your chosen model requires moderation and your input was flagged"), "refused", "moderation"),
        (error(403, "Forbidden"), "logged_out", "login"),
        (completion({"content": '{"kind": '}, "length"), "too_large", "ran out of room"),
        (completion({"content": None, "refusal": "private"}), "refused", "declined"),
        (completion({"content": ""}, "content_filter"), "refused", "declined"),
        (error(400, "you must provide a model parameter"), "unavailable", "--name"),
        (error(400, "model is required"), "unavailable", "--name"),
        (error(400, "Invalid model: big-2"), "unavailable", "--name"),
        (error(400, "acme/big is not a valid model ID"), "unavailable", "--name"),
        (error(400, "The model `big-2.5` does not exist"), "unavailable", "--name"),
        (error(404, "model 'big' not found"), "unavailable", "--name"),
        (error(400, "This model cannot take a system message"), "refused", "refused the request"),
        (Http(200, "<html>"), "bad_answer", "Check model.url"),
    ],
)
def test_each_failure_has_its_own_cause_and_only_work_done_is_charged(server, reply, cause, words):
    server.answer = reply
    failed = failure()

    assert (failed.cause, words in str(failed)) == (cause, True)
    assert gateway().usage.today().calls == (cause in ("refused", "too_large", "bad_answer"))


def test_only_what_the_settings_name_is_sent(server, monkeypatch, fresh_process):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "stray")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer stray")
    with MockModel() as elsewhere:
        for name in ("OPENAI_BASE_URL", "http_proxy", "https_proxy", "all_proxy"):
            monkeypatch.setenv(name, elsewhere.origin)
        ask()

    [call] = server.calls
    assert set(map(str.lower, call.headers)) == {
        "host",
        "accept",
        "accept-encoding",
        "user-agent",
        "content-type",
        "content-length",
    }
    assert "temperature" not in call.body


def test_the_size_limit_holds_for_an_error_too(server):
    server.answer = Http(500, "x" * 3_000_000)

    assert "too long" in str(failure())


def test_cancelling_one_call_ends_it_and_no_other(server):
    server.answer = lambda call: server.released.wait(60) and {"kind": "b"}
    kept, cancelled = gateway(), gateway()
    with ThreadPoolExecutor(2) as pool:
        calls = [pool.submit(each.ask, "test", "system", "prompt", Node) for each in (kept, cancelled)]
        wait_for(lambda: len(server.calls) == 2)
        cancelled.close()
        assert calls[1].exception(10).cause == "cancelled"
        server.released.set()
        assert (calls[0].result().kind, len(server.calls)) == ("b", 2)


def test_a_certificate_is_trusted_only_if_the_system_trusts_it(server, tmp_path, monkeypatch, fresh_process):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*make.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server._server.socket = context.wrap_socket(server._server.socket, server_side=True)
    assert "certificate is not trusted" in str(failure(url=server.url.replace("http:", "https:")))

    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    web._resting.clear()
    assert ask().kind == "b"


@pytest.mark.unforked
def test_the_daemon_never_loads_the_client_library_and_its_helper_leaves(running, model):
    Session(running).say(FOREIGN)
    settled(running)
    [helper] = [child for child in running.children() if "web_worker" in " ".join(child.cmdline())]

    check = "import sys, goodcall.models.language.backends.openai; assert not {'openai', 'httpx2'} & {*sys.modules}"
    subprocess.run([sys.executable, "-P", "-c", check], check=True)
    wait_for(lambda: not helper.is_running(), what="the idle helper to leave")
