"""The command that runs the daemon, and the part of the environment that a service keeps."""

import os
import sys
from pathlib import Path

from goodcall.errors import UsageError
from goodcall.hosts import HOST_VARIABLES
from goodcall.locations import Locations
from goodcall.paths import PATH_VARIABLES, is_utf8

# A fixed list of variables that name places, so that no secret can end up in a service file.
_DOWNLOAD_PATH_VARIABLES = ("HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "XDG_CACHE_HOME", "SSL_CERT_FILE")


def daemon_command() -> list[str]:
    # Without -P, a file such as json.py in the working folder would be imported in place of the real module.
    return [sys.executable, "-P", "-m", "goodcall", "run"]


def stderr_file(locations: Locations) -> Path:
    """Where a daemon's last words go when it dies before its log is open."""
    return locations.state_dir / "daemon.stderr"


def service_environment() -> dict[str, str]:
    """What a service must be told, since it inherits nothing from the user's shell."""
    folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    environment = {"PATH": os.pathsep.join(dict.fromkeys([*folders, "/usr/bin", "/bin"]))}
    for name in (*PATH_VARIABLES, *_DOWNLOAD_PATH_VARIABLES, *HOST_VARIABLES):
        if value := os.environ.get(name):
            environment[name] = os.path.abspath(os.path.expanduser(value))
    for name, value in (environment | {"Python's path": sys.executable}).items():
        if any(character < " " for character in value) or not is_utf8(value):
            raise UsageError(f"{name} holds a control character or is not UTF-8, so a service file cannot record it")
    return environment


def settings_left_behind() -> list[str]:
    """The settings given as variables in this shell, which a service will not see."""
    return sorted(
        name
        for name, value in os.environ.items()
        if value and name.startswith("GOODCALL_") and name not in PATH_VARIABLES
    )
