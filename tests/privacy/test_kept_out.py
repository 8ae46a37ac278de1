"""What the user kept out does not get in by another way, and what they did not keep out is not lost."""

import json
import re
import sqlite3
import time
import uuid
from contextlib import closing
from pathlib import Path

import pytest

import goodcall
from tests.evidence.test_forget import captured, fork, rebuild
from tests.style.histories import DOCS, audit, said
from tests.support.home import wait_for
from tests.support.sessions import CHORE, GOOD_CALL, GOOD_CALLS, PROPOSAL, Session, stamp

SECRET = "between us, the Osprey acquisition closes in March"
MINUTE = 1 / 1440


def rollout(home, name, turn_id, text, days_ago=0):
    """A Codex session of one turn. A fork repeats `turn_id`, with new times."""
    records = [
        ("session_meta", {"id": name, "cwd": str(home.path / "code/shop"), "source": "cli"}),
        ("event_msg", {"type": "task_started", "turn_id": turn_id}),
        ("event_msg", {"type": "user_message", "message": text}),
    ]
    lines = (json.dumps({"timestamp": stamp(days_ago), "type": kind, "payload": payload}) for kind, payload in records)
    file = home.path / f".codex/sessions/rollout-{name}.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("\n".join(lines) + "\n")
    return file


def resend(session, addition=""):
    """Sends the last prompt again from the same spot."""
    last = json.loads(session.file.read_text("utf-8").splitlines()[-1])
    session.write(session.record("user", last["message"]["content"] + addition, parentUuid=last["parentUuid"]))


def test_only_the_admission_adds_to_the_index():
    package = Path(goodcall.__file__).parent
    adding = re.compile(r"turns\.(add|set_reply)\(")

    assert [file.name for file in package.rglob("*.py") if adding.search(file.read_text("utf-8"))] == ["admission.py"]


def test_a_forks_replay_of_a_paused_turn_stays_out_even_when_the_original_and_the_database_are_gone(running):
    turn_id = str(uuid.uuid4())
    running.call("pause")
    original = rollout(running, "a", turn_id, SECRET)
    running.caught_up()
    running.call("resume")
    rollout(running, "b", turn_id, SECRET)
    running.caught_up()
    original.unlink()

    assert rebuild(running)["counts"]["turns"] == 0
    assert running.files_holding("Osprey") == []


def test_a_replay_that_was_read_before_its_paused_original_is_erased(running):
    turn_id = str(uuid.uuid4())
    running.call("pause")
    original = rollout(running, "a", turn_id, GOOD_CALL)
    running.stop()
    away = original.rename(running.path / "away")
    (running.state / "kept-out.jsonl").unlink(missing_ok=True)
    (running.state / "state.db").unlink()
    running.start()
    running.call("resume")
    rollout(running, "b", turn_id, GOOD_CALL)
    captured(running)

    away.rename(original)

    wait_for(lambda: running.caught_up() and not running.captures() and not running.files_holding("idempotent"))


def test_a_fork_made_during_a_pause_costs_no_earlier_turn(running):
    turn_id = str(uuid.uuid4())
    rollout(running, "a", turn_id, CHORE)
    running.caught_up()
    running.call("pause")
    rollout(running, "b", turn_id, CHORE)
    Session(running, days_ago=5).say("history that is copied here meanwhile")
    running.caught_up()
    running.call("resume")

    assert rebuild(running)["counts"]["turns"] == 2


def test_nothing_that_the_agent_says_after_a_paused_turn_is_stored(running):
    session = Session(running).say(GOOD_CALL, agent=PROPOSAL)
    running.caught_up()
    running.call("pause")
    session.say(SECRET, agent="Done.")
    running.call("resume")
    session.say(CHORE, agent="Understood.").say(GOOD_CALLS[1], agent="I left the Osprey module alone.")
    fork(session).say("and now the docs", agent="Those mention Osprey too.")

    assert running.caught_up()["counts"]["turns"] == rebuild(running)["counts"]["turns"] == 4
    assert running.files_holding("Osprey") == []
    assert [line.get("agent_verbatim") for line in running.captures()] == [PROPOSAL, None]


@pytest.mark.parametrize(("is_new", "days_behind"), [(True, 1 - 10 * MINUTE), (False, 400)])
def test_a_paused_turn_stays_out_though_its_hosts_clock_is_behind(running, is_new, days_behind):
    session = Session(running) if is_new else Session(running).say(CHORE)
    running.caught_up()
    running.call("pause")
    session.days_ago = days_behind
    session.say(SECRET)
    running.call("resume")

    assert rebuild(running)["counts"]["turns"] == (0 if is_new else 1)
    assert running.files_holding("Osprey") == []


def test_removing_a_skip_rule_lets_in_only_what_is_typed_from_then_on(running):
    running.run("repos", "skip", "~/code/shop", check=0)
    session = Session(running).say(SECRET)
    running.caught_up()
    running.stop()
    Session(running).say("Osprey again, while nothing was reading")
    time.sleep(0.05)  # a file's times are coarser than a turn's
    running.shared_config.write_text("")
    Session(running).say(CHORE)
    running.start()
    fork(session)

    assert running.caught_up()["counts"]["turns"] == rebuild(running)["counts"]["turns"] == 1
    assert running.files_holding("Osprey") == []


def test_a_new_skip_rule_erases_saved_audits_and_the_agents_words_and_names_the_users_files(running):
    said(running, DOCS)
    session = Session(running).say(SECRET)
    session.cwd = str(running.path / "code/site")
    session.say(CHORE, agent="Noted.").say(GOOD_CALL, agent="As for Osprey, I will wait.")
    running.caught_up()
    running.call("audit_dispose", run=audit(running)["run"], disposition="keep")

    skipped = running.run("repos", "skip", "~/code/shop", check=0)

    assert running.files_holding("Osprey") == list((running.state / "audits").iterdir()) == []
    quoting = [name for name in running.files_holding(DOCS[0]) if name.endswith((".md", ".html"))]
    named = running.run("forget", "--repo", "~/code/shop", "--yes", check=0).stdout
    assert quoting and all(name in named and name in skipped.stdout + skipped.stderr for name in quoting)


def test_forget_takes_a_resent_twin_and_spares_what_the_agent_said_of_other_things(running):
    session = Session(running).say(GOOD_CALL, agent=PROPOSAL)
    id = captured(running)
    resend(session, ". And add a test.")
    session.say(CHORE, agent="Agreed.").say(GOOD_CALLS[1], agent="I will add a migration.")
    session.say("what else is open", agent="Left out.").say("fine", agent="Only the Stripe question.")
    running.caught_up()

    assert "2 turns" in running.run("forget", id, "--yes", check=0).stdout

    assert running.files_holding("Stripe") == []
    assert [line["agent_verbatim"] for line in running.captures()] == ["I will add a migration."]


def test_forget_fails_while_a_reader_keeps_the_words_in_the_journal_and_finishes_by_itself(running):
    session = Session(running).say(SECRET)
    running.caught_up()
    with closing(sqlite3.connect(running.state / "state.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM turns").fetchall()

        assert "another program" in running.run("forget", "--session", session.id, "--yes", check=1).stderr

    wait_for(lambda: not running.call("forget", session=session.id)["unfinished"])
    assert running.files_holding("Osprey") == []


@pytest.mark.parametrize("line_has_its_key", [True, False])
def test_a_resent_prompt_is_captured_once_after_a_fork_and_a_rebuild(running, line_has_its_key):
    session = Session(running).say(GOOD_CALL, agent=PROPOSAL)
    captured(running)
    resend(session)
    fork(session)
    running.caught_up()
    if not line_has_its_key:  # as the first release wrote it
        running.sidecar.write_text(re.sub(r'"replay_key": "\w+", ', "", running.sidecar.read_text()))

    assert rebuild(running)["counts"]["turns"] == len(running.captures()) == 1


def test_what_the_agent_says_during_a_pause_is_not_stored_with_the_next_turn(running):
    session = Session(running).say(CHORE)
    running.caught_up()
    running.call("pause")
    session.write(session.record("assistant", [{"type": "text", "text": "The Osprey notes are committed."}]))
    running.call("resume")
    session.say(GOOD_CALLS[1]).say(GOOD_CALL, agent=PROPOSAL)
    running.caught_up()

    assert running.files_holding("Osprey") == []
    assert running.captures()[-1]["agent_verbatim"] == PROPOSAL
