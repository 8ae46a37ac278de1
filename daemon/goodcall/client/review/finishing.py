"""The questions at the end of a review."""

from goodcall.client.review.plain import finishing, unknown_repo_question
from goodcall.client.review.questions import Asking, KeyQuestion, ask_to_confirm
from goodcall.client.review.state import Review
from goodcall.protocol.calls import call
from goodcall.protocol.forget import FORGET, ForgetParams
from goodcall.protocol.review import Item, RepoAnswer, ReviewParams
from goodcall.terminal import counted

_ANSWERS: dict[str, RepoAnswer] = {"p": "plain", "a": "anonymize", "s": "skip", "l": "leave"}
_REPO_CHOICES = [("p", "plain, this once"), ("a", "anonymize"), ("s", "skip"), ("l", "leave as-is (enter)")]
_MOST_REPO_QUESTIONS = 2


class Finisher:
    def __init__(self, review: Review) -> None:
        self._review = review
        self._left_as_is: set[str] = set()  # asked once a sitting, however many sessions it has
        self.notes: list[str] = []  # for when the screen has closed

    def finish(self) -> Asking[str | None]:
        """Returns what came of it, or None if the user backed out."""
        review = self._review
        unruled = review.act_on_all(ReviewParams()).unknown_repos
        undecided = [item for item in review.items if not item.kept and item.state != "live"]
        if undecided and not (yield from ask_to_confirm(f"Finish, and discard {_described(undecided)}?")):
            return None
        unruled = {name: count for name, count in unruled.items() if name not in self._left_as_is}
        if len(unruled) > _MOST_REPO_QUESTIONS:
            self.notes.append(
                f"{len(unruled)} repos have no rule, so their entries are anonymized. See: goodcall repos"
            )
        else:
            for name, count in unruled.items():
                if not (yield from self._settle_repo(name, count)):
                    return None
            if unruled and not review.items:
                return "Skipped."  # the sessions have left the index
        finished = review.act_on_all(ReviewParams(finish=True)).finished
        return f"Finished: {finishing(len(finished.entries), len(finished.discarded))}." if finished else None

    def _settle_repo(self, name: str, count: int) -> Asking[bool]:
        key = yield KeyQuestion(unknown_repo_question(name, count), _REPO_CHOICES, default="l")
        warning = f"Delete {counted(count, 'capture')} and this repo's indexed turns, and never read it again?"
        if key is None or (key == "s" and not (yield from ask_to_confirm(warning))):
            return False
        if key == "l":
            self._left_as_is.add(name)
            return True
        reply = self._review.act_on_all(ReviewParams(repos={name: _ANSWERS[key]}))
        if key == "p":
            self._review.selected_id = reply.plain[0]
            # The new words name things, so the user sees them while they can still be changed.
            return (yield from ask_to_confirm("Promoted to plain. Finish with this wording?"))
        older = counted(reply.older_entries.get(name, 0), "older entry", "older entries")
        if name in reply.older_entries and (yield from ask_to_confirm(f"Also forget its {older}, for good?")):
            quoting = call(FORGET, ForgetParams(repo=name, confirm=True), timeout=None).still_quoted_in
            self.notes += [f"{path} still quotes what was forgotten." for path in quoting]
        return True


def _described(undecided: list[Item]) -> str:
    if all(item.follows for item in undecided):
        return f"{counted(len(undecided), 'repeat')} (↳)"
    confirmed = sum(item.state != "candidate" and not item.follows for item in undecided)
    return counted(len(undecided), "undecided item") + (f" ({confirmed} confirmed)" if confirmed else "")
