"""The real programs as back ends. tests/support/real_clients.py says how to run these."""

import json
import socket
import subprocess
import urllib.request

import pytest

from tests.models.answers import FOREIGN, SUMMARY, judgment, settled
from tests.support.home import wait_for
from tests.support.mock_model import Http, configure_model
from tests.support.real_clients import MockAnthropic, MockResponses, named_path, real_program, tools_offered
from tests.support.sessions import GOOD_CALL, PROPOSAL, Session

pytestmark = pytest.mark.clients

# The real claude holds its model to the strict schema, in which every field is required.
OPTIONAL_FIELDS = dict.fromkeys(("strength", "title", "user_signal", "agent_context"))
ANSWER = {"none": [], "judgments": [judgment({"id": "1", "user": FOREIGN}, **OPTIONAL_FIELDS)]}


@pytest.fixture(params=["claude", "codex"])
def vendor(request, home):
    home.setup()
    with (MockAnthropic if request.param == "claude" else MockResponses)(ANSWER) as mock:
        program = real_program("claude") if request.param == "claude" else mock.wrapper(home.path)
        home.env |= mock.env
        configure_model(home, backend=request.param, program=str(program), hosts=["claude-code"], batch_wait_seconds=0)
        yield mock


def test_a_real_client_words_a_capture_with_no_tools_hooks_inlining_or_transcript(home, vendor):
    (home.path / "private.txt").write_text("CANARY in a file")
    hook = [{"hooks": [{"type": "command", "command": f"touch {home.path}/hook-ran"}]}]
    hooks = json.dumps({"hooks": dict.fromkeys(("SessionStart", "UserPromptSubmit", "Stop"), hook)})
    session = Session(home).say(f"Siehe @{home.path}/private.txt dazu. {FOREIGN}", PROPOSAL)
    (home.path / ".codex").mkdir()
    for name, text in {
        ".claude/settings.json": hooks,
        ".codex/hooks.json": hooks,
        ".claude/CLAUDE.md": "CANARY",
    }.items():
        (home.path / name).write_text(text)

    home.start()
    status = settled(home)

    assert [entry["summary"] for entry in home.entries()] == [SUMMARY]
    [call] = vendor.calls
    # Claude's one tool is how it returns the answer.
    assert tools_offered(call) == (["StructuredOutput"] if isinstance(vendor, MockAnthropic) else [])
    assert "private.txt" in json.dumps(call.body)
    assert "CANARY" not in json.dumps(call.body)
    assert not (home.path / "hook-ran").exists()
    written = [file for folder in (".claude", ".codex") for file in (home.path / folder).rglob("*") if file.is_file()]
    assert [file for file in written if b"Klarna" in file.read_bytes()] == [session.file]
    assert status["model"]["budget"]["tokens"] == 120


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (Http(401), "did not accept the login"),
        (Http(429), "rate limit"),
        (Http(503), "not serving"),
        (Http(400, '{"error": {"message": "The \'x\' model is not supported with this account."}}'), "--name"),
        ("Hello!", "answer"),
    ],
)
def test_a_real_clients_failures_are_told_apart(home, vendor, reply, why):
    vendor.answer = reply

    assert why in home.run("model", "test", check=1).stderr


def test_a_real_client_answers_whatever_its_display_and_login_settings(home, vendor):
    for name, text in {
        ".claude/settings.json": '{"verbose": true}',
        ".codex/config.toml": 'cli_auth_credentials_store = "file"',
    }.items():
        (home.path / name).parent.mkdir(exist_ok=True)
        (home.path / name).write_text(text)

    assert "answered in" in home.run("model", "test", check=0).stdout


def test_the_real_claude_calls_the_recipient_that_is_named(home):
    with MockAnthropic(ANSWER) as in_shell, MockAnthropic(ANSWER) as in_settings:
        home.env |= in_shell.env
        (home.path / ".claude").mkdir()
        (home.path / ".claude/settings.json").write_text(json.dumps({"env": in_settings.env}))
        [shown] = home.json("model", "use", "claude", "--program", real_program("claude"))
        home.run("model", "test", check=0)

    assert (f"http://{shown['recipient']}", len(in_settings.calls), in_shell.calls) == (in_settings.origin, 1, [])


@pytest.mark.timeout(900)
def test_a_real_llama_server_answers_in_the_schema(running):
    program, weights = named_path("TEST_LLAMA_SERVER"), named_path("TEST_LLAMA_MODEL")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "-m", weights, "--host", "127.0.0.1", "--port", str(port), "-c", "8192", "-np", "1"]
    command += ["-t", "1"]  # on a busy machine, more threads only wait for each other
    server = subprocess.Popen(command, env=running.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def is_ready():
        try:
            with urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5):
                return True
        except OSError:
            return False

    try:
        wait_for(is_ready, timeout=120)
        configure_model(running, backend="openai", url=f"http://127.0.0.1:{port}", batch_wait_seconds=0)
        configure_model(running, timeout_seconds=600)
        Session(running).say(GOOD_CALL, PROPOSAL)
        wait_for(
            lambda: (running.state / "model-verdicts.jsonl").exists() or running.call("status")["model"]["stuck"], 800
        )
    finally:
        server.kill()
        server.wait()

    assert settled(running)["model"]["stuck"] is None
    assert {call["outcome"] for call in running.json("model", "sent")} == {"answered"}
    assert len(running.captures()) == 1
    assert "stripe" not in json.dumps(running.entries()).lower()
