"""What both ends of the socket agree on. docs/protocol.md describes the messages."""

import os
import sys

from goodcall.errors import ConfigError

PROTOCOL_VERSION = 1
MAX_REQUEST_BYTES = 1024 * 1024

_MAX_ADDRESS_BYTES = 103  # macOS allows the fewest


class SocketAddress:
    """Gives an address by which to bind or connect to the socket at `path`, even where the path is too long."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._folder: int | None = None

    def __enter__(self) -> str:
        if len(os.fsencode(self._path)) <= _MAX_ADDRESS_BYTES:
            return self._path
        if not sys.platform.startswith("linux"):
            raise ConfigError(f"{self._path} is too long for a socket. Choose a shorter path for `sidecar`.")
        folder, name = os.path.split(self._path)
        self._folder = os.open(folder, os.O_RDONLY)
        return f"/proc/self/fd/{self._folder}/{name}"

    def __exit__(self, *_: object) -> None:
        if self._folder is not None:
            os.close(self._folder)
