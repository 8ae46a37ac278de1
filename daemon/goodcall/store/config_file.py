"""Edits to a config file that keep the user's comments and layout."""

from collections.abc import Callable
from pathlib import Path

import tomlkit

from goodcall.config import check_table
from goodcall.errors import ConfigError
from goodcall.paths import parse_config
from goodcall.store.files import rewrite

_BOM = b"\xef\xbb\xbf"


def edit_config(path: Path, change: Callable[[tomlkit.TOMLDocument], None]) -> None:
    """Applies `change` and saves the result, unless it would not load."""

    def edited(old: bytes) -> bytes:
        try:
            text = old.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise ConfigError(f"cannot edit {path}: save it as UTF-8 first") from None
        parse_config(text, str(path))
        document = tomlkit.parse(text)
        change(document)
        result = tomlkit.dumps(document)
        if "\r\n" in text:
            result = result.replace("\r\n", "\n").replace("\n", "\r\n")
        if result != text:
            check_table(parse_config(result, str(path)), str(path))
        return (_BOM if old.startswith(_BOM) else b"") + result.encode()

    rewrite(path, edited)


def add_to_list(document: tomlkit.TOMLDocument, key: str, items: list[str]) -> None:
    listed = document.setdefault(key, tomlkit.array())
    listed.extend(item for item in items if item not in listed)
