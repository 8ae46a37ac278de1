"""A scratch home folder in which the real command and the real daemon run."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil

from tests.support import processes

COMMAND = [sys.executable, "-P", "-m", "goodcall"]


def wait_for(condition, timeout=30, what="the condition"):
    started = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - started
        assert waited < timeout, f"timed out waiting for {what}"
        time.sleep(min(0.04 + waited / 2, 0.2))  # asking takes CPU from the daemon that is waited for
    return result


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line.strip()]


class Home:
    forks = processes.can_fork()  # off for a test marked `unforked`

    def __init__(self, path: Path):
        self.path = path
        # No network and no encoder, so that a test gives the same result on every machine.
        self.env = {"HOME": str(path), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "HF_HUB_OFFLINE": "1"}
        self.store = path / ".agents/judgment-evidence.jsonl"
        self.sidecar = path / ".agents-local/judgment-evidence.jsonl"
        self.shared_config = path / ".agents/judgment-evidence.toml"
        self.state = path / ".agents-local/goodcall"
        self.local_config = self.state / "config.toml"
        self.daemon = None

    def run(self, *args, check=None, input="", cwd=None, timeout=120):
        """Runs `goodcall ARGS`. With `check`, asserts that exit status."""
        command = [*COMMAND, *map(str, args)]
        done = processes.run(
            command, env=self.env, cwd=cwd or self.path, input=input, timeout=timeout, forked=self.forks
        )
        assert check is None or done.returncode == check, f"exit {done.returncode}: {done.stdout}{done.stderr}"
        return done

    def json(self, *args, **options):
        """The lines that `goodcall ARGS --json` prints."""
        return json_lines(self.run(*args, "--json", check=0, **options).stdout)

    def setup(self):
        self.run("setup", "--yes", "--no-service", check=0)

    def start(self, command=None):
        """Starts the daemon in the foreground, and waits until it answers."""
        command = command or [*COMMAND, "run"]
        self.daemon = processes.start(command, env=self.env, cwd=self.path, umask=0, forked=self.forks)
        wait_for(lambda: self.daemon.poll() is not None or self._answers(), what="the daemon to start")
        assert self.daemon.poll() is None, "the daemon exited"

    def stop(self):
        self.daemon.terminate()
        status, self.daemon = self.daemon.wait(30), None
        return status

    def kill(self):
        self.daemon.kill()
        self.daemon.wait()
        self.daemon = None

    def restart(self):
        self.stop()
        self.start()

    def children(self):
        """Every process under the daemon."""
        assert not self.forks, "a forked daemon's workers are not its children: mark the test `unforked`"
        return psutil.Process(self.daemon.pid).children(recursive=True)

    def connect(self):
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(60)
        try:
            connection.connect(str(self.state / "goodcall.sock"))
        except OSError:
            connection.close()
            raise
        return connection

    def request(self, method, **params):
        """The whole reply to one request over the real socket."""
        with self.connect() as connection, connection.makefile("rb") as lines:
            connection.sendall(json.dumps({"v": 1, "method": method, "params": params}).encode() + b"\n")
            for reply in map(json.loads, lines):
                if "event" not in reply:
                    return reply
        raise ConnectionError("the daemon closed the connection")

    def call(self, method, **params):
        reply = self.request(method, **params)
        assert reply["ok"], reply
        return reply["result"]

    def caught_up(self):
        """Waits until all is read and written, and returns the status."""
        return wait_for(lambda: (status := self.call("status"))["caught_up"] and status, what="the daemon to catch up")

    def entries(self):
        return json_lines(self.store.read_text("utf-8")) if self.store.exists() else []

    def captures(self):
        return json_lines(self.sidecar.read_text("utf-8")) if self.sidecar.exists() else []

    def files_holding(self, text):
        """Our own files in which `text` occurs, database pages and logs included."""
        folders = (self.store.parent, self.sidecar.parent)
        files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
        return [file.name for file in files if text.encode() in file.read_bytes()]

    def repo(self, name, remote):
        """A real git checkout under the home folder."""
        folder = self.path / "code" / name
        self.git("init", "-q", folder)
        self.git("-C", folder, "remote", "add", "origin", remote)
        return folder

    def git(self, *args):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        env = self.env | {"PATH": os.environ["PATH"]}
        return subprocess.run(["git", *identity, *map(str, args)], env=env, check=True, capture_output=True, text=True)

    def _answers(self):
        try:
            return self.call("ping")["pid"] == self.daemon.pid
        except OSError:
            return False
