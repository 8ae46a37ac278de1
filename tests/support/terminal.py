"""Drives a command through a real pseudo-terminal."""

import fcntl
import os
import pty
import select
import struct
import termios

from tests.support import processes
from tests.support.home import COMMAND, wait_for


class Terminal:
    def __init__(self, home, *args, columns=100, rows=40, cwd=None):
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        env, cwd = {"TERM": "xterm"} | home.env, cwd or home.path
        self.process = processes.start([*COMMAND, *args], env=env, cwd=cwd, forked=home.forks, terminal=slave)
        os.close(slave)
        self._received = b""
        self._seen = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)

    @property
    def output(self):
        while select.select([self._master], [], [], 0)[0]:
            try:
                chunk = os.read(self._master, 1 << 16)
            except OSError:
                break
            if not chunk:
                break
            self._received += chunk
        return self._received.decode(errors="replace")

    def expect(self, text):
        """Waits for `text` to appear after whatever was last expected."""
        try:
            wait_for(lambda: text in self.output[self._seen :])
        except AssertionError:
            raise AssertionError(f"{text!r} never appeared in:\n{self.output[self._seen :]}") from None
        self._seen = self.output.index(text, self._seen) + len(text)

    def press(self, keys):
        os.write(self._master, keys.encode())

    def answer(self, prompt, reply):
        self.expect(prompt)
        self.press(reply + "\n")

    def finish(self):
        wait_for(lambda: self.output is not None and self.process.poll() is not None, what="the command to end")
        return self.process.returncode
