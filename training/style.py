"""python -m training.style CORPUS: measures built-in style mining against a corpus's reference rules."""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

from goodcall.privacy.places import Place
from goodcall.privacy.redaction import redact_turn
from goodcall.store.turn_index import IndexedTurn
from goodcall.style.findings import Findings
from goodcall.style.mining import mine
from goodcall.transcripts.read import read_turns
from training.corpus import homes_of

# The catalogue was written without reading these people's turns or rules. Keep it so: --show refuses them.
HELD_OUT = ("p02", "p05", "p09", "p12", "p14", "p16")

Lines = set[tuple[str, int]]


def indexed_turns(home: Path) -> list[IndexedTurn]:
    turns = read_turns(map(str, home.iterdir()), lambda damage: None)
    return [IndexedTurn(redact_turn(turn), Place(), live=False) for turn in turns]


def tally(findings: Findings, references: list[dict[str, Any]], homes: Path, show: bool) -> Counter[str]:
    """A rule is right if half its receipts, from two files, support a reference rule that no other rule has taken."""
    known: list[Lines] = [{(file, line) for file, line in reference["turns"]} for reference in references]
    credited: set[int] = set()
    found: set[int] = set()
    for rule in findings.passed:
        cited = [(Path(receipt.file).relative_to(homes).as_posix(), receipt.line) for receipt in rule.receipts]
        lines = set(cited)
        same = {index for index, turns in enumerate(known) if len({file for file, _ in lines & turns}) >= 2}
        agreed: Lines = set().union(*(lines & known[index] for index in same))
        right = bool(same - credited) and 2 * len(agreed) >= len(cited)
        if right:
            credited.add(max(same - credited, key=lambda index: len(lines & known[index]) / len(lines | known[index])))
            found |= same
        if show:
            print(f"{'RIGHT' if right else 'WRONG'} [{rule.key}] {rule.rule}")
            for receipt, line in zip(rule.receipts, cited, strict=True):
                print(f"    {'+' if line in agreed else '-'} {receipt.quote}")
    if show:
        for index in sorted(set(range(len(references))) - found):
            print(f"MISSED {references[index]['rule']}")
        for group in findings.recurring:
            print("RECURRING", [receipt.quote for receipt in group.receipts])
    return Counter(rules=len(findings.passed), right=len(credited), wanted=len(references), found=len(found))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.style", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with rules.jsonl, and transcripts.tar.xz or homes/")
    parser.add_argument("--lexical", action="store_true", help="mine without the sentence encoder")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--held-out", action="store_true", help="measure the people set aside, not the others")
    choice.add_argument("--show", action="store_true", help="print every rule with its quotes")
    arguments = parser.parse_args()
    references = [json.loads(line) for line in (arguments.corpus / "rules.jsonl").read_bytes().splitlines()]
    total: Counter[str] = Counter()
    with homes_of(arguments.corpus) as homes:
        for home in sorted(home for home in homes.iterdir() if (home.name in HELD_OUT) == arguments.held_out):
            turns = indexed_turns(home)
            sessions = {item.turn.session for item in turns}
            findings = mine(turns, fresh_sessions=sessions, use_encoder=not arguments.lexical)
            theirs = [reference for reference in references if reference["person"] == home.name]
            total += tally(findings, theirs, homes, arguments.show)
    precision, recall = total["right"] / max(total["rules"], 1), total["found"] / max(total["wanted"], 1)
    print(json.dumps({**total, "precision": round(precision, 3), "recall": round(recall, 3)}))


if __name__ == "__main__":
    main()
