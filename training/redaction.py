"""python -m training.redaction: measures what redaction misses, and what it costs ordinary turns."""

import argparse
import json
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec

from goodcall.errors import GoodcallError, UsageError
from goodcall.privacy.redaction import REDACTION, find_secrets, redact, redact_turn
from goodcall.transcripts.read import read_turns
from goodcall.turn import Turn
from training.corpus import homes_of

_TELLING_PIECE = 6  # characters of a secret, in a row
_ADDRESSES = ("EMAIL", "IP")


class Form(msgspec.Struct):
    text: str
    secret: str | None = None  # None or empty for an ordinary text, which must stay whole


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.redaction", description=__doc__)
    parser.add_argument("--corpus", type=Path, help="a folder with transcripts.tar.xz or homes/")
    parser.add_argument("--forms", type=Path, help='a file of {"text", "secret"} lines; no secret means ordinary text')
    parser.add_argument("--show", action="store_true", help="print each miss and each loss on standard error")
    arguments = parser.parse_args()
    if not (arguments.corpus or arguments.forms):
        parser.error("give --corpus, --forms or both")
    if arguments.forms:
        print(json.dumps(score_forms(list(read_forms(arguments.forms)), arguments.show)))
    if arguments.corpus:
        with homes_of(arguments.corpus) as homes:
            folders = [str(folder) for home in sorted(homes.iterdir()) for folder in home.iterdir()]
            turns = {turn.id: turn for turn in read_turns(folders, lambda damage: None)}
        print(json.dumps(score_turns(list(turns.values()), arguments.show)))


def read_forms(path: Path) -> Iterator[Form]:
    for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
        if not line.strip():
            continue
        try:
            form = msgspec.json.decode(line, type=Form)
        except msgspec.DecodeError as error:
            raise UsageError(f"{path}:{number}: {error}") from None
        if form.secret and form.secret not in form.text:
            raise UsageError(f"{path}:{number}: the secret is not in the text")
        yield form


def is_hidden(text: str, secret: str) -> bool:
    """Whether no telling piece of `secret` is left, other than those that the rest of the text has too."""
    left, rest = REDACTION.sub("\0", redact(text)), text.replace(secret, "\0")
    size = min(_TELLING_PIECE, len(secret))
    pieces = {secret[start : start + size] for start in range(len(secret) - size + 1)}
    return all(left.count(piece) <= rest.count(piece) for piece in pieces)


def score_forms(forms: list[Form], show: bool) -> dict[str, float]:
    secrets = sum(bool(form.secret) for form in forms)
    missed = [form for form in forms if form.secret and not is_hidden(form.text, form.secret)]
    changed = [form for form in forms if not form.secret and redact(form.text) != form.text]
    for form in (*missed, *changed) if show else ():
        print("missed" if form.secret else "changed", repr(form.text), "->", repr(redact(form.text)), file=sys.stderr)
    return {
        "secrets": secrets,
        "redacted": secrets - len(missed),
        "share_redacted": round(1 - len(missed) / max(1, secrets), 4),
        "ordinary": len(forms) - secrets,
        "ordinary_changed": len(changed),
    }


def score_turns(turns: list[Turn], show: bool) -> dict[str, float]:
    """Every turn counts as ordinary, so a real secret in the corpus counts as a loss too."""
    started = time.process_time()
    changed = [turn for turn in turns if redact_turn(turn).text != turn.text]
    seconds = time.process_time() - started
    found = [(turn, secret) for turn in changed for secret in find_secrets(turn.text)]
    for turn, secret in found if show else ():
        print(secret.kind, re.sub(r"\s", " ", turn.text[max(0, secret.start - 40) : secret.end]), file=sys.stderr)
    return {
        "turns": len(turns),
        "changed": len(changed),
        "share_changed": round(len(changed) / max(1, len(turns)), 4),
        "changed_beyond_addresses": len({turn.id for turn, secret in found if secret.kind not in _ADDRESSES}),
        "microseconds_per_turn": round(seconds / max(1, len(turns)) * 1e6),
    }


if __name__ == "__main__":
    try:
        main()
    except (GoodcallError, OSError) as error:
        sys.exit(str(error))
