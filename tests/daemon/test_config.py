"""Loading and editing the config."""

import re
import tomllib
from pathlib import Path

import pytest

from goodcall.config import check_table, load_config
from goodcall.errors import ConfigError
from goodcall.locations import locate
from goodcall.store.config_file import add_to_list, edit_config

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"


def load(shared="", local=""):
    locations = locate()
    for path, text in ((locations.shared_config, shared), (locations.local_config, local)):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_config(locations)


def flattened(table):
    nested = {
        f"{name}.{key}": item for name, value in table.items() if isinstance(value, dict) for key, item in value.items()
    }
    return nested | {name: value for name, value in table.items() if not isinstance(value, dict)}


def test_the_example_shows_every_setting_with_its_default():
    text = EXAMPLE.read_text()
    assert load(local=text).settings == load().settings

    table = tomllib.loads(re.sub(r"(?m)^# (\w+ = )", r"\1", text))
    defaults, shown = flattened(load().settings.model_dump()), flattened(check_table(table, "example").model_dump())

    assert flattened(table).keys() == defaults.keys()
    assert {key: shown[key] for key in defaults if defaults[key]} == {
        key: value for key, value in defaults.items() if value
    }


def test_the_environment_beats_local_which_beats_shared_and_rules_add_up(monkeypatch):
    monkeypatch.setenv("GOODCALL_STYLE__LOOKBACK_DAYS", "3")
    monkeypatch.setenv("GOODCALL_SKIP_REPOS", '["c/c"]')

    settings = load(
        shared='skip_repos = ["a/a"]\n[style]\nlookback_days = 1\nmax_sessions = 1\n[index]\nretention_days = 1',
        local='skip_repos = ["b/b"]\n[style]\nlookback_days = 2\nmax_sessions = 2',
    ).settings

    assert (settings.index.retention_days, settings.style.max_sessions, settings.style.lookback_days) == (1, 2, 3)
    assert settings.skip_repos == ["a/a", "b/b", "c/c"]


def test_a_synced_config_cannot_choose_a_model_or_a_path():
    config = load(shared='sidecar = "/tmp/x.jsonl"\n[model]\nbackend = "claude"\n[transcripts]\nextra_roots = ["/"]')

    assert config.settings == load().settings
    assert len(config.warnings) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('skip_repo = ["a/b"]', "skip_repo: no such setting (did you mean skip_repos?)"),
        ('skip_repos = "a/b"', "skip_repos: should be a valid list"),
        ('skip_repos = ["a/b", "hunter2"]', "skip_repos (item 2): should be owner/repo"),
        ('[style]\nlookback_days = "hunter2"', "style.lookback_days: should be a valid integer"),
        ('[style]\nskip_repos = ["a/b"]', "it belongs above the first [table]"),
        ("style = 3", "style: should be a table"),
        ("\n\nskip_repos = [hunter2]", "line 3"),
        ('skip_repos =\xa0["a/b"]', "(at line 1, column 13). It holds a no-break space"),
        ("skip_repos = [“a/b”]", "It holds curly quotes"),
        (b"# caf\xe9", "line 1 is not UTF-8"),
    ],
)
def test_a_bad_config_gets_the_file_the_key_and_the_reason_but_not_the_value(text, message):
    with pytest.raises(ConfigError) as error:
        load(shared=text)

    assert message in str(error.value)
    assert "judgment-evidence.toml" in str(error.value)
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('name = ""', "model.name: should be a model's name"),
        ('name = "--hunter2"', "model.name: should be a model's name"),
        ('api_key_variable = "sk-hunter2"', "model.api_key_variable: should be the name of a variable"),
    ],
)
def test_a_setting_of_the_wrong_form_is_explained_in_words(line, message):
    with pytest.raises(ConfigError, match=message) as error:
        load(local=f"[model]\n{line}")

    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_saved_on_windows_reads_the_same(encoding):
    assert load(shared='\r\nskip_repos = ["a/b"]\r\n\r\n# é'.encode(encoding)).settings.skip_repos == ["a/b"]


def test_the_daemon_refuses_a_bad_config(home):
    home.setup()
    home.local_config.write_text("[index]\nretention_days = 0\n")

    assert "index.retention_days" in home.run("run", check=2).stderr
    assert "index.retention_days" in home.run("run", "--supervised", check=0).stderr


def test_an_edit_keeps_comments_and_line_ends_and_adds_keys_above_the_tables(tmp_path):
    path = tmp_path / "config.toml"
    path.write_bytes(b"# mine\r\n[style] # note\r\nmax_sessions = 5\r\n")

    edit_config(path, lambda document: add_to_list(document, "skip_repos", ["a/b"]))

    assert tomllib.loads(path.read_text()) == {"skip_repos": ["a/b"], "style": {"max_sessions": 5}}
    assert b"# mine\r\n" in path.read_bytes()
    assert b"[style] # note\r\n" in path.read_bytes()
