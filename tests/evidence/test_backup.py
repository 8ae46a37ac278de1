"""A backup moves everything private to another machine, where it merges with what is there."""

import json
import shutil
import stat
import tempfile
import zipfile
from pathlib import Path

import pytest

from tests.evidence.test_forget import captured
from tests.review.reviews import SUMMARY, WHY
from tests.style.histories import DOCS, audit, backlog, said
from tests.support.home import Home
from tests.support.mock_model import configure_model
from tests.support.sessions import CHORE, GOOD_CALL, GOOD_CALLS, PROPOSAL, Session


@pytest.fixture
def other():
    """A second machine, not yet set up."""
    with tempfile.TemporaryDirectory(prefix="gc", dir="/tmp") as folder:
        other = Home(Path(folder).resolve())
        yield other
        if other.daemon:
            other.kill()


def back_up(home):
    home.run("backup", "backup.zip", check=0)
    return home.path / "backup.zip"


def copy_transcripts(home, other):
    shutil.copytree(home.path / ".claude", other.path / ".claude", dirs_exist_ok=True)


def stores(home):
    return [sorted(lines, key=lambda line: line["id"]) for lines in (home.entries(), home.captures())]


def queue(home):
    return sorted((item["id"], item["state"], item["summary"]) for item in home.call("queue"))


def test_a_new_machine_gets_entries_turns_decisions_and_audits_but_no_consent_or_model(running, other):
    sessions = [Session(running).say(text, agent=PROPOSAL) for text in GOOD_CALLS[:4]]
    edited, dropped, closed, _ = (captured(running, text) for text in GOOD_CALLS[:4])
    Session(running, days_ago=3).say(GOOD_CALLS[4])
    said(running, DOCS)
    running.call("review", edit={edited: {"summary": SUMMARY, "why_it_was_good": WHY}}, drop=[dropped])
    running.call("review", session=sessions[2].id, finish=True)
    run = audit(running, "--disposition", "keep")["run"]
    turns, waiting = running.caught_up()["counts"]["turns"], queue(running)
    running.stop()
    configure_model(running, backend="openai", url="http://127.0.0.1:9/v1", name="private-model")
    running.shared_config.write_text('offline_repos = ["acme/secret"]\n')
    file = back_up(running)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    said_there = other.run("restore", file, check=0).stdout

    assert "goodcall setup" in said_there and "offline_repos: acme/secret" in said_there
    assert other.files_holding('"consent"') == other.files_holding("private-model") == []
    assert backlog(other).read_text() == backlog(running).read_text()
    other.setup()
    copy_transcripts(running, other)
    other.start()
    assert other.caught_up()["counts"]["turns"] == turns
    assert (stores(other), queue(other)) == (stores(running), waiting)
    assert (other.call("audit_last")["run"], other.call("audit_last")["covered"]) == (run, True)
    assert other.request("review", drop=[closed])["error"]["code"] == "refused"
    ledger = (other.state / "ledger.jsonl").read_bytes()
    assert "adds nothing" in other.run("restore", file, check=0).stdout
    assert (stores(other), (other.state / "ledger.jsonl").read_bytes()) == (stores(running), ledger)


def test_a_merge_keeps_both_machines_entries_and_the_later_wording(running, other):
    Session(running).say(GOOD_CALL)
    id = captured(running)
    other.setup()
    other.start()
    Session(other).say(GOOD_CALLS[2])
    own = captured(other, GOOD_CALLS[2])
    other.run("restore", back_up(running), check=0)
    running.call("review", edit={id: {"summary": SUMMARY}})

    other.run("restore", back_up(running), check=0)

    assert sorted(line["id"] for line in other.captures()) == sorted([id, own])
    assert [(line["summary"], line["rev"]) for line in other.entries() if line["id"] == id] == [(SUMMARY, 2)]


def test_an_older_backup_brings_back_nothing_that_was_forgotten_or_dropped_since(running):
    Session(running).say(GOOD_CALL).say(CHORE, agent="Done.").say(GOOD_CALLS[2], agent="Since it is not idempotent.")
    Session(running).say(GOOD_CALLS[3])
    sessions = said(running, DOCS)
    forgotten, dropped = captured(running), captured(running, GOOD_CALLS[3])
    running.call("review", keep=[dropped])
    audit(running, "--disposition", "keep")
    file = back_up(running)
    running.call("forget", ids=[forgotten], confirm=True)
    running.call("forget", session=sessions[0].id, confirm=True)
    running.call("review", drop=[dropped])
    shutil.rmtree(running.path / ".agents-local/knowledge")
    running.sidecar.write_text("")

    [done] = running.json("restore", file)

    assert (done["withheld_turns"], done["turns"]) == (3, 0)
    assert running.files_holding("idempotent") == running.files_holding(DOCS[0]) == []
    assert [line["user_verbatim"] for line in running.captures()] == [GOOD_CALLS[2]]


def test_what_the_old_machine_forgot_or_paused_leaves_the_new_one_but_its_own_turns_stay(running, other):
    other.setup()
    Session(other).say("a turn of this machine's own, on the same day")
    Session(running).say(GOOD_CALL)
    captured(running)
    running.call("forget", since="2020-01-01", confirm=True)
    running.call("pause")
    Session(running).say("the Osprey deal closes in March")
    running.call("resume")
    copy_transcripts(running, other)
    other.start()
    assert other.caught_up()["counts"]["turns"] == 3

    assert other.json("restore", back_up(running))[0]["erased_turns"] == 2

    assert other.caught_up()["counts"]["turns"] == 1
    assert other.files_holding("idempotent") == other.files_holding("Osprey") == []


def repacked(file, change):
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def leading_outside(members):
    manifest = json.loads(members["goodcall-backup.json"])
    manifest["members"].append("knowledge/../../outside")
    members |= {"goodcall-backup.json": json.dumps(manifest), "knowledge/../../outside": "x"}


def test_a_damaged_archive_is_refused_before_anything_changes(running, other):
    Session(running).say(GOOD_CALL)
    captured(running)
    running.shared_config.write_text('offline_repos = ["acme/secret"]\n')
    file = back_up(running)
    sound = file.read_bytes()
    other.setup()
    other.start()
    other.caught_up()
    before = (
        other.local_config.exists() and other.local_config.read_bytes(),
        (other.state / "ledger.jsonl").read_bytes(),
    )
    middle = len(sound) // 2
    damages = [
        lambda: file.write_bytes(b""),
        lambda: file.write_bytes(sound[:middle]),
        lambda: file.write_bytes(sound[:middle] + bytes([sound[middle] ^ 1]) + sound[middle + 1 :]),
        lambda: repacked(file, lambda members: members.pop("sidecar.jsonl")),
        lambda: repacked(file, lambda members: members.update({"index.db": b"not a database" * 500})),
        lambda: repacked(file, lambda members: members.update({"ledger.jsonl": b'{"v": 1, "ts\n'})),
        lambda: repacked(file, leading_outside),
    ]

    for number, damage in enumerate(damages):
        file.write_bytes(sound)
        damage()
        assert other.request("restore", file=str(file))["error"]["code"] == "damaged_archive", number

    after = other.local_config.exists() and other.local_config.read_bytes(), (other.state / "ledger.jsonl").read_bytes()
    assert (after, other.files_holding("idempotent"), other.entries()) == (before, [], [])
    assert "Nothing was changed" in other.run("restore", file, check=1).stderr


def test_a_backup_replaces_only_a_backup_and_never_lands_where_it_would_be_shared(running):
    (running.path / "notes.txt").write_text("mine")

    for target in ("notes.txt", ".agents/backup.zip", ".agents-local/goodcall/backup.zip", ".claude", "no/such.zip"):
        assert running.request("backup", file=str(running.path / target))["error"]["code"] == "usage", target

    assert (running.path / "notes.txt").read_text() == "mine"
    assert back_up(running) == back_up(running)
