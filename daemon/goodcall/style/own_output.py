"""Telling our own output pasted back from the user's words that it was made of.

A card or a promoted rule repeats what the user said. Handed to the receipts gate as a known source, it would
disqualify the very turns that it came from. So such a line counts only against turns typed after it was written.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import msgspec

from goodcall.store.turn_index import IndexedTurn
from goodcall.style.memory import Memory
from goodcall.style.receipts.wordruns import Words, words_of
from goodcall.style.rules.entry import RECEIPT_LINE
from goodcall.style.text_files import modified_at
from goodcall.turn import Span

_RUN = 4  # the shortest sentence that the gate takes for a copy
_COPIED_SHARE = 0.7
_FEWEST_WORDS_PASTED = 8  # people type a shorter request again word for word
_MARKED_UP = re.compile(r'\s{0,8}[-*#>“"✓✕]')
_LINE = re.compile(r"[^\n]+")


@dataclass(frozen=True)
class Sifted:
    turns: list[IndexedTurn]  # with pasted lines of ours marked as pastes
    known_texts: list[str]


def sift(turns: Sequence[IndexedTurn], memory: Memory) -> Sifted:
    written = _when_written(memory)
    if not written:
        return Sifted(list(turns), list(memory.texts.values()))
    own = {
        run: written[run]
        for item in turns
        for run in _runs(item.turn.own_words) & written.keys()
        if item.turn.ts < written[run]
    }
    echoed: dict[Words, str] = {}
    known_texts = []
    for file, text in memory.texts.items():
        kept = []
        for line in text.split("\n"):
            runs = _runs(line) if file in memory.written_by_audits and not RECEIPT_LINE.match(line) else set()
            if times := [own[run] for run in runs if run in own]:
                echoed |= {run: written.get(run, min(times)) for run in runs}
            else:
                kept.append(line)
        known_texts.append("\n".join(kept))
    return Sifted([_with_pastes(item, echoed) for item in turns], known_texts)


def _runs(text: str) -> set[Words]:
    words = words_of(text)
    return {words[start : start + _RUN] for start in range(len(words) - _RUN + 1)}


def _when_written(memory: Memory) -> dict[Words, str]:
    dated = [(modified_at(file), memory.texts[file]) for file in memory.profiles if file in memory.texts]
    written: dict[Words, str] = {}
    for time, text in sorted([*dated, *memory.dated_rules], reverse=True):
        written |= dict.fromkeys(_runs(text), time)
    return written


def _with_pastes(item: IndexedTurn, echoed: dict[Words, str]) -> IndexedTurn:
    turn = item.turn

    def is_pasted(line: str) -> bool:
        runs = _runs(line)
        if not runs or not (len(runs) + _RUN > _FEWEST_WORDS_PASTED or _MARKED_UP.match(line)):
            return False
        return sum(echoed[run] <= turn.ts for run in runs if run in echoed) >= _COPIED_SHARE * len(runs)

    pasted = [line.span() for line in _LINE.finditer(turn.text) if is_pasted(line[0])] if echoed else []
    if not pasted:
        return item
    return replace(item, turn=msgspec.structs.replace(turn, pastes=_merged([*turn.pastes, *pasted])))


def _merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)
