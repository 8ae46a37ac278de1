"""A corpus's labels, and which of them belongs to a turn."""

import hashlib
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from goodcall.errors import UsageError
from goodcall.turn import Turn

Label = dict[str, Any]


class Labels:
    def __init__(self, corpus: Path) -> None:
        if not (corpus / "turns.jsonl").is_file():
            raise UsageError(f"{corpus} is not a corpus: it has no turns.jsonl.")
        self.by_key: dict[tuple[str, str], Label] = {}  # by person and key: each distinct turn once
        self._by_line: dict[tuple[str, int], list[Label]] = defaultdict(list)
        for label in map(json.loads, (corpus / "turns.jsonl").read_bytes().splitlines()):
            self._by_line[label["file"], label["line"]].append(label)
            self.by_key[Path(label["file"]).parts[0], label["key"]] = label

    def of(self, turn: Turn, person: str, home: Path) -> Label:
        """Finds it by line, or else by the turn's opening words. A turn that nobody labelled counts as "none"."""
        key = hashlib.sha1(re.sub(r"\W+", "", turn.text.lower())[:40].encode("utf8", "replace")).hexdigest()[:10]
        on_line = self._by_line[f"{person}/{Path(turn.file).relative_to(home).as_posix()}", turn.line]
        matches = [label for label in on_line if label["key"] == key] or on_line
        return matches[0] if matches else self.by_key.get((person, key), {"key": key, "judgment": ["none"]})
