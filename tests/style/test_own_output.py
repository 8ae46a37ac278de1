"""What is already written down is never evidence, and never costs the user the evidence that it came from."""

from pathlib import Path

from tests.style.histories import DOCS, TESTS, audit, rule_quoting, said, write
from tests.support.sessions import Session

OWN_RULE = ["Always polish the brass widgets before shipping.", "always polish the brass widgets before shipping, ok?"]


def receipts(run):
    return {rule["id"]: [receipt["turn_id"] for receipt in rule["receipts"]] for rule in run["passed"]}


def test_cards_backlog_memory_and_exports_do_not_disqualify_their_own_receipts(running):
    said(running, DOCS + OWN_RULE)
    first = audit(running, "--disposition", "keep")
    assert {rule["origin"] for rule in first["passed"]} == {"catalogue", "own words"}
    assert receipts(audit(running, "--again", "--disposition", "promote")) == receipts(first)
    running.run("rules", "export", "--yes", check=0)
    assert receipts(audit(running, "--again")) == receipts(first)


def test_our_output_pasted_back_gives_no_receipt(running):
    said(running, DOCS + OWN_RULE)
    report = running.run("audit", "style", "--all-projects", "--disposition", "promote", check=0).stdout
    running.run("rules", "export", "--yes", check=0)
    card = Path(running.call("audit_last")["card_files"][1]).read_text()
    exported = (running.path / ".claude/rules/goodcall.md").read_text().split("\n")
    for text in (report, card, "\n".join(line for line in exported if line.startswith("- "))):
        Session(running).say(text)
    run = audit(running)
    assert (run["health"]["sessions_scanned"], run["passed"], run["recurring"]) == (3, [], [])

    Session(running).say(DOCS[0])
    assert rule_quoting(audit(running), DOCS[1])["sessions"] == 4


def test_words_from_the_projects_instruction_file_are_no_evidence(running):
    line = "Always update the docs when you change a public function."
    said(running, [line, f"Hello. {line}"])
    assert audit(running)["passed"]
    write(running.path / "code/shop/AGENTS.md", f"# Rules\n\n- {line}\n")
    run = audit(running)
    assert (run["passed"], {it["code"] for it in run["dropped"]}) == ([], {"source_rejected"})


def test_a_rule_confirms_a_memory_or_is_new_and_quiet_memories_are_listed(running):
    memory = said(running, DOCS + TESTS)[0].file.parent / "memory"
    write(memory / "feedback_docs.md", '---\ndescription: "Update the docs with each change"\ntype: feedback\n---\n')
    write(memory / "pushing.md", "---\ndescription: Never push without asking\nmetadata:\n  type: feedback\n---\n")
    run = audit(running)
    assert [rule_quoting(run, texts[0])["confirms"] for texts in (DOCS, TESTS)] == ["feedback_docs.md", None]
    (spot,) = run["card"]["quiet_memories"]
    assert "Never push without asking" in spot
