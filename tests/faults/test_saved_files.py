"""Files as editors and sync tools save them give the same result, and no output gives a planted text away."""

import codecs
import json

import pytest

from tests.faults.test_good_guest import PHRASE, SECRET
from tests.review.reviews import rebuild
from tests.style.histories import write
from tests.support.sessions import CHORE, GOOD_CALL, GOOD_CALLS, PROPOSAL, Session

SUMMARY = "Stopped a second attempt at a payment"
SAVED_AS = {
    "BOM": lambda data: codecs.BOM_UTF8 + data,
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"\n \n\n"),
    "no final newline": lambda data: data.rstrip(b"\n"),
    "all at once": lambda data: codecs.BOM_UTF8 + b"\r\n" + data.replace(b"\n", b"\r\n\r\n").rstrip(),
}
each_way = pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)


def resave(saved, *files):
    for file in files:
        file.write_bytes(saved(file.read_bytes()))


@each_way
def test_config_and_transcripts(home, saved):
    skipped, plain = (home.repo(name, f"git@example.com:acme/{name}.git") for name in ("secret", "shop"))
    home.setup()
    write(home.shared_config, saved(b'skip_repos = ["acme/secret"]\n'))
    write(home.local_config, saved(b'plain_repos = ["acme/shop"]\n'))
    home.start()
    for folder in (skipped, plain):
        session = Session(home, cwd=folder)
        session.write(saved(session.exchange(CHORE) + session.exchange(GOOD_CALL, agent=PROPOSAL)))

    status = home.caught_up()

    assert (status["counts"]["turns"], status["damage"], status["problems"], status["warnings"]) == (2, [], [], [])
    assert [(it["user_verbatim"], it["agent_verbatim"]) for it in home.captures()] == [(GOOD_CALL, PROPOSAL)]
    assert [entry["repo"] for entry in home.entries()] == ["acme/shop"]

    home.run("repos", "skip", "acme/shop", check=0)
    Session(home, cwd=plain).say(GOOD_CALLS[1])
    Session(home, cwd=skipped).say(GOOD_CALLS[1])
    assert (home.caught_up()["problems"], len(home.captures())) == ([], 1)


@each_way
def test_stores_and_the_ledger(running, saved):
    session = Session(running)
    for number, text in enumerate(GOOD_CALLS[:3]):
        session.say(text, agent=f"Plan {number}.")
    running.caught_up()
    first, second, third = (entry["id"] for entry in running.entries())
    listed = running.json("log")

    resave(saved, running.store, running.sidecar, running.state / "ledger.jsonl")
    assert running.json("log") == listed
    session.say(GOOD_CALLS[3], agent="Another plan.")
    running.caught_up()
    running.run("review", "--edit", first, f"summary={SUMMARY}", "--drop", third, check=0)
    rebuild(running)

    summaries = {item["id"]: item["summary"] for item in running.json("log")}
    assert (len(summaries), summaries[first], second in summaries, third in summaries) == (3, SUMMARY, True, False)
    status = running.caught_up()
    assert (status["counts"]["entries"], status["counts"]["captures"], status["problems"]) == (3, 3, [])
    running.run("doctor", check=0)


def test_a_store_saved_as_utf16_is_named_and_kept(running):
    Session(running).say(GOOD_CALL)
    running.caught_up()
    resave(lambda data: data.decode().encode("utf-16"), running.store)
    before = running.store.read_bytes()

    done = running.run("log", check=3)
    Session(running).say(GOOD_CALLS[1])
    running.caught_up()

    assert running.store.name in done.stderr
    assert running.store.read_bytes().startswith(before)


def test_a_transcript_saved_as_utf16_is_named(running):
    session = Session(running)
    session.write(session.exchange(GOOD_CALL, agent=PROPOSAL).decode().encode("utf-16"))

    damage = running.caught_up()["damage"]

    assert damage[0]["file"] == str(session.file)
    assert running.captures() == []


def test_a_planted_secret_and_phrase_reach_no_log_and_no_error(running):
    planted = f"{PHRASE} {SECRET}"
    session = Session(running).say(f"{GOOD_CALL}, see {planted}", agent=planted)
    session.write(session.record("user", {planted: planted}) + session.record("user", planted, timestamp=planted))
    session.write(f'{planted}\n["{planted}"]\n{{"type": "user", "{planted}\n'.encode() + planted.encode() + b"\xff\n")
    Session(running).say(GOOD_CALL, agent=planted)  # the writer words only this one
    running.caught_up()
    (entry,) = running.entries()
    shows = [["show", capture["id"]] for capture in running.captures()]
    assert len(shows) == 2
    odd = entry | {"id": "0" * 20, "date": planted, "category": [planted], "summary": {planted: 1}, "session": planted}
    for file in (running.store, running.sidecar, running.state / "ledger.jsonl"):
        file.write_bytes(file.read_bytes() + f'{{"{planted}\n{json.dumps(odd)}\n'.encode())
    junk = write(running.path / "junk.json", f'{{"messages": "{planted}"}}'.encode() + b"\xff")
    commands = [
        *([command, file] for command in ("turns", "scan", "gist") for file in (session.file, junk)),
        *(["gist", part, file] for part in ("summary", "lint", "report") for file in (session.file, junk)),
        *(["audit", "style", "--all-projects"], ["review", session.id, "--list"], ["sweep", session.id], ["queue"]),
        *(["log"], *shows, ["show", odd["id"]], ["export"], ["export", "--private"], ["repos"]),
        *(["mark", "--session", session.id], ["word"], ["rules"], ["forget", odd["id"], "--dry-run"]),
    ]
    diagnoses = [["status"], ["doctor"], ["logs"], ["hook", "claude", "--checks"]]

    leaks = []
    for command in commands + diagnoses:
        done = running.run(*command, input=f'{{"{planted}')
        output = done.stderr + (done.stdout if command in diagnoses else "")
        leaks += [
            (command, word, output) for word in ("zebrafish", "Zq7x", "Traceback", "unexpected") if word in output
        ]
    write(running.local_config, f'skip_repos = "{planted}\n')
    errors = running.run("status").stdout + running.run("doctor").stdout + (running.state / "daemon.log").read_text()

    assert leaks == []
    assert "config.toml" in errors and "zebrafish" not in errors and "Zq7x" not in errors
