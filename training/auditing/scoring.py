"""Scores each person's last saved audit against the corpus's reference rules."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from training.judging.homes import Person

Line = tuple[str, int]  # a transcript, named as in the corpus, and a line of it


def score(corpus: Path, people: list[Person], *, show: bool) -> dict[str, Any]:
    """Prints each card, and returns the figures, together and by person."""
    references = [json.loads(line) for line in (corpus / "rules.jsonl").read_bytes().splitlines()]
    tallies = {}
    for person in people:
        run = person.json("audit", "show")
        print(f"===== {person.name}: {run['health']['method']}")
        tallies[person.name] = _tally(person, run, [it for it in references if it["person"] == person.name], show)
        for card in (file for file in run["card_files"] if file.endswith(".md")):
            print(Path(card).read_text("utf8"))
    by_person = {name: _figures(tally) for name, tally in tallies.items()}
    return {**_figures(sum(tallies.values(), Counter())), "people": by_person}


def _tally(person: Person, run: dict[str, Any], references: list[dict[str, Any]], show: bool) -> Counter[str]:
    """A rule is right if half its receipts, from two files, support a reference rule that no other rule has taken."""
    known: list[set[Line]] = [{(file, line) for file, line in reference["turns"]} for reference in references]
    credited: set[int] = set()
    found: set[int] = set()
    for rule in run["passed"]:
        cited = [(f"{person.name}/{Path(it['file']).relative_to(person.home)}", it["line"]) for it in rule["receipts"]]
        lines = set(cited)
        same = {index for index, turns in enumerate(known) if len({file for file, _ in lines & turns}) >= 2}
        agreed = {line for index in same for line in lines & known[index]}
        is_right = bool(same - credited) and 2 * len(agreed) >= len(cited)
        if is_right:
            credited.add(max(same - credited, key=lambda index: len(lines & known[index]) / len(lines | known[index])))
            found |= same
        if show:
            print(f"{'RIGHT' if is_right else 'WRONG'} {rule['rule']}")
            for receipt, line in zip(rule["receipts"], cited, strict=True):
                print(f"    {'+' if line in agreed else '-'} {receipt['quote']}")
    if show:
        for index in sorted(set(range(len(references))) - found):
            print(f"MISSED {references[index]['rule']}")
        for dropped in run["dropped"]:
            print(f"DROPPED {dropped['rule']} ({dropped['reason']})")
    return Counter(rules=len(run["passed"]), right=len(credited), wanted=len(references), found=len(found))


def _figures(tally: Counter[str]) -> dict[str, float]:
    precision, recall = tally["right"] / max(tally["rules"], 1), tally["found"] / max(tally["wanted"], 1)
    counts = {"rules": tally["rules"], "reference_rules": tally["wanted"]}
    return {**counts, "precision": round(precision, 3), "recall": round(recall, 3)}
