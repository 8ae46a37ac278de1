"""The command line as a whole: help, mistakes and advice."""

import re
from pathlib import Path

import pytest

import goodcall
from goodcall.client.advice import ADVICE
from goodcall.client.commands import MODULES
from goodcall.client.parser import parse


def test_help_lists_the_everyday_commands_first_and_fits_a_narrow_terminal(home):
    text = home.run("--help", check=0).stdout
    listed = re.findall(r"(?m)^  (\w+) ", text)

    assert listed[:2] == ["status", "review"]
    assert sorted(listed) == sorted(MODULES)
    assert max(map(len, text.splitlines())) <= 80
    assert home.run("help", "log", check=0).stdout == home.run("log", "--help", check=0).stdout


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("revew", "Did you mean review?"),
        ("version", "Did you mean --version?"),
        ("--json status", "flags go after the command, as in: goodcall status --json"),
        ("search cache --sinse 30d", "search does not take “--sinse”. Did you mean --since?"),
        ("review --kep=3f9a", "Did you mean --keep? See: goodcall review --help"),
        ("show 3f9a 77c1", "show does not take “77c1”. See: goodcall show --help"),
        ("forget 3f9a --yes 77c1", "forget does not take “77c1”"),
        ("review --top 0", "--top: should be a whole number from 1 up"),
        ("log -n -1", "--limit: should be a whole number from 0 up"),
        ("search cache -n 1001", "should be a whole number from 1 to 1000"),
    ],
)
def test_a_mistake_is_named_with_what_was_likely_meant(home, typed, answer):
    assert answer in home.run(*typed.split(), check=2).stderr


def test_words_may_stand_on_both_sides_of_a_flag():
    assert parse(["search", "why", "--since", "30d", "no", "cache"]).words == ["why", "no", "cache"]


def test_flags_are_named_by_the_client_and_not_on_the_socket(running):
    error = running.request("audit_style", all_projects=True, use_model=True)["error"]

    assert (error["code"], error["message"]) == ("usage", "no language model is chosen")
    assert "leave out --model" in running.run("audit", "style", "--model", check=2).stderr


def test_the_client_has_words_for_all_advice():
    sources = "".join(file.read_text() for file in Path(goodcall.__file__).parent.rglob("*.py"))
    assert set(re.findall(r'\.advising\(\s*"(\w+)"', sources)) == ADVICE.keys()
