"""Measures a language model's judging and wording on a labelled corpus.

python -m training.judging measure CORPUS DIR p01 p02 --model "openai --url URL --name NAME"   a background model
python -m training.judging prepare CORPUS DIR p01 p02    homes for an agent in a conversation; see DIR/PERSON/TASK.md
python -m training.judging score CORPUS DIR [--show]     the figures, and each entry beside its turn
python -m training.judging stop DIR                      ends the daemons
python -m training.judging cost CORPUS [p01 ...]         tokens for each 100 live turns
"""

import json
import shlex
from pathlib import Path

from training.judging.command import CORPUS_HELP, add_actions, new_parser, people_of, run_main
from training.judging.cost import live_cost
from training.judging.scoring import score

_REQUEST = "review judgment, and go through everything that is waiting"


def main() -> None:
    parser, actions = new_parser("training.judging", __doc__)
    add_actions(actions, show="also print entries, misses and refusals")
    cost = actions.add_parser("cost")
    cost.add_argument("corpus", type=Path, help=CORPUS_HELP)
    cost.add_argument("people", nargs="*")
    args = parser.parse_args()
    if args.action == "cost":
        print(json.dumps(live_cost(args.corpus, args.people)))
        return
    with people_of(args) as people:
        for person in people if args.action in ("prepare", "measure") else ():
            person.prepare(args.corpus)
            if args.action == "prepare":
                print(person.install_skill(args.agent, "review-judgment", _REQUEST))
            else:
                person.use_model(shlex.split(args.model), args.keep_variable)
                person.run("model", "history", "--yes", "--wait")
        if args.action in ("measure", "score"):
            print(json.dumps(score(args.corpus, people, show=args.show)))


if __name__ == "__main__":
    run_main(main)
