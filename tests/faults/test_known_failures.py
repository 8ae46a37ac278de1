"""Faults that users of similar tools have reported, where no area's own tests cover them."""

import contextlib
import json
import random
import threading
import time
from pathlib import Path

import pytest

from tests.faults.checks import assert_all_captured, assert_stores_sound, ids_in, whole_lines
from tests.review.reviews import rebuild
from tests.style.histories import DOCS, audit, rule_quoting, said, write
from tests.style.test_own_output import OWN_RULE
from tests.support.home import wait_for
from tests.support.sessions import CHORE, GOOD_CALL, GOOD_CALLS, PROPOSAL, Session

pytestmark = pytest.mark.stress

IN_FIVE_LANGUAGES = [
    "Nein, bitte dort nicht wiederholen, weil der Aufruf nicht idempotent ist und wir sonst doppelt abbuchen.",
    "No reintentes ahí, porque la llamada no es idempotente y le cobraríamos dos veces al cliente.",
    "Не повторяй этот запрос, потому что он не идемпотентен и мы спишем деньги дважды.",
    "不要在那里重试，因为这个调用不是幂等的，我们会扣两次款。",
    "そこではリトライしないで。その呼び出しは冪等ではないので、二重に課金されてしまいます。",
]
NO_JUDGMENT = [
    *("no", "No.", "nope, carry on", "don't worry about it, that was my mistake", "no problem, take your time"),
    *("never mind, I found it", "/compact", "/model opus", "stop apologising, it's fine", "no rush on this one"),
]


def test_our_own_output_pasted_into_two_sessions_gives_no_receipt_and_no_capture(running):
    said(running, DOCS + OWN_RULE)
    session = Session(running).say("add retries to the payment client")
    for number, text in enumerate(GOOD_CALLS):
        session.say(text, agent=f"{PROPOSAL} That is step {number}.")
    running.caught_up()
    outputs = {
        "report": running.run("audit", "style", "--all-projects", "--disposition", "promote", check=0).stdout,
        "card": Path(running.call("audit_last")["card_files"][1]).read_text(),
        "summary": running.run("gist", "summary", session.file, check=0).stdout,
        "list summary": running.run("gist", "summary", session.file, "--mode", "responsive", check=0).stdout,
        "report outline": running.run("gist", "report", check=0).stdout,
        "log": running.run("log", check=0).stdout,
        "show": running.run("show", running.captures()[2]["id"], check=0).stdout,
        "queue": running.run("queue", check=0).stdout,
        "review": running.run("review", session.id, "--list", check=0).stdout,
        "export": running.run("export", "--private", check=0).stdout,
    }
    running.run("rules", "export", "--yes", check=0)
    outputs["rules"] = (running.path / ".claude/rules/goodcall.md").read_text()
    outputs |= {f"unfenced {name}": text[8:-4] for name, text in outputs.items() if text.startswith("```text")}
    pasted = {Session(running).say(text).id: name for name, text in outputs.items() for _ in range(2)}
    running.caught_up()

    run = audit(running, "--again")

    receipts = [receipt for found in run["passed"] + run["recurring"] for receipt in found["receipts"]]
    assert receipts and run["health"]["sessions_scanned"] > len(pasted)
    assert {pasted.get(receipt["session"]) for receipt in receipts} == {None}
    assert {pasted.get(capture["session"]["id"]) for capture in running.captures()} == {None}


@pytest.mark.parametrize("restart_every", [150, pytest.param(1, marks=[pytest.mark.soak, pytest.mark.timeout(3600)])])
def test_a_multibyte_record_split_at_every_byte_is_captured_once(running, restart_every):
    session, text = Session(running), f"{GOOD_CALL} (двойное 課金 🙂)"
    for number, byte in enumerate(session.record("user", text), 1):
        session.write(bytes([byte]))
        wait_for(lambda: running.call("status")["backlog"]["unread_files"] == 0)
        if number % restart_every == 0:
            running.kill()
            running.start()

    assert running.caught_up()["damage"] == []
    assert [capture["user_verbatim"] for capture in running.captures()] == [text]


def test_a_correction_in_another_language_is_captured_or_counted_as_unsupported(running):
    for text in IN_FIVE_LANGUAGES:
        Session(running).say(text, agent=PROPOSAL)

    counts = running.caught_up()["counts"]

    assert counts["captures"] + counts["unsupported_language"] == len(IN_FIVE_LANGUAGES)
    assert "language" in running.run("status", check=0).stdout


def test_reassurances_a_bare_no_and_slash_commands_are_not_captured(running):
    for text in (*NO_JUDGMENT, GOOD_CALL):
        Session(running).say(text, agent=PROPOSAL)
    running.caught_up()

    assert [capture["user_verbatim"] for capture in running.captures()] == [GOOD_CALL]


@pytest.mark.parametrize("delivery", ["attachment", "after the turn ended", "joined after the turn ended"])
def test_a_queued_correction_is_captured_once_even_after_a_rebuild(running, delivery):
    session = Session(running).say(CHORE, agent=PROPOSAL)
    queued = [GOOD_CALL, CHORE] if delivery.startswith("joined") else [GOOD_CALL]

    def note(kind, **fields):
        record = json.loads(session.record(kind, "")) | {"message": None, "uuid": None} | fields
        session.write(json.dumps({name: value for name, value in record.items() if value}).encode() + b"\n")
        running.caught_up()

    for text in queued:
        note("queue-operation", operation="enqueue", content=text)
    if delivery == "attachment":
        note("queue-operation", operation="remove")
        note("attachment", attachment={"type": "queued_command", "prompt": GOOD_CALL})
    else:
        note("system", subtype="turn_duration")
        note("queue-operation", operation="dequeue")
        session.say("\n".join(queued))
    turns = running.caught_up()["counts"]["turns"]
    rebuild(running)

    assert running.caught_up()["counts"]["turns"] == turns == 1 + len(queued)
    assert [capture["user_verbatim"] for capture in running.captures()] == [GOOD_CALL]


@pytest.mark.parametrize("chosen_by", ["variable", "config"])
def test_a_relocated_store_is_the_one_that_capture_review_and_drop_see(home, chosen_by):
    usual, home.store = home.store, home.path / "sync folder/evidence.jsonl"
    if chosen_by == "variable":
        home.env["GOODCALL_STORE"] = str(home.store)
    else:
        write(home.local_config, 'store = "~/sync folder/evidence.jsonl"\n')
    home.setup()
    home.start()
    session = Session(home).say(GOOD_CALL)
    home.caught_up()

    (entry,) = home.entries()
    assert entry["summary"] in " ".join(home.run("review", session.id, "--list", check=0).stdout.split())
    assert [item["id"] for item in home.json("log")] == [entry["id"]]
    home.run("review", "--drop", entry["id"], check=0)
    assert home.entries() == home.captures() == home.json("log") == []
    assert not usual.exists()


def test_four_writers_rewrites_and_random_kills_lose_nothing_that_was_acknowledged(running):
    chance, done, typed = random.Random(3), threading.Event(), []
    seen, edited, tried_to_drop, dropped = set(), set(), set(), set()
    summary = "Stopped a second attempt at a payment"

    def type_away(number):
        while not done.wait(0.5):
            if len(typed) - len(seen) < 12:  # or on a busy machine the backlog grows without end
                typed.append(Session(running, cwd=running.path / f"code/{number}").say(GOOD_CALLS[number]))

    def rewrite_away():
        while not done.wait(0.01):
            with contextlib.suppress(OSError, ValueError):  # the daemon is down, or died while it answered
                seen.update(ids_in(running.store))
                for id in sorted(seen - edited - tried_to_drop)[:1]:
                    if id[0] in "0123":
                        tried_to_drop.add(id)
                        dropped.update([id] if running.request("review", drop=[id])["ok"] else [])
                    elif running.request("review", edit={id: {"summary": summary}})["ok"]:
                        edited.add(id)

    threads = [threading.Thread(target=type_away, args=(n,)) for n in range(4)] + [
        threading.Thread(target=rewrite_away)
    ]
    for thread in threads:
        thread.start()
    try:
        for _ in range(6):
            wait_for(lambda before=len(edited): len(edited) > before)  # noqa: B008
            time.sleep(chance.random() * 0.2)
            running.kill()
            assert_stores_sound(running)
            running.start()
    finally:
        done.set()
        for thread in threads:
            thread.join()
    running.caught_up()

    entries = {entry["id"]: entry for entry in whole_lines(running.store)}
    assert seen - tried_to_drop <= entries.keys() and dropped.isdisjoint(entries)
    assert {entries[id]["summary"] for id in edited} == {summary}
    assert_all_captured(running, len(typed) - len(tried_to_drop - entries.keys()))


@pytest.mark.parametrize(("fields", "quote"), [("type: feedback", ""), ("metadata:\n  type: feedback", '"')])
def test_a_memory_is_read_flat_or_nested_and_keeps_a_hash_in_its_description(running, fields, quote):
    description = f"{quote}Habit #1 is to update the docs with each change{quote}"
    memory = said(running, DOCS)[0].file.parent / "memory"
    write(memory / "habit.md", f"---\ndescription: {description}\n{fields}\n---\n")

    assert rule_quoting(audit(running), DOCS[0])["confirms"] == "habit.md"


def test_history_read_twice_gives_the_same_entry_with_its_own_date(running):
    session = Session(running, days_ago=40).say(GOOD_CALL, agent=PROPOSAL)
    running.caught_up()
    found = running.json("queue")
    rebuild(running)
    assert [item["id"] for item in running.json("queue")] == [item["id"] for item in found]

    running.run("review", "--keep", found[0]["id"], check=0)
    rebuild(running)

    assert [entry["date"] for entry in running.entries()] == [whole_lines(session.file)[1]["timestamp"][:10]]
