"""Made-up turns, as the index holds them."""

import itertools

from goodcall.privacy.places import Place
from goodcall.store.turn_index import IndexedTurn
from goodcall.style.mining.meaning import MeaningReader
from goodcall.style.mining.miner import mine
from goodcall.turn import Turn

_numbers = itertools.count(1)
BY_WORDS = MeaningReader(use_encoder=False)
SHOP = Place("/code/shop", "/code/shop", "/code/shop", ("acme/shop",))


def said(session, text, place=SHOP, **fields):
    """A turn in session number `session`, which is also its day of the month."""
    number = next(_numbers)
    defaults = {
        "id": f"turn-{number}",
        "host": "claude-code",
        "session": f"{session:08}-session",
        "file": f"/logs/{session}.jsonl",
        "line": number,
        "ts": f"2026-03-{(session - 1) % 28 + 1:02}T09:{number // 60000 % 60:02}:{number % 60000 / 1000:06.3f}Z",
    }
    return IndexedTurn(Turn(text=text, **defaults | fields), place, live=False)


def sessions(*texts):
    return [said(session, text) for session, text in enumerate(texts, 1)]


def mined(turns, reader=BY_WORDS, **options):
    return mine(turns, reader, **{"fresh_sessions": {item.turn.session for item in turns}} | options)


def keys(findings):
    return [rule.key for rule in findings.passed]


def quotes(rule):
    return [receipt.quote for receipt in rule.receipts]
