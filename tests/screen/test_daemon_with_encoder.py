"""The daemon with the detector that users get, on turns that only its trained score can capture."""

import time
from pathlib import Path

import pytest

from goodcall.capture.screen.features import normalized
from goodcall.capture.screen.frames import plain_reasoning
from tests.support.home import wait_for
from tests.support.sessions import CHORE, GOOD_CALL, PROPOSAL, Session

UNFRAMED = (
    "Hmm, I'm not sure a retry loop is right here. If the first request went through and only the response got lost, "
    "we would bill the customer a second time. Could we look the payment up by its key before sending it again?"
)
DOUBT = "we should keep the ids opaque, clients may start to parse them"
CONCESSION = "You're right, good point. I'll change that."


def test_a_turn_that_fits_no_frame_is_captured_by_its_score(with_encoder):
    home = with_encoder
    assert plain_reasoning(normalized(UNFRAMED)) is None
    home.start()

    Session(home).say(CHORE).say(UNFRAMED, agent=PROPOSAL).say("thanks, now run the tests", agent=CONCESSION)

    assert home.caught_up()["detector"] == "encoder"
    assert [(capture["user_verbatim"], capture["source"]) for capture in home.captures()] == [(UNFRAMED, "live")]
    assert home.entries() == []  # the writer refuses it, so it stays private
    assert [(item["state"], item["summary"]) for item in home.json("queue")] == [("live", None)]


def reply(session, words):
    session.write(session.record("assistant", [{"type": "text", "text": words}]))


def listed(home):
    """The queue, as `scan` would put it: each turn's verdict by its opening words."""
    verdicts = {"live": "capture", "swept": "capture", "candidate": "review"}
    return sorted((item["session"], item["excerpt"], verdicts[item["state"]]) for item in home.json("queue"))


def scanned(home):
    rows = home.json("scan", home.path / ".claude")
    return sorted((row["session"], row["text"][:200], row["verdict"]) for row in rows)


def test_a_later_reply_raises_a_verdict_to_what_it_would_have_been_at_once(with_encoder):
    home = with_encoder
    home.start()
    conceded, ignored = (Session(home).say(DOUBT, agent=PROPOSAL) for _ in range(2))
    home.caught_up()
    assert [item["state"] for item in home.json("queue")] == ["candidate"] * 2

    reply(conceded, CONCESSION)
    reply(ignored, "Running the tests now.")
    home.caught_up()

    assert [(capture["session"]["id"], capture["source"]) for capture in home.captures()] == [(conceded.id, "live")]
    assert home.call("take_notices", session=conceded.id) == [f"📌 Captured judgment (private): {DOUBT}"]
    assert listed(home) == scanned(home)


@pytest.mark.unforked
def test_much_history_gets_the_verdicts_of_a_scan_from_processes_of_low_priority(with_encoder):
    home = with_encoder
    home.env["GOODCALL_REVIEW__HISTORY_LIMIT"] = "1000"
    texts = [line for name in ("confirmed", "none") for line in made_up(name)[:90]]
    for start in range(6):
        session = Session(home, days_ago=start + 1)
        for number, text in enumerate(texts[start::6]):
            reply(session.say(text), CONCESSION if number % 3 else "Done.")
        session.say(GOOD_CALL).say(f"{GOOD_CALL}!").say(f"{GOOD_CALL}. And then {DOUBT}")
        session.say("don't use a regex there").say("because the nightly job locks that table")
    home.start()
    catch_up_at_low_priority(home)
    priorities = {child.nice() for child in home.children()}
    for session in {item["session"] for item in home.json("queue")}:
        home.call("end_session", session=session)

    assert max(priorities) >= 10
    assert listed(home) == scanned(home)
    assert {verdict for *_, verdict in listed(home)} == {"capture", "review"}


def catch_up_at_low_priority(home):
    """On a busy machine that takes any length of time, so this waits for as long as the children keep working."""

    def progress():
        times = [child.cpu_times().user for child in home.children()]
        return home.call("status")["caught_up"], sum(times)

    while not (before := progress())[0]:
        time.sleep(0.2)
        wait_for(lambda before=before: progress() != before, what="the screening to go on")


def made_up(name):
    lines = (Path(__file__).parents[2] / f"training/examples/{name}.txt").read_text("utf8").splitlines()
    return [line for line in lines if line[:1].isalpha()]
