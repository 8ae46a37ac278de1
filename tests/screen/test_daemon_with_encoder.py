"""The daemon with the detector that users get, on turns that only its trained score can capture."""

from goodcall.capture.screen.features import plain
from goodcall.capture.screen.frames import plain_reasoning
from tests.support.sessions import CHORE, PROPOSAL, Session

UNFRAMED = (
    "Hmm, I'm not sure a retry loop is right here. If the first request went through and only the response got lost, "
    "we would bill the customer a second time. Could we look the payment up by its key before sending it again?"
)


def test_a_turn_that_fits_no_frame_is_captured_by_its_score(with_encoder):
    home = with_encoder
    assert plain_reasoning(plain(UNFRAMED)) is None
    home.start()

    Session(home).say(CHORE).say(UNFRAMED, agent=PROPOSAL).say("thanks, now run the tests and show me the output")

    assert home.caught_up()["detector"] == "encoder"
    assert [(capture["user_verbatim"], capture["source"]) for capture in home.captures()] == [(UNFRAMED, "live")]
    assert home.entries() == []  # the writer refuses it, so it stays private
    assert [(item["state"], item["summary"]) for item in home.json("queue")] == [("live", None)]
