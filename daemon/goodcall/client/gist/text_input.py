"""Reading the text that the user hands over."""

import sys

from goodcall.errors import UsageError
from goodcall.user_text import NotTextError, decode, with_plain_line_ends

STANDARD_INPUT = "-"
_MOST_BYTES = 4 << 20


_standard_input: dict[str, str] = {}


def replay_standard_input(text: str) -> None:
    """Makes `text` what standard input holds, for a command that is run again."""
    _standard_input[STANDARD_INPUT] = text


def standard_input_read() -> str:
    return _standard_input.get(STANDARD_INPUT, "")


def read_input(path: str) -> str:
    """The text without its byte order mark, and with plain line ends."""
    if path != STANDARD_INPUT:
        return _read(path)
    if path not in _standard_input:
        _standard_input[path] = _read(path)
    return _standard_input[path]


def _read(path: str) -> str:
    name = "standard input" if path == STANDARD_INPUT else path
    if path == STANDARD_INPUT and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("name a file, or pipe some text in. See: goodcall gist --help")
    try:
        with open(0 if path == STANDARD_INPUT else path, "rb", closefd=path != STANDARD_INPUT) as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > _MOST_BYTES:
        raise UsageError(f"{name} is over the limit of {_MOST_BYTES >> 20} MiB")
    try:
        return with_plain_line_ends(decode(data))
    except NotTextError as error:
        raise UsageError(f"{name} is not UTF-8 text (line {error.line})") from None
