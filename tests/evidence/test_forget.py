"""What is forgotten leaves every file of ours, and stays away."""

import html
import json
import re
import shutil
import uuid

from goodcall.markup import markdown_text
from tests.evidence.lines import append, capture, entry, id_of
from tests.support.home import wait_for
from tests.support.sessions import CHORE, GOOD_CALL, GOOD_CALLS, PROPOSAL, Session, stamp
from tests.support.terminal import Terminal

TRACE = "idempotent"  # a word of GOOD_CALL
ANSWER = f"Right, it is not {TRACE}. I took the loop out."


def captured(home, text=GOOD_CALL):
    def find():
        return next((line["id"] for line in home.captures() if line["user_verbatim"] == text), None)

    id = wait_for(find, what="the capture")
    home.caught_up()
    return id


def rebuild(home):
    home.stop()
    (home.state / "state.db").unlink()
    home.start()
    return home.caught_up()


def fork(session, *, new_ids=False):
    """A new session that starts with a copy of this one."""
    copy = Session.__new__(Session)
    vars(copy).update(vars(session), id=str(uuid.uuid4()))
    copy.file = session.file.with_name(f"{copy.id}.jsonl")
    text = session.file.read_text("utf-8").replace(session.id, copy.id)
    for old in re.findall(r'"uuid": "([^"]+)"', text) if new_ids else ():
        text = text.replace(old, str(uuid.uuid4()))
    copy.write(text.encode())
    return copy


def test_no_byte_of_a_forgotten_turn_is_left_and_none_comes_back(running):
    session = Session(running).say(CHORE).say(GOOD_CALL, agent=PROPOSAL).say(GOOD_CALLS[3], agent=ANSWER)
    session.say("now run the tests", agent=f"You said: {GOOD_CALL}")
    id, kept = captured(running), captured(running, GOOD_CALLS[3])
    running.stop()
    for name in ("state.db.corrupt", "index-backup.db", "index-backup.partial"):
        shutil.copy(running.state / "state.db", running.state / name)
    running.start()
    shutil.copy(running.sidecar, running.sidecar.with_name(f".{running.sidecar.name}.x.goodcall-tmp"))
    append(running.sidecar, f'{{"v": 1, "id": "{id}", "user_verbatim": "torn {TRACE}')
    append(running.store, '{"tool":   "another"}')
    assert len(running.files_holding(TRACE)) >= 6

    running.run("forget", id[:8], "--yes", check=0)

    assert running.files_holding(TRACE) == running.files_holding(PROPOSAL) == []
    assert [line["id"] for line in running.captures()] == [kept]
    assert running.store.read_text().endswith('{"tool":   "another"}\n')
    assert id not in {item["id"] for item in running.json("queue")}
    fork(session)
    fork(session, new_ids=True)
    assert running.caught_up()["counts"]["turns"] == 3
    assert running.files_holding(TRACE) == []
    (running.state / "index-backup.db").unlink()
    assert rebuild(running)["counts"]["turns"] == 3
    assert running.files_holding("charge twice") == running.files_holding(ANSWER) == []


def test_an_answer_that_comes_after_the_forget_is_not_stored(running):
    session = Session(running).say(GOOD_CALL, agent=PROPOSAL)
    running.call("forget", ids=[captured(running)], confirm=True)

    session.say(GOOD_CALLS[3], agent=ANSWER)

    captured(running, GOOD_CALLS[3])
    assert running.files_holding(TRACE) == []


def test_nothing_goes_without_confirmation(running):
    Session(running).say(GOOD_CALL, agent=PROPOSAL)
    id = captured(running)

    refused = running.run("forget", id, check=2)
    assert "--yes" in refused.stderr
    assert "1 entry and 1 turn" in refused.stdout
    assert running.json("forget", id, "--dry-run")[0]["forgotten"] is False
    assert running.call("forget", since="2000-01-01")["counts"]["entries"] == 1
    for params in ({}, {"ids": []}, {"ids": [""]}, {"ids": [id[:2]]}, {"repo": " "}, {"session": ""}, {"until": "x"}):
        assert running.request("forget", confirm=True, **params)["error"]["code"] == "usage", params
    running.run("forget", id, "zzzz", "--yes", check=2)
    for empty in ([""], ["--session", " "], ["--repo", "", "--since", "2000"]):
        assert "is empty" in running.run("forget", *empty, "--yes", check=2).stderr

    for answer, status, left in (("", 1, 1), ("y", 0, 0)):
        with Terminal(running, "forget", id) as terminal:
            terminal.answer("[y/N]", answer)
            assert terminal.finish() == status
        assert len(running.captures()) == left


def test_the_preview_shows_a_turn_that_has_no_entry(running):
    Session(running, days_ago=1).say(GOOD_CALL)
    running.caught_up()

    preview = running.run("forget", running.json("queue")[0]["id"], "--dry-run", check=0).stdout

    assert "0 entries and 1 turn" in preview and GOOD_CALL in " ".join(preview.split())


def test_conditions_narrow_each_other_and_reach_other_machines_entries(running):
    append(running.store, entry("old", "2026-01-31"), entry("new", "2026-02-01"), entry("elsewhere", "2025-12-01"))
    append(running.sidecar, capture("old", "2026-01-31"), capture("new", "2026-02-01"), capture("other", repo="a/b"))

    for arguments, left in {
        "--repo acme/shop --until 2026-01": "new elsewhere other",
        "--session session-oth": "new elsewhere",
        "--repo nobody/nothing": "new elsewhere",
        "--during 2025": "new",
    }.items():
        running.run("forget", *arguments.split(), "--yes", check=0)
        assert {line["id"] for line in running.entries() + running.captures()} == set(map(id_of, left.split()))


def test_a_scope_covers_unread_history_but_not_what_is_typed_later(running):
    shop = running.repo("shop", "git@example.invalid:acme/shop.git")
    running.call("forget", repo="acme/shop", confirm=True)
    running.call("forget", since=stamp(21)[:10], until=stamp(19)[:10], confirm=True)
    Session(running, shop, days_ago=5).say(GOOD_CALL)
    Session(running, running.path, days_ago=20).say(GOOD_CALL)
    Session(running, running.path, days_ago=5).say(CHORE)
    Session(running, shop).say(GOOD_CALLS[3])

    assert running.caught_up()["counts"]["turns"] == rebuild(running)["counts"]["turns"] == 2
    assert running.files_holding(TRACE) == []


def test_forgetting_a_session_reaches_the_copy_in_a_fork_that_was_read_first(running):
    session = Session(running)
    hidden, session.file = session.file, running.path / "elsewhere" / session.file.name
    copy = fork(session.say(GOOD_CALL, agent=PROPOSAL)).say(CHORE, agent=f"As you said, {GOOD_CALL}")
    hidden.parent.mkdir()
    copy.file.rename(hidden.with_name(copy.file.name))
    captured(running)
    session.say("and tidy the imports").file.rename(hidden)
    assert running.caught_up()["counts"]["turns"] == 3

    running.run("forget", "--session", session.id[:8], "--yes", check=0)

    assert running.caught_up()["counts"]["turns"] == 1
    assert running.files_holding(TRACE) == []


def test_saved_audits_are_deleted_and_the_users_own_files_are_named(running):
    text = "never use <b> & *stars* in snake_case_names, it's [unreadable]"
    append(running.sidecar, capture("a", user_verbatim=text))
    audits, cards = running.state / "audits", running.path / "knowledge/references/working-style"
    running.local_config.write_text(f'[style]\nknowledge_folder = "{running.path / "knowledge"}"\n')
    for folder in (audits, cards):
        folder.mkdir(parents=True, exist_ok=True)
    for name, saved in {"quote": {"quote": text}, "id": {"turn_ids": [id_of("a")]}, "other": {"quote": CHORE}}.items():
        (audits / f"{name}.json").write_text(json.dumps(saved))
    files = {
        "card-1.md": f'- "{markdown_text(text)}"',
        "card-2.html": "<q>" + html.escape("names, it's [unreadable]") + "</q>",
        "card-3.md": '- "never use anything else"',
    }
    for name, content in files.items():
        (cards / name).write_text(content)

    done = running.run("forget", id_of("a"), "--yes", check=0)

    assert [file.name for file in audits.iterdir()] == ["other.json"]
    assert [name for name in files if name in done.stdout] == ["card-1.md", "card-2.html"]
    assert {name: (cards / name).read_text() for name in files} == files


def test_a_forget_that_a_crash_interrupted_is_finished_at_the_next_start(running):
    Session(running).say(GOOD_CALL, agent=PROPOSAL)
    id = captured(running)
    running.kill()
    append(running.state / "ledger.jsonl", {"v": 1, "ts": stamp(), "kind": "forget", "ids": [id]})

    running.start()

    assert running.files_holding(TRACE) == running.entries() == []


def test_a_forget_that_failed_hides_the_entry_and_can_be_repeated(running):
    Session(running).say(GOOD_CALL, agent=PROPOSAL)
    id = captured(running)
    obstacle = running.state / "state.db.corrupt"
    obstacle.mkdir()

    assert "not yet erased" in running.run("forget", id, "--yes", check=1).stderr

    assert running.json("log") == []
    obstacle.rmdir()
    running.run("forget", id, "--yes", check=0)
    assert running.files_holding(TRACE) == []
