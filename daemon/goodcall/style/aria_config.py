"""aria-knowledge's own config, which fills in what ours leaves open. We only read it."""

import os
from pathlib import Path

from goodcall.store.files import read_bytes
from goodcall.user_text import decode

_NAME = "aria-knowledge.local.md"


def read_aria_config(home: Path) -> tuple[Path | None, dict[str, str]]:
    """The first config that names a knowledge folder, and its keys that have a value."""
    override = os.environ.get("KT_CONFIG")
    files = [Path(override)] if override else [home / ".claude" / _NAME, home / ".gemini/antigravity" / _NAME]
    for file in filter(os.path.isfile, files):
        keys = front_matter(decode(read_bytes(file), errors="replace"))
        if "knowledge_folder" in keys:
            return file, keys
    return None, {}


def front_matter(text: str) -> dict[str, str]:
    """The top-level `key: value` lines between the first two `---` lines. This is line matching, as aria's is."""
    lines = iter(line.rstrip() for line in text.split("\n"))
    keys: dict[str, str] = {}
    if "---" in lines:
        for line in lines:
            if line == "---":
                break
            key, colon, value = line.partition(":")
            if colon and key and not key[0].isspace() and (value := value.strip().strip("\"'")):
                keys.setdefault(key, value)
    return keys


def pairs(value: str) -> list[tuple[str, str]]:
    """A list written `tag:value,tag:value`."""
    split = (item.strip().partition(":") for item in value.split(","))
    return [(tag, rest) for tag, _, rest in split if tag and rest]
