"""A decision holds for a rule that a later audit finds again, in other words and under another key."""

import pytest

from tests.style.histories import audit, said
from tests.style.mining.test_with_model import RULE, SAID, agreeable
from tests.support.mock_model import MockModel

REWORDED = "Combine the migrations when a release is near."
BOTH = ["update the docs and add tests for it", "please update the docs, and add tests for that"]


def audit_with_an_older_quote(home, model, *args):
    """A model's rule is keyed by its oldest quote."""
    said(home, ["just squash these migrations"], days_ago=20)
    model.answer = lambda call: agreeable(call, REWORDED)
    return audit(home, "--model", *args)


@pytest.mark.parametrize("first", ["report", "keep", "promote"])
def test_a_rejected_rule_does_not_come_back(running, first):
    said(running, SAID)
    running.caught_up()
    with MockModel(agreeable).serve(running) as model:
        id = audit(running, "--model", *([] if first == "report" else ["--disposition", first]))["passed"][0]["id"]
        if first == "report":
            running.run("audit", "dispose", "last", "--reject", 1, check=0)
        else:
            for saved in (running.state / "audits").glob("*.json"):
                saved.unlink()
            running.run("rules", "reject", id, check=0)
        later = audit_with_an_older_quote(running, model, "--disposition", "promote")
        assert (later["passed"], running.json("rules")) == ([], [])
        assert [(it["rule"], it["code"], id in it["reason"]) for it in later["dropped"]] == [
            (REWORDED, "rejected", True)
        ]
        running.run("rules", "restore", id, check=0)
        assert [it["rule"] for it in audit(running, "--model", "--again")["passed"]] == [REWORDED]
    assert "squash th" not in (running.state / "ledger.jsonl").read_text()


@pytest.mark.parametrize("disposition", ["keep", "promote"])
def test_an_accepted_rule_is_not_written_twice(running, disposition):
    said(running, SAID)
    running.caught_up()
    with MockModel(agreeable).serve(running) as model:
        (first,) = audit(running, "--model", "--disposition", disposition)["passed"]
        (later,) = audit_with_an_older_quote(running, model, "--disposition", disposition)["passed"]
    assert later["key"] != first["key"]
    assert [(it["id"], it["rule"]) for it in running.json("rules")] == [(later["id"], RULE)]


def test_a_rejected_group_does_not_come_back_as_it_grows(running):
    said(running, ["log a quick todo for that", "just log a quick todo for that", "can you log a quick todo for that?"])
    assert len(audit(running)["recurring"]) == 1
    running.run("audit", "dispose", "last", "--reject", 1, check=0)
    said(running, ["log a todo for that"] * 4, days_ago=5)
    later = audit(running, "--again")
    assert (later["passed"], later["recurring"]) == ([], [])


def test_a_rejection_spares_another_rule_in_the_same_sentences(running):
    said(running, BOTH)
    numbers = {it["key"]: it["number"] for it in audit(running)["passed"]}
    running.run(
        "audit", "dispose", "last", "--reject", numbers.pop("update-docs"), "--skip", *numbers.values(), check=0
    )
    said(running, ["add unit tests for that too"], days_ago=2)
    assert [it["key"] for it in audit(running)["passed"]] == list(numbers)
