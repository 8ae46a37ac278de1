"""Measures a language model's style audits on a labelled corpus.

python -m training.auditing measure CORPUS DIR p01 p02 --model "openai --url URL --name NAME"   a background model
python -m training.auditing prepare CORPUS DIR p01 p02   homes for an agent in a conversation; see DIR/PERSON/TASK.md
python -m training.auditing score CORPUS DIR [--show]    each person's card, and the figures
python -m training.auditing stop DIR                     ends the daemons
"""

import json
import shlex

from training.auditing.scoring import score
from training.judging.command import add_actions, new_parser, people_of, run_main

_REQUEST = "/audit style, over all my projects and all my sessions, however many there are and whatever it costs"


def main() -> None:
    parser, actions = new_parser("training.auditing", __doc__)
    add_actions(actions, show="also print each rule with its quotes, and the rules that were missed")
    args = parser.parse_args()
    with people_of(args) as people:
        for person in people if args.action in ("prepare", "measure") else ():
            person.prepare(args.corpus)
            if args.action == "prepare":
                print(person.install_skill(args.agent, "audit", _REQUEST))
            else:
                person.use_model(shlex.split(args.model), args.keep_variable)
                person.run("audit", "style", "all", "--all-projects", "--model")
        if args.action in ("measure", "score"):
            print(json.dumps(score(args.corpus, people, show=args.show)))


if __name__ == "__main__":
    run_main(main)
