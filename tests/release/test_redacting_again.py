"""An upgrade removes the secrets that the first release kept, from every file."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.home import json_lines

SAMPLE = Path(__file__).parent / "frozen/v1"
SECRET, PHONE = "hunter22&co", "415 555 0142"
LEAD, PASTE = f"DB_PW={SECRET} ", "a pasted line"


def replace_in(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def write_lines(path, lines):
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))


def plant_secrets(home, database):
    """The first release's sample, with a secret wherever that release could have kept one. Returns the entry's id."""
    shutil.copytree(SAMPLE / "home", home.path, dirs_exist_ok=True)
    entries, captures = (json_lines(path.read_text("utf-8")) for path in (home.store, home.sidecar))
    capture = next(line for line in captures if line["id"] == entries[0]["id"])
    text = f"{LEAD}{capture['user_verbatim']}\n{PASTE}"
    pastes = [[len(text) - len(PASTE), len(text)]]
    spans = {"decision": [len(LEAD), len(LEAD) + 5]}
    capture |= {"user_verbatim": text, "pastes": pastes, "spans": spans, "agent_verbatim": f"I set DB_PW={SECRET}"}
    older = entries[0] | {"summary": f"Kept {SECRET} out", "rev": entries[0]["rev"] - 1}
    entries[0] |= {"summary": f"Kept {SECRET} out of the logs", "why_it_was_good": f"It rang {PHONE}", "theirs": 1}
    write_lines(home.store, [*entries, older, {"tool": "other", "note": "PIN 4821"}])
    write_lines(home.sidecar, captures)
    with closing(sqlite3.connect(home.state / database)) as connection, connection:
        connection.executescript((SAMPLE / "state.sql").read_text("utf-8"))
        (turn,) = connection.execute("SELECT turn FROM turns WHERE id = ?", [capture["id"]]).fetchone()
        turn = json.dumps(json.loads(turn) | {"text": text, "pastes": pastes}).encode()
        wording = json.dumps({"summary": entries[0]["summary"], "why_it_was_good": "It leaks"}).encode()
        connection.execute("UPDATE turns SET turn = ? WHERE id = ?", [turn, capture["id"]])
        connection.execute("UPDATE moments SET wording = ? WHERE id = ?", [wording, capture["id"]])
    knowledge = home.path / ".agents-local/knowledge"
    for path in (knowledge / "intake/rules-backlog.md", *home.state.glob("audits/*.json")):
        replace_in(path, "update the docs too", f"update the docs for {SECRET} too")
    card = knowledge / "references/working-style/card-2026-12-25.html"
    card.parent.mkdir(parents=True)
    card.write_text(f"<p style='z-index: 4821'>“call {PHONE} about hunter22&amp;co”</p>", "utf-8")
    (home.state / "torn-lines.txt").write_text(f'{{"v": 1, "id": "a", "user_verbatim": "DB_PW={SECRET} and\n')
    return capture["id"]


@pytest.mark.parametrize("database", ["state.db", "index-backup.db"])
def test_no_file_keeps_a_secret_and_all_else_stays(home, database):
    id = plant_secrets(home, database)
    before, (entry, *others) = home.captures(), json_lines(home.store.read_text())

    home.start()
    status = home.caught_up()

    assert (status["problems"], home.files_holding("hunter22"), home.files_holding(PHONE)) == ([], [], [])
    cleaned = {"summary": "Kept (withheld) out of the logs", "why_it_was_good": "It rang (withheld)"}
    expected = [entry | cleaned | {"rev": entry["rev"] + 1}, *(line for line in others if line.get("id") != id)]
    assert json_lines(home.store.read_text()) == expected
    assert [line["id"] for line in home.captures()] == [line["id"] for line in before]
    old, new = (next(line for line in lines if line["id"] == id) for lines in (before, home.captures()))
    assert new["user_verbatim"] == old["user_verbatim"].replace(SECRET, "[REDACTED-SECRET]")
    assert new["user_verbatim"][slice(*new["pastes"][0])] == PASTE
    assert new["user_verbatim"][slice(*new["spans"]["decision"])] == old["user_verbatim"][len(LEAD) :][:5]
    assert "z-index: 4821" in next(home.path.glob(".agents-local/knowledge/**/card-*")).read_text("utf-8")
    counts = {name: status["redacted_again"][name] for name in ("turns", "captures", "entries", "files")}
    assert counts == {"turns": 1, "captures": 1, "entries": 1, "files": 4}
    assert "1 turn, 1 capture, 1 shareable entry and 4 other files" in " ".join(home.run("status").stdout.split())


def test_doing_it_again_changes_nothing(home):
    plant_secrets(home, "state.db")
    home.start()
    home.caught_up()
    home.stop()
    before = home.store.read_bytes(), home.sidecar.read_bytes()
    with closing(sqlite3.connect(home.state / "state.db")) as connection, connection:
        assert connection.execute("DELETE FROM facts WHERE name = 'upgraded:redaction'").rowcount == 1

    home.start()

    assert home.caught_up()["redacted_again"]["turns"] == 1
    assert (home.store.read_bytes(), home.sidecar.read_bytes()) == before


def test_a_rule_file_of_the_users_is_named_and_left_alone(home):
    plant_secrets(home, "state.db")
    rules = home.path / "CLAUDE.md"
    rules.write_text(f"- Never log {SECRET}\n")
    event = {"v": 1, "ts": "2026-12-25T08:07:00.000Z", "kind": "rules_exported", "files": [str(rules)]}
    with (home.state / "ledger.jsonl").open("a") as ledger:
        ledger.write(f"{json.dumps(event)}\n")

    home.start()

    assert home.caught_up()["redacted_again"]["left_in"] == [str(rules)]
    assert SECRET in rules.read_text()
