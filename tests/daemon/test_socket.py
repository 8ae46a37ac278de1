"""The socket and the process."""

import contextlib
import json
import socket
import stat

import pytest

from goodcall.protocol import MAX_REQUEST_BYTES
from tests.support.home import COMMAND

PING = b'{"v": 1, "method": "ping"}\n'


def replies(home, data):
    """Sends, closes the sending half as socat does, and reads to the end."""
    with home.connect() as connection, connection.makefile("rb") as lines:
        connection.sendall(data)
        connection.shutdown(socket.SHUT_WR)
        return [json.loads(line) for line in lines]


def test_a_bad_request_gets_its_cause_and_the_next_one_is_served(running):
    causes = {
        b"hello": "not a request",
        b"\xff\xfe": "not a request",
        b'{"method": "ping"}': "missing required field `v`",
        b'{"v": 9, "method": "ping"}': "protocol version 1, not 9",
        b'{"v": 1, "method": "nope"}': "no such method",
        b'{"v": 1, "method": "status", "params": {"fresh_look": 3}}': "fresh_look",
        b'{"v": 1, "method": "ping", "params": {"x": ' + b"[" * 100_000: "not a request",
        b"x" * (MAX_REQUEST_BYTES * 3): "over the limit",
    }
    for request, cause in causes.items():
        refusal, answer = replies(running, request + b"\n" + PING)

        assert (refusal["ok"], refusal["error"]["code"], answer["ok"]) == (False, "usage", True)
        assert cause in refusal["error"]["message"]


def test_stalled_clients_hold_up_nobody(running):
    with contextlib.ExitStack() as stack:
        for _ in range(100):
            stack.enter_context(running.connect()).sendall(b'{"v": 1, "met')

        assert running.run("status", timeout=20).returncode == 0


def test_the_socket_is_the_owners_only(running):
    assert stat.S_IMODE((running.state / "goodcall.sock").stat().st_mode) == 0o600


def test_a_second_daemon_is_refused_and_the_first_goes_on(running):
    assert "already running" in running.run("run", check=1).stderr
    assert running.call("ping")["pid"] == running.daemon.pid


@pytest.mark.parametrize("command", ["status", "queue", "pause", "watch"])
def test_with_the_daemon_down_a_command_says_how_to_start_it(home, command):
    home.setup()

    assert "goodcall start" in home.run(command, check=1).stderr


def test_it_starts_again_after_being_killed(running):
    running.kill()
    assert "goodcall start" in running.run("status", check=1).stderr

    running.start()
    assert running.json("status")[0]["pid"] == running.daemon.pid


def test_it_tells_systemd_when_it_is_ready(home):
    home.setup()
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(home.path / "notify"))
        manager.settimeout(20)
        home.env["NOTIFY_SOCKET"] = str(home.path / "notify")
        home.start([*COMMAND, "run"])

        assert manager.recv(100) == b"READY=1"
