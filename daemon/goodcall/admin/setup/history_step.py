"""Offers to word the best of the user's history, so that setup ends with real entries."""

from goodcall.admin.model.results import judge_history
from goodcall.console.output import say, warn
from goodcall.console.prompts import confirm
from goodcall.errors import GoodcallError
from goodcall.protocol.calls import call
from goodcall.protocol.model import MODEL_HISTORY, HistoryParams
from goodcall.terminal import counted

_TURNS = 48  # a few calls, and so a few minutes


def offer_history() -> None:
    """Needs the daemon and a working model. Whatever happens here, setup has succeeded."""
    try:
        say("Reading your history, to find its best calls… (Ctrl-C skips this)")
        _offer()
    except KeyboardInterrupt:
        say("\nFor your history, at any time: goodcall model history")
    except GoodcallError as error:
        warn(f"{error}\nFor your history, at any time: goodcall model history")
    say()


def _offer() -> None:
    whole = call(MODEL_HISTORY, HistoryParams(), timeout=None)
    if not whole.turns:
        withheld = f" ({counted(whole.withheld, 'likely turn')} may not go to it)" if whole.withheld else ""
        say(f"There is no earlier turn for this model to judge{withheld}.")
        return
    best = call(MODEL_HISTORY, HistoryParams(limit=_TURNS), timeout=None)
    say(f"{counted(whole.turns, 'earlier turn')} may hold a good call. The best {best.turns} take {best.estimate}.")
    if not confirm("Have the model judge and word them now?", default=True):
        say("Nothing was sent. At any time: goodcall model history")
        return
    judge_history(days=None, limit=best.turns)
    if rest := whole.turns - best.turns:
        say(f"To judge the other {counted(rest, 'turn')}: goodcall model history")
