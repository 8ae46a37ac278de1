"""Measures a language model's judging and wording on a labelled corpus.

python -m training.judging measure CORPUS DIR p01 p02 --model "openai --url URL --name NAME"   a background model
python -m training.judging prepare CORPUS DIR p01 p02    homes for an agent in a conversation; see DIR/PERSON/TASK.md
python -m training.judging score CORPUS DIR [--show]     the figures, and each entry beside its turn
python -m training.judging stop DIR                      ends the daemons
python -m training.judging cost CORPUS [p01 ...]         tokens for each 100 live turns
"""

import argparse
import json
import shlex
import sys
from pathlib import Path

from goodcall.errors import GoodcallError
from training.judging.cost import live_cost
from training.judging.homes import Person, people_in
from training.judging.scoring import score


def main() -> None:
    args = _parser().parse_args()
    if args.action == "cost":
        print(json.dumps(live_cost(args.corpus, args.people)))
        return
    people = [Person(args.folder / name) for name in args.people] if args.people else people_in(args.folder)
    try:
        for person in people if args.action in ("prepare", "measure") else ():
            person.prepare(args.corpus)
            if args.action == "prepare":
                print(person.install_skill(args.agent))
            else:
                person.judge_in_background(shlex.split(args.model), args.keep_variable)
        if args.action in ("measure", "score"):
            print(json.dumps(score(args.corpus, people, show=args.show)))
    finally:
        for person in people if args.action in ("measure", "stop") else ():
            person.run("stop", check=False)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m training.judging", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    actions = parser.add_subparsers(dest="action", required=True)
    named = {name: actions.add_parser(name) for name in ("measure", "prepare", "score", "stop", "cost")}
    for name, action in named.items():
        if name != "stop":
            action.add_argument("corpus", type=Path, help="a folder with turns.jsonl, and transcripts.tar.xz or homes/")
        if name != "cost":
            action.add_argument("folder", type=lambda text: Path(text).resolve(), help="for the scratch homes")
        action.add_argument("people", nargs="+" if name in ("measure", "prepare") else "*")
        if name in ("measure", "score"):
            action.add_argument("--show", action="store_true", help="also print entries, misses and refusals")
    named["prepare"].add_argument("--agent", choices=("claude", "codex"), default="claude")
    named["measure"].add_argument("--model", required=True, help="the arguments of `goodcall model use`")
    named["measure"].add_argument(
        "--keep-variable", action="append", default=[], metavar="NAME", help="pass this variable on, for a login"
    )
    return parser


if __name__ == "__main__":
    try:
        main()
    except GoodcallError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
