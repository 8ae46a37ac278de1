"""Reviewing a day, a week or all that waits, and what is said of it elsewhere."""

from tests.review.reviews import ids_in, one_episode, waiting
from tests.support.sessions import CHORE, GOOD_CALL, GOOD_CALLS, PROPOSAL, Session, stamp

REPLY = "Understood, I left it out."


def history(home, *ages, cwd=None):
    """A session with one good call for each age in days. Returns their ids in that order."""
    sessions = [
        Session(home, cwd, days_ago=age).say(call, agent=PROPOSAL).say(CHORE, agent=REPLY)
        for age, call in zip(ages, GOOD_CALLS, strict=False)
    ]
    home.caught_up()
    return [home.call("review", session=session.id)["items"][0]["id"] for session in sessions]


def listed(home, *flags):
    return ids_in(home.json("review", *flags)[0]["items"])


def test_a_period_takes_its_own_moments_from_every_session(running):
    today, this_week, older = history(running, 0.5, 3, 20)

    assert listed(running, "--day") == [today]
    assert set(listed(running, "--week")) == {today, this_week}
    assert listed(running, "--until", stamp(10)[:10]) == [older]
    assert listed(running, "--during", stamp(3)[:10]) == [this_week]
    assert listed(running, "--all") == listed(running, "--top", "3")
    assert "\nbest 3 · " in running.run("review", "--top", "3", check=0).stdout
    assert "\nall that waits · " in running.run("review", "--top", "10", check=0).stdout
    assert "2 more items wait in 2 other sessions" in running.run("review", check=0).stdout
    assert "Nothing awaits review until 2001-12-31." in running.run("review", "--until", "2001", check=0).stdout
    assert "ends before" in running.run("review", "--since", "2025", "--until", "2024", check=2).stderr
    assert "either a period or a session" in running.run("review", "--week", "abc", check=2).stderr

    running.run("review", "--week", "--keep", today, "--finish", check=0)
    assert (ids_in(running.captures()), waiting(running)) == ([today], [older])


def test_a_backlog_is_finished_in_one_step_with_the_history_that_was_held_back(running):
    running.shared_config.write_text("[review]\nhistory_limit = 2\n")
    history(running, 1, 2, 3, 4)
    ranked = listed(running, "--all")
    assert (len(ranked), len(waiting(running))) == (4, 2)

    running.run("review", "--all", "--keep-best", "2", check=0)
    said = running.run("review", "--all", "--keep-best", "2", "--finish", check=0).stdout

    assert "2 entries stay in the store, and 2 undecided items are discarded" in said
    assert (set(ids_in(running.captures())), waiting(running)) == (set(ranked[:2]), [])


def test_new_is_what_was_found_after_the_last_finished_review(running):
    reviewed, passed_over = history(running, 1, 2)
    assert "2 calls to review." in running.run(check=0).stdout
    running.run("review", "--keep", reviewed, "--finish", check=0)
    assert listed(running, "--new") == []

    Session(running).say(GOOD_CALLS[2], agent=PROPOSAL)
    running.caught_up()

    (new,) = running.json("review", "--new")[0]["items"]
    assert new["user_words"] == GOOD_CALLS[2]
    assert set(listed(running, "--all")) == {new["id"], passed_over}
    overview = running.run(check=0).stdout
    assert all(text in overview for text in ("1 call to review since", new["title"], "1 older item", "review --new"))


def test_a_bare_goodcall_is_never_an_error(home):
    assert "goodcall setup" in home.run(check=0).stdout
    home.setup()
    assert "goodcall start" in home.run(check=0).stdout
    home.start()
    assert "Nothing has been found yet" in home.run(check=0).stdout
    home.shared_config.write_text("skip_repos = [")
    assert "goodcall doctor" in home.run(check=0).stdout


def test_an_agent_reviews_across_the_sessions_that_it_may_see(running):
    running.shared_config.write_text('offline_repos = ["acme/secret"]\n')
    running.run("integrate", "claude", "--yes", check=0)
    secret = Session(running, running.repo("secret", "git@example.com:acme/secret.git"), days_ago=1)
    secret.say("Don't drop the zebrafish table, because payroll still reads it.")
    first, second = history(running, 1, 2)
    (hidden,) = set(waiting(running)) - {first, second}

    for flags in (["--top", "5"], ["--all"], ["--keep", first], ["--all", "--keep-confirmed", "--finish"]):
        said = running.run("relay", "claude", "review", *flags, "--json", check=0).stdout
        assert first in said and hidden not in said and secret.id not in said
    assert "may not be shown" in running.run("relay", "claude", "review", "--all", "--keep", hidden, check=1).stderr
    assert (set(ids_in(running.captures())), waiting(running)) == ({first, second}, [hidden])


def test_title_and_outcome_are_shown_wherever_a_moment_is(running):
    (id,) = history(running, 1)
    (item,) = running.json("queue")
    assert (item["title"].casefold(), item["outcome"]["reply"]) == (GOOD_CALL.casefold(), REPLY)
    assert item["title"] in running.run("queue", check=0).stdout
    pages = [running.run("review", "--all", check=0).stdout]

    running.run("review", "--keep", id, check=0)

    pages += [running.run(*command, check=0).stdout for command in (["log"], ["show", id])]
    assert all(item["title"] in page and REPLY in page for page in pages)
    assert running.json("log")[0]["private"]["title"] == item["title"]


def test_an_episode_is_shown_once_and_has_a_line_of_json_for_each_turn(running):
    one_episode(running)
    first, second = running.json("queue")
    assert first["episode"] == second["episode"]
    assert [running.run(*command, check=0).stdout.count("↳") for command in (["queue"], ["review"])] == [1, 1]

    running.run("review", "--keep", first["id"], "--keep", second["id"], check=0)

    assert f"↳ {second['id'][:8]}  {second['title'][:40]}" in running.run("log", check=0).stdout
    assert len(running.json("log")) == 2
    assert second["title"][:40] in running.run("show", first["id"], check=0).stdout
