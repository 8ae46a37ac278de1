"""The command line as a whole: help, mistakes and advice."""

import re
from pathlib import Path

import goodcall
from goodcall.client.advice import ADVICE
from goodcall.client.commands import MODULES


def test_help_lists_the_everyday_commands_first_and_fits_a_narrow_terminal(home):
    text = home.run("--help", check=0).stdout
    listed = re.findall(r"(?m)^  (\w+) ", text)

    assert listed[:2] == ["status", "review"]
    assert sorted(listed) == sorted(MODULES)
    assert max(map(len, text.splitlines())) <= 80
    assert home.run("help", "log", check=0).stdout == home.run("log", "--help", check=0).stdout


def test_a_mistyped_command_gets_a_suggestion(home):
    assert "Did you mean review?" in home.run("revew", check=2).stderr


def test_flags_are_named_by_the_client_and_not_on_the_socket(running):
    error = running.request("audit_style", all_projects=True, use_model=True)["error"]

    assert (error["code"], error["message"]) == ("usage", "no language model is chosen")
    assert "leave out --model" in running.run("audit", "style", "--model", check=2).stderr


def test_the_client_has_words_for_all_advice():
    sources = "".join(file.read_text() for file in Path(goodcall.__file__).parent.rglob("*.py"))
    assert set(re.findall(r'\.advising\(\s*"(\w+)"', sources)) == ADVICE.keys()
