"""python -m training CORPUS: trains both models, prints their cross-validated figures and writes their weights."""

import argparse
import json
import sys
from pathlib import Path

from goodcall.capture.screen.model import WEIGHTS
from goodcall.capture.screen.passage import settled_without_model
from goodcall.capture.screen.reading import read
from goodcall.errors import GoodcallError, UsageError
from goodcall.models.encoder import InnerEncoder
from goodcall.models.encoder_files import fetch_encoder
from training.corpus import read_corpus, read_made_up
from training.measure import Aims, mean_figures, train

_ASKED = 0.40  # of all turns
_AIMS = {"lexical": Aims(0.10, 0.85), "encoder": Aims(0.18, 0.85)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with turns.jsonl, and transcripts.tar.xz or homes/")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="where to write the weights (default: the package)")
    parser.add_argument("--only", choices=_AIMS, help="train just this model")
    parser.add_argument("--capture-recall", type=float, help="the share of moments to capture; more costs precision")
    arguments = parser.parse_args()
    if not 0 <= (arguments.capture_recall or 0) <= 1:
        parser.error("--capture-recall must be between 0 and 1")

    corpus = read_corpus(arguments.corpus)
    if len({example.person for example in corpus}) < 3:
        raise UsageError("Cross-validation by person needs a corpus of at least three people.")
    settled = [(example, verdict) for example in corpus if (verdict := settled_without_model(example.passage))]
    examples = [example for example in (*corpus, *read_made_up()) if not settled_without_model(example.passage)]
    asked_anyway = sum(verdict.worth_asking for _, verdict in settled)
    ask = min(1, max(0, _ASKED * len(corpus) - asked_anyway) / (len(corpus) - len(settled)))
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name in [arguments.only] if arguments.only else _AIMS:
        encoder = None
        if name == "encoder":
            fetch_encoder(progress=True)
            encoder = InnerEncoder()
        aims = _AIMS[name]._replace(capture=arguments.capture_recall or _AIMS[name].capture, ask=ask)
        model, splits = train([(example, read(example.passage, encoder)) for example in examples], aims)
        model.save(arguments.out / f"{name}.npz")
        print(json.dumps({"model": name, **mean_figures([verdicts + settled for verdicts in splits])}), flush=True)


if __name__ == "__main__":
    try:
        main()
    except GoodcallError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
