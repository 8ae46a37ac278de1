"""goodcall as a systemd user unit."""

import codecs
import os
import re
from functools import cached_property
from pathlib import Path

from goodcall.admin.service.launch import daemon_command, service_environment
from goodcall.admin.service.manager import ServiceManager, attempt, output_of, template
from goodcall.store.files import explaining

UNIT = "goodcall.service"
_SYSTEMCTL = ("systemctl", "--user")


class Systemd(ServiceManager):
    description = "systemd user unit"

    @cached_property
    def _manager_environment(self) -> dict[str, str] | None:
        listing = attempt(*_SYSTEMCTL, "show-environment")
        if listing is None:
            return None
        return {name: _unquoted(value) for name, value in re.findall(r"(?m)^(HOME|XDG_CONFIG_HOME)=(.*)", listing)}

    @property
    def definition(self) -> Path:
        # The manager looks where its own XDG_CONFIG_HOME points, which a shell's profile does not change.
        environment = self._manager_environment if self.is_usable() else os.environ
        config_home = (environment or {}).get("XDG_CONFIG_HOME") or self.locations.home / ".config"
        return Path(config_home, "systemd", "user", UNIT)

    def is_usable(self) -> bool:
        if self._manager_environment is None:
            return False
        home = self.locations.home
        return os.path.realpath(self._manager_environment.get("HOME", home)) == os.path.realpath(home)

    def render(self) -> bytes:
        lines = [f"Environment={_quoted(f'{name}={value}')}" for name, value in service_environment().items()]
        lines.append(f"ExecStart={_command_line(daemon_command())}")
        return re.sub(r"(?m)^ExecStart=.*", lambda _: "\n".join(lines), template(UNIT).decode()).encode()

    def enable(self) -> None:
        output_of(*_SYSTEMCTL, "daemon-reload")
        output_of(*_SYSTEMCTL, "enable", UNIT)

    def start(self) -> None:
        attempt(*_SYSTEMCTL, "reset-failed", UNIT)  # a unit that reached its start limit refuses even a manual start
        output_of(*_SYSTEMCTL, "start", UNIT)

    def stop(self) -> None:
        attempt(*_SYSTEMCTL, "stop", UNIT)  # fails for a unit that is not loaded; the lock tells whether it worked

    def has_ended(self) -> bool:
        return attempt(*_SYSTEMCTL, "is-active", UNIT) is None

    def last_output(self) -> str:
        return attempt("journalctl", "--user-unit", UNIT, "--since=-1min", "--lines=8", "--output=cat", "--quiet") or ""

    def remove(self) -> None:
        if self.is_usable():
            attempt(*_SYSTEMCTL, "disable", UNIT)
        link = self.definition.parent / "default.target.wants" / UNIT
        with explaining("remove", link):
            link.unlink(missing_ok=True)
        super().remove()
        if self.is_usable():
            attempt(*_SYSTEMCTL, "daemon-reload")
            attempt(*_SYSTEMCTL, "reset-failed", UNIT)


def _command_line(command: list[str]) -> str:
    # systemd refuses these characters in a program's path, or reads them differently there, but not in an argument.
    if re.search(r"""["'\\$]""", command[0]):
        command = ["/bin/sh", "-c", 'exec "$@"', "goodcall", *command]
    return " ".join(_quoted(word.replace("$", "$$")) for word in command)


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'


def _unquoted(value: str) -> str:
    """Undoes the $'…' and the C escapes in which `show-environment` writes an awkward value."""
    if not value.startswith("$'"):
        return value
    return os.fsdecode(codecs.decode(os.fsencode(value[2:-1]), "unicode_escape").encode("latin-1"))
