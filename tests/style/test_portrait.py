"""The parts of the card that a model writes, and an audit by the agent in the conversation."""

import json
from pathlib import Path

import pytest

from tests.style.histories import DOCS, FILLER, TESTS, audit, configure, said
from tests.support.jobs import Agent
from tests.support.mock_model import Http, MockModel
from tests.support.sessions import Session

HABITS = {
    "squash": ("Squash migrations before a release.", ["squash the migrations first", "please squash the migrations"]),
    "rehearse": ("Rehearse a rollback before a deploy.", ["rehearse the rollback now", "we rehearse a rollback first"]),
    "sketch": ("Sketch the states before coding.", ["sketch the states for me", "first sketch all of the states"]),
    "paginate": ("Paginate when you list comments.", ["paginate the comments", "and paginate those comments"]),
}
LABEL, LINE, SPOT = "Dry-Run Planner", "You want every step tried before it counts.", "You still ask for this by hand."
PORTRAIT = {
    "reasoning_type": {"text": LABEL, "rules": [1, 2]},
    "through_line": {"text": LINE, "rules": [2, 3]},
    "blind_spots": [{"text": SPOT, "rules": [1]}],
}


def model(call, portrait=PORTRAIT):
    asked = json.JSONDecoder().raw_decode(call.prompt, call.prompt.index("{"))[0]
    if "messages" in asked:
        quotes = [{"message": it["message"], "words": it["text"]} for it in asked["messages"]]
        cited = {rule: [it for it in quotes if word in it["words"]] for word, (rule, _) in HABITS.items()}
        return {"habits": [{"rule": rule, "layer": "done", "quotes": its} for rule, its in cited.items() if its]}
    if "drafts" in asked:
        return {"groups": [{"drafts": [it["draft"]], "rule": it["rule"], "layer": "done"} for it in asked["drafts"]]}
    if "rules" in asked:
        upheld = {"supporting": [0, 1], "opposing": [], "claims_more": False}
        return {"verdicts": [{"rule": it["rule"], **upheld} for it in asked["rules"]]}
    return portrait


@pytest.fixture
def history(running):
    said(running, [text for _, texts in HABITS.values() for text in texts])
    return running


def cards(run):
    return [Path(file).read_text() for file in run["card_files"]]


def test_the_agent_goes_on_after_the_user_interrupts_and_writes_the_card(history):
    agent = Agent(history)
    assert agent.start("audit", "style", "--all-projects", "--estimate") is None
    assert "8 sessions to audit" in agent.output and "tokens of this conversation" in agent.output
    agent.answer(agent.start("audit", "style", "--all-projects"), model)

    Session(history).say("sorry, please go on with the audit")
    requests = agent.finish(agent.start("audit", "style", "--all-projects"), model)

    assert [next(iter(json.loads(it.prompt))) for it in requests] == ["drafts", "rules", "passed"]
    assert f"Reasoning Type: {LABEL} (rules 1, 2)" in agent.output
    run = history.call("audit_last")
    assert (run["health"]["sessions_scanned"], run["health"]["sessions_eligible"]) == (8, 9)
    assert all(part in card for card in cards(run) for part in (LABEL, LINE, SPOT, "rules 2, 3"))


def test_a_part_that_keeps_failing_its_checks_is_left_out_and_the_rest_stays(history):
    configure(history, 'never_mention = ["falcon"]\n')
    refused = [
        {"text": "You trust Priya with every release.", "rules": [1]},
        {"text": "You slow down around the falcon.", "rules": [1]},
        {"text": "You check src/pay/main.py twice.", "rules": [1]},
        {"text": "You like careful work.", "rules": []},
        {"text": "You rest on a rule that never passed.", "rules": [1, 9]},
    ]
    flawed = PORTRAIT | {"reasoning_type": {"text": "Evidence-First Builder", "rules": [1, 2]}}
    flawed["blind_spots"] = [*refused, *PORTRAIT["blind_spots"]]
    with MockModel(lambda call: model(call, flawed)).serve(history) as mock:
        run = audit(history, "--model")

    assert "“Priya” may name something private" in mock.calls[-1].prompt
    assert [run["card"][part] for part in ("reasoning_type", "through_line", "blind_spots")] == [None, LINE, [SPOT]]
    assert "--model" in history.run("audit", "show", check=0).stdout


def test_the_card_is_drawn_again_without_a_rejected_rule_or_what_rested_on_it(history):
    with MockModel(model).serve(history) as mock:
        mock.script(model, model, model, Http(500))
        run = audit(history, "--model")
        assert (len(run["passed"]), run["portrait"]) == (4, None)
        history.run("audit", "card", "--model", check=0)
        assert all(LABEL in card for card in cards(run))
        calls = len(mock.calls)
        history.run("audit", "dispose", "last", "--reject", "1", check=0)
        history.run("audit", "card", check=0)
        assert len(mock.calls) == calls

    for card in cards(run):
        assert [text for text in (run["passed"][0]["rule"], LABEL, SPOT) if text in card] == []
        assert LINE in card and run["passed"][1]["rule"] in card


def test_with_no_model_the_card_claims_nothing_and_the_report_says_how_to_get_more(running):
    said(running, [FILLER, FILLER])
    nothing = running.run("audit", "style", "--all-projects", check=0).stdout
    assert "built-in miner sees only" in nothing and "goodcall model use" in nothing and "too thin" not in nothing

    said(running, [*DOCS, *TESTS])
    card = audit(running)["card"]
    assert card["sections"] and (card["reasoning_type"], card["through_line"], card["blind_spots"]) == (None, None, [])
    assert "written by a model" in running.run("audit", "show", check=0).stdout


def test_one_rule_is_too_few_to_ask_for_a_type(running):
    said(running, HABITS["squash"][1])
    with MockModel(model).serve(running) as mock:
        cost = audit(running, "--estimate")["model"]
        assert mock.calls == []
        run = audit(running, "--model")
    assert (len(run["passed"]), run["portrait"], len(mock.calls), cost["calls"]) == (1, None, 3, 4)
