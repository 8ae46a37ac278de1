"""A PIN, a password or a phone number that the user typed reaches neither the main store nor a card."""

from tests.support.sessions import Session


def test_no_pin_password_or_phone_number_is_shareable(running):
    opened = running.repo("open", "git@example.com:acme/open.git")
    running.run("repos", "plain", "acme/open", check=0)
    Session(running).say("Don't use the pin 4821 for the door, because everyone knows it.")
    Session(running).say("Don't hardcode the password sunshine, because it would leak in the logs.")
    Session(running, cwd=opened).say("Don't hardcode Tr0ub4dor9x, because it would leak in the logs.")
    for days in (3, 4, 5):
        Session(running, days_ago=days).say("Always run the tests before you commit, or call me on 415 555 0142.")
    running.caught_up()
    running.run("audit", "style", "all", "--all-projects", "--disposition", "cancel", check=0)

    cards = "".join(card.read_text("utf-8") for card in running.path.glob(".agents-local/knowledge/**/card-*"))
    prose = [entry[field] for entry in running.entries() for field in ("summary", "why_it_was_good")]
    assert "run the tests" in cards.lower()
    assert len(running.captures()) >= 1
    assert [
        it for it in ("pin 4821", "sunshine", "Tr0ub4dor9x", "415 555", "555 0142") if it in f"{prose} {cards}"
    ] == []
