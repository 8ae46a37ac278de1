"""The agent in the conversation as the model of a job with several steps. The style audit is one."""

import json

import pytest

from tests.style.histories import said
from tests.style.mining.test_with_model import RULE, SAID, agreeable
from tests.support.jobs import Agent
from tests.support.mock_model import Http, MockModel
from tests.support.sessions import Session

AUDIT = ("audit", "style", "--all-projects", "--model")


@pytest.fixture
def agent(running):
    said(running, SAID)
    return Agent(running)


def fill_two_chunks(home):
    session = Session(home, days_ago=3)
    for number in range(25):
        session.say(f"{number} " + "look at the nächste widget " * 55)


def steps(requests):
    return [next(iter(json.loads(request.prompt))) for request in requests]


def test_the_agent_does_every_step_and_the_command_then_ends_as_usual(running, agent):
    with MockModel().serve(running) as background:
        first = agent.start(*AUDIT)
        assert "tokens of this conversation" in agent.output
        requests = agent.finish(first, agreeable)

    assert steps(requests) == ["messages", "drafts", "rules"]
    assert RULE in agent.output
    assert "tokens of this conversation" not in agent.output
    assert running.call("audit_last")["health"]["model"] == "Claude Code, in this conversation"
    assert background.calls == []


def test_a_long_request_comes_in_parts_that_the_host_shows_whole_and_instructions_come_once(running):
    fill_two_chunks(running)
    agent = Agent(running, "codex", "--share", "claude-code")

    first = agent.start(*AUDIT)
    second = agent.answer(first, agreeable)

    assert len(first.outputs) > 3
    assert max(len(output.encode()) for output in first.outputs) < 10_000
    assert len(json.loads(first.prompt)["messages"]) + len(json.loads(second.prompt)["messages"]) == 25
    assert ("in this schema" in first.text, "in this schema" in second.text) == (True, False)
    assert "in this schema" in agent.run("request", second.name, "--instructions").text


def test_two_agents_get_different_work_and_either_can_finish(running, agent):
    fill_two_chunks(running)
    other = Agent(running, "codex", "--share", "claude-code")

    mine, theirs = agent.start(*AUDIT), other.start(*AUDIT)
    assert mine.prompt != theirs.prompt
    other.answer(mine, agreeable, check=2)
    taken_over = other.answer(theirs, agreeable)
    assert taken_over.prompt == mine.prompt
    merging = agent.answer(mine, agreeable)

    other.answer(taken_over, {"habits": []})
    assert "not needed" in other.output
    agent.finish(merging, agreeable)
    assert RULE in agent.output


@pytest.mark.parametrize(
    "answer", ["", "I found nothing", '{"habits": [', "[1, 2]", '{"a":' * 100_000 + "}"], ids=range(5)
)
def test_an_answer_that_is_not_json_leaves_the_request_out(agent, answer):
    request = agent.start(*AUDIT)

    agent.answer(request, answer, check=2)
    assert "answer" in agent.output
    agent.finish(request, lambda request: f"Here:\n```json\n{json.dumps(agreeable(request))}\n```")

    assert RULE in agent.output


def test_an_answer_in_the_wrong_shape_is_told_what_to_mend_without_the_input_again(agent):
    first = agent.start(*AUDIT)

    mend = agent.answer(first, {"habits": [{"rule": RULE, "layer": "sometimes", "quotes": []}]})

    assert "$.habits[0].layer" in mend.text
    assert SAID[0] not in mend.text
    agent.finish(agent.answer(mend, agreeable(first)), agreeable)
    assert RULE in agent.output


def test_a_repeated_answer_changes_nothing_and_starts_nothing(running, agent):
    requests = agent.finish(agent.start(*AUDIT), agreeable)

    assert agent.answer(requests[0], {"habits": []}) is None

    assert "answered already" in agent.output
    assert len(list((running.state / "audits").iterdir())) == 1


def test_a_job_goes_on_after_a_kill_and_after_an_interruption(running, agent):
    merging = agent.answer(agent.start(*AUDIT), agreeable)
    running.kill()
    running.start()

    agent.answer(merging, agreeable)

    assert steps(agent.finish(agent.start(*AUDIT), agreeable)) == ["rules"]
    assert RULE in agent.output


def test_a_background_job_that_failed_goes_on_from_its_last_answer(running, agent):
    with MockModel(agreeable).serve(running) as model:
        model.script(agreeable, Http(500))
        running.run(*AUDIT, check=1)
        assert RULE in running.run(*AUDIT, check=0).stdout

    assert steps(model.calls) == ["messages", "drafts", "drafts", "rules"]


def test_a_turn_forgotten_while_a_request_is_out_is_in_no_saved_answer(running, agent):
    doomed = Session(running, days_ago=1).say("squash the zebrafish migrations as well")
    merging = agent.answer(agent.start(*AUDIT), agreeable)
    running.run("forget", "--session", doomed.id, "--yes", check=0)

    agent.run("request", merging.name, check=2)
    again = agent.answer(merging, {"groups": [{"drafts": [0], "rule": "Squash zebrafish.", "layer": "done"}]})

    assert steps([again]) == ["messages"]
    assert "zebrafish" not in again.text
    assert running.files_holding("zebrafish") == []


def test_a_repo_taken_offline_while_a_request_is_out_is_shown_no_more(running, agent):
    Session(running, running.path / "code/vault", days_ago=1).say("squash the zebrafish migrations as well")
    request = agent.start(*AUDIT)
    running.shared_config.write_text('offline_repos = ["~/code/vault"]\n')

    agent.run("request", request.name, check=2)
    later = agent.finish(agent.answer(request, agreeable), agreeable)

    assert not any("zebrafish" in text for text in (*(it.text for it in later), agent.output))
    assert RULE in agent.output


def codex_session(home, id, provider, text):
    records = [
        ("session_meta", {"id": id, "cwd": str(home.path), "source": "cli", "model_provider": provider}),
        ("event_msg", {"type": "user_message", "message": text}),
    ]
    file = home.path / f".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-{id}.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    now = Session(home).record("user", "")
    lines = [{"timestamp": json.loads(now)["timestamp"], "type": kind, "payload": it} for kind, it in records]
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))


@pytest.mark.parametrize(
    ("variables", "options", "seen"),
    [
        ({"CODEX_THREAD_ID": "hosted"}, [], {"hosted"}),
        ({"CODEX_THREAD_ID": "local"}, [], {"local"}),
        ({}, [], set()),
        ({}, ["--share", "codex"], {"hosted", "local"}),
    ],
)
def test_an_agent_sees_its_own_hosts_sessions_only_if_they_ran_on_its_provider(running, variables, options, seen):
    codex_session(running, "hosted", "openai", "please tidy the hosted module")
    codex_session(running, "local", "ollama", "please tidy the local module")
    running.caught_up()
    agent = Agent(running, "codex", *options)
    running.env |= variables

    request = agent.start(*AUDIT)

    assert {name for name in ("hosted", "local") if request and f"the {name} module" in request.text} == seen


def test_another_host_that_loads_claude_codes_skills_is_shown_nothing(running, agent):
    running.env["OPENCODE"] = "1"

    assert agent.start(*AUDIT, check=1) is None
    assert "squash" not in agent.output
