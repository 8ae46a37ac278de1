"""`goodcall doctor`, and the other things that help after an upgrade."""

import json
import subprocess
import sys

from tests.support.home import json_lines
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, Session


def problems(home, *flags):
    done = home.run("doctor", "--json", *flags)
    found = [finding for finding in json_lines(done.stdout) if finding["level"] == "problem"]
    assert done.returncode == (1 if found else 0), done.stderr
    assert all(finding["fix"] for finding in found)
    return [f"{finding['check']}: {finding['message']}" for finding in found]


def test_a_sound_machine_has_no_problem(running):
    Session(running).say(GOOD_CALL)
    running.caught_up()

    assert problems(running) == []
    assert "1 capture, of which 1 worded" in running.run("doctor").stdout


def test_before_setup_it_says_so_and_creates_nothing(home):
    (problem,) = problems(home)
    assert "not set up" in problem
    assert list(home.path.iterdir()) == []


def test_each_problem_is_named_once(running):
    running.stop()
    running.sidecar.touch()
    running.sidecar.chmod(0o644)
    running.local_config.write_text(
        '[transcripts]\nextra_roots = ["/no/such"]\n[model]\nbackend = "claude"\nprogram = "/no/claude"'
    )
    assert [text.partition(":")[0] for text in problems(running)] == ["permissions", "roots", "service", "model"]

    running.local_config.write_text("skip_repo = []")
    found = problems(running, "--repair")
    assert [text.partition(":")[0] for text in found] == ["config", "service"]
    assert "skip_repo: no such setting" in found[0]
    assert running.sidecar.stat().st_mode & 0o777 == 0o600


def test_a_torn_line_is_set_aside_and_its_entry_written_again(running):
    Session(running).say(GOOD_CALL).say(GOOD_CALLS[1], agent="I'll add the migration.")
    running.caught_up()
    first, second = running.store.read_bytes().splitlines(keepends=True)
    theirs = b'{"tool": "other", "x": {"y": 1}}\r\n'
    running.store.write_bytes(b"their broken line\n" + first[:60] + theirs + second)

    assert ["torn line: line 2" in problems(running)[0], len(problems(running))] == [True, 2]
    assert problems(running, "--repair") == problems(running) == []
    assert running.store.read_bytes() == b"their broken line\n" + theirs + second + first
    assert (running.state / "torn-lines.txt").read_bytes() == first[:60] + b"\n"


OLDER_DAEMON = """
import goodcall
goodcall.__version__ = "0.9.0"
from goodcall.server import handlers
handlers.load_handlers()
handlers.handles(handlers.methods["status"])(lambda *_: {"version": "0.9.0"})  # without the fields added since
from goodcall.client.main import main
main()
"""


def test_doctor_names_an_older_daemon_and_changes_nothing(home):
    home.setup()
    home.start([sys.executable, "-c", OLDER_DAEMON, "run"])

    assert "version 0.9.0" in problems(home)[0]
    assert home.call("ping")["version"] == "0.9.0"


def test_the_fix_for_an_integration_of_the_first_release_keeps_what_was_chosen(home):
    home.setup()
    home.run("integrate", "claude", "--yes", "--checks", "--share", "codex", check=0)
    record = home.state / "integration-claude.json"
    record.write_text(json.dumps({"v": 1, "root": str(home.path / ".claude"), "hosts": ["claude-code", "codex"]}))

    findings = json_lines(home.run("doctor", "--json").stdout)

    fixes = [finding["fix"] for finding in findings if finding["check"] == "hooks" and finding["fix"]]
    assert fixes == ["goodcall integrate claude --checks --share codex"]


def test_bash_completes_commands_and_flags(home):
    script = home.run("completion", "bash", check=0).stdout

    def completions(*words):
        ask = f'COMP_WORDS=({" ".join(words)}); COMP_CWORD={len(words) - 1}; _shtab_goodcall; echo "${{COMPREPLY[@]}}"'
        return subprocess.run(
            ["bash"], input=f"{script}\n{ask}", env=home.env, text=True, capture_output=True
        ).stdout.split()

    assert completions("goodcall", "doc") == ["doctor"]
    assert completions("goodcall", "setup", "--no") == ["--no-service"]
