"""Spots a brief objection. Apart from `features`, whose many patterns the daemon itself need not compile."""

import re

_BRIEF = 400  # characters; in a longer turn, one objecting phrase says little
_OBJECTION = re.compile(
    r"\b(?:don'?t(?! (?:know|see|think|understand|worry|care|have|get))|do not|shouldn'?t|instead|rather than|no need"
    r"|(?:won|wouldn|isn|doesn)'?t (?:that|this|it|we)|why (?:not|do we|are we)|do we (?:really|even|still))\b"
)


def is_brief_objection(words: str) -> bool:
    return len(words) <= _BRIEF and bool(_OBJECTION.search(words.lower().replace("’", "'")))
