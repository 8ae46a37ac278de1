"""Made-up histories in which a habit recurs, and the audit commands that the tests run on them."""

import json

from tests.support.sessions import Session

DOCS = ["update the docs too", "please update the README as well", "and update the docs for this change"]
TESTS = ["add a test for this", "please add tests for the new parser", "add unit tests for that too"]
FILLER = "the checkout page shows the wrong total"


def said(home, texts, cwd=None, days_ago=10):
    """One session for each text, a day apart, oldest first."""
    return [Session(home, cwd, days_ago - number).say(FILLER).say(text) for number, text in enumerate(texts)]


def audit(home, *args, check=0, cwd=None):
    scope = [] if cwd or "--project" in args else ["--all-projects"]
    return json.loads(home.run("audit", "style", *args, *scope, "--json", check=check, cwd=cwd).stdout)


def rule_quoting(run, quote):
    (rule,) = [rule for rule in run["passed"] if any(quote in receipt["quote"] for receipt in rule["receipts"])]
    return rule


def knowledge(home):
    return home.path / ".agents-local/knowledge"


def backlog(home):
    return knowledge(home) / "intake/rules-backlog.md"


def audit_log(home):
    return knowledge(home) / "logs/style-audit-log.md"


def configure(home, text):
    """Replaces the local config."""
    home.local_config.write_text(text)


def configure_aria(home, **keys):
    folder = home.path / "aria"
    lines = [f"{key}: {value}".rstrip() for key, value in ({"knowledge_folder": folder} | keys).items()]
    (home.path / ".claude/aria-knowledge.local.md").write_text("\n".join(["---", *lines, "---", ""]))
    return folder


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path
