"""Makes a frozen home for a release: every stored format as today's code writes it, with the answers it gives.

python -m tests.release.freeze tests/release/frozen/vN
"""

import json
import re
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.models.answers import FOREIGN, says, settled
from tests.outline.test_summary import Work
from tests.style.histories import DOCS, TESTS, audit, said
from tests.support.home import Home
from tests.support.jobs import Agent
from tests.support.mock_model import MockModel
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, PROPOSAL, Session

HOME = "/home/dev"
_CONFIG = 'skip_repos = ["acme/payroll"]\n\n[index]\nretention_days = 36500\n\n[review]\ncandidate_days = 36500\n'
_LEFT_OUT = ("*.db*", "*.lock", "*.sock", "daemon.*", "config.toml", "card-*")


def agree(home):
    """Consents as 1.0 did, declines, and consents again, which leaves each kind of event about consent."""
    home.state.mkdir(parents=True, mode=0o700)
    (home.state / "ledger.jsonl").write_text('{"v": 1, "ts": "2026-01-01T00:00:00.000Z", "kind": "consent"}\n')
    home.run("hosts", "allow", "all", check=0)
    tombstone = home.store.with_name(".judgment-evidence-declined")
    tombstone.parent.mkdir()
    tombstone.touch()
    home.run("start", check=1)
    tombstone.unlink()
    home.setup()
    home.shared_config.write_text(_CONFIG)


def capture_and_review(home, shop):
    """Returns the id of an entry whose review is finished, and a session that is still under review."""
    Session(home, home.repo("payroll", "git@example.test:acme/payroll.git")).say(GOOD_CALLS[4], PROPOSAL)
    work = Work(home, shop).say(GOOD_CALL, PROPOSAL).agent("You're right, I'll drop the retry.").edit("pay.py")
    work.shell('git commit -am "Drop the retry"', "[main 1a2b3c4] Drop the retry").agent("Done.")
    still_open, *_ = [Session(home, shop).say(text, "I'll do that next.") for text in GOOD_CALLS[1:4]]
    Session(home, shop, days_ago=2).say(GOOD_CALLS[4], PROPOSAL)
    home.caught_up()
    ids = {line["user_verbatim"]: line["id"] for line in home.captures()}
    agent = Agent(home, "claude", "--recall")
    agent.finish(agent.run("word"), says(title="No retry around the Stripe charge"))
    home.call("review", edit={ids[GOOD_CALL]: {"summary": "Rejected a second attempt at a payment"}})
    home.call("review", session=work.id, keep=[ids[GOOD_CALL]], repos={"acme/shop": "plain"}, finish=True)
    home.call("review", drop=[ids[GOOD_CALLS[2]]])
    home.call("forget", ids=[ids[GOOD_CALLS[3]]], confirm=True)
    home.call("pause")
    Session(home, shop).say("the Osprey deal closes in March")
    home.call("resume")
    home.caught_up()
    with MockModel(says()).serve(home):
        Session(home, shop).say(FOREIGN, PROPOSAL)
        settled(home)
        home.run("model", "use", "none", check=0)
    return ids[GOOD_CALL], still_open.id


def decide_on_rules(home, shop):
    for habit in (DOCS, TESTS, ["run the linter before you commit"] * 3):
        said(home, habit, shop)
    audit(home, "--disposition", "keep")
    promoted, rejected, _ = (rule["id"] for rule in home.call("rules_list"))
    home.call("rules_promote", ids=[promoted], target="user-rules")
    home.call("rules_reject", ids=[rejected])
    home.call("rules_restore", ids=[rejected])
    home.run("rules", "export", shop / "AGENTS.md", "--yes", check=0)


def exchanges(home, entry, session):
    """Each request with its reply, less what belongs to one run of the daemon or to files that are not frozen."""
    for method, params in (
        ("status", {}),
        ("queue", {}),
        ("review", {"session": session}),
        ("review", {"keep": [entry]}),
        ("audit_last", {}),
        ("rules_list", {}),
        ("show", {"id": entry}),
        ("search", {"words": ["idempotent"]}),
        ("brief", {"private": True, "limit": 1, "words": ["idempotent"]}),
    ):
        reply = home.request(method, **params)
        del reply["version"]
        result = reply.get("result")
        if result is None:
            del reply["error"]["message"]
        elif method == "status":
            reply["result"] = {name: result[name] for name in ("caught_up", "paused_since", "counts", "queue")}
        elif method == "audit_last":
            del result["card_files"]
        elif method == "rules_list":  # a promoted rule is listed only while its file is at the recorded path
            reply["result"] = [rule for rule in result if rule["state"] == "pending"]
        elif method == "search":
            reply["result"] = {"hits": result["hits"]}
        yield {"request": {"v": 1, "method": method, "params": params}, "reply": reply}


def dump(database):
    with closing(sqlite3.connect(database)) as connection:
        [(version,)] = connection.execute("PRAGMA user_version")
        # The word index's own tables hold its rows.
        statements = [line for line in connection.iterdump() if not line.startswith('INSERT INTO "search_words" ')]
        return "\n".join([*statements, f"PRAGMA user_version={version};", ""])


def moved(text, home):
    """`text` as if the home folder were HOME: in paths, in Claude Code's folder names, and in a dump's blobs."""
    for old, new in ((str(home.path), HOME), (re.sub(r"\W|_", "-", str(home.path)), HOME.replace("/", "-"))):
        text = text.replace(old, new).replace(old.encode().hex().upper(), new.encode().hex().upper())
    return text


def freeze(home, sample):
    shop = home.repo("shop", "git@example.test:acme/shop.git")
    (home.path / ".claude/projects").mkdir(parents=True)
    agree(home)
    home.start()
    try:
        entry, session = capture_and_review(home, shop)
        decide_on_rules(home, shop)
        home.stop()
        shutil.rmtree(home.path / ".claude/projects")  # a frozen home has no transcripts
        home.start()
        home.caught_up()
        lines = [json.dumps(exchange) + "\n" for exchange in exchanges(home, entry, session)]
    finally:
        home.stop()
    for folder in (home.store.parent, home.sidecar.parent):
        shutil.copytree(folder, sample / "home" / folder.name, ignore=shutil.ignore_patterns(*_LEFT_OUT))
    (sample / "socket.jsonl").write_text("".join(lines), "utf-8")
    (sample / "state.sql").write_text(dump(home.state / "state.db"), "utf-8")
    for file in filter(Path.is_file, sample.rglob("*")):
        file.write_text(moved(file.read_text("utf-8"), home), "utf-8")
    home.run("backup", sample / "backup.zip", check=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="gc", dir="/tmp") as folder:
        freeze(Home(Path(folder).resolve()), Path(sys.argv[1]).absolute())
