"""The variables that Claude Code runs with, which decide where its calls go and who pays for them."""

import functools
import os
from pathlib import Path

import msgspec

from goodcall.user_text import decode


class _Settings(msgspec.Struct):
    env: dict[str, object] = {}


def settings_file() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "settings.json")


def claude_variables() -> dict[str, str]:
    """This process's environment as Claude Code would see it: its own settings win."""
    return dict(os.environ) | configured_variables()


def configured_variables() -> dict[str, str]:
    """The `env` blocks of Claude Code's settings, which apply under a service too."""
    files = [Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home(), ".claude.json"), settings_file()]
    variables: dict[str, str] = {}
    for file in files:
        try:
            stat = file.stat()
            variables |= _env_block(file, (stat.st_mtime_ns, stat.st_size))
        except (OSError, ValueError, RecursionError):
            continue  # Claude Code also ignores a file that it cannot parse
    return variables


def is_on(value: str | None) -> bool:
    return (value or "").strip().lower() in ("1", "true", "yes", "on")


@functools.lru_cache(maxsize=8)
def _env_block(file: Path, _version: tuple[int, int]) -> dict[str, str]:
    settings = msgspec.json.decode(decode(file.read_bytes(), "replace"), type=_Settings)
    return {name: str(value) for name, value in settings.env.items()}
