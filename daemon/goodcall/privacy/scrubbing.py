"""Removing secrets from text that was made from a turn before they were known to be secrets."""

import re
from collections.abc import Iterable

from goodcall.privacy.numbers import private_numbers
from goodcall.privacy.redaction import REDACTION, find_secrets, redact
from goodcall.privacy.vocabulary import is_everyday

WITHHELD = "(withheld)"  # shareable text may hold no redaction marker

_SHORTEST_KNOWN = 4


class Scrubber:
    """Redacts, and also removes the secrets of `sources` where a paraphrase or a short quote has left them bare."""

    def __init__(self, sources: Iterable[str]) -> None:
        found = {text[secret.start : secret.end] for text in sources for secret in find_secrets(text)}
        known = [value for value in found if len(value) >= _SHORTEST_KNOWN and not is_everyday(value.lower())]
        choices = "|".join(map(_as_written, sorted(known, key=len, reverse=True)))
        self._known = re.compile(rf"(?<![A-Za-z0-9])(?:{choices})(?![A-Za-z0-9])", re.IGNORECASE) if known else None

    def known(self, text: str) -> str:
        """`text` without the sources' secrets, and otherwise as it is."""
        return self._known.sub("[REDACTED-SECRET]", text) if self._known else text

    def private(self, text: str) -> str:
        return redact(self.known(text))

    def shareable(self, text: str) -> str:
        """`text` with WITHHELD in place of each secret, PIN and phone number."""
        if (redacted := self.private(text)) != text:
            text = REDACTION.sub(WITHHELD, redacted)
        for start, end in reversed(list(private_numbers(text))):
            text = f"{text[:start]}{WITHHELD}{text[end:]}"
        return text


def _as_written(secret: str) -> str:
    """A pattern for the secret as it is, or as Markdown, JSON or HTML would escape it."""
    return "".join(letter if letter.isalnum() else rf"(?:&#?\w{{2,5}};|\\?{re.escape(letter)})" for letter in secret)
