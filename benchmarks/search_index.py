"""An index of invented turns, written straight into the database, since screening so many would take an hour."""

import itertools
import random
from contextlib import closing
from pathlib import Path

import numpy as np

from goodcall import clock
from goodcall.evidence.search.worker import packed
from goodcall.models.encoder import WIDTH
from goodcall.privacy.places import Place
from goodcall.privacy.vocabulary import word_list
from goodcall.store.database import Database
from goodcall.store.search_index import SearchIndex
from goodcall.store.turn_index import IndexedTurn, TurnIndex
from goodcall.turn import AgentMove, Turn

COMMONEST = ["test", "file", "change", "commit", "error", "cache", "user", "run"]

_TURNS_IN_A_SESSION = 20
_AGENT_TEXT = "I changed the importer so that it no longer reads the cache twice. " * 10


def fill_index(path: Path, turns: int) -> None:
    """Words follow Zipf's law, so the commonest is in most turns. The vectors are random."""
    chance, numbers = random.Random(0), np.random.default_rng(0)
    words = [*COMMONEST, *sorted(word_list("adjectives")), *(f"name{number}" for number in range(20_000))]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    with closing(Database(path)) as database, database.transaction():
        index, search = TurnIndex(database), SearchIndex(database)
        for number in range(turns):
            session = number // _TURNS_IN_A_SESSION
            folder = f"/work/project{session % 3}"
            turn = Turn(
                id=f"{chance.getrandbits(80):020x}",
                host="claude-code",
                session=f"session-{session}",
                file=f"{folder}/{session}.jsonl",
                line=number,
                ts=clock.ago(days=300 - 299 * number / turns),
                text=" ".join(chance.choices(words, cum_weights=weights, k=chance.randint(3, 50))),
                agent=AgentMove(_AGENT_TEXT),
                cwd=folder,
            )
            index.add(IndexedTurn(turn, Place(folder, folder, folder), False))
            index.set_screened(turn.id, "none", "other", 0)
        database.run("UPDATE sessions SET ended = 1")
        while search.add_due_turns(10_000):
            texts = search.without_vectors(10_000)
            vectors = numbers.standard_normal((len(texts), WIDTH), np.float32)
            search.set_vectors(zip(texts, packed(vectors / np.linalg.norm(vectors, axis=1)[:, None]), strict=True))
