"""python -m training.search CORPUS PARAPHRASES: how often a paraphrase finds its turn in the first five hits.

PARAPHRASES has a line of JSON for each query: {"file", "line", "query"}, with `file` as in the corpus's turns.jsonl.
Each person's whole history is read by the real daemon, in a scratch home folder, and searched with `goodcall search`.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from goodcall.errors import GoodcallError, UsageError
from goodcall.transcripts.read import read_turns
from training.judging.homes import Person

_HITS = 5


class Paraphrase(msgspec.Struct):
    file: str
    line: int
    query: str


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.search", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with transcripts.tar.xz or homes/")
    parser.add_argument("paraphrases", type=Path)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the indexed homes here, and use them again")
    parser.add_argument("--misses", action="store_true", help="also print each paraphrase that was not found")
    arguments = parser.parse_args()
    by_person = _read_paraphrases(arguments.paraphrases)
    ranks = []
    with tempfile.TemporaryDirectory(prefix="gc", dir="/tmp") as scratch:  # short, to fit a socket path
        for name, paraphrases in sorted(by_person.items()):
            person = Person((arguments.keep or Path(scratch)).resolve() / name)
            for paraphrase, rank in zip(paraphrases, _ranks(person, arguments.corpus, paraphrases), strict=True):
                ranks.append(rank)
                if arguments.misses and rank is None:
                    print(msgspec.json.encode(paraphrase).decode(), flush=True)
    shares = {"first": ranks.count(1) / len(ranks), "first_five": 1 - ranks.count(None) / len(ranks)}
    counts = {"people": len(by_person), "queries": len(ranks)}
    print(json.dumps(counts | {name: round(share, 3) for name, share in shares.items()}))


def _read_paraphrases(path: Path) -> dict[str, list[Paraphrase]]:
    by_person = defaultdict(list)
    try:
        for paraphrase in msgspec.json.Decoder(Paraphrase).decode_lines(path.read_text("utf-8-sig")):
            by_person[paraphrase.file.partition("/")[0]].append(paraphrase)
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        raise UsageError(f"cannot read {path}: {error}") from None
    if not by_person:
        raise UsageError(f"{path} holds no paraphrase")
    return by_person


def _ranks(person: Person, corpus: Path, paraphrases: list[Paraphrase]) -> Iterator[int | None]:
    """Where each one's turn came among the hits. A turn that the readers miss counts as not found."""
    try:
        if person.folder.exists():
            person.run("start")
        else:
            person.prepare(corpus)
        while not ((status := person.json("status"))["caught_up"] and status["searchable"]):
            time.sleep(1)
        if status["detector"] != "encoder":
            raise GoodcallError("the sentence encoder is missing, so the figure would be that of words alone")
        for paraphrase in paraphrases:
            file = str(person.home / paraphrase.file.partition("/")[2])
            wanted = {turn.id for turn in read_turns([file], lambda _: None) if turn.line == paraphrase.line}
            lines = person.run("search", "--json", f"--limit={_HITS}", "--", paraphrase.query).splitlines()
            yield next((rank for rank, line in enumerate(lines, 1) if json.loads(line)["id"] in wanted), None)
    finally:
        if person.home.exists():
            person.run("stop", check=False)


if __name__ == "__main__":
    try:
        main()
    except GoodcallError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
