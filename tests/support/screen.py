"""A real program in a tmux window, to read and type into."""

import contextlib
import subprocess
import time

import psutil

from tests.support.home import wait_for


class Screen:
    def __init__(self, home, env):
        self._tmux, self._env = ["tmux", "-u", "-S", str(home.path / "tmux")], env

    def tmux(self, *args):
        return subprocess.run([*self._tmux, *map(str, args)], env=self._env, capture_output=True, text=True).stdout

    @property
    def text(self):
        return self.tmux("capture-pane", "-p", "-J", "-S", "-200")

    def expect(self, *texts):
        """Waits for any one of `texts`, and returns it."""
        try:
            return wait_for(lambda: next((text for text in texts if text in self.text), None), timeout=60)
        except AssertionError:
            raise AssertionError(f"none of {texts} appeared in:\n{self.text}") from None

    def type(self, text):
        self.tmux("send-keys", "-l", text)
        time.sleep(1)  # or the program takes the Enter for part of a paste
        self.tmux("send-keys", "Enter")


@contextlib.contextmanager
def opened(home, folder, env, *command):
    screen = Screen(home, home.env | env | {"TERM": "xterm-256color"})
    screen.tmux("new-session", "-d", "-x", 160, "-y", 50, "-c", folder, *command)
    try:
        yield screen
    finally:
        agent = psutil.Process(int(screen.tmux("display-message", "-p", "#{pane_pid}")))
        family = [agent, *agent.children(recursive=True)]
        screen.tmux("kill-server")
        for survivor in psutil.wait_procs(family, timeout=10)[1]:
            survivor.kill()
