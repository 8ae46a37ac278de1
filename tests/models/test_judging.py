import json
import threading

import pytest

from tests.models.answers import (
    FOREIGN,
    NOTHING,
    OTHER_FOREIGN,
    REASON,
    SUMMARY,
    held,
    queue,
    says,
    settled,
    stuck,
    turns_in,
)
from tests.support import shifted
from tests.support.home import wait_for
from tests.support.mock_model import Http, configure_model
from tests.support.sessions import CHORE, GOOD_CALL, PROPOSAL, Session


def rebuild(home):
    home.stop()
    (home.state / "state.db").unlink()
    home.start()


def test_a_turn_that_the_model_confirms_is_captured_in_its_words(running, model):
    Session(running).say(CHORE).say(FOREIGN, PROPOSAL)
    settled(running)

    [entry], [capture] = running.entries(), running.captures()
    assert (entry["summary"], entry["why_it_was_good"], entry["anonymized"]) == (SUMMARY, REASON, True)
    assert (capture["id"], capture["user_verbatim"], capture["source"]) == (entry["id"], FOREIGN, "live")
    [call] = model.calls
    assert turns_in(call) == [{"id": "1", "anonymize": True, "agent_said": PROPOSAL, "user": FOREIGN}]
    [sent] = running.json("model", "sent")
    assert (sent["turns"], sent["outcome"], sent["purpose"]) == ([entry["id"]], "answered", "capture")


def test_secrets_and_pastes_are_not_sent_and_long_turns_are_cut(running, model):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    paste = '<pasted_content id="1">a reviewer wrote this</pasted_content id="1">'
    Session(running).say(f"{FOREIGN} {secret} {paste} " + f"{OTHER_FOREIGN} " * 500, f"{'word ' * 5000}{secret}")
    settled(running)

    prompt = model.calls[0].prompt
    assert "[REDACTED-" in prompt
    assert secret not in prompt
    assert "a reviewer wrote" not in prompt
    assert len(prompt) < 5500


def test_turns_share_a_call_but_projects_do_not(running, model):
    configure_model(running, batch_wait_seconds=1.5)
    Session(running).say(FOREIGN).say(OTHER_FOREIGN)
    Session(running, running.path / "code/other").say(FOREIGN + " Danke.")
    settled(running)

    assert sorted(len(turns_in(call)) for call in model.calls) == [1, 2]


def test_a_built_in_capture_does_not_wait_for_the_model_whose_wording_then_wins(running, model):
    release = threading.Event()
    model.answer = held(says(category="bug-catch"), release)
    Session(running).say(GOOD_CALL, PROPOSAL)
    running.caught_up()
    assert len(running.captures()) == len(running.entries()) == 1

    release.set()
    settled(running)

    [entry], [capture] = running.entries(), running.captures()
    assert (entry["summary"], entry["rev"], entry["category"]) == (SUMMARY, 2, "bug-catch")
    assert capture["category"] == "bug-catch"


def test_a_built_in_capture_that_the_model_dismisses_stays_private_even_after_a_rebuild(running, model):
    model.answer = says(**NOTHING)
    Session(running).say(GOOD_CALL, PROPOSAL)
    settled(running)
    assert queue(running) == [("candidate", None)]
    rebuild(running)
    settled(running)

    assert (len(running.captures()), running.entries(), len(model.calls)) == (1, [], 1)
    assert queue(running) == [("candidate", None)]
    running.run("review", "--keep", running.captures()[0]["id"], check=0)
    assert len(running.entries()) == 1
    assert [item["state"] for item in running.call("review")["items"]] == ["live"]


@pytest.mark.parametrize("how", ["review", "by hand"])
def test_a_late_answer_does_not_replace_the_users_edit(running, model, how):
    release, mine = threading.Event(), "Refused a second try at charging a card"
    model.answer = held(says(), release)
    Session(running).say(GOOD_CALL, PROPOSAL)
    wait_for(lambda: model.calls and running.entries())
    [entry] = running.entries()
    if how == "review":
        running.run("review", "--edit", entry["id"], f"summary={mine}", check=0)
    else:
        running.store.write_text(json.dumps(entry | {"summary": mine}) + "\n")

    release.set()
    settled(running)

    assert [entry["summary"] for entry in running.entries()] == [mine]


@pytest.mark.parametrize("text", [FOREIGN, GOOD_CALL])
@pytest.mark.parametrize("action", [("review", "--drop"), ("forget", "--yes")])
def test_a_late_answer_does_not_bring_back_what_the_user_removed(running, model, text, action):
    release = threading.Event()
    model.answer = held(says(), release)
    Session(running).say(text, PROPOSAL)
    wait_for(lambda: model.calls)
    running.run(*action, running.json("queue")[0]["id"], check=0)

    release.set()
    wait_for(lambda: running.json("model", "sent")[0]["outcome"] == "answered")
    settled(running)

    assert (running.entries(), running.captures(), queue(running)) == ([], [], [])
    assert running.files_holding(SUMMARY) == []


def test_a_late_refused_answer_does_not_keep_or_resend_a_forgotten_turn_of_its_call(running, model):
    release = threading.Event()
    model.script(held(says(evidence=FOREIGN), release))
    configure_model(running, batch_wait_seconds=600)
    session = Session(running).say(FOREIGN).say(OTHER_FOREIGN)
    running.caught_up()
    running.call("end_session", session=session.id)
    wait_for(lambda: model.calls)
    running.run("forget", running.json("queue")[0]["id"], "--yes", check=0)

    release.set()
    settled(running)

    assert ["Klarna" in call.prompt for call in model.calls] == [True, False]
    assert (running.files_holding("Klarna"), len(running.entries())) == ([], 1)


def test_a_late_dismissal_does_not_undo_a_keep_whose_write_failed(running, model):
    release = threading.Event()
    model.answer = held(says(**NOTHING), release)
    Session(running).say(FOREIGN)
    wait_for(lambda: model.calls)
    [item] = running.json("queue")
    running.sidecar.unlink(missing_ok=True)
    running.sidecar.symlink_to(running.sidecar.name)  # a loop, so that it cannot be written
    assert "Your decision is noted" in running.run("review", "--keep", item["id"], check=1).stderr

    release.set()
    wait_for((running.state / "model-verdicts.jsonl").exists)
    running.sidecar.unlink()
    running.restart()

    assert [capture["id"] for capture in running.captures()] == [item["id"]]


def test_the_models_wording_leaves_one_line_where_a_merge_left_two(running, model):
    release = threading.Event()
    model.answer = held(says(), release)
    Session(running).say(GOOD_CALL, PROPOSAL)
    wait_for(lambda: model.calls and running.entries())
    [entry] = running.entries()
    running.store.write_text("".join(json.dumps(entry | {"rev": rev}) + "\n" for rev in (2, 1)))

    release.set()
    settled(running)

    assert [(entry["rev"], entry["summary"]) for entry in running.entries()] == [(3, SUMMARY)]


def test_a_rebuilt_database_sends_and_doubles_nothing(running, model):
    session = Session(running).say(FOREIGN)
    settled(running)
    model.answer = says(**NOTHING)
    session.say(OTHER_FOREIGN)
    settled(running)

    rebuild(running)
    settled(running)
    running.call("end_session", session=session.id)
    settled(running)

    assert (len(model.calls), len(running.captures()), len(running.entries())) == (2, 1, 1)
    assert queue(running) == [("live", SUMMARY)]


@pytest.mark.parametrize(
    ("failure", "why"),
    [
        (Http(429, '{"error": "the prompt began: Nein, bitte"}'), "usage or rate limit"),
        (Http(401), "did not accept the login"),
        (Http(503), "not serving"),
        ("You have hit your limit", "not JSON"),
        ({"judgments": [{"id": "1", "verdict": "superb"}]}, "does not fit the schema"),
        ({"judgments": []}, "left a turn out"),
    ],
)
def test_a_failing_model_loses_nothing_and_status_says_why(running, model, failure, why):
    model.answer = failure
    configure_model(running, retry_seconds=600)
    Session(running).say(FOREIGN)

    assert why in stuck(running)
    assert why in running.run("status", check=0).stdout
    assert queue(running) == [("candidate", None)]
    running.restart()
    assert (running.caught_up()["model"]["waiting"], len(model.calls)) == (1, 1)
    assert "Nein" not in (running.state / "daemon.log").read_text()

    model.answer = says()
    running.run("model", "test", check=0)
    assert settled(running)["model"]["stuck"] is None
    assert queue(running) == [("live", SUMMARY)]


def test_one_turn_that_always_fails_does_not_hold_up_its_batch(running, model):
    model.answer = lambda call: Http(400) if "Klarna" in call.prompt else says()(call)
    configure_model(running, batch_wait_seconds=1, batch_turns=2)
    Session(running).say(FOREIGN).say(OTHER_FOREIGN)

    wait_for(running.entries)

    assert [capture["user_verbatim"] for capture in running.captures()] == [OTHER_FOREIGN]
    wait_for(lambda: running.call("status")["model"]["waiting"] == 1, what="only the failing turn to wait")


def test_a_damaged_count_does_not_renew_the_budget_and_status_says_so(running, model):
    configure_model(running, daily_calls=1)
    session = Session(running).say(FOREIGN)
    settled(running)

    (running.state / "model-usage.json").write_text("{")
    session.say(OTHER_FOREIGN)

    assert "model.daily_calls" in stuck(running)
    assert len(model.calls) == 1
    for command in ("status", "model"):
        assert "model-usage.json was damaged" in running.run(command, check=0).stdout


def test_the_budget_survives_a_kill_and_work_beyond_it_waits(running, model):
    configure_model(running, daily_calls=1)
    session = Session(running).say(FOREIGN)
    settled(running)
    running.kill()
    running.start()
    session.say(OTHER_FOREIGN)

    assert "model.daily_calls" in stuck(running)
    assert "1 of 1 call" in running.run("status").stdout
    assert len(model.calls) == 1

    configure_model(running, daily_calls=2)
    settled(running)
    assert len(running.entries()) == 2


def test_offline_repos_and_hosts_not_agreed_to_are_never_sent(running, model):
    running.shared_config.write_text('offline_repos = ["~/code/secret"]\n')
    Session(running, running.path / "code/secret").say(GOOD_CALL, PROPOSAL)
    settled(running)
    configure_model(running, hosts=["codex"])
    Session(running).say(FOREIGN)

    assert settled(running)["model"]["hosts_not_sent"] == ["claude-code"]
    assert running.json("model", "history", "--yes")[0]["withheld"] == 2
    assert running.json("model", "preview")[0]["prompt"] is None
    assert (model.calls, len(running.captures())) == ([], 1)


def test_an_offline_rule_stops_a_turn_that_is_already_waiting(running, model):
    configure_model(running, batch_wait_seconds=600)
    session = Session(running).say(FOREIGN)
    running.caught_up()
    running.shared_config.write_text('offline_repos = ["~/code/shop"]\n')
    running.call("end_session", session=session.id)
    running.run("word", running.json("queue")[0]["id"], check=0)

    assert model.calls == []
    assert running.json("model", "preview")[0]["prompt"] is None


def test_the_end_of_a_session_gives_a_doubtful_turn_one_more_look_with_its_neighbours(running, model):
    model.script(says(**NOTHING | {"verdict": "candidate"}), says(**NOTHING))
    session = Session(running).say(FOREIGN)
    settled(running)
    session.say(CHORE).say(OTHER_FOREIGN)
    settled(running)

    for _ in range(2):
        running.call("end_session", session=session.id)
        settled(running)

    [turn] = turns_in(model.calls[-1])
    assert (len(model.calls), turn["user"], turn["said_after"]) == (3, FOREIGN, [OTHER_FOREIGN])
    assert (queue(running), running.captures()) == ([("swept", SUMMARY)], [])


def test_a_model_under_review_first_writes_nothing_by_itself(running, model):
    configure_model(running, review_first=True)
    Session(running).say(FOREIGN).say(GOOD_CALL, PROPOSAL)
    settled(running)

    assert ("swept", SUMMARY) in queue(running)
    assert [entry["summary"] == SUMMARY for entry in running.entries()] == [False]


def test_a_capture_is_worded_soon_while_other_turns_wait_for_a_call_to_share(running, model):
    configure_model(running, batch_wait_seconds=1800)
    Session(running, running.path / "code/other").say(FOREIGN)
    Session(running).say(GOOD_CALL, PROPOSAL)
    running.caught_up()

    running.stop()
    shifted.shift(running, 240)
    running.start(shifted.command())
    wait_for(lambda: [entry["summary"] for entry in running.entries()] == [SUMMARY])

    assert [[turn["user"] for turn in turns_in(call)] for call in model.calls] == [[GOOD_CALL]]
