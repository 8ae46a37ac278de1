"""What came of a call, as `log` and `show` give it."""

import uuid
from contextlib import closing

from goodcall import clock
from goodcall.config import LiveConfig
from goodcall.locations import locate
from goodcall.server.recovery import open_workspace
from goodcall.server.upkeep import daily_upkeep
from tests.support.home import wait_for
from tests.support.sessions import GOOD_CALL, PROPOSAL, Session

REPLY = "You're right, a second attempt could charge twice."
SUBJECT = "Call the payment gateway once"
URL = "https://github.com/acme/shop/pull/7"
TOKEN = "ghp_" + "k3Zq8Lm2Xv7Rt5Yw9Bn4Cd6Fg1Hj0PsAeUoI"


def use(session, tool, output="", **arguments):
    id = str(uuid.uuid4())
    session.write(session.record("assistant", [{"type": "tool_use", "id": id, "name": tool, "input": arguments}]))
    session.write(session.record("user", [{"type": "tool_result", "tool_use_id": id, "content": output}]))


def commit(session, subject, hash, flags=""):
    use(session, "Bash", f"[main {hash}] {subject}\n 1 file changed", command=f'git commit {flags} -am "{subject}"')


def answered_call(home):
    session = Session(home).say(GOOD_CALL, PROPOSAL)
    session.write(session.record("assistant", [{"type": "text", "text": REPLY}]))
    use(session, "Edit", file_path="/w/pay.py")
    return session


def outcome(home):
    home.caught_up()
    [entry] = [entry for entry in home.json("log") if entry["private"]["user_verbatim"] == GOOD_CALL]
    assert home.json("show", entry["id"])[0]["private"]["outcome"] == entry["private"]["outcome"]
    return entry["private"]["outcome"]


def test_an_outcome_grows_with_the_session_and_outlives_its_transcript_and_the_database(running):
    session = answered_call(running)
    assert outcome(running) == {"reply": REPLY, "commits": [], "pull_requests": []}

    commit(session.say("ok, commit that"), "wip", "1111111")
    assert outcome(running)["commits"] == [{"hash": "1111111", "subject": "wip"}]

    running.restart()
    use(session.say("open a PR"), "Bash", URL, command='gh pr create --title "wip"')
    commit(session.say("tidy the history before anyone reads it"), SUBJECT, "2222222", "--amend")
    use(session, "Bash", URL, command=f'gh pr edit 7 --title "Stop using {TOKEN}"')
    use(session.say("now add a dark theme to the settings page"), "Edit", file_path="/w/theme.css")
    commit(session, "Add a dark theme", "3333333")
    whole = outcome(running)
    assert whole["commits"] == [{"hash": "2222222", "subject": SUBJECT}]
    assert [(it["url"], it["title"][:21]) for it in whole["pull_requests"]] == [(URL, "Stop using [REDACTED-")]
    assert running.files_holding(TOKEN) == []
    assert SUBJECT not in running.store.read_text()

    session.file.unlink()
    running.stop()
    (running.state / "index-backup.db").write_bytes((running.state / "state.db").read_bytes())
    (running.state / "state.db").unlink()
    running.start()
    assert outcome(running) == whole


def after_retention(home, monkeypatch):
    """A kept call with an outcome, whose transcript is gone and whose neighbour has expired."""
    session = Session(home, days_ago=500).say("Hello there.").say(GOOD_CALL, PROPOSAL)
    session.write(session.record("assistant", [{"type": "text", "text": REPLY}]))
    use(session, "Edit", file_path="/w/pay.py")
    commit(session, SUBJECT, "1111111")
    home.setup()
    home.start()
    home.caught_up()
    home.run("review", "--keep", home.json("queue")[0]["id"], check=0)
    home.stop()
    session.file.unlink()
    monkeypatch.setenv("HOME", str(home.path))
    space = open_workspace(locate(), LiveConfig(locate()))
    with closing(space.db):
        space.db.set_fact("last_upkeep", clock.ago(days=2))
        daily_upkeep(space)
    home.start()
    assert home.caught_up()["counts"]["turns"] == 1


def test_an_outcome_and_its_title_last_as_long_as_the_sidecar_line(home, monkeypatch):
    after_retention(home, monkeypatch)
    before = home.json("log")[0]["private"]
    assert (before["outcome"]["reply"], before["outcome"]["commits"][0]["subject"]) == (REPLY, SUBJECT)

    home.stop()
    for file in home.state.glob("*.db*"):
        file.unlink()
    home.start()

    assert (outcome(home), home.json("log")[0]["private"]["title"]) == (before["outcome"], before["title"])
    home.run("repos", "skip", "~/code/shop", check=0)
    wait_for(lambda: not (home.files_holding(SUBJECT) or home.files_holding(REPLY)), what="the outcome to go")


def test_what_the_agent_commits_during_a_pause_is_no_outcome(running):
    session = answered_call(running)
    running.caught_up()
    running.run("pause", check=0)
    commit(session, "Charge Quokka Ltd once", "1111111")
    running.run("resume", check=0)

    assert outcome(running)["commits"] == []
    assert running.files_holding("Quokka") == []


def test_forget_removes_the_outcome_and_it_does_not_return(running):
    session = answered_call(running)
    commit(session, SUBJECT, "1111111")
    assert outcome(running)["commits"]
    running.run("forget", running.json("log")[0]["id"], "--yes", check=0)
    session.say("Don't cache the response, because the prices change every minute.")
    running.caught_up()

    assert running.files_holding(SUBJECT) == running.files_holding("second attempt") == []


def test_turns_about_one_decision_share_an_episode(running):
    again = "don't wrap the Stripe call in a retry either, because it isn't idempotent and we'd charge twice"
    other = "Don't delete the old column, because the report still reads it."
    Session(running).say(GOOD_CALL, PROPOSAL).say(again, "I'll retry further up.").say(other, "I'll drop the column.")
    running.caught_up()

    first, second, third = sorted(running.json("queue"), key=lambda item: item["ts"])
    assert [item["episode"] for item in (first, second, third)] == [first["id"], first["id"], third["id"]]
    assert running.json("show", first["id"])[0]["episode"] == first["id"]
