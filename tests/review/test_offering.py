"""What is offered for review, and in which order: sweeping, marking, grouping, limits and expiry."""

import sqlite3
import sys

from tests.review.reviews import CONCESSION, DOUBTS, ids_in, rebuild, session_with, waiting
from tests.support.home import wait_for
from tests.support.sessions import CHORE, GOOD_CALL, PROPOSAL, Session, stamp

REASON = "because the nightly job locks that table"
NEVER_SCREENING_DAEMON = """
import sys
from goodcall.client.main import main
from goodcall.capture.screening import Screening

Screening.screen_history = lambda *_, **__: False
sys.argv[1:] = ["run"]
sys.exit(main())
"""


def test_a_sweep_with_nothing_to_find_says_so(running):
    Session(running).say(CHORE).say("thanks, looks good to me", agent="You're right, done.")

    assert running.run("sweep", check=0).stdout == "No judgment evidence to capture this session\n"


def test_a_sweep_does_not_call_a_damaged_session_empty(running):
    Session(running).say(CHORE).write(b"{broken\n")

    assert ".jsonl:2: " in running.run("sweep", check=3).stderr


def test_sweeping_again_doubles_nothing_and_writes_nothing(running):
    session, ids = session_with(running, doubts=1)
    before = running.sidecar.read_bytes()

    (reply,) = running.json("sweep", session.id[:8])

    assert ids_in(reply["items"]) == waiting(running) == ids
    assert running.sidecar.read_bytes() == before


def test_a_reason_given_in_the_next_turn_is_shown_with_its_decision(running):
    Session(running).say(DOUBTS[1], agent=PROPOSAL).say(REASON, agent="Why not?")

    item = running.call("sweep")["items"][0]

    assert (item["user_words"], item["later_reason"]) == (DOUBTS[1], REASON)


def test_a_session_is_swept_when_it_goes_quiet_or_its_host_ends_it(home):
    home.env["GOODCALL_CAPTURE__SESSION_QUIET_MINUTES"] = "0.01"
    Session(home, days_ago=1).say(DOUBTS[0]).say(CHORE, agent=CONCESSION)
    home.setup()
    home.start()
    wait_for(lambda: waiting(home))
    del home.env["GOODCALL_CAPTURE__SESSION_QUIET_MINUTES"]
    home.restart()
    session = Session(home).say(DOUBTS[1]).say(CHORE, agent=CONCESSION)
    home.caught_up()

    assert home.call("end_session", session=session.id)["ended"]
    assert len(waiting(home)) == 2
    assert not home.call("end_session", session="unheard-of")["ended"]


def test_mark_captures_a_missed_turn_even_after_a_drop(running):
    Session(running).say("call the new column settled").say(CHORE).say("run goodcall mark new column")

    (item,) = running.json("mark", "New", "column", "--category", "domain-insight")
    assert "captured already" in running.run("mark", "new column", check=1).stderr
    running.call("review", drop=[item["id"]])
    running.run("mark", "new column", "--category", "bug-catch", check=0)
    running.run("mark", check=0)
    rebuild(running)

    first, second = running.captures()
    assert (first["user_verbatim"], first["category"]) == ("call the new column settled", "bug-catch")
    assert second["user_verbatim"] == CHORE
    assert ids_in(running.call("review")["items"]) == [first["id"], second["id"]]
    assert "no turn" in running.run("mark", "never said", check=1).stderr


def test_review_opens_this_folders_latest_session(running):
    shop = running.repo("shop", "git@github.com:acme/shop.git")
    (shop / "src").mkdir()
    session_with(running, calls=1, cwd=shop, days_ago=5)
    here, _ = session_with(running, calls=1, cwd=shop, days_ago=3)
    latest, _ = session_with(running, calls=1, cwd=running.path / "code/blog", days_ago=1)

    for command in ("review", "sweep"):
        assert running.json(command, cwd=shop / "src")[0]["session"] == here.id
        assert running.json(command)[0]["session"] == latest.id


def test_turns_about_one_decision_make_one_entry(running):
    session = Session(running, days_ago=1).say(GOOD_CALL)
    session.say("Don't cache the invoice totals, because the invoice totals change every minute.")
    session.say("Don't cache invoice totals anywhere, because totals change with every invoice line.")

    alone, leader, repeat = running.call("sweep")["items"]
    assert (alone["follows"], leader["follows"], repeat["follows"]) == (None, None, leader["id"])
    running.call("review", keep_confirmed=True, finish=True)

    assert ids_in(running.captures()) == [alone["id"], leader["id"]]


def test_distinct_decisions_on_one_subject_are_an_episode_and_make_an_entry_each(running):
    session = Session(running, days_ago=1)
    session.say("Don't cache the monthly invoice totals, because the prices change every minute.")
    session.say("Don't email the monthly invoice totals to customers, because auditors must approve them first.")

    first, second = running.call("sweep")["items"]
    assert (first["episode"], first["follows"], second["follows"]) == (second["episode"], None, None)
    running.call("review", keep_confirmed=True, finish=True)

    assert set(ids_in(running.captures())) == {first["id"], second["id"]}


def test_history_is_offered_best_first_and_more_as_it_is_reviewed(running):
    _, (live,) = session_with(running, calls=1)
    _, (first, candidate) = session_with(running, calls=1, doubts=1, days_ago=2)
    _, (second,) = session_with(running, calls=1, days_ago=1)
    assert set(ids_in(running.json("review", "--top", "3")[0]["items"])) == {live, first, second}
    running.shared_config.write_text("[review]\nhistory_limit = 2\n")

    assert set(waiting(running)) == {live, first, second}
    assert running.call("status")["queue"] == {"live": 1, "swept": 2, "candidate": 0}
    assert "1 more from your history" in running.run("queue", check=0).stdout
    running.call("review", keep=[first])

    assert set(waiting(running)) == {live, second, candidate}
    assert running.call("status")["queue"] == {"live": 1, "swept": 1, "candidate": 1}


def test_an_empty_queue_says_when_transcripts_are_still_unread(running):
    running.caught_up()
    assert "still being read" not in running.run("queue", check=0).stdout + running.run("review", check=0).stdout
    running.stop()
    Session(running, days_ago=1).say(GOOD_CALL)
    running.start([sys.executable, "-c", NEVER_SCREENING_DAEMON])

    for command in ("queue", "review"):
        assert "still being read" in running.run(command, check=0).stdout


def test_old_candidates_expire_and_confirmed_moments_do_not(running):
    session, (confirmed, _) = session_with(running, calls=1, doubts=1, days_ago=50)
    running.stop()
    with sqlite3.connect(running.state / "state.db") as database:
        database.execute("UPDATE moments SET found_at = ?", (stamp(days_ago=31),))
    database.close()
    running.start()

    assert waiting(running) == ids_in(running.call("review", session=session.id)["items"]) == [confirmed]
    assert running.call("status")["queue"]["candidate"] == 0
