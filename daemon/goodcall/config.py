"""Loads the settings from the shared config, the local config and the environment."""

import difflib
import os
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_settings import SettingsError

from goodcall.errors import ConfigError
from goodcall.locations import Locations
from goodcall.paths import parse_config, read_config_text
from goodcall.settings import RULE_KEYS, Settings

# The shared config may be synced from elsewhere, so it never chooses a path or a model.
_LOCAL_ONLY = (
    ("store",),
    ("sidecar",),
    ("model",),
    ("transcripts", "extra_roots"),
    ("style", "knowledge_folder"),
    ("style", "audit_log"),
)
_ADDED_UP = (*RULE_KEYS, "never_mention")


@dataclass(frozen=True)
class Config:
    settings: Settings
    warnings: tuple[str, ...] = ()


def load_config(locations: Locations) -> Config:
    shared, local = read_table(locations.shared_config), read_table(locations.local_config)
    warnings = tuple(
        f"{locations.shared_config}: {'.'.join(key)} is ignored there; set it in {locations.local_config}"
        for key in _LOCAL_ONLY
        if _remove(shared, key)
    )
    files = {locations.shared_config: shared, locations.local_config: local}
    layers = [check_table(table, str(path)) for path, table in files.items()]
    settings = _with_environment(_merged(shared, local))
    added_up = {
        key: list(dict.fromkeys(item for layer in (*layers, settings) for item in getattr(layer, key)))
        for key in _ADDED_UP
    }
    return Config(settings.model_copy(update=added_up), warnings)


def read_table(path: Path) -> dict[str, Any]:
    return parse_config(read_config_text(str(path)), str(path))


class _FileSettings(Settings):
    """One file alone, so that an error can name its file."""

    def __init__(self, table: dict[str, Any]) -> None:
        BaseModel.__init__(self, **table)


def check_table(table: dict[str, Any], source: str) -> Settings:
    try:
        return _FileSettings(table)
    except ValidationError as error:
        raise ConfigError(_explain(error, source)) from None


class LiveConfig:
    """The current config, read again whenever either file changes."""

    def __init__(self, locations: Locations) -> None:
        self._locations = locations
        self._lock = threading.Lock()
        self._versions = self._file_versions()
        self.last_good = load_config(locations)

    def current(self) -> Settings:
        """Raises ConfigError while a file is broken: the edit may be a new skip rule, so old rules will not do."""
        with self._lock:
            versions = self._file_versions()
            if versions != self._versions:
                self.last_good = load_config(self._locations)
                self._versions = versions
            return self.last_good.settings

    def _file_versions(self) -> list[tuple[int, int, int] | None]:
        return [_version(self._locations.shared_config), _version(self._locations.local_config)]


def _version(path: Path) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


def _with_environment(table: dict[str, Any]) -> Settings:
    try:
        return Settings(**table)
    except ValidationError as error:
        raise ConfigError(_explain(error, "GOODCALL_* variables")) from None
    except SettingsError as error:
        raise ConfigError(f'GOODCALL_* variables: {error}; write a list as JSON, such as ["owner/repo"]') from None


def _merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    sections = {key: base[key] | value for key, value in over.items() if isinstance(value, dict) and key in base}
    return base | over | sections


def _remove(table: dict[str, Any], key: tuple[str, ...]) -> bool:
    holder = table.get(key[0]) if len(key) > 1 else table
    return isinstance(holder, dict) and holder.pop(key[-1], None) is not None


def _explain(error: ValidationError, source: str) -> str:
    """Keys and reasons only: pydantic's own text echoes the value, which may be a secret."""
    problems = []
    for problem in error.errors():
        key = "".join(f" (item {part + 1})" if isinstance(part, int) else f".{part}" for part in problem["loc"])[1:]
        reason = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
        if problem["type"] == "extra_forbidden":
            reason = "no such setting" + _suggestion(key)
        elif problem["type"] == "model_type":
            reason = f"should be a table, written [{key}]"
        problems.append(f"{key}: {reason}")
    return f"{source}: " + "; ".join(problems)


def _suggestion(key: str) -> str:
    if key.rpartition(".")[2] in Settings.model_fields:
        return " here; it belongs above the first [table]"
    known = list(Settings.model_fields)
    for name, field in Settings.model_fields.items():
        if isinstance(field.default, BaseModel):
            known += [f"{name}.{inner}" for inner in type(field.default).model_fields]
    close = difflib.get_close_matches(key, known, n=1)
    return f" (did you mean {close[0]}?)" if close else ""
