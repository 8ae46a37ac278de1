"""Made-up turns, and what a model might say of them."""

import json

from tests.support.home import wait_for

# The built-in screen cannot judge German, so whatever becomes of these turns is the model's doing.
FOREIGN = "Nein, bitte nicht bei Klarna wiederholen, sonst wird die Karte des Kunden doppelt belastet."
OTHER_FOREIGN = "Lass die Migration weg, weil noch niemand Daten in dem alten Format hat und das nicht eilt."
SUMMARY = "Rejected repeating a payment request after a failure"
REASON = "A second attempt could have billed the customer again."
NOTHING = {"verdict": "none", "evidence": None, "summary": None, "why_it_was_good": None}


def turns_in(call):
    return json.loads(call.prompt)["turns"]


def judgment(turn, **fields):
    good = {"verdict": "confirmed", "category": "course-correction", "summary": SUMMARY, "why_it_was_good": REASON}
    return {"id": turn["id"], "evidence": turn["user"][-40:]} | good | fields


def says(**fields):
    """A model that confirms every turn with real evidence and clean wording, but for `fields`."""
    return lambda call: {"judgments": [judgment(turn, **fields) for turn in turns_in(call)]}


def held(answer, release):
    """`answer`, once `release` is set."""
    return lambda call: (release.wait(60), answer(call))[1]


def settled(home):
    """Waits until the model has nothing left to do, and returns the status."""
    home.caught_up()
    wait_for(lambda: not home.call("status")["model"]["waiting"], what="the model's work")
    return home.caught_up()


def stuck(home):
    return wait_for(lambda: home.call("status")["model"]["stuck"], what="the model to fail")


def queue(home):
    return [(item["state"], item["summary"]) for item in home.json("queue")]
