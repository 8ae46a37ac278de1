"""What a model has made of some turns, and where that now is."""

from collections.abc import Iterable

from goodcall.moments.workspace import Workspace
from goodcall.protocol.judging import FoundEntry, JudgingSummary
from goodcall.review.repos import name_of

_BEST = 5


def found_among(space: Workspace, judged: Iterable[str]) -> JudgingSummary:
    ids = list(judged)
    moments = sorted(filter(None, map(space.moments.get, ids)), key=lambda moment: moment.rank)
    stored = [it for it in moments if it.id in space.stores.main]
    suggested = [it for it in moments if it.phase == "suggested"]
    best = [
        FoundEntry(
            it.id,
            it.turn.date,
            it.category,
            name_of(space, it.place),
            it.title,
            wording.summary,
            wording.why_it_was_good,
        )
        for it in moments
        if (wording := it.wording) and it.state != "candidate"
    ]
    return JudgingSummary(
        judged=len(ids),
        stored=len(stored),
        suggested=len(suggested),
        candidates=sum(it.is_open and it.state == "candidate" for it in moments),
        best=best[:_BEST],
    )
