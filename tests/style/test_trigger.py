import json
import shutil
import signal
import stat
import subprocess
from pathlib import Path

import pytest

import goodcall
from tests.style.histories import DOCS, TESTS, audit, audit_log, backlog, configure, knowledge, said
from tests.style.mining.test_with_model import RULE, SAID, agreeable
from tests.support.home import wait_for
from tests.support.mock_model import Http, MockModel
from tests.support.sessions import GOOD_CALL, PROPOSAL, Session
from tests.support.terminal import Terminal


def saved_runs(home):
    return sorted((home.state / "audits").glob("*.json"))


def test_nothing_but_a_request_starts_an_audit(running):
    configure(
        running,
        "[style]\nmax_sessions = 1\n[capture]\nsession_quiet_minutes = 0.001\n[transcripts]\nscan_seconds = 0.1\n",
    )
    said(running, DOCS + TESTS)
    running.caught_up()
    running.restart()
    running.caught_up()
    for command in (["status"], ["queue"], ["rules"], ["sweep"], ["audit", "show"], ["gist", "report"]):
        running.run(*command)
    assert (saved_runs(running), knowledge(running).exists()) == ([], False)
    assert audit(running, "all")["passed"]
    assert len(saved_runs(running)) == 1


def test_only_the_audit_handler_can_reach_the_audit():
    package = Path(goodcall.__file__).parent
    importers = [file for file in package.rglob("*.py") if "goodcall.style.audit " in file.read_text()]
    assert importers == [package / "server/handlers/audit.py"]


@pytest.mark.skipif(not shutil.which("socat"), reason="needs socat")
def test_the_documented_socat_line_runs_an_audit(running):
    page = (Path(__file__).parents[2] / "docs/protocol.md").read_text()
    (line,) = [line for line in page.split("\n") if "| socat" in line]
    said(running, DOCS)
    env = running.env | {"PATH": str(Path(shutil.which("socat")).parent)}
    done = subprocess.run(["/bin/sh", "-c", line], env=env, capture_output=True, text=True, check=True)
    *events, reply = map(json.loads, done.stdout.splitlines())
    assert all("progress" in event["event"] for event in events) and events
    assert reply["result"]["passed"][0]["sessions"] == 3


def test_only_the_last_few_runs_are_saved_and_only_for_their_owner(running):
    said(running, DOCS)
    runs = [running.call("audit_style", all_projects=True) for _ in range(6)]
    assert {file.stem for file in saved_runs(running)} == {run["run"] for run in runs[1:]}
    assert {stat.S_IMODE(file.stat().st_mode) for file in saved_runs(running)} == {0o600}
    assert running.call("audit_last") == runs[-1]
    assert runs[-1]["run"] in running.run("audit", "dispose", runs[0]["run"], "keep", check=2).stderr


def test_forgetting_a_quoted_turn_deletes_the_saved_run_and_names_the_other_files(running):
    said(running, DOCS)
    run = audit(running, "--disposition", "keep")
    done = running.run("forget", run["passed"][0]["receipts"][0]["turn_id"], "--yes", check=0)
    assert saved_runs(running) == []
    assert "rules-backlog.md" in done.stdout + done.stderr


def test_a_run_that_quotes_a_repo_skipped_since_cannot_be_kept(running):
    said(running, DOCS, running.repo("shop", "git@example.com:acme/shop.git"))
    run = audit(running)
    configure(running, 'skip_repos = ["acme/shop"]\n')
    wait_for(lambda: running.caught_up()["counts"]["turns"] == 0)
    wait_for(lambda: saved_runs(running) == [])
    assert "no saved audit" in running.run("audit", "dispose", run["run"], "keep", check=1).stderr
    assert not backlog(running).exists()


def test_history_goes_to_the_model_only_on_request_and_a_failure_is_not_zero_rules(running):
    said(running, DOCS)
    running.caught_up()
    assert "no language model" in running.run("audit", "style", "--model", check=2).stderr
    with MockModel(Http(401)).serve(running) as model:
        run = audit(running)
        assert (model.calls, run["health"]["model"]) == ([], None)
        assert "built in" in run["health"]["method"]
        with Terminal(running, "audit", "style", "--all-projects", "--disposition", "cancel") as terminal:
            terminal.expect("tokens")
            terminal.answer("[Y/n]", "n")
            assert (terminal.finish(), model.calls) == (0, [])

        failed = running.run("audit", "style", "--all-projects", "--model", "--disposition", "keep", check=1)
    assert model.calls
    assert failed.stderr.index("tokens") < failed.stderr.index("the model failed")
    assert (failed.stdout, audit_log(running).exists()) == ("", False)


def test_during_an_audit_capture_goes_on_a_second_is_refused_and_ctrl_c_consumes_nothing(running):
    said(running, DOCS)
    running.caught_up()
    with MockModel(lambda call: model.released.wait(50) and Http(500)).serve(running) as model:
        with Terminal(running, "audit", "style", "--all-projects", "--model", "--disposition", "keep") as terminal:
            wait_for(lambda: model.calls)
            Session(running).say(GOOD_CALL, PROPOSAL)
            wait_for(lambda: running.call("status")["counts"]["sessions"] == 4 and running.call("queue"))
            assert running.request("audit_style", all_projects=True)["error"]["code"] == "busy"
            terminal.process.send_signal(signal.SIGINT)
            assert terminal.finish() == 130
        assert (saved_runs(running), knowledge(running).exists()) == ([], False)
        assert audit(running)["health"]["sessions_scanned"] == 4


def test_an_offline_repo_or_a_spent_budget_sends_nothing_and_the_user_is_told(running):
    configure(running, 'offline_repos = ["acme/shop"]\n')
    said(running, DOCS, running.repo("shop", "git@example.com:acme/shop.git"))
    with MockModel().serve(running, daily_calls=0) as model:
        run = audit(running, "--model")
        assert (len(run["passed"]), run["health"]["model"]) == (1, None)
        assert "not used" in run["health"]["warnings"][0]
        said(running, TESTS, running.path / "elsewhere")
        assert "daily budget" in running.run("audit", "style", "--all-projects", "--model", check=1).stderr
    assert model.calls == []


def test_a_models_rule_passes_the_gate_and_reaches_the_card_and_the_backlog(running):
    sessions = said(running, SAID)
    running.caught_up()
    with MockModel(agreeable).serve(running):
        run = audit(running, "--model", "--disposition", "keep")
    (rule,) = run["passed"]
    assert (rule["rule"], rule["origin"]) == (RULE, "model")
    assert [receipt["session"] for receipt in rule["receipts"]] == [session.id for session in sessions]
    assert "mock" in run["health"]["model"]
    assert RULE in Path(run["card_files"][1]).read_text()
    assert RULE in backlog(running).read_text()
    assert run["covered"]
