"""Making other people's text safe to print."""

# Control characters and bidirectional overrides could redraw the screen or reorder what the user reads.
_UNSAFE = [*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_VISIBLE: dict[int, str] = dict.fromkeys(_UNSAFE, "\ufffd") | {0x0A: "\n", 0x09: "    ", 0x0D: ""}


def printable(text: str) -> str:
    """`text` with nothing left that a terminal would act on. Line breaks stay."""
    return text if text.isprintable() else text.translate(_VISIBLE)


def one_line(text: str, limit: int | None = None) -> str:
    """`text` as one printable line of at most `limit` characters."""
    line = printable(" ".join(text.split()))
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """'1 turn', '2 turns'."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
