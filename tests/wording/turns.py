from goodcall.privacy.leaks import LeakContext
from goodcall.turn import Turn


def make_turn(text, **fields):
    return Turn(
        id="t", host="claude", session="s", file="/t.jsonl", line=1, ts="2026-03-01T09:30:00.000Z", text=text, **fields
    )


def context_for(turn, *, anonymized=True, repo=None, never_mention=()):
    return LeakContext.for_turn(turn, anonymized=anonymized, repo=repo, never_mention=never_mention)
