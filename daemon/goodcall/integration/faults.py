"""Why an installation would not work."""

import contextlib
import os
import shlex
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from goodcall.errors import GoodcallError
from goodcall.integration import json_edit, mcp_settings
from goodcall.integration.agents import Agent
from goodcall.integration.hook_settings import hook_commands
from goodcall.integration.record import Installation
from goodcall.store.files import read_bytes
from goodcall.user_text import decode


class Fault(NamedTuple):
    message: str
    fix: str


def command_to_renew(agent: Agent, installation: Installation) -> str:
    """Returns the command that installs it again with the same choices, since a flag left out is taken back."""
    path = Path(installation.root, agent.hooks.file_name) if agent.hooks else None
    checks = path is not None and any(" --checks " in command for command in hook_commands(_text(path), path))
    shared = [host for host in installation.hosts if host != agent.host or installation.on_any_provider]
    flags = ["--checks"] * checks + ["--recall"] * installation.recall + [f"--share {host}" for host in shared]
    return " ".join(["goodcall integrate", agent.name, *flags])


def faults_of(agent: Agent, installation: Installation) -> Iterator[Fault]:
    again, root = command_to_renew(agent, installation), Path(installation.root)
    if agent.hooks:
        path = root / agent.hooks.file_name
        commands = hook_commands(_text(path), path)
        if not (commands and all(shlex.quote(sys.executable) in command for command in commands)):
            yield Fault(f"{path} does not call this goodcall", again)
        for file, setting in _hooks_turned_off(agent, root):
            yield Fault(f"the hook will never run, because {file} sets {setting}", "take that setting out")
    if installation.mcp_file:
        path = Path(installation.mcp_file)
        server = mcp_settings.registered(_text(path), path, agent)
        if server is None or mcp_settings.our_program(server) not in (None, sys.executable):
            yield Fault(f"{path} does not start this goodcall", again)
        elif "goodcall" not in str(server):
            yield Fault(f"{path} has another server named goodcall", f"rename it, then run: {again}")


def _hooks_turned_off(agent: Agent, root: Path) -> Iterator[tuple[Path, str]]:
    """Yields the setting that does so, with its file. A file that cannot be read says nothing."""
    if agent.host == "codex":
        with contextlib.suppress(GoodcallError, ValueError, AttributeError):
            features = tomllib.loads(_text(root / "config.toml")).get("features", {})
            for name in ("hooks", "codex_hooks"):
                if features.get(name) is False:
                    yield root / "config.toml", f"features.{name} = false"
        return
    here = [Path(os.curdir, ".claude", name) for name in ("settings.local.json", "settings.json")]
    for file in (*here, root / "settings.json"):  # the strongest first
        if (value := _claude_setting(file, "disableAllHooks")) is not None:
            yield from [(file.absolute(), "disableAllHooks")] * (value is True)
            return


def _claude_setting(file: Path, key: str) -> object:
    try:
        settings = json_edit.parse(_text(file), file)
    except GoodcallError:
        return None
    return settings.get(key) if isinstance(settings, dict) else None


def _text(path: Path) -> str:
    return decode(read_bytes(path), errors="replace")
