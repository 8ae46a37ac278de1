"""Our server in each host's MCP file: it starts from what is written, and its removal leaves every byte as it was."""

import json
import tomllib
from pathlib import Path

import pytest

from goodcall.errors import UsageError
from goodcall.integration import json_edit, mcp_settings
from goodcall.integration.agents import AGENTS
from goodcall.integration.installer import plan_install, plan_uninstall
from goodcall.locations import locate
from tests.support.mcp_client import McpClient

FILES = {
    "claude": (".claude.json", "mcpServers"),
    "copilot-cli": (".copilot/mcp-config.json", "mcpServers"),
    "opencode": (".config/opencode/opencode.json", "mcp"),
    "pi": (".pi/agent/mcp.json", "mcpServers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "qwen-code": (".qwen/settings.json", "mcpServers"),
    "cline": (".cline/data/settings/cline_mcp_settings.json", "mcpServers"),
    "droid": (".factory/mcp.json", "mcpServers"),
}
JSON_TEXTS = [
    "",
    "\n",
    "// nothing yet\n",
    "{}",
    '{"servers": {}}',
    '\ufeff{\r\n\t"servers": {\r\n\t\t"a": {"url": "http://localhost/*x*/"} // mine\r\n\t}\r\n}\r\n',
    '// {top}\n{ /* "servers": [ */\n  "servers": {\n    "a": {"args": ["x",],}, // mine\n    // "b": {}\n  },\n}\n',
    '{\n  "servers": { // none\n  },\n  "inputs": []\n}',
    '{"inputs": [] /* last */ , }',
]
TOML_TEXTS = [
    "",
    'model = "x"',
    '# mine\r\nmodel = "x"\r\n',
    '\ufeff[mcp_servers.a]\ncommand = "a"  # mine\n\n# the end\n',
    "[mcp_servers]\n",
]


def install(name):
    plan_install(locate(), AGENTS[name], checks=False, recall=False, hosts=()).apply(locate())
    return AGENTS[name].mcp_file


def remove(name):
    plan_uninstall(locate(), AGENTS[name]).apply(locate())


def written(name, text):
    file = AGENTS[name].mcp_file
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    return file


@pytest.mark.parametrize("name", FILES)
def test_each_host_gets_the_server_in_its_own_file_and_nothing_is_left(name):
    path, key = FILES[name]
    install(name)
    server = json.loads((Path.home() / path).read_text())[key]["goodcall"]
    assert (server.get("args") or server["command"])[-2:] == ["mcp", name]

    remove(name)
    assert [file.name for file in Path.home().iterdir()] == [".agents-local"]


@pytest.mark.parametrize(
    ("name", "text"), [*(("vscode-chat", text) for text in JSON_TEXTS), *(("codex", text) for text in TOML_TEXTS)]
)
def test_a_file_as_people_keep_it_comes_back_whole(name, text, monkeypatch):
    file = written(name, text)
    install(name)
    monkeypatch.setenv("GOODCALL_STORE", str(Path.home() / 'my "störe"/evidence.jsonl'))
    now = install(name).read_bytes().decode()

    assert mcp_settings.registered(now, file, AGENTS[name])["env"]["GOODCALL_STORE"].endswith('"störe"/evidence.jsonl')
    assert all(line in now.splitlines() or "}, //" in now for line in text.splitlines() if "mine" in line)
    remove(name)
    assert file.read_bytes().decode() == text


@pytest.mark.parametrize(
    ("before", "added"),
    [
        ('model = "x"', '\n# theirs\n[projects."/a"]\ntrust_level = "trusted"\n'),
        ('model = "x"\n', 'enabled = true\n[mcp_servers.goodcall.tools.get_call]\napproval_mode = "approve"\n'),
        ('mcp_servers = {a = {command = "a"}}\n', 'model = "x"\n'),
    ],
)
def test_what_codex_or_the_user_adds_meanwhile_survives(before, added):
    file = written("codex", before)
    written("codex", install("codex").read_text() + added)
    install("codex")
    expected = tomllib.loads(file.read_text())
    del expected["mcp_servers"]["goodcall"]

    remove("codex")
    assert {"mcp_servers": {}} | tomllib.loads(file.read_text()) == expected
    assert ("# theirs" in file.read_text()) == ("# theirs" in added)


def test_a_removal_leaves_no_code_inside_a_comment():
    text = '{"a": 1, // mine\n "goodcall": 2}'
    assert json_edit.remove(text, [], lambda key, _: key == "goodcall") == '{"a": 1 // mine\n }'


def test_a_server_of_the_users_own_is_never_touched():
    text = '{"mcpServers": {"goodcall": {"command": "goodcall", "args": ["mcp", "cursor"]}}}'
    file = written("cursor", text)
    assert install("cursor").read_text() == text
    remove("cursor")
    assert file.read_text() == text


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("cursor", '/* a\nb */ {\n"a": ]}', "line 3"),
        ("cursor", '{"mcpServers": []}', "by name"),
        ("codex", "a =", "TOML"),
    ],
)
def test_a_file_that_cannot_be_understood_is_left_alone(name, text, cause):
    file = written(name, text)
    with pytest.raises(UsageError, match=cause):
        install(name)
    remove(name)
    assert file.read_text() == text


def test_the_user_is_told_first_and_the_registered_command_serves(home):
    home.setup()
    file = home.path / ".config/opencode/opencode.jsonc"
    file.parent.mkdir(parents=True)
    file.write_text("{\n  // mine\n}\n")

    asked = home.run("integrate", "opencode", check=2).stdout
    assert ("search your calls and turns in all projects" in asked, "--share opencode" in asked) == (True, True)
    assert "claude and codex" in home.run("integrate", "opencode", "--recall", "--yes", check=2).stderr
    assert file.read_text() == "{\n  // mine\n}\n"
    assert "opencode/AGENTS.md" in home.run("integrate", "opencode", "--yes", check=0).stdout

    server = json_edit.parse(file.read_text(), file, with_comments=True)["mcp"]["goodcall"]
    with McpClient(home, command=server["command"]) as client:
        assert client.hits("anything") == []


@pytest.mark.parametrize(
    ("agent", "file", "text", "setting"),
    [
        ("claude", ".claude/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false\n", "features.hooks"),
    ],
)
def test_integrate_and_doctor_say_when_hooks_are_turned_off(home, agent, file, text, setting):
    home.setup()
    (home.path / file).parent.mkdir()
    (home.path / file).write_text(text)

    assert setting in home.run("integrate", agent, "--yes", check=0).stderr
    checked = home.run("doctor").stdout
    assert (setting in checked, "installed in" in checked) == (True, False)
