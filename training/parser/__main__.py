"""python -m training.parser CORPUS SOURCES...: trains the writer's parser, and measures it against its teacher."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from goodcall.errors import GoodcallError, UsageError
from goodcall.moments.syntax.network import WEIGHTS, Network
from training.corpus import read_corpus
from training.parser.student import train
from training.parser.teacher import Tree, parsed
from training.parser.texts import commented, made_up, spoken

_TEACHER, _VECTORS = "en_core_web_trf", "en_core_web_md"
_MOST_TESTED = 1500


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.parser", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with turns.jsonl, and transcripts.tar.xz or homes/")
    parser.add_argument("sources", type=Path, nargs="+", help="folders of Python code, for the English of its comments")
    parser.add_argument("--hold-out", required=True, help="the people to measure on, such as p04,p06")
    parser.add_argument("--comments", type=int, default=70_000, help="how many comments to read (default: %(default)s)")
    parser.add_argument("--epochs", type=int, default=14)
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="where to write the weights (default: the package)")
    arguments = parser.parse_args()

    corpus, held_out = read_corpus(arguments.corpus), set(arguments.hold_out.split(","))
    if unknown := held_out - {example.person for example in corpus}:
        raise UsageError(f"The corpus has no turns of {', '.join(sorted(unknown))}.")
    own, agents = spoken([example for example in corpus if example.person not in held_out])
    tested = spoken([example for example in corpus if example.person in held_out])[0][:_MOST_TESTED]
    trees = list(parsed([*own, *agents, *made_up(), *commented(arguments.sources, arguments.comments)], _TEACHER))
    print(f"learning from {sum(len(tree.words) for tree in trees):,} words", flush=True)
    train(trees, _VECTORS, arguments.epochs).save(arguments.out)
    print(json.dumps(_agreement(Network.load(arguments.out), list(parsed(tested, _TEACHER)))))


def _agreement(network: Network, trees: Sequence[Tree]) -> dict[str, float]:
    hits = [
        (arc.tag == tag, arc.head == head, (arc.head, arc.label) == (head, label))
        for tree in trees
        for arc, tag, head, label in zip(network.parse(tree.words), tree.tags, tree.heads, tree.labels, strict=True)
        if label != "punct"
    ]
    shares = (round(sum(column) / len(hits), 3) for column in zip(*hits, strict=True))
    return {"words": len(hits), **dict(zip(("tags", "heads", "heads_and_labels"), shares, strict=True))}


if __name__ == "__main__":
    try:
        main()
    except GoodcallError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
