"""`goodcall integrate`: it shows its changes, asks, and removes cleanly."""

import json

import pytest

from tests.support.terminal import Terminal

THEIRS = {"hooks": [{"type": "command", "command": "make lint"}]}
SETTINGS = [
    None,
    b"{}",
    b'{"model": "opus"}\n',
    b'\xef\xbb\xbf{\r\n\t"name": "caf\\u00e9 \xc3\xa9",\r\n\t"n": 1.50\r\n}\r\n',
    b'{ "hooks" : { } }',
    b'{"hooks": {"Stop": []}}',
    json.dumps({"hooks": {"Stop": [THEIRS], "PreToolUse": [THEIRS]}, "z": []}, indent=4).encode(),
]


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def claude(home):
    home.setup()
    (home.path / ".claude").mkdir()
    return home.path / ".claude"


@pytest.mark.parametrize("settings", SETTINGS)
def test_installing_twice_and_removing_leaves_every_byte_as_it_was(home, claude, settings):
    if settings:
        (claude / "settings.json").write_bytes(settings)
    before, theirs = snapshot(claude), json.loads(settings or "{}")

    home.run("integrate", "claude", "--yes", check=0)
    home.run("integrate", "claude", "--checks", "--yes", check=0)

    installed = json.loads((claude / "settings.json").read_bytes())
    *others, ours = installed["hooks"]["Stop"]
    assert "goodcall hook claude --checks" in ours["hooks"][0]["command"]
    assert others == theirs.get("hooks", {}).get("Stop", [])
    assert installed["hooks"]["SessionEnd"] == [ours]
    skills = {path.parent.name for path in claude.glob("skills/*/SKILL.md")}
    assert skills == {"audit", "brief", "gist", "review-judgment"}

    home.run("integrate", "claude", "--remove", "--yes", check=0)
    assert snapshot(claude) == before


def test_settings_changed_since_the_install_survive_its_removal(home, claude):
    home.run("integrate", "claude", "--yes", check=0)
    settings = json.loads((claude / "settings.json").read_text())
    settings["hooks"]["Stop"].append(THEIRS)
    (claude / "settings.json").write_text(json.dumps(settings | {"model": "opus"}))

    home.run("integrate", "claude", "--remove", "--yes", check=0)

    assert json.loads((claude / "settings.json").read_text()) == {"hooks": {"Stop": [THEIRS]}, "model": "opus"}


def test_nothing_changes_until_the_user_agrees(home, claude):
    refused = home.run("integrate", "claude", check=2)
    with Terminal(home, "integrate", "claude") as terminal:
        terminal.expect("goes to Anthropic")
        terminal.answer("Go ahead?", "")
        assert terminal.finish() == 0

    assert "create ~/.claude/settings.json" in refused.stdout
    assert "goodcall hook claude" in refused.stdout
    assert snapshot(claude) == {}


def test_a_skill_of_the_users_own_is_never_touched(home, claude):
    theirs = claude / "skills/audit/SKILL.md"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("my audit")
    before = snapshot(claude)

    home.run("integrate", "claude", "--yes", check=0)
    assert "name: goodcall-audit" in (claude / "skills/goodcall-audit/SKILL.md").read_text()

    home.run("integrate", "claude", "--remove", "--yes", check=0)
    assert snapshot(claude) == before


@pytest.mark.parametrize(("settings", "cause"), [('{\n"a": ,}', "line 2"), ('{"hooks": []}', "shape"), ("[]", "shape")])
def test_settings_that_cannot_be_understood_are_left_alone(home, claude, settings, cause):
    (claude / "settings.json").write_text(settings)
    before = snapshot(claude)

    assert cause in home.run("integrate", "claude", "--yes", check=2).stderr
    assert snapshot(claude) == before


def test_uninstall_leaves_no_process_or_hook_and_keeps_the_data(running):
    running.env["CODEX_HOME"] = str(running.path / "elsewhere")
    before = snapshot(running.path / ".claude")
    for agent in ("claude", "codex"):
        running.run("integrate", agent, "--yes", check=0)
    assert (running.path / "elsewhere/hooks.json").exists()
    del running.env["CODEX_HOME"]

    running.run("uninstall", check=0)

    assert running.daemon.wait(10) == 0
    assert snapshot(running.path / ".claude") == before
    assert not (running.path / "elsewhere").exists()
    assert (running.state / "ledger.jsonl").exists()
