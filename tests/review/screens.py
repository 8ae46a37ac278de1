"""A pseudo-terminal that is read as its user sees it, since the review redraws only the cells that change."""

import fcntl
import signal
import struct
import termios

import pyte

from tests.support.home import wait_for
from tests.support.terminal import Terminal


class Display(Terminal):
    def __init__(self, home, *args, columns=100, rows=40):
        super().__init__(home, *args, columns=columns, rows=rows)
        self._screen = pyte.Screen(columns, rows)
        self._stream, self._fed = pyte.ByteStream(self._screen), 0

    @property
    def lines(self):
        assert self.output is not None  # reads what has come
        self._stream.feed(self._received[self._fed :])
        self._fed = len(self._received)
        return self._screen.display

    def shows(self, *texts):
        """Waits until all of `texts` are on the screen, and returns all that is."""
        try:
            return wait_for(lambda: (page := "\n".join(self.lines)) and all(text in page for text in texts) and page)
        except AssertionError:
            raise AssertionError(f"{texts} never appeared in:\n" + "\n".join(self.lines)) from None

    def resize(self, columns, rows):
        assert self.lines
        self._screen.resize(rows, columns)
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        self.process.send_signal(signal.SIGWINCH)
