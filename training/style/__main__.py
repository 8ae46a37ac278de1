"""python -m training.style CORPUS: measures built-in style mining against a corpus's reference rules."""

import argparse
import json
from collections import Counter
from contextlib import closing
from pathlib import Path

import msgspec

from goodcall.style.mining.meaning import MeaningReader
from goodcall.style.mining.miner import mine
from goodcall.style.mining.weights import WEIGHTS_FILE
from training.style.fitting import fit_weights, made_up_samples, samples_of
from training.style.people import read_people
from training.style.scoring import figures, tally


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.style", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with the labels, and transcripts.tar.xz or homes/")
    parser.add_argument("--lexical", action="store_true", help="mine without the sentence encoder")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--held-out", action="store_true", help="measure the people set aside, not those fitted on")
    choice.add_argument("--show", action="store_true", help="print every rule and group with its quotes")
    choice.add_argument("--fit", action="store_true", help="fit the weights, write them, and measure nothing")
    arguments = parser.parse_args()
    people = read_people(arguments.corpus, held_out=arguments.held_out)
    if arguments.fit:
        weights = fit_weights([*made_up_samples(), *(sample for person in people for sample in samples_of(person))])
        WEIGHTS_FILE.write_bytes(msgspec.json.encode(weights) + b"\n")
        return
    total: Counter[str] = Counter()
    fired: Counter[str] = Counter()
    for person in people:
        sessions = {item.turn.session for item in person.turns}
        with closing(MeaningReader(use_encoder=not arguments.lexical)) as reader:
            findings = mine(person.turns, reader, fresh_sessions=sessions)
        total += tally(findings, person, arguments.show)
        fired.update(rule.key for rule in findings.passed)
    if arguments.show:
        print("People for whom each practice passed:", dict(fired.most_common()))
    print(json.dumps(figures(total)))


if __name__ == "__main__":
    main()
