"""Asks the kernel who is at the other end of a Unix socket."""

import socket
import struct
import sys

# From macOS's sys/un.h and sys/ucred.h, which Python does not expose.
_SOL_LOCAL, _LOCAL_PEERCRED, _LOCAL_PEERPID, _XUCRED_BYTES = 0, 1, 2, 76


def peer_uid(connection: socket.socket) -> int:
    if sys.platform == "darwin":
        return int(struct.unpack_from("2I", connection.getsockopt(_SOL_LOCAL, _LOCAL_PEERCRED, _XUCRED_BYTES))[1])
    return _linux_credentials(connection)[1]


def peer_pid(connection: socket.socket) -> int:
    if sys.platform == "darwin":
        return connection.getsockopt(_SOL_LOCAL, _LOCAL_PEERPID)
    return _linux_credentials(connection)[0]


def _linux_credentials(connection: socket.socket) -> tuple[int, ...]:
    return struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("iII")))
