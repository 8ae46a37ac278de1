"""Keeping, dropping, promoting, editing and finishing, by flags."""

import json

import pytest

from tests.review.reviews import SUMMARY, WHY, change_entry, ids_in, rebuild, session_with, stored, waiting
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, PROPOSAL, Session


def test_without_a_terminal_review_prints_the_unified_list(running):
    session, ids = session_with(running, calls=1, doubts=1)

    lines = running.run("review", check=0).stdout.splitlines()

    assert lines[0] == "📌 Judgment evidence for this session — 2 captures"
    assert session.id in lines[1]
    live, candidate = lines[lines.index("CONFIRMED:") + 1], lines[lines.index("CANDIDATES:") + 1]
    assert live.startswith("  1. [") and live.endswith(f"✓ live  {ids[0][:8]}")
    assert candidate.startswith("  2. [other] ") and candidate.endswith(f"(swept)  {ids[1][:8]}")


def test_a_candidate_is_not_passed_off_as_a_call_with_a_category(running):
    _, (_, candidate) = session_with(running, calls=1, doubts=1, days_ago=1)

    assert "1 call and 1 candidate to review." in running.run(check=0).stdout
    for command in (["queue"], ["search", "regex"], ["show", candidate]):
        (line,) = (line for line in running.run(*command, check=0).stdout.split("\n") if line.startswith(candidate[:8]))
        assert "other" not in line


def test_keeping_a_swept_item_writes_both_stores_once_and_a_live_one_changes_nothing(running):
    _, (live,) = session_with(running, calls=1)
    _, (swept, undecided) = session_with(running, days_ago=3)
    before = running.store.read_bytes()

    running.run("review", "--keep", live[:6], "--keep", swept[:6], check=0)
    running.run("review", "--keep", swept, check=0)

    assert running.store.read_bytes().startswith(before)
    assert stored(running) == [live, swept]
    assert [capture["source"] for capture in running.captures()] == ["live", "swept"]
    assert waiting(running) == [undecided]


def test_a_dropped_moment_leaves_both_stores_and_never_comes_back(running):
    session, (dropped, kept, candidate) = session_with(running, doubts=1)

    running.run("review", "--drop", dropped, "--drop", candidate, check=0)
    session.file.with_name("copy.jsonl").write_bytes(session.file.read_bytes())
    rebuild(running)
    running.call("sweep", session=session.id)

    assert stored(running) == waiting(running) == [kept]
    assert "was dropped" in running.run("review", "--keep", dropped, check=1).stderr


def test_a_kept_candidate_is_other_and_a_promoted_one_is_confirmed(running):
    _, (kept, promoted) = session_with(running, calls=0, doubts=2)

    (reply,) = running.json("review", "--keep", kept, "--promote", promoted)

    categories = {capture["id"]: capture["category"] for capture in running.captures()}
    assert categories[kept] == "other" != categories[promoted]
    assert {item["id"]: item["state"] for item in reply["kept"]} == {kept: "candidate", promoted: "swept"}
    assert "only a candidate" in running.run("review", "--promote", promoted, check=1).stderr


def test_the_shortcuts_leave_alone_what_is_named_by_id(running):
    session, (first, second, spared, _) = session_with(running, doubts=2, days_ago=1)

    running.run(
        "review", session.id[:8], "--keep-confirmed", "--drop-candidates", "--drop", second, "--keep", spared, check=0
    )

    assert set(ids_in(running.captures())) == {first, spared}
    assert waiting(running) == []


def test_an_edit_raises_rev_and_keeps_what_others_wrote_on_the_line(running):
    _, (id,) = session_with(running, calls=1)
    change_entry(running, rev=4, tags=["theirs"], why_it_was_good=WHY)

    for _ in range(2):
        running.run("review", "--edit", id, f"summary={SUMMARY}", "--edit", id, "category=bug-catch", check=0)

    (entry,), (capture,) = running.entries(), running.captures()
    assert (entry["rev"], entry["tags"], entry["summary"], entry["why_it_was_good"]) == (5, ["theirs"], SUMMARY, WHY)
    assert entry["category"] == capture["category"] == "bug-catch"
    assert SUMMARY not in (running.state / "ledger.jsonl").read_text()


def test_an_edit_removes_the_earlier_revisions_that_a_merge_left(running):
    _, (id,) = session_with(running, calls=1)
    (entry,) = running.entries()
    running.store.write_text("".join(json.dumps(entry | {"rev": rev}) + "\n" for rev in (2, 1)))

    running.call("review", edit={id: {"summary": SUMMARY}})

    assert [(entry["rev"], entry["summary"]) for entry in running.entries()] == [(3, SUMMARY)]


def test_an_unworded_capture_needs_both_a_summary_and_a_reason(running):
    _, (id,) = session_with(running, calls=0, doubts=1)
    assert "privately until it is worded" in running.run("review", "--keep", id, check=0).stdout

    refusal = running.run("review", "--edit", id, f"summary={SUMMARY}", check=1).stderr
    assert f"the why_it_was_good of {id[:8]} is missing" in refusal
    assert running.entries() == []
    running.run("review", "--edit", id, f"summary={SUMMARY}", f"why={WHY}", check=0)

    assert [(entry["rev"], entry["why_it_was_good"]) for entry in running.entries()] == [(1, WHY)]


def test_one_bad_flag_stops_them_all_and_names_its_cause(running):
    _, (first, second) = session_with(running)
    other, _ = session_with(running, calls=1, days_ago=1)
    before = running.store.read_bytes(), running.sidecar.read_bytes(), waiting(running)
    cases = [
        (["--edit", second, "summary=Stopped a retry of the Stripe call"], 1, "“Stripe”"),
        (["--edit", second, "summary=Changed src/pay.py"], 1, "“src/pay.py”"),
        (["--edit", second, "date=2020-01-01"], 2, "cannot be edited"),
        (["--edit", second, "category=genius"], 2, "not a category"),
        (["--edit", second], 2, "FIELD=VALUE"),
        (["--keep", first], 2, "both dropped and kept"),
        (["--keep", "zzzz"], 2, "no moment"),
        (["--keep", "2"], 2, "at least 4"),
        ([other.id], 2, "another session"),
        (["--top", "3"], 2, "name the session"),
        (["--repo", "no/such", "plain"], 1, "no kept capture"),
    ]

    for flags, status, cause in cases:
        assert cause in running.run("review", "--drop", first, "--finish", *flags, check=status).stderr

    assert (running.store.read_bytes(), running.sidecar.read_bytes(), waiting(running)) == before
    assert "Stripe" not in (running.state / "daemon.log").read_text()


def test_finishing_says_what_became_of_the_undecided_and_closes_the_window(running):
    session, (live, candidate) = session_with(running, calls=1, doubts=1)

    said = running.run("review", "--finish", check=0).stdout

    assert "1 entry stays in the store, and 1 undecided item is discarded" in said
    assert (stored(running), waiting(running)) == ([live], [])
    assert "nothing was left to decide" in running.run("review", session.id, "--finish", check=0).stdout
    for flags in (["--drop", live], ["--keep", live], ["--edit", live, f"summary={SUMMARY}"]):
        assert "review was finished" in running.run("review", *flags, check=1).stderr
    assert "left undecided" in running.run("review", "--keep", candidate, check=1).stderr
    session.say(GOOD_CALLS[2], agent=PROPOSAL)
    running.caught_up()
    assert len(waiting(running)) == 1


def test_an_unworded_capture_can_be_worded_once_after_its_review_is_finished(running):
    _, (id,) = session_with(running, calls=0, doubts=1)
    running.run("review", "--keep", id, "--finish", check=0)
    wording = ("--edit", id, f"summary={SUMMARY}", f"why={WHY}")
    running.run("review", *wording, "category=bug-catch", check=1)

    running.run("review", *wording, check=0)

    assert [(entry["summary"], entry["why_it_was_good"]) for entry in running.entries()] == [(SUMMARY, WHY)]
    for then in (lambda home: None, rebuild):
        then(running)
        for flags in (wording, ("--drop", id)):
            assert "review was finished" in running.run("review", *flags, check=1).stderr


def test_finishing_leaves_the_line_of_a_machine_that_kept_the_same_turn(running):
    session, (id,) = session_with(running, calls=1, days_ago=1)
    theirs = {"v": 1, "id": id, "rev": 1, "category": "bug-catch", "summary": SUMMARY, "why_it_was_good": WHY}
    running.store.write_text(json.dumps(theirs) + "\n")
    assert running.call("review", session=session.id)["items"][0]["summary"] == SUMMARY

    running.run("review", session.id, "--finish", check=0)

    assert "outside the review window" in running.run("review", "--drop", id, check=1).stderr
    assert (running.entries(), waiting(running)) == ([theirs], [])


def test_a_finish_after_dropping_the_last_item_does_not_fall_on_another_session(running):
    _, older = session_with(running, days_ago=2)
    _, (only,) = session_with(running, calls=1, days_ago=1)

    running.run("review", "--drop", only, check=0)
    running.run("review", "--finish", check=0)

    assert waiting(running) == older


@pytest.mark.parametrize("first", ["bare", "by name", "with an id", "after a decision"])
def test_a_repeated_finish_does_not_go_on_to_another_session(running, first):
    older, (old,) = session_with(running, calls=1, days_ago=2)
    latest, (new,) = session_with(running, calls=1, days_ago=1)
    if first == "after a decision":
        running.run("review", "--keep", old, check=0)
    flags = {"by name": [latest.id], "with an id": ["--keep", new]}.get(first, [])
    running.run("review", *flags, "--finish", check=0)
    session, left = (latest, new) if first == "after a decision" else (older, old)

    for flags in ([], ["--keep-confirmed"]):
        assert f"goodcall review {session.id} --finish" in running.run("review", *flags, "--finish", check=1).stderr

    assert waiting(running) == [left]
    running.run("review", session.id, "--finish", check=0)
    assert "Nothing awaits review" in running.run("review", "--finish", check=0).stdout


def test_a_finish_takes_the_latest_session_of_each_folder_and_then_a_newer_one(running):
    shop, blog = (running.repo(name, f"git@example.com:acme/{name}.git") for name in ("shop", "blog"))
    sessions = {folder: session_with(running, calls=1, cwd=folder)[0].id for folder in (blog, shop)}

    def finished_in(folder):
        return running.json("review", "--finish", cwd=folder)[0]["finished"]["sessions"]

    assert finished_in(shop) == [sessions[shop]]
    running.run("review", "--finish", cwd=shop, check=1)
    assert finished_in(blog) == [sessions[blog]]
    newer, _ = session_with(running, calls=1, cwd=blog)
    assert finished_in(blog) == [newer.id]


def test_finishing_what_was_seen_leaves_a_newer_capture_open(running):
    session, seen = session_with(running, calls=1)
    session.say(GOOD_CALLS[2], agent=PROPOSAL)
    running.caught_up()

    running.call("review", session=session.id, only=seen, finish=True)

    assert waiting(running) == stored(running)[1:] != []


def test_decisions_survive_a_rebuilt_database(running):
    finished, (closed,) = session_with(running, calls=1)
    running.call("review", session=finished.id, finish=True)
    session, (kept, undecided, promoted) = session_with(running, doubts=1, days_ago=1)
    running.call("review", keep=[kept], promote=[promoted])
    before = running.store.read_bytes(), running.call("review", session=session.id)["items"]

    rebuild(running)

    assert (running.store.read_bytes(), running.call("review", session=session.id)["items"]) == before
    assert waiting(running) == [undecided]
    assert running.request("review", drop=[closed])["error"]["code"] == "refused"


def test_another_machines_entry_is_outside_the_window(running):
    running.store.write_text('{"v": 1, "id": "abcdef0123", "rev": 1, "summary": "Theirs"}\n')

    assert "outside the review window" in running.run("review", "--drop", "abcdef", check=1).stderr
    assert len(running.entries()) == 1


@pytest.mark.parametrize("command", ["review", "sweep", "queue"])
def test_escapes_in_a_transcript_do_not_reach_the_terminal(running, command):
    Session(running).say(f"{GOOD_CALL} \x1b]0;owned\x07\x1b[2J", agent=PROPOSAL)
    running.caught_up()

    output = running.run(command, check=0).stdout

    assert waiting(running)[0][:8] in output
    assert "\x1b" not in output and "\x07" not in output
