"""A process that a fork server started. Tests use it, and so do forked daemons for their workers."""

import contextlib
import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import weakref

SERVER_ENV = {"LANG": "C.UTF-8"}
_READ_AT_START = ("PYTHON", "LANG", "LC_", "LD_", "OPENAI_")  # by the interpreter or an import, so a fork misses them


def suits_a_fork(command, env):
    at_start = {name: value for name, value in env.items() if name.startswith(_READ_AT_START)}
    return command[0] == sys.executable and at_start == SERVER_ENV


def fork_workers(server):
    """From now on, `server()` starts this process's workers. They are real processes, but not its children."""
    real = subprocess.Popen

    class Popen(real):
        def __new__(cls, args, *_, env=None, **__):
            is_worker = isinstance(args, list) and args[1:3] == ["-P", "-m"] and args[3].endswith("worker")
            if not (is_worker and env and suits_a_fork(args, env)):
                return super().__new__(cls)
            with open(os.devnull, "wb") as nowhere:
                return Forked.piped(server(), args, env, os.getcwd(), stderr=nowhere.fileno())

    subprocess.Popen = Popen


class Forked:
    """The part of `subprocess.Popen` that the tests and `Child` use."""

    def __init__(self, server, command, streams, env, cwd, umask=-1, start_new_session=False):
        self.args, self.returncode = [str(part) for part in command], None
        request = {
            "command": self.args,
            "arguments": self.args[2:] if self.args[1] == "-P" else self.args[1:],
            "env": {name: os.fspath(value) for name, value in env.items()},
            "cwd": os.path.abspath(cwd),
            "umask": umask,
            "start_new_session": start_new_session,
        }
        self._report, writer = os.pipe()
        self._reading = threading.Lock()
        weakref.finalize(self, os.close, self._report).atexit = False
        socket.send_fds(server, [json.dumps(request).encode()], [*streams, writer])
        os.close(writer)
        self.pid = self._next_number()

    @classmethod
    def piped(cls, server, command, env, cwd, stderr=2):
        (stdin, typing), (reading, stdout) = os.pipe(), os.pipe()
        process = cls(server, command, [stdin, stdout, stderr], env, cwd)
        os.close(stdin)
        os.close(stdout)
        process.stdin, process.stdout = open(typing, "wb"), open(reading, "rb")  # noqa: SIM115
        return process

    def poll(self, timeout=0):
        if self.returncode is None and select.select([self._report], [], [], timeout)[0]:
            with self._reading:
                if self.returncode is None:
                    self.returncode = self._next_number()
        return self.returncode

    def wait(self, timeout=None):
        if self.poll(timeout) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with contextlib.suppress(ProcessLookupError):  # it has just ended
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def _next_number(self):
        number = os.read(self._report, 12)
        assert number, "the fork server has died; `pytest --fresh-processes` does without it"
        return int(number)
