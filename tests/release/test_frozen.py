"""What each released format stored still opens whole, and its socket requests get the same answers."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.home import json_lines

SAMPLES = sorted((Path(__file__).parent / "frozen").iterdir())


def trimmed_to(now, then):
    """`now` without the fields that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: trimmed_to(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(trimmed_to, now, then))
    return now


def thaw(sample, home, database):
    shutil.copytree(sample / "home", home.path, dirs_exist_ok=True)
    with closing(sqlite3.connect(home.state / database)) as connection:
        connection.executescript((sample / "state.sql").read_text("utf-8"))
    before = home.store.read_bytes(), home.sidecar.read_bytes()
    home.start()
    home.caught_up()
    assert (home.store.read_bytes(), home.sidecar.read_bytes()) == before
    return json_lines((sample / "socket.jsonl").read_text("utf-8"))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_a_released_home_gives_the_answers_that_it_gave_then(sample, home):
    for exchange in thaw(sample, home, "state.db"):
        reply = home.request(exchange["request"]["method"], **exchange["request"]["params"])

        expected = json.loads(json.dumps(exchange["reply"]).replace("/home/dev/.agents", f"{home.path}/.agents"))
        assert trimmed_to(reply, expected) == expected


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_a_released_backup_and_ledger_rebuild_the_database(sample, home):
    replies = {exchange["request"]["method"]: exchange["reply"] for exchange in thaw(sample, home, "index-backup.db")}

    assert home.call("status")["counts"]["turns"] == replies["status"]["result"]["counts"]["turns"]
    assert [item["id"] for item in home.call("queue")] == [item["id"] for item in replies["queue"]["result"]]


@pytest.mark.parametrize("sample", SAMPLES[1:], ids=lambda path: path.name)  # 1.0 made no archive
def test_a_released_archive_restores_its_entries_and_its_queue(sample, running):
    running.shared_config.write_bytes((sample / "home/.agents/judgment-evidence.toml").read_bytes())

    restored = running.call("restore", file=str(sample / "backup.zip"))

    exchanges = json_lines((sample / "socket.jsonl").read_text("utf-8"))
    replies = {exchange["request"]["method"]: exchange["reply"].get("result") for exchange in exchanges}
    assert restored["turns"] == running.caught_up()["counts"]["turns"] == replies["status"]["counts"]["turns"]
    assert running.entries() == json_lines((sample / "home/.agents/judgment-evidence.jsonl").read_text("utf-8"))
    assert [item["id"] for item in running.call("queue")] == [item["id"] for item in replies["queue"]]
    assert running.call("audit_last")["run"] == replies["audit_last"]["run"]


def test_an_audit_of_the_first_release_is_shown_as_it_was_and_its_card_can_be_drawn_again(home):
    thaw(SAMPLES[0], home, "state.db")
    run = home.call("audit_last")
    assert run["card"]["through_line"] in home.run("audit", "show", check=0).stdout

    again = home.call("audit_card")
    assert (again["card"]["sections"], again["card"]["through_line"]) == (run["card"]["sections"], None)
