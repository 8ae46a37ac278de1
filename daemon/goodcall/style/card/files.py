"""Writing a card as HTML and Markdown."""

import os
from itertools import count
from pathlib import Path

from goodcall.markup import templates
from goodcall.protocol.audit_report import Card
from goodcall.store.files import rewrite

FORMATS = ("html", "md")


def render(card: Card, format: str) -> str:
    most = max((rule.sessions for section in card.sections for rule in section.rules), default=1)
    return templates(__package__).get_template(f"card.{format}").render(card=card, most_sessions=most)


def write_card(card: Card, folder: Path) -> list[Path]:
    """A second card of one day is card-DATE-2, and so on."""
    names = (f"card-{card.date}{f'-{number}' if number > 1 else ''}" for number in count(1))
    name = next(name for name in names if not any(os.path.lexists(folder / f"{name}.{it}") for it in FORMATS))
    return [_write(folder / f"{name}.{format}", render(card, format)) for format in FORMATS]


def _write(file: Path, text: str) -> Path:
    rewrite(file, lambda _: text.encode())
    return file
