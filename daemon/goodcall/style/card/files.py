"""Writing a card as HTML and Markdown."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from goodcall.markup import templates
from goodcall.protocol.audit_report import Card, Claim
from goodcall.store.files import rewrite

FORMATS = ("html", "md")


def render(card: Card, format: str) -> str:
    most = max((rule.sessions for section in card.sections for rule in section.rules), default=1)
    numbers = {rule.number for section in card.sections for rule in section.rules}

    def cited(claim: Claim) -> str:
        shown = [str(number) for number in claim.rules if number in numbers]
        return f"rule{'s' * (len(shown) > 1)} {', '.join(shown)}" if shown else "rules left off this card"

    return templates(__package__).get_template(f"card.{format}").render(card=card, most_sessions=most, cited=cited)


def write_card(card: Card, folder: Path) -> list[Path]:
    """A second card of one day is card-DATE-2, and so on."""
    names = (f"card-{card.date}{f'-{number}' if number > 1 else ''}" for number in count(1))
    name = next(name for name in names if not any(os.path.lexists(folder / f"{name}.{it}") for it in FORMATS))
    return [_write(folder / f"{name}.{format}", render(card, format)) for format in FORMATS]


def replace_card(card: Card, files: Sequence[str], folder: Path) -> list[Path]:
    """Writes over an earlier card's files, or makes new ones if those are gone."""
    paths = list(map(Path, files))
    if not (paths and all(map(os.path.isfile, paths))):
        return write_card(card, folder)
    return [_write(path, render(card, path.suffix[1:])) for path in paths]


def _write(file: Path, text: str) -> Path:
    rewrite(file, lambda _: text.encode())
    return file
