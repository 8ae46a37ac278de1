"""Our server's place in the file that lists an agent's MCP servers."""

import os
import re
import sys
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

import tomlkit

from goodcall.errors import UsageError
from goodcall.integration import json_edit
from goodcall.integration.agents import Agent
from goodcall.paths import PATH_VARIABLES

NAME = "goodcall"

_ARGUMENTS = ["-P", "-m", "goodcall", "mcp"]
_KEYS = {"codex": "mcp_servers", "opencode": "mcp", "vscode-chat": "servers"}
_OWN_FIELDS: dict[str, dict[str, object]] = {
    "claude": {"type": "stdio"},
    "copilot-cli": {"type": "local", "tools": ["*"]},
    "pi": {"exposure": "direct"},  # or its model is not told of the tools
    "vscode-chat": {"type": "stdio"},
    "droid": {"type": "stdio"},
}
_EMPTY_OBJECT = "{\n}\n"
_TOML_TABLE = re.compile(rf"(?m)(\r?\n)?^\[mcp_servers\.{NAME}\]\r?\n(?:(?:command|args|env) = .*\n)+")


def registered(text: str, path: Path, agent: Agent) -> dict[str, Any] | None:
    """Returns the server that has our name, whoever wrote it."""
    found = (_servers(text, path, agent) or {}).get(NAME)
    return found if found is None or isinstance(found, dict) else {}


def our_program(server: dict[str, Any] | None) -> str | None:
    """Returns the Python that runs this server, if `integrate` wrote it."""
    match server:
        case {"command": [str(program), *arguments]} | {"command": str(program), "args": [*arguments]}:
            return program if arguments[:-1] == _ARGUMENTS else None
    return None


def missing_containers(text: str, path: Path, agent: Agent) -> list[str]:
    """What `with_server` has to create, and so what `without_server` may take away again."""
    is_blank = not text.strip() if _is_toml(path) else json_edit.is_blank(text)
    missing = {"mcp file": not path.exists(), "mcp object": is_blank, "mcp list": _servers(text, path, agent) is None}
    return [name for name, is_missing in missing.items() if is_missing]


def with_server(text: str, path: Path, agent: Agent) -> str:
    """Adds our server. One of our name that the user wrote stays, and so do the fields that they added to ours."""
    earlier = registered(text, path, agent)
    server = _OWN_FIELDS.get(agent.name, {}) | (earlier or {}) | _launch(agent)
    if server == earlier or (earlier is not None and not our_program(earlier)):
        return text
    if _is_toml(path):
        return _with_toml_table(text, path, server)
    if json_edit.is_blank(text):
        text += "\n" * (bool(text) and not text.endswith("\n")) + _EMPTY_OBJECT
    if _servers(text, path, agent) is None:
        return json_edit.append(text, [], {NAME: server}, _key(agent))
    text = json_edit.remove(text, [_key(agent)], lambda name, _: name == NAME)
    return json_edit.append(text, [_key(agent)], server, NAME)


def without_server(text: str, path: Path, agent: Agent, created: Collection[str]) -> str:
    if not our_program(registered(text, path, agent)):
        return text
    if _is_toml(path):
        return _without_toml_table(text, path)
    text = json_edit.remove(text, [_key(agent)], lambda name, _: name == NAME)
    if "mcp list" in created:
        text = json_edit.remove(text, [], lambda key, value: key == _key(agent) and value == {})
    is_ours = "mcp object" in created and json_edit.is_blank(text.removesuffix(_EMPTY_OBJECT))
    return text.removesuffix(_EMPTY_OBJECT) if is_ours else text


def _launch(agent: Agent) -> dict[str, object]:
    """Returns the fields that find this goodcall and its files, whatever the agent's PATH and environment are."""
    variables = {name: os.environ[name] for name in PATH_VARIABLES if os.environ.get(name)}
    if agent.name == "opencode":
        return {"type": "local", "command": [sys.executable, *_ARGUMENTS, agent.name], "environment": variables}
    return {"command": sys.executable, "args": [*_ARGUMENTS, agent.name], "env": variables}


def _key(agent: Agent) -> str:
    return _KEYS.get(agent.name, "mcpServers")


def _is_toml(path: Path) -> bool:
    return path.suffix == ".toml"


def _servers(text: str, path: Path, agent: Agent) -> dict[str, Any] | None:
    if _is_toml(path):
        settings: object = _parsed_toml(text, path)
    else:
        settings = {} if json_edit.is_blank(text) else json_edit.parse(text, path, with_comments=True)
    if isinstance(settings, dict) and isinstance(settings.get(_key(agent), {}), dict):
        return settings.get(_key(agent))
    raise UsageError(f"{path} does not list servers by name under `{_key(agent)}`, so it was left alone")


def _parsed_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML ({error}), so it was left alone") from None
    except RecursionError:
        raise UsageError(f"{path} is nested too deeply, so it was left alone") from None


def _with_toml_table(text: str, path: Path, server: dict[str, object]) -> str:
    """Appends plain lines where it can: the library's own edits do not undo to the same bytes."""
    line_break = "\r\n" if "\r\n" in text else "\n"
    table = tomlkit.table()
    for key, value in server.items():
        table[key] = _inline(value) if isinstance(value, dict) else value
    lines = f"[mcp_servers.{NAME}]\n{table.as_string()}".replace("\n", line_break)
    rest = _without_toml_table(text, path)
    longer = rest + line_break * bool(rest) + lines
    try:
        _parsed_toml(longer, path)
    except UsageError:  # the servers are in an inline table, which nothing can add to from outside
        document = tomlkit.parse(rest.removeprefix("\ufeff"))
        document["mcp_servers"][NAME] = _inline(server)
        return _same_start(text, document.as_string())
    return longer


def _without_toml_table(text: str, path: Path) -> str:
    wanted = _parsed_toml(text, path)
    if wanted.setdefault("mcp_servers", {}).pop(NAME, None) is None:
        return text
    for found in _TOML_TABLE.finditer(text):
        for line_break in ("", found[1] or ""):
            shorter = text[: found.start()] + line_break + text[found.end() :]
            try:
                if {"mcp_servers": {}} | _parsed_toml(shorter, path) == wanted:
                    return shorter
            except UsageError:
                continue
    document = tomlkit.parse(text.removeprefix("\ufeff"))  # Codex or the user has added to our table
    del document["mcp_servers"][NAME]
    return _same_start(text, document.as_string())


def _inline(fields: dict[str, Any]) -> tomlkit.items.InlineTable:
    table = tomlkit.inline_table()
    table.update({key: _inline(value) if isinstance(value, dict) else value for key, value in fields.items()})
    return table


def _same_start(old: str, new: str) -> str:
    """Keeps a byte order mark."""
    return "\ufeff" * old.startswith("\ufeff") + new
