"""The terminal, taken over for single keys and whole frames, and always handed back."""

import codecs
import contextlib
import os
import re
import select
import signal
import sys
import termios
import tty
from collections.abc import Iterator
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

# The other screen, no cursor, no wrapping at the edge, and pastes marked as such.
_ENTER, _LEAVE = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h", "\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_SEQUENCE = re.compile(r"\x1b(?:\[[0-9;]{0,16}[^0-9;]|O.|[^\x1b\[O])", re.DOTALL)
_SEQUENCE_SECONDS = 0.05
_CURSOR_KEYS = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end"}
_NAMES = {
    **{f"\x1b{form}{last}": name for form in "[O" for last, name in _CURSOR_KEYS.items()},
    "\x1b[1~": "home", "\x1b[4~": "end", "\x1b[3~": "delete", "\x1b[5~": "page-up", "\x1b[6~": "page-down",
    "\x1b[1;5D": "word-left", "\x1b[1;5C": "word-right", "\x1bb": "word-left", "\x1bf": "word-right",
    "\r": "enter", "\n": "enter", "\t": "tab", "\x7f": "backspace", "\b": "backspace", "\x1b": "escape",
    "\x01": "home", "\x05": "end", "\x15": "erase-line", "\x17": "erase-word", "\x0b": "erase-rest",
}  # fmt: skip


class Key(NamedTuple):
    name: str  # a character, or a word such as "up" or "paste"
    text: str = ""  # what it types


class Display:
    def __init__(self) -> None:
        self.console = Console()
        self._descriptor = sys.stdin.fileno()
        self._modes = termios.tcgetattr(self._descriptor)
        self._decoder = codecs.getincrementaldecoder(sys.stdin.encoding)(errors="ignore")
        self._typed = ""
        self._frame = ""

    @contextlib.contextmanager
    def taken_over(self) -> Iterator[None]:
        before = {number: signal.signal(number, _exit) for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)}
        before[signal.SIGTSTP] = signal.signal(signal.SIGTSTP, self._suspend)
        try:
            self._enter()
            yield
        finally:
            self._leave()
            for number, handler in before.items():
                signal.signal(number, handler)

    @property
    def size(self) -> tuple[int, int]:
        columns, rows = os.get_terminal_size(sys.stdout.fileno())
        return columns or 80, rows or 24

    def draw(self, lines: list[Text]) -> None:
        with self.console.capture() as captured:
            self.console.print(Text("\n").join(lines), soft_wrap=True, end="")
        frame = "\x1b[H\x1b[2K" + captured.get().replace("\n", "\r\n\x1b[2K")
        if frame != self._frame:
            self._frame = frame
            _write(frame)

    def key(self, timeout: float) -> Key | None:
        """Raises EOFError if the terminal has gone."""
        if not (self._typed or self._read(timeout)) or not self._typed:
            return None
        while self._typed[0] == "\x1b" and not _SEQUENCE.match(self._typed) and self._read(_SEQUENCE_SECONDS):
            pass
        if self._typed.startswith(_PASTE_START):
            while _PASTE_END not in self._typed and self._read(1):
                pass
            pasted, _, self._typed = self._typed.removeprefix(_PASTE_START).partition(_PASTE_END)
            return Key("paste", "".join(filter(str.isprintable, re.sub(r"\s", " ", pasted))))
        sequence = _SEQUENCE.match(self._typed)
        pressed = sequence[0] if sequence else self._typed[0]
        self._typed = self._typed[len(pressed) :]
        return Key(_NAMES.get(pressed, pressed), pressed if pressed.isprintable() else "")

    def discard_typed_ahead(self) -> None:
        self._typed = ""
        termios.tcflush(self._descriptor, termios.TCIFLUSH)

    def _read(self, timeout: float) -> bool:
        if not select.select([self._descriptor], [], [], timeout)[0]:
            return False
        try:
            data = os.read(self._descriptor, 4096)
        except OSError:
            data = b""
        if not data:
            raise EOFError
        self._typed += self._decoder.decode(data)
        return True

    def _enter(self) -> None:
        tty.setcbreak(self._descriptor, termios.TCSANOW)
        self._frame = ""
        _write(_ENTER)

    def _leave(self) -> None:
        with contextlib.suppress(OSError, termios.error):
            termios.tcsetattr(self._descriptor, termios.TCSAFLUSH, self._modes)
            _write(_LEAVE)

    def _suspend(self, *_: object) -> None:
        self._leave()
        signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, self._suspend)
        self._enter()


def _exit(number: int, _: object) -> None:
    raise SystemExit(128 + number)


def _write(text: str) -> None:
    # Past sys.stdout's buffer, which a signal handler may not enter.
    data = text.encode(sys.stdout.encoding, errors="replace")
    while data:
        data = data[os.write(sys.stdout.fileno(), data) :]
