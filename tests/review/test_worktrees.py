"""A repository's worktrees are one repository, also after they are deleted."""

import pytest

from goodcall.privacy.places import Place
from goodcall.privacy.worktrees import regrouped
from tests.support.home import wait_for
from tests.support.sessions import CHORE, GOOD_CALL, Session

MAIN = "/gone/ann/code/shop"


def lost(folder, *repos):
    return Place(folder, folder, folder, repos)


@pytest.mark.parametrize(
    ("folder", "branch"),
    [
        (f"{MAIN}/.claude/worktrees/fix/src", "fix"),
        (f"{MAIN}/.worktrees/ann/fix", None),
        (f"{MAIN}.worktrees/fix", "fix"),
        (f"{MAIN}-worktrees/fix/src", "fix"),
        (f"{MAIN}-fix-login", "feature/fix-login"),
        (f"{MAIN}/src", "main"),
        ("/gone/ann/.codex/worktrees/09ab/shop", None),
        ("/gone/ann/.cursor/worktrees/shop/abc", "abc"),
        ("/gone/ann/.claude-worktrees/shop/eager-fox", "eager-fox"),
        ("/gone/ann/.worktrees/shop/fix", "fix"),
        ("/gone/ann/conductor/workspaces/shop/lisbon", "ann/fix"),
        ("/gone/ann/worktrees/shop/feat/login/src", "feat/login"),
    ],
)
def test_a_deleted_folder_joins_its_repository(folder, branch):
    moved = regrouped({lost(folder): branch, lost(MAIN, "acme/shop"): "main", lost("/gone/ann/code/blog"): "main"})
    assert moved == {lost(folder): Place(folder, folder, MAIN, ("acme/shop",))}


@pytest.mark.parametrize(
    ("place", "branch"),
    [
        (lost(f"{MAIN}-docs"), "main"),
        (lost(f"{MAIN}/vendor/lib", "other/lib"), "main"),
        (lost(f"{MAIN}-fix", "other/fix"), "fix"),
        (lost("/gone/ann/code/blog"), "main"),
    ],
)
def test_a_neighbour_stays_by_itself(place, branch):
    assert regrouped({place: branch, lost(MAIN, "acme/shop"): "main", lost("/gone/ann"): "dotfiles"}) == {}


def test_a_remote_that_a_host_recorded_in_a_worktree_names_the_whole_repository():
    tree = lost("/gone/ann/code/wt/shop/fix", "acme/shop")

    moved = regrouped({tree: "fix", lost(MAIN): "main"}, known=[tree])

    assert [(place.project, place.repo) for place in moved.values()] == [(MAIN, "acme/shop")] * 2


def test_worktrees_stay_together_when_their_name_fits_two_repositories():
    trees = [lost(f"/gone/ann/worktrees/shop/{name}") for name in "ab"]
    others = [lost(MAIN, "acme/shop"), lost("/gone/ann/work/shop", "client/shop")]

    moved = regrouped(dict.fromkeys([*trees, *others], "main"))

    assert {(place.project, place.repos) for place in moved.values()} == {("/gone/ann/worktrees/shop", ())}


def test_deleted_worktrees_are_listed_and_skipped_with_a_repository_that_turns_up_later(running):
    for number in range(3):
        Session(running, cwd=running.path / f"worktrees/shop/task-{number}", days_ago=2).say(f"{GOOD_CALL} {number}")
    running.caught_up()
    assert [(repo["name"], repo["sessions"]) for repo in running.json("repos")] == [("~/worktrees/shop", 3)]

    Session(running, cwd=running.repo("shop", "git@example.com:acme/shop.git"), days_ago=1).say(CHORE)
    running.caught_up()
    assert [(repo["name"], repo["sessions"]) for repo in running.json("repos")] == [("acme/shop", 4)]

    running.run("repos", "skip", "acme/shop", check=0)
    Session(running, cwd=running.path / "worktrees/shop/another", days_ago=3).say("rename the zebrafish module")
    assert running.caught_up()["counts"]["turns"] == 0
    wait_for(lambda: not running.files_holding("zebrafish"))
