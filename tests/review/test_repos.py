"""The unknown-repo question, and `goodcall repos`."""

import tomllib

import pytest

from tests.review.reviews import SUMMARY, change_entry, rebuild, session_with, stored, waiting
from tests.support.sessions import GOOD_CALL, Session

NAMED = "summary=Stopped a retry of the Stripe call"


@pytest.fixture
def shop(running):
    running.shared_config.write_text("# mine\nnever_mention = []  # none yet\n")
    return running.repo("shop", "git@github.com:acme/shop.git")


def rules(home):
    return tomllib.loads(home.shared_config.read_text())


def test_promoting_to_plain_covers_one_session_and_its_later_edits(running, shop):
    session, (id,) = session_with(running, calls=1, cwd=shop)
    asked = "⚠ 1 capture from acme/shop — no rule. Promote to plain, add to anonymize, add to skip, or leave as-is?"
    assert asked in running.run("review", check=0).stdout
    running.run("review", "--edit", id, NAMED, check=1)

    running.run("review", session.id, "--repo", "acme/shop", "plain", check=0)
    (entry,) = running.entries()
    assert (entry["anonymized"], entry["repo"], entry["rev"]) == (False, "acme/shop", 2)
    rebuild(running)
    assert asked not in running.run("review", "--edit", id, NAMED, check=0).stdout
    session_with(running, calls=1, cwd=shop)

    assert [(entry["anonymized"], "Stripe" in entry["summary"]) for entry in running.entries()] == [
        (False, True),
        (True, False),
    ]
    assert "plain_repos" not in rules(running)


def test_promoting_to_plain_keeps_words_that_were_edited_elsewhere(running, shop):
    session, _ = session_with(running, calls=1, cwd=shop)
    change_entry(running, rev=2, summary=SUMMARY)

    running.run("review", session.id, "--repo", "acme/shop", "plain", check=0)

    assert [(entry["summary"], entry["anonymized"], entry["rev"]) for entry in running.entries()] == [
        (SUMMARY, False, 3)
    ]


def test_the_answer_leave_is_not_met_with_the_same_question(running, shop):
    session_with(running, calls=1, cwd=shop)

    assert running.run("review", "--repo", "acme/shop", "leave", check=0).stdout == "Nothing changed.\n"


@pytest.mark.parametrize(
    "command", [("repos", "skip"), ("model", "use", "openai", "--url", "http://localhost", "--name")]
)
def test_a_setting_that_is_not_utf8_is_refused(home, command):
    home.setup()

    assert "must be UTF-8 text" in home.run(*command, "acme/\udcff", check=2).stderr


def test_keeping_and_promoting_to_plain_go_in_one_request(running, shop):
    _, (id, _) = session_with(running, cwd=shop, days_ago=1)

    running.call("review", keep=[id], repos={"acme/shop": "plain"}, finish=True)

    assert [(entry["id"], entry["anonymized"]) for entry in running.entries()] == [(id, False)]


@pytest.mark.parametrize(("answer", "listed"), [("anonymize", ["acme/shop"]), ("leave", None)])
def test_anonymize_and_leave_change_no_entry(running, shop, answer, listed):
    session_with(running, cwd=shop)
    before = running.store.read_bytes()

    running.run("review", "--repo", "acme/shop", answer, "--finish", check=0)

    assert running.store.read_bytes() == before
    assert rules(running).get("anonymize") == listed
    assert running.shared_config.read_text().startswith("# mine\nnever_mention = []  # none yet\n")


def test_skip_deletes_this_sessions_entries_and_the_indexed_turns_and_points_to_the_older(running, shop):
    older = Session(running, cwd=shop).say(GOOD_CALL)
    running.caught_up()
    (kept,) = running.call("review", session=older.id, finish=True)["finished"]["entries"]
    session, _ = session_with(running, cwd=shop, doubts=1)

    said = running.run("review", session.id, "--repo", "acme/shop", "skip", check=0).stdout

    assert "1 older entry from it stays in the stores. To erase: goodcall forget --repo acme/shop" in said
    assert (stored(running), waiting(running), rules(running)["skip_repos"]) == ([kept], [], ["acme/shop"])
    assert running.call("status")["counts"]["turns"] == 0
    assert running.files_holding("leave the migration out") == []


def test_a_rule_made_since_the_sweep_applies_to_what_is_kept(running, shop):
    running.run("repos", "plain", "acme/shop", check=0)
    _, (id,) = session_with(running, calls=1, cwd=shop, days_ago=1)
    running.run("repos", "anonymize", "acme/shop", check=0)

    running.call("review", keep=[id])

    assert running.entries()[0]["anonymized"]
    assert "Stripe" not in running.store.read_text()


def test_repos_lists_and_sets_rules(running, shop):
    session_with(running, cwd=shop)
    session_with(running, calls=1, cwd=running.path / "notes", days_ago=1)
    running.local_config.write_text('anonymize = ["https://github.com/Acme/shop.git"]  # local\n')

    running.run("repos", "plain", "shop", check=0)
    running.run("repos", "offline", "acme/shop", check=0)
    assert running.json("repos") == [
        {"name": "acme/shop", "rule": "plain", "offline": True, "sessions": 1, "entries": 2},
        {"name": "~/notes", "rule": None, "offline": False, "sessions": 1, "entries": 0},
    ]
    running.run("repos", "skip", "acme/*", check=0)

    assert "another rule covers it" in running.run("repos", "unset", "acme/shop", check=0).stdout
    assert rules(running) == {"never_mention": [], "plain_repos": [], "offline_repos": [], "skip_repos": ["acme/*"]}
    assert "# local" in running.local_config.read_text()
    assert "owner/repo" in running.run("repos", "skip", "nonsense", check=2).stderr


def test_a_repo_can_be_skipped_before_the_daemon_has_ever_run(home):
    shop = home.repo("shop", "git@github.com:acme/shop.git")
    Session(home, cwd=shop, days_ago=1).say(GOOD_CALL)
    assert "goodcall setup" in home.run("repos", "skip", "acme/shop", check=1).stderr
    home.setup()

    assert home.run("repos", "skip", "acme/shop", check=0).stdout == "acme/shop: skip\n"
    home.start()

    assert home.caught_up()["counts"]["turns"] == 0
