"""What systemd and launchd have in common."""

import subprocess
from abc import ABC, abstractmethod
from importlib.resources import files
from pathlib import Path

from goodcall.errors import GoodcallError
from goodcall.locations import Locations
from goodcall.store.files import explaining, rewrite
from goodcall.terminal import one_line

_COMMAND_TIMEOUT_SECONDS = 60


class ManagerError(GoodcallError):
    code = "service"


class ServiceManager(ABC):
    description: str  # what the installed thing is called, such as "launchd agent"

    def __init__(self, locations: Locations) -> None:
        self.locations = locations

    @property
    @abstractmethod
    def definition(self) -> Path:
        """The file that makes goodcall a service."""

    @abstractmethod
    def is_usable(self) -> bool:
        """Whether the manager answers, and looks after this home folder."""

    @abstractmethod
    def render(self) -> bytes:
        """The definition for this machine."""

    @abstractmethod
    def enable(self) -> None:
        """Has the definition start at every login."""

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def stop(self) -> None:
        """Stops the daemon, and calls off any restart that the manager has in mind."""

    @abstractmethod
    def has_ended(self) -> bool:
        """Whether the daemon that `start` began is known to be gone."""

    def last_output(self) -> str:
        """What the daemon last printed, where the manager keeps that itself."""
        return ""

    def is_installed(self) -> bool:
        return self.definition.exists()

    def install(self, content: bytes) -> None:
        rewrite(self.definition, lambda _: content)
        self.enable()

    def remove(self) -> None:
        """Works even when the manager does not answer."""
        with explaining("remove", self.definition):
            self.definition.unlink(missing_ok=True)


def template(name: str) -> bytes:
    return (files("goodcall") / "service" / name).read_bytes()


def output_of(*command: str) -> str:
    """What a manager's command prints. If it fails, the error holds its own words."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_COMMAND_TIMEOUT_SECONDS, check=False
        )
    except OSError as error:
        raise ManagerError(f"cannot run {command[0]}: {error.strerror}") from None
    except subprocess.TimeoutExpired:
        raise ManagerError(f"`{' '.join(command)}` did not finish in {_COMMAND_TIMEOUT_SECONDS} seconds") from None
    if done.returncode != 0:
        reason = one_line(done.stderr.decode(errors="replace"), 300).rstrip(".") or f"exit status {done.returncode}"
        raise ManagerError(f"`{' '.join(command)}` failed: {reason}")
    return done.stdout.decode(errors="surrogateescape")


def attempt(*command: str) -> str | None:
    """As `output_of`, for a command whose failure is an answer: None."""
    try:
        return output_of(*command)
    except ManagerError:
        return None
