"""The questions at the end of a session's review."""

from goodcall.client.review.dialogs import Dialogs
from goodcall.client.review.plain import finishing, unknown_repo_question
from goodcall.client.review.state import Review
from goodcall.protocol.calls import call
from goodcall.protocol.forget import FORGET, ForgetParams
from goodcall.protocol.review import Finished, Item, RepoAnswer, ReviewParams
from goodcall.terminal import counted

_ANSWERS: dict[str, RepoAnswer] = {"p": "plain", "a": "anonymize", "s": "skip", "l": "leave"}
_REPO_CHOICES = [("p", "plain, this once"), ("a", "anonymize"), ("s", "skip"), ("l", "leave as-is (enter)")]


def _described(undecided: list[Item]) -> str:
    if all(item.follows for item in undecided):
        return f"{counted(len(undecided), 'repeat')} (↳)"
    confirmed = sum(item.state != "candidate" and not item.follows for item in undecided)
    return counted(len(undecided), "undecided item") + (f" ({confirmed} confirmed)" if confirmed else "")


class Finisher:
    def __init__(self, review: Review, dialogs: Dialogs) -> None:
        self._review, self._dialogs = review, dialogs
        self._left_as_is: set[str] = set()  # asked once a sitting, however many sessions it has
        self.notes: list[str] = []  # for when the screen has closed

    def finish(self) -> str | None:
        """What came of it; None if the user backed out."""
        review = self._review
        review.act()
        undecided = [item for item in review.items if not item.kept and item.state != "live"]
        if undecided and not self._dialogs.confirm(f"Finish, and discard {_described(undecided)}?"):
            return None
        for name, count in review.reply.unknown_repos.items():
            if name not in self._left_as_is and not self._settle_repo(name, count):
                return None
        if not review.items and review.reply.rules:
            return "Skipped."  # the session has left the index
        finished = review.act(ReviewParams(finish=True)).finished or Finished([], [], [])
        return f"Finished: {finishing(len(finished.entries), len(finished.discarded))}."

    def _settle_repo(self, name: str, count: int) -> bool:
        dialogs = self._dialogs
        key = dialogs.ask(unknown_repo_question(name, count), _REPO_CHOICES, default="l")
        warning = f"Delete {counted(count, 'capture')} and this repo's indexed turns, and never read it again?"
        if key is None or (key == "s" and not dialogs.confirm(warning)):
            return False
        if key == "l":
            self._left_as_is.add(name)
            return True
        older = self._review.act(ReviewParams(repos={name: _ANSWERS[key]})).older_entries.get(name)
        if key == "p":
            self._review.selected_id = self._review.reply.plain[0]
            # The new words name things, so the user sees them while they can still be changed.
            return dialogs.confirm("Promoted to plain. Finish with this wording?")
        if older and dialogs.confirm(f"Also forget its {counted(older, 'older entry', 'older entries')}, for good?"):
            quoting = call(FORGET, ForgetParams(repo=name, confirm=True), timeout=None).still_quoted_in
            self.notes += [f"{path} still quotes what was forgotten." for path in quoting]
        return True
