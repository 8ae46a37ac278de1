"""Which rule applies where, and what the daemon does about it."""

import shutil

import pytest

from goodcall.privacy.places import Place, Places
from goodcall.privacy.repo_rules import policy_for
from goodcall.settings import Settings
from tests.support.home import wait_for
from tests.support.sessions import CHORE, GOOD_CALL, GOOD_CALLS, Session

SHOP = Place("/work/shop/src", "/work/shop", "/work/shop", ("Acme/Shop",))


@pytest.mark.parametrize(
    "rule",
    [
        "acme/shop",
        "ACME/SHOP",
        "acme/*",
        "https://github.com/acme/shop",
        "https://github.com/acme/shop.git/",
        "https://github.com/acme/shop/tree/main",
        "https://github.com/acme",
        "git@github.com:acme/shop.git",
        "ssh://git@github.com:22/acme/shop.git",
        "github.com/acme/shop",
        "github.com/acme",
        "github.com/acme/shop/tree/main",
        " acme/shop.git ",
        "acme / shop",
        "git.example.com:2222/acme/shop",
        "git@git.example.com:2222/acme/shop.git",
        "/work/shop",
        "/Work/Shop/",
        "/work/*",
        "/work/shop/**",
        "**/shop",
        "<https://github.com/acme/shop>",
        '"acme/shop"',
        "@acme/shop",
        "https://github.com/orgs/acme/repositories",
        "file:///work/sho%70",
        "/work/shop/.git",
        "/work/shop/**/*",
    ],
)
def test_a_rule_matches_however_it_is_typed(rule):
    assert policy_for(SHOP, Settings(skip_repos=[rule])).skipped


@pytest.mark.parametrize("rule", ["acme/shop2", "acme/sho", "other/shop", "/work/sho", "/work/shop/docs", "/shop"])
def test_a_rule_leaves_its_neighbours_alone(rule):
    assert not policy_for(SHOP, Settings(skip_repos=[rule])).skipped


@pytest.mark.parametrize("rule", ["acme/shop acme/blog", "acme/shop,acme/blog", "shop", ""])
def test_a_rule_that_could_match_nothing_is_refused(rule):
    with pytest.raises(ValueError, match="should"):
        Settings(skip_repos=[rule])


def test_a_folder_rule_matches_either_spelling_of_an_accent():
    assert policy_for(Place("/work/cafe\u0301/src"), Settings(skip_repos=["/work/caf\u00e9"])).skipped


def test_a_folder_of_absurd_depth_is_placed_at_once():
    assert policy_for(Places().find("/work" + "/a" * 500_000), Settings(skip_repos=["/work"])).skipped


def test_skip_beats_anonymize_which_beats_plain():
    def rule(*keys):
        return policy_for(SHOP, Settings(**dict.fromkeys(keys, ("acme/shop",)))).rule

    assert rule("skip_repos", "anonymize", "plain_repos") == "skip"
    assert rule("anonymize", "plain_repos") == "anonymize"
    assert rule("plain_repos") == "plain"
    assert policy_for(SHOP, Settings()).anonymized


def test_a_turn_with_no_folder_is_offline_and_waits_only_while_protective_rules_exist():
    guarded, free = policy_for(Place(), Settings(skip_repos=["a/b"])), policy_for(Place(), Settings())

    assert (guarded.offline, guarded.needs_review, guarded.skipped) == (True, True, False)
    assert (free.offline, free.needs_review) == (False, False)


def test_a_worktree_belongs_to_its_repository_and_a_fork_to_its_upstream(home):
    repo, worktree = home.repo("shop", "git@example.com:me/shop.git"), home.path / "trees/fix"
    home.git("-C", repo, "remote", "add", "upstream", "https://example.com/acme/shop")
    home.git("-C", repo, "commit", "--allow-empty", "-m", "first")
    home.git("-C", repo, "worktree", "add", worktree)

    place = Places().find(str(worktree / "src"))

    assert (place.repo, place.project, place.checkout) == ("me/shop", str(repo), str(worktree))
    assert policy_for(place, Settings(skip_repos=["acme/shop"])).skipped
    assert policy_for(place, Settings(skip_repos=[str(repo)])).skipped
    assert policy_for(place, Settings(plain_repos=["acme/shop"])).anonymized


def test_rules_follow_each_records_own_folder_and_apply_without_a_restart(running):
    skipped, plain = (
        running.repo("my_app", "git@example.com:acme/a.git"),
        running.repo("my-app", "git@example.com:acme/b"),
    )
    running.shared_config.write_text('skip_repos = ["acme/a"]\nplain_repos = ["acme/b"]\n')
    session = Session(running, cwd=skipped).say(GOOD_CALL)
    session.cwd = str(plain)
    session.say(GOOD_CALLS[1], agent="So the call is not idempotent.")
    running.caught_up()

    (entry,) = running.entries()
    assert (entry["anonymized"], entry["repo"]) == (False, "acme/b")
    assert running.files_holding("idempotent") == []


def test_a_skip_rule_outlives_the_folder_and_the_database(running):
    repo = running.repo("secret", "git@example.com:acme/secret.git")
    running.shared_config.write_text('skip_repos = ["acme/secret"]\n')
    session = Session(running, cwd=repo).say(CHORE)
    running.caught_up()
    running.stop()
    shutil.rmtree(repo)
    for file in running.state.glob("state.db*"):
        file.unlink()
    session.cwd = str(repo / "src")
    session.say(GOOD_CALL)
    running.start()

    assert running.caught_up()["counts"]["turns"] == 0


def test_a_new_skip_rule_clears_the_repos_indexed_turns(running):
    Session(running, days_ago=2).say("rename the zebrafish module")
    running.caught_up()
    assert running.files_holding("zebrafish")

    running.shared_config.write_text('skip_repos = ["~/code/shop"]\n')

    wait_for(lambda: not running.call("status")["counts"]["turns"] and not running.files_holding("zebrafish"))


def test_a_broken_config_holds_capture_until_it_is_mended(running):
    running.shared_config.write_text('skip_repos = ["acme/shop"\n')
    Session(running).say(GOOD_CALL)

    status = running.call("status")
    assert "not valid TOML" in status["problems"][0]["message"]
    assert not status["caught_up"]
    assert running.captures() == []

    running.shared_config.write_text("")
    assert len(wait_for(running.entries)) == 1
    wait_for(lambda: not running.call("status")["problems"])


def test_rules_reach_folders_that_the_daemons_locale_cannot_spell(home):
    home.env |= {"LC_ALL": "POSIX", "PYTHONUTF8": "0"}
    secret = home.repo("тайна", "git@example.com:acme/secret.git")
    home.setup()
    home.shared_config.write_text('skip_repos = ["acme/secret", "~/code/秘密"]\n', "utf-8")
    for folder in (secret, home.path / "code/秘密"):
        Session(home, cwd=folder).say(GOOD_CALL)
    Session(home, cwd=home.path / "code/café").say(GOOD_CALLS[1])
    home.start()

    assert home.caught_up()["damage"] == []
    assert [capture["user_verbatim"] for capture in home.captures()] == [GOOD_CALLS[1]]
