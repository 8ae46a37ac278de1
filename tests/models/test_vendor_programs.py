"""How claude and codex are found, and what they print. Scripts play them; test_real_backends.py runs the real ones."""

import json
import shlex
import shutil
import tomllib

import pytest

from tests.support.mock_model import configure_model
from tests.support.terminal import Terminal

RESULT = {"type": "result", "structured_output": {"judgments": []}}
CATALOGUE = {"models": [{"slug": "big", "visibility": "list", "priority": 1}]}


def prints(value):
    return f"printf '%s\\n' {shlex.quote(json.dumps(value))}"


def install(home, script, path=".local/bin/claude"):
    program = home.path / path
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    return program


def use_codex(home, event, version="0.177.3"):
    script = f"case $1 in --version) echo codex-cli {version};; debug) {prints(CATALOGUE)};; "
    script += f'*) echo "$@" > ~/arguments; {prints(event)};; esac'
    configure_model(home, backend="codex", program=str(install(home, script, "codex")))


def saved(home):
    return tomllib.loads(home.local_config.read_text())["model"]


def charged(home):
    return home.json("model")[0]["budget"]["calls"]


def test_claudes_verbose_output_is_read(home):
    install(home, prints([{"type": "system"}, {"type": "assistant", "usage": 1}, RESULT]))
    configure_model(home, backend="claude")

    assert "answered in" in home.run("model", "test", check=0).stdout


def test_an_outage_of_claudes_is_not_charged(home):
    install(home, prints({"is_error": True, "terminal_reason": "api_error", "result": "API Error (EAI_AGAIN)"}))
    configure_model(home, backend="claude")

    assert "not reachable" in home.run("model", "test", check=1).stderr
    assert charged(home) == 0


@pytest.mark.parametrize(
    ("said", "why"),
    [
        ("unexpected status 503 Service Unavailable", "not serving (HTTP 503)"),
        ("The 'big' model is not supported when using Codex with a ChatGPT account.", "--name"),
    ],
)
def test_a_failure_of_codexs_that_is_not_the_requests_fault_is_not_charged(home, said, why):
    use_codex(home, {"type": "turn.failed", "error": {"message": said}})

    assert why in home.run("model", "test", check=1).stderr
    assert charged(home) == 0


def test_an_old_codex_is_sent_nothing(home):
    use_codex(home, {}, version="0.150.0")

    assert "too old to be run without tools. Update it to 0.1" in home.run("model", "test", check=1).stderr
    assert ((home.path / "arguments").exists(), charged(home)) == (False, 0)


def test_codex_is_told_where_its_login_is_and_nothing_else_from_its_config(home):
    use_codex(home, {})
    (home.path / ".codex").mkdir()
    (home.path / ".codex/config.toml").write_text('cli_auth_credentials_store = "keyring"\nmodel_provider = "ollama"')
    home.run("model", "test")

    arguments = (home.path / "arguments").read_text()
    assert '-c cli_auth_credentials_store="keyring"' in arguments
    assert "ollama" not in arguments


def test_a_program_that_moved_with_nodes_version_is_found_again(home):
    old = install(home, "exit 1", ".nvm/versions/node/v20.1.0/bin/claude")
    home.run("model", "use", "claude", check=0)
    assert saved(home)["program"] == str(old)
    shutil.rmtree(old.parents[1])
    install(home, prints(RESULT), ".nvm/versions/node/v22.1.0/bin/claude")

    home.run("model", "test", check=0)

    configure_model(home, program=str(home.path / "my-own-wrapper"))
    assert "cannot start" in home.run("model", "test", check=1).stderr


def test_fnms_link_for_one_shell_is_not_saved(home):
    program = install(home, "", "node/v22/installation/bin/claude")
    link = home.path / "run/fnm_multishells/123_456"
    link.parent.mkdir(parents=True)
    link.symlink_to(program.parents[1])
    home.env["PATH"] = str(link / "bin")

    home.run("model", "use", "claude", check=0)

    assert saved(home)["program"] == str(program)


def test_the_test_is_made_by_the_daemon_and_names_what_only_the_shell_has(running):
    install(running, f'[ "$ANTHROPIC_API_KEY" ] && {prints(RESULT)} || echo "Not logged in"')
    configure_model(running, backend="claude")
    running.env |= {"ANTHROPIC_API_KEY": "dummy-key", "AWS_PROFILE": "work"}

    said = running.run("model", "test", check=1).stderr

    assert "does not see this shell's ANTHROPIC_API_KEY, AWS_PROFILE" in said
    assert all(words in said for words in ('"env" block', "billed by the token", "did not accept the login"))
    assert "dummy-key" not in said
    running.stop()
    assert "not the daemon's" in running.run("model", "test", check=0).stderr


def test_a_daemon_that_would_call_another_recipient_than_the_agreed_one_sends_nothing(running):
    install(running, f"touch ~/called; {prints(RESULT)}")
    running.env["CLAUDE_CODE_USE_BEDROCK"] = "1"
    assert "To whom     Amazon Bedrock" in running.run("model", "use", "claude", check=0).stdout

    assert (
        "agreed to Amazon Bedrock, but from here claude would call Anthropic"
        in running.run("model", "test", check=1).stderr
    )
    assert not (running.path / "called").exists()

    (running.path / ".claude/settings.json").write_text('{"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}')
    assert "(Amazon Bedrock) answered" in running.run("model", "test", check=0).stdout


def test_yes_alone_chooses_no_model_and_points_to_integrate(home):
    install(home, "touch ~/called")

    assert "goodcall integrate" in home.run("setup", "--yes", "--no-service", check=0).stdout
    assert (home.json("model")[0]["backend"], (home.path / "called").exists()) == ("none", False)


def test_a_script_chooses_a_model_at_setup_and_is_told_the_terms(home):
    program = install(home, "touch ~/called")

    def set_up(name):
        return home.run("setup", "--yes", "--no-service", "--model", name, check=0).stdout

    assert "draw on your plan's limits, and the vendor's terms apply" in set_up("claude:haiku")
    set_up("claude")
    assert saved(home) == {"backend": "claude", "name": "haiku", "program": str(program)}
    assert "OLLAMA_CONTEXT_LENGTH" in set_up("ollama:qwen3:8b")
    assert (saved(home)["name"], (home.path / "called").exists()) == ("qwen3:8b", False)


@pytest.mark.parametrize(
    ("name", "why"),
    [("gpt", "--model takes"), ("", "--model takes"), ("ollama", "ollama:MODEL"), ("codex", "not on PATH")],
)
def test_a_model_that_cannot_be_chosen_leaves_nothing_set_up(home, name, why):
    home.env["PATH"] = str(home.path)
    done = home.run("setup", "--yes", "--no-service", "--model", name)

    assert (done.returncode != 0, why in done.stderr, home.state.exists()) == (True, True, False)


def test_someone_who_wants_no_background_model_is_offered_the_skill(home):
    home.env["PATH"] = str(install(home, "").parent)
    (home.path / ".claude").mkdir()

    with Terminal(home, "setup", "--no-service") as terminal:
        terminal.answer("(yes / customize paths / no)", "yes")
        terminal.answer("Which model?", "")
        terminal.answer("Show what that changes in Claude Code?", "")
        terminal.answer("Go ahead?", "y")
        assert terminal.finish() == 0

    assert saved(home) == {"backend": "none"}
    assert list((home.path / ".claude/skills").iterdir())
