"""Paths as plain strings, above all the three that the user can move. Few imports: hooks load this on every turn."""

import os

from goodcall.errors import ConfigError
from goodcall.user_text import NotTextError, decode

STORE_NAME = "judgment-evidence.jsonl"
PATH_VARIABLES = ("GOODCALL_STORE", "GOODCALL_SIDECAR", "GOODCALL_CONFIG")

# They come with text copied from a page, and look like what TOML wants.
_PASTED_MARKS = {"\xa0": "a no-break space", "“": "curly quotes"}


def local_config_path() -> str:
    return _absolute(os.environ.get("GOODCALL_CONFIG") or "~/.agents-local/goodcall/config.toml", "GOODCALL_CONFIG")


def store_path() -> str:
    return _chosen_path("store", f"~/.agents/{STORE_NAME}")


def sidecar_path() -> str:
    return _chosen_path("sidecar", f"~/.agents-local/{STORE_NAME}")


def state_dir_beside(sidecar: str) -> str:
    return os.path.join(os.path.dirname(sidecar), "goodcall")


def socket_path() -> str:
    return socket_in(state_dir_beside(sidecar_path()))


def socket_in(state_dir: str) -> str:
    return os.path.join(state_dir, "goodcall.sock")


def shorten(path: str | os.PathLike[str], home: str | os.PathLike[str] | None = None) -> str:
    """`path` as people write it, with ~ for the home folder."""
    path, prefix = os.fspath(path), os.path.join(home or os.path.expanduser("~"), "")
    return f"~/{path[len(prefix) :]}" if path.startswith(prefix) else path


def is_utf8(path: str) -> bool:
    """False for a name that held undecodable bytes, which neither JSON nor SQLite can take."""
    return not any("\ud800" <= character <= "\udfff" for character in path)


def read_config_text(path: str) -> str:
    """The text of a config file, or nothing if there is no such file."""
    try:
        with open(path, "rb") as file:
            data = file.read()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}") from None
    try:
        return decode(data)
    except NotTextError as error:
        raise ConfigError(f"{path}: line {error.line} is not UTF-8; save the file as UTF-8") from None


def parse_config(text: str, path: str) -> dict[str, object]:
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        settings = "".join(line for line in text.split("\n") if not line.lstrip().startswith("#"))
        pasted = "".join(f". It holds {name}" for mark, name in _PASTED_MARKS.items() if mark in settings)
        raise ConfigError(f"{path} is not valid TOML: {error}{pasted}") from None
    except RecursionError:
        raise ConfigError(f"{path} is nested too deeply") from None


def _chosen_path(key: str, default: str) -> str:
    variable = f"GOODCALL_{key.upper()}"
    if chosen := os.environ.get(variable):
        return _absolute(chosen, variable)
    config = local_config_path()
    text = read_config_text(config)
    # Most configs move nothing, and importing the TOML parser would be a third of a hook's time.
    if not any(line.lstrip(" \t\"'").startswith(key) for line in text.split("\n")):
        return _absolute(default, "HOME")
    value = parse_config(text, config).get(key, default)
    if not isinstance(value, str):
        raise ConfigError(f"{config}: {key}: should be a path in quotes")
    return _absolute(value, f"{config}: {key}")


def _absolute(path: str, source: str) -> str:
    expanded = os.path.expanduser(path)
    # The daemon and the client run in different folders, so a relative path would name two places.
    if not os.path.isabs(expanded):
        raise ConfigError(f"{source}: the path should be absolute, or start with ~/")
    return os.path.normpath(expanded)
