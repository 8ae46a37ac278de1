"""The real Copilot CLI, OpenCode and Pi, typed into and captured live through a rewind, a fork and a restart."""

import json
import os
import shutil
import subprocess
import time

import pytest

from tests.support.home import wait_for
from tests.support.real_clients import DUMMY_KEY, MockChat, real_program
from tests.support.screen import opened
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, PROPOSAL

pytestmark = [pytest.mark.clients, pytest.mark.timeout(600)]

AFTER_REWIND, WHILE_DOWN, IN_FORK = GOOD_CALLS[1:4]
REPLIES = {
    "Make the payment call more robust.": PROPOSAL,
    GOOD_CALL: "Right, no retry.",
    "This turn will be rewound.": "Soon forgotten.",
    AFTER_REWIND: "The migration is out.",
    WHILE_DOWN: "Nothing is cached.",
    IN_FORK: "The column stays.",
}


def answer(call):
    """The reply to the latest of the known prompts in the request. A request for a title has no tools."""
    said = json.dumps(call.body["messages"])
    return REPLIES[max(REPLIES, key=said.rfind)] if call.body.get("tools") else "A title"


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def press(screen, *keys):
    for key in keys:
        time.sleep(2)
        screen.tmux("send-keys", key)
    time.sleep(2)


class Copilot:
    host, program, ready, headless = "copilot-cli", "copilot", "? help", ["-s", "-p"]

    def configure(self, home, folder, mock):
        write_json(home.path / ".copilot/config.json", {"trustedFolders": [str(folder)], "banner": "never"})
        provider = {"COPILOT_PROVIDER_BASE_URL": mock.url, "COPILOT_PROVIDER_API_KEY": DUMMY_KEY}
        return provider | {"COPILOT_MODEL": "mock", "COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false"}

    def rewind(self, screen):
        screen.type("/rewind")
        press(screen, "Enter", "Enter", "C-u")

    def fork(self, screen):
        screen.type("/fork")
        screen.expect("Forked from")
        screen.expect("MCP Servers reloaded")  # it drops what is typed until then
        time.sleep(3)


class OpenCode:
    host, program, ready, headless = "opencode", "opencode", "Ask anything", ["run"]

    def configure(self, home, folder, mock):
        options = {"baseURL": mock.url, "apiKey": DUMMY_KEY}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"mock": {}}}
        config = {"model": "mock/mock", "provider": {"mock": provider}, "autoupdate": False}
        write_json(home.path / ".config/opencode/opencode.json", config)
        quiet = ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        return {f"OPENCODE_DISABLE_{name}": "1" for name in quiet}

    def rewind(self, screen):
        screen.type("/undo")
        screen.expect("reverted")
        press(screen, "C-e", "C-u")

    def fork(self, screen):
        screen.type("/fork")
        screen.expect("Full session")
        press(screen, "Enter")


class Pi:
    host, program, ready, headless = "pi", "pi", "mock", ["-p"]

    def configure(self, home, folder, mock):
        provider = {"baseUrl": mock.url, "api": "openai-completions", "apiKey": DUMMY_KEY, "models": [{"id": "mock"}]}
        write_json(home.path / ".pi/agent/models.json", {"providers": {"mock": provider}})
        write_json(home.path / ".pi/agent/settings.json", {"defaultProvider": "mock", "defaultModel": "mock"})
        return {"PI_OFFLINE": "1"}

    def rewind(self, screen):
        screen.type("/tree")
        press(screen, "Up", "Enter")
        screen.expect("No summary")
        press(screen, "Enter", "C-u")

    def fork(self, screen):
        screen.type("/clone")
        screen.expect("Cloned")
        time.sleep(1)  # a prompt that comes sooner is taken for a script's


@pytest.mark.parametrize("client", [Copilot(), OpenCode(), Pi()], ids=lambda client: client.host)
def test_a_real_host_is_captured_through_a_rewind_a_restart_and_a_fork(running, client):
    home, program = running, real_program(client.program)
    folder = home.repo("shop", "https://github.com/acme/shop.git")
    path = {"PATH": os.pathsep.join([os.path.dirname(shutil.which("node") or "/bin/"), "/usr/bin", "/bin"])}

    def say(text):
        screen.type(text)
        screen.expect(REPLIES[text][:40])
        time.sleep(1.5)  # until the program takes input again

    def captured(count):
        wait_for(lambda: len(home.captures()) >= count, timeout=20, what=f"capture {count}")

    with MockChat(answer) as mock:
        env = client.configure(home, folder, mock) | path
        with opened(home, folder, env, program) as screen:
            screen.expect(client.ready)
            for text in list(REPLIES)[:3]:
                say(text)
            captured(1)
            client.rewind(screen)
            say(AFTER_REWIND)
            assert "will be rewound" not in json.dumps(mock.calls[-1].body), "the program did not rewind"
            captured(2)
            home.kill()
            say(WHILE_DOWN)
            home.start()
            captured(3)
            client.fork(screen)
            say(IN_FORK)
            captured(4)
        headless = [program, *client.headless, "A script wrote this prompt."]
        subprocess.run(headless, env=home.env | env, cwd=folder, input="", capture_output=True, check=True)
        assert "A script wrote" in json.dumps([call.body for call in mock.calls])

    status, captures = home.caught_up(), home.captures()
    assert [it["user_verbatim"] for it in captures] == [GOOD_CALL, AFTER_REWIND, WHILE_DOWN, IN_FORK]
    assert {(it["session"]["host"], it["source"], it["repo"]) for it in captures} == {
        (client.host, "live", "acme/shop")
    }
    assert captures[0]["agent_verbatim"] == PROPOSAL
    assert home.json("show", captures[0]["id"])[0]["private"]["outcome"]["reply"] == "Right, no retry."
    assert captures[3]["session"]["id"] != captures[2]["session"]["id"]
    assert (status["counts"]["turns"], status["damage"], status["hosts_without_turns"]) == (len(REPLIES), [], [])
