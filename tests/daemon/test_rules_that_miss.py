"""A repo rule holds however it is typed, says so when it matches nothing, and fails closed."""

import os
import threading

import msgspec
import pytest

from goodcall.privacy import places
from goodcall.privacy.places import Place, Places
from goodcall.privacy.repo_rules import policy_for
from goodcall.settings import Settings
from tests.support.home import wait_for
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, Session


def checkout(folder, remote):
    (folder / ".git").mkdir(parents=True)
    (folder / ".git/config").write_text(f'[remote "origin"]\n\turl = {remote}\n')
    return folder


def is_skipped(folder, rule):
    return policy_for(Places().find(str(folder)), Settings(skip_repos=[rule])).skipped


@pytest.mark.parametrize(
    ("remote", "rule"),
    [
        ("git@ssh.dev.azure.com:v3/acme/Pay/ledger", "https://dev.azure.com/acme/Pay/_git/ledger"),
        ("https://acme@dev.azure.com/acme/Pay/_git/ledger", "git@ssh.dev.azure.com:v3/acme/Pay/ledger"),
        ("https://acme@dev.azure.com/acme/Pay/_git/ledger", "Pay/ledger"),
        ("git@ssh.dev.azure.com:v3/acme/Pay/ledger", "dev.azure.com/acme"),
        ("ssh://git@git.corp.test:7999/pay/books.git", "https://git.corp.test/projects/PAY/repos/books/browse"),
        ("https://git.corp.test/scm/pay/books.git", "ssh://git@git.corp.test:7999/pay/books.git"),
        ("ssh://git@git.corp.test:7999/pay/books.git", "https://git.corp.test/projects/PAY"),
        ("git@gitlab.com:acme/pay/app.git", "https://gitlab.com/groups/acme/-/issues"),
        ("git@git.client.test:t1/app.git", "git.client.test/*"),
        ("git@git.client.test:t1/app.git", "https://git.client.test/"),
        ("git@git.client.test:t1/app.git", "git.client.test"),
        ("git@git.client.test:t1/app.git", "*.client.test/*"),
        ("git@git.client.test:t1/app.git", "git.client.test/t1"),
        ("git@github.com:r/r.git", "code/payroll"),
    ],
)
def test_a_rule_covers_its_repo_and_no_other(tmp_path, remote, rule):
    assert is_skipped(checkout(tmp_path / "code/payroll", remote), rule)
    assert not is_skipped(checkout(tmp_path / "code/blog", "git@example.org:sam/blog.git"), rule)


def test_only_a_protective_rule_covers_the_checkouts_inside_its_repo(tmp_path):
    checkout(tmp_path / "super", "git@github.com:acme/super.git")
    inner = checkout(tmp_path / "super/vendor/lib", "git@github.com:other/lib.git")

    assert is_skipped(inner, "acme/super")
    assert policy_for(Places().find(str(inner)), Settings(plain_repos=["acme/super", "vendor/lib"])).anonymized


def test_a_place_with_nothing_new_is_encoded_as_the_first_release_did():
    assert msgspec.json.encode(Place("/a")) == b'{"cwd":"/a","checkout":null,"project":null,"repos":[]}'


def test_a_rule_that_matches_nothing_draws_a_warning_until_it_does(running):
    Session(running, cwd=running.repo("shop", "git@example.com:acme/shop.git")).say(GOOD_CALL)
    running.caught_up()

    assert running.run("repos", "skip", "acme/shop", check=0).stderr == ""
    assert "“acme/payrol” matches no repo" in running.run("repos", "skip", "acme/payrol", check=0).stderr
    (warning,) = running.caught_up()["warnings"]
    assert warning.startswith("skip_repos: “acme/payrol”")
    assert warning in " ".join(running.run("doctor").stdout.split())

    Session(running, cwd=running.repo("payrol", "git@example.com:acme/payrol.git")).say(GOOD_CALLS[1])
    assert running.caught_up()["warnings"] == []


def test_a_repo_that_cannot_be_read_is_held_back_until_it_can(home):
    config = checkout(home.path / "Documents/secret", "git@example.com:acme/secret.git") / ".git/config"
    text = config.read_text()
    config.unlink()
    os.mkfifo(config)  # unlike a mode of 000, this stops root too
    home.env["GOODCALL_TRANSCRIPTS__SCAN_SECONDS"] = "1"
    home.setup()
    home.shared_config.write_text('skip_repos = ["acme/secret"]\n')
    home.start()
    Session(home, cwd=config.parents[1]).say(GOOD_CALL)

    (problem,) = home.caught_up()["problems"]
    assert f"{config.parents[1]} belongs to (config is not a regular file)" in problem["message"]
    assert "Privacy & Security" in " ".join(home.run("doctor", check=1).stdout.split())
    assert home.captures() == []

    config.unlink()
    config.write_text(text)
    wait_for(lambda: not home.call("status")["problems"] and not home.files_holding("idempotent"))


@pytest.mark.skipif(os.geteuid() == 0, reason="root reads any folder")
def test_a_closed_folder_is_in_doubt_only_for_rules_that_need_its_remote(tmp_path):
    repo = checkout(tmp_path / "Documents/secret", "git@example.com:acme/secret.git")
    repo.parent.chmod(0)
    place, recorded = Places().find(str(repo)), Places().find(str(repo), "git@example.com:sam/blog.git")
    repo.parent.chmod(0o700)

    policy = policy_for(place, Settings(offline_repos=["acme/secret"]))
    assert (place.unreadable, policy.offline, policy.needs_review) == ("Permission denied", True, True)
    assert not policy_for(place, Settings(offline_repos=["/elsewhere"])).offline
    assert not policy_for(recorded, Settings(offline_repos=["acme/secret"])).offline
    assert policy_for(place, Settings(plain_repos=[str(tmp_path)], anonymize=["acme/secret"])).anonymized


def test_a_read_that_blocks_is_given_up_and_tried_again_once_it_ends(tmp_path, monkeypatch):
    repo, answered = checkout(tmp_path / "secret", "git@example.com:acme/secret.git"), threading.Event()
    monkeypatch.setattr(places, "open", lambda *args, **more: answered.wait(60) and open(*args, **more), raising=False)  # noqa: SIM115

    blocked = Places().find(str(repo))
    answered.set()

    assert blocked.unreadable == "the read does not return"
    assert policy_for(blocked, Settings(skip_repos=["acme/secret"])).offline
    wait_for(lambda: Places().find(str(repo)).repo == "acme/secret")
