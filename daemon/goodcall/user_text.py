"""Reading the text files that people write themselves. The hook loads this, so it imports almost nothing."""

import os

_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_LARGEST_NOTE = 1024 * 1024


class NotTextError(ValueError):
    def __init__(self, line: int) -> None:
        self.line = line  # the first that cannot be read


def decode(data: bytes, errors: str = "strict") -> str:
    """Returns the text without its byte order mark. Raises NotTextError."""
    try:
        return data.decode("utf-16" if data.startswith(_UTF16_MARKS) else "utf-8-sig", errors)
    except UnicodeDecodeError as error:
        raise NotTextError(error.object.count(b"\n", 0, error.start) + 1) from None


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_if_possible(path: str | os.PathLike[str], limit: int = _LARGEST_NOTE) -> str:
    """Returns up to `limit` bytes of a file that we only learn from. One that cannot be read is empty."""
    try:
        if not os.path.isfile(path):  # opening a pipe would block
            return ""
        with open(path, "rb") as file:
            return with_plain_line_ends(decode(file.read(limit), errors="replace"))
    except OSError:
        return ""
