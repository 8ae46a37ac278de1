"""Sessions with something to review, whatever the screen's exact scores and the writer's exact words."""

import json

from tests.support.sessions import CHORE, GOOD_CALLS, PROPOSAL, Session

# The screen passes these over or doubts them; the agent's concession then makes candidates of them.
DOUBTS = ["don't use a regex there", "don't add the index yet"]
CONCESSION = "Good catch, I'll leave that alone."
SUMMARY = "Stopped a retry around a payment call"
WHY = "A second attempt could bill the customer again"


def session_with(home, calls=2, doubts=0, **options):
    """A swept session with that many confirmed moments and candidates, and their ids in that order."""
    session = Session(home, **options)
    for text in GOOD_CALLS[:calls]:
        session.say(text, agent=PROPOSAL)
    for text in DOUBTS[:doubts]:
        session.say(text, agent=PROPOSAL).say(CHORE, agent=CONCESSION)
    items = home.call("sweep", session=session.id)["items"]
    assert [item["state"] == "candidate" for item in items] == [False] * calls + [True] * doubts
    return session, [item["id"] for item in items]


def ids_in(records):
    return [record["id"] for record in records]


def waiting(home):
    return ids_in(home.call("queue"))


def stored(home):
    """The ids in the main store, which must be those in the sidecar."""
    assert sorted(ids_in(home.entries())) == sorted(ids_in(home.captures()))
    return ids_in(home.entries())


def rebuild(home):
    """Starts the daemon again without its database or the backup."""
    if home.daemon:
        home.stop()
    for file in home.state.iterdir():
        if file.is_file() and (file.read_bytes().startswith(b"SQLite format") or file.name.endswith(("-wal", "-shm"))):
            file.unlink()
    home.start()
    home.caught_up()


def change_entry(home, **fields):
    """Changes the store's only line, as another program would."""
    (entry,) = home.entries()
    home.store.write_text(json.dumps(entry | fields) + "\n")


def one_episode(home):
    """A swept session in which two confirmed moments are about one decision."""
    session = Session(home, days_ago=1)
    session.say("Don't cache the invoice totals, because the invoice totals change every minute.")
    session.say("Don't cache invoice totals anywhere, because totals change with every invoice line.")
    home.caught_up()
    return session
