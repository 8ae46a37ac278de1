"""The agent in the conversation judges and words what is waiting, with no background model."""

import json
import sqlite3
import threading

import pytest

from tests.models.answers import (
    FOREIGN,
    NOTHING,
    OTHER_FOREIGN,
    SUMMARY,
    held,
    judgment,
    queue,
    says,
    settled,
    turns_in,
)
from tests.support.home import wait_for
from tests.support.jobs import Agent
from tests.support.mock_model import configure_model
from tests.support.sessions import GOOD_CALL, PROPOSAL, Session

TITLE = "No second Klarna charge on a retry"


@pytest.fixture
def agent(running):
    return Agent(running)


def history(home, *texts, cwd=None):
    sessions = [Session(home, cwd, days_ago=3).say(text, PROPOSAL) for text in texts]
    home.caught_up()
    return sessions


def said_in(request):
    return [turn["user"] for turn in turns_in(request)]


def let_leases_end(home):
    with sqlite3.connect(home.state / "state.db") as database:
        database.execute("UPDATE model_leases SET ends_at = '2020'")
    database.close()


def test_history_becomes_titled_entries_that_reach_the_main_store_once_kept(running, agent):
    history(running, FOREIGN)

    request = agent.run("word")
    assert "1 waiting in all" in agent.output
    assert agent.answer(request, says(title=TITLE)) is None

    assert "Done: 1 turn judged." in agent.output
    [item] = running.json("queue")
    assert (item["state"], item["summary"], running.entries()) == ("swept", SUMMARY, [])
    agent.run("review", item["session"], "--keep", item["id"])
    assert [entry["summary"] for entry in running.entries()] == [SUMMARY]
    assert ([capture["title"] for capture in running.captures()], "Klarna" in running.store.read_text()) == (
        [TITLE],
        False,
    )
    assert agent.run("word") is None


def test_captures_come_first_and_a_limit_says_what_is_left(running, agent):
    history(running, FOREIGN, OTHER_FOREIGN)
    Session(running).say(GOOD_CALL, PROPOSAL)

    request = agent.run("word", "--limit", 1)
    agent.answer(request, says())

    assert said_in(request) == [GOOD_CALL]
    assert "Still waiting, and less likely: 2 turns" in agent.output
    assert [entry["summary"] for entry in running.entries()] == [SUMMARY]


def test_a_capture_that_the_agent_rejects_is_a_candidate_and_keeps_its_sidecar_line(running, agent):
    Session(running).say(GOOD_CALL, PROPOSAL)

    agent.answer(agent.run("word"), {"judgments": [], "none": [1]})

    assert (queue(running), len(running.captures()), running.entries()) == ([("candidate", None)], 1, [])


def test_a_kept_capture_is_worded_once_even_after_its_review(running, agent):
    [session] = history(running, FOREIGN)
    running.run("mark", "--session", session.id, "--category", "bug-catch", check=0)
    running.run("review", session.id, "--finish", check=0)

    [request] = agent.finish(agent.run("word"), says())

    assert turns_in(request)[0]["kept"]
    assert [entry["summary"] for entry in running.entries()] == [SUMMARY]


def test_a_refused_entry_comes_back_once_with_what_to_mend_even_past_the_limit(running, agent):
    history(running, FOREIGN)
    leaky = says(summary="Refused to call Klarna twice")

    mend = agent.answer(agent.run("word", "--limit", 1), leaky)

    assert "Klarna" in turns_in(mend)[0]["refused"]["summary"]
    assert "# Verdict" not in mend.text
    assert agent.answer(mend, leaky) is None
    assert queue(running) == [("swept", None)]


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ({"judgments": [{"id": "1", "verdict": "superb"}]}, "$.judgments[0].verdict"),
        ({"verdicts": []}, "judgments"),
        ({"judgments": [], "none": ["7"]}, 'whose ids are "1" to "1"'),
    ],
)
def test_a_malformed_answer_is_told_what_to_mend_and_can_be_sent_again(running, agent, answer, told):
    history(running, FOREIGN)
    request = agent.run("word")

    agent.answer(request, answer, check=2)
    assert told in agent.output
    agent.answer(request, says())

    assert queue(running) == [("swept", SUMMARY)]


def test_a_turn_that_is_left_out_is_asked_about_again(running, agent):
    history(running, FOREIGN, OTHER_FOREIGN)
    request = agent.run("word")

    again = agent.answer(request, {"judgments": [judgment(turns_in(request)[0])]})

    assert "go back in the queue: 2" in agent.output
    assert said_in(again) == said_in(request)[1:]


def test_two_agents_get_different_turns_and_an_abandoned_request_returns(running, agent):
    history(running, FOREIGN, OTHER_FOREIGN)
    abandoned, second = agent.run("word", "--limit", 1), agent.run("word", "--limit", 1)
    assert sorted(said_in(abandoned) + said_in(second)) == sorted([FOREIGN, OTHER_FOREIGN])
    agent.answer(second, says())
    assert "Out with another agent or model: 1" in agent.output

    let_leases_end(running)
    returned = agent.run("word")
    agent.answer(returned, says())
    agent.answer(abandoned, says(**NOTHING))

    assert said_in(returned) == said_in(abandoned)
    assert "1 turn had been judged or withdrawn meanwhile" in agent.output
    assert queue(running) == [("swept", SUMMARY)] * 2


def test_a_request_returns_at_once_when_the_user_interrupts_its_agent(running, agent):
    history(running, FOREIGN)
    conversation = Session(running).say("review judgment")
    running.env["CLAUDE_CODE_SESSION_ID"] = conversation.id
    agent.run("word")
    assert agent.run("word") is None

    conversation.say("go on")

    assert said_in(agent.run("word")) == [FOREIGN]


def test_a_late_answer_counts_even_after_a_kill_and_a_repeat_changes_nothing(running, agent):
    history(running, FOREIGN)
    request = agent.run("word")
    running.kill()
    let_leases_end(running)
    running.start()

    agent.answer(request, says())
    agent.answer(request, says(**NOTHING))

    assert "answered already" in agent.output
    assert queue(running) == [("swept", SUMMARY)]


@pytest.mark.parametrize("how", ["forgotten", "offline"])
def test_a_turn_withdrawn_while_its_request_is_out_takes_no_answer_and_the_others_do(running, agent, how):
    [doomed] = history(running, FOREIGN, cwd=running.path / "code/vault")
    history(running, OTHER_FOREIGN)
    request = agent.run("word")
    if how == "forgotten":
        running.run("forget", "--session", doomed.id, "--yes", check=0)
    else:
        running.shared_config.write_text('offline_repos = ["~/code/vault"]\n')

    titles = {FOREIGN: "Zebrafish are charged once", OTHER_FOREIGN: "No migration for the old format"}
    judgments = [judgment(turn, title=titles[turn["user"]]) for turn in turns_in(request)]
    assert agent.answer(request, {"judgments": judgments}) is None

    assert queue(running).count(("swept", SUMMARY)) == 1
    assert running.files_holding("Zebrafish") == []


def test_an_offline_repo_and_another_host_are_counted_and_not_shown(running, agent):
    running.shared_config.write_text('offline_repos = ["~/code/vault"]\n')
    history(running, FOREIGN, cwd=running.path / "code/vault")
    history(running, OTHER_FOREIGN)
    codex = Agent(running, "codex")

    assert codex.run("word") is None
    assert codex.output.endswith("another host or provider): 2.\n")
    assert said_in(agent.run("word")) == [OTHER_FOREIGN]


def test_the_agent_and_the_background_model_never_hold_the_same_turn(running, agent, model):
    release = threading.Event()
    model.answer = held(says(), release)
    Session(running).say(FOREIGN)
    wait_for(lambda: model.calls)
    configure_model(running, batch_wait_seconds=600)
    session = Session(running).say(OTHER_FOREIGN)

    request = agent.run("word")
    release.set()
    running.run("sweep", session.id)
    agent.answer(request, says())
    settled(running)

    assert (said_in(request), [said_in(call) for call in model.calls]) == ([OTHER_FOREIGN], [[FOREIGN]])
    assert len(running.entries()) == 2


def test_the_reply_is_shown_and_evidence_may_run_across_a_paste(running, agent):
    paste = '<pasted_content id="1">a reviewer wrote this</pasted_content id="1">'
    Session(running, days_ago=3).say(f"{FOREIGN} {paste} {OTHER_FOREIGN}").say("ok", "Stimmt, das lasse ich weg.")
    request = agent.run("word")
    [turn] = turns_in(request)

    agent.answer(request, says(evidence="doppelt belastet. [pasted text left out] Lass die Migration"))

    assert turn["agent_replied"] == "Stimmt, das lasse ich weg."
    assert queue(running) == [("swept", SUMMARY)]


def test_requests_and_answers_in_the_agents_own_transcript_are_never_indexed(running, agent):
    history(running, FOREIGN)
    request = agent.run("word")
    command = f"goodcall relay claude answer {request.name} <<'END'\n{json.dumps(says()(request))}\nEND"
    session = Session(running).say("review judgment")
    session.write(
        session.record("assistant", [{"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": command}}])
    )
    session.say(request.outputs[0], f"I worded it: {SUMMARY}").say("thanks, that will do")

    assert running.caught_up()["counts"]["turns"] == 3
    assert running.files_holding(SUMMARY) == []
