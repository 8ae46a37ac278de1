import re
import time

import pytest

from goodcall.outline.audit_findings import audit_findings
from goodcall.outline.findings import text_findings
from goodcall.outline.lint import lint
from goodcall.outline.prose import outline_of
from goodcall.outline.render import render
from goodcall.outline.repair import repair
from goodcall.outline.tree import Node, walk
from goodcall.outline.width import render_width
from goodcall.protocol.audit_report import PassedRule, ShownReceipt
from goodcall.style.mining.catalogue import Catalogue
from tests.support.mock_model import Http, MockModel

CODE = "```make\nall:\n\tcc  -o x x.c\n```"
TABLE = "| a | b |\n|---|---|\n| 1 | 2 |"
WARNING = "**Warning:** this wipes the\nwhole disk."
RECAP = f"""# Import job

The job stalls because the queue may be full. That is only correlated with the deploy.

{CODE}

Run these:

1. Drain the queue
2. Restart the worker

{TABLE}

{WARNING}
"""
PLAIN = "The cache may be stale. The worker does not retry. It logs 3 errors."


def answer(*texts):
    parts = [{"depth": 1, "role": "part", "text": text} for text in texts]
    return {"nodes": [{"depth": 0, "role": "concept", "text": "Worker"}, *parts]}


FAITHFUL = answer("cache may be stale", "worker does not retry", "logs 3 errors")


@pytest.mark.parametrize("mode", ["block", "responsive"])
def test_no_word_is_lost_or_invented_and_carve_outs_are_untouched(home, mode):
    outline = home.run("gist", mode, input=RECAP, check=0).stdout
    assert all(block in outline for block in (CODE, TABLE, WARNING))
    assert set(re.findall(r"\w{3,}", outline)) - {"text"} == set(re.findall(r"\w{3,}", RECAP))
    assert "ii. Restart the worker" in outline
    assert lint(outline) == []


def test_json_is_the_tree(home):
    [tree] = home.json("gist", input="# Job\n\nIt stalls because the queue may be full.")
    assert tree["v"] == 1
    [claim] = tree["nodes"][0]["children"]
    assert claim["children"] == [{"role": "explanation", "text": "because the queue may be full", "children": []}]


@pytest.mark.parametrize(
    "text",
    [
        "The build passes.\n",
        "fix(queue): drain on exit\n\nIt hung. Now it does not.\n",
        "def f(x):\n    y = x + 1\n    return y\n",
        "This drops the table. It cannot be undone. Back it up.\n",
        "```text\n- Bike\n    A. frame\n```\n",
    ],
)
def test_what_must_not_be_outlined_passes_through(home, text):
    done = home.run("gist", input=text, check=0)
    assert done.stdout == text
    assert done.stderr.startswith("goodcall: left as it is")


def test_a_remark_after_steps_is_not_a_step():
    nodes = walk(outline_of("1. Drain it\n2. Restart it\n\nThe rest can wait."))
    assert [each.text for each in nodes if each.role == "step"] == ["Drain it", "Restart it"]


def test_bad_input_is_named(home):
    (home.path / "latin.txt").write_bytes(b"ok\ncaf\xe9")
    assert "not UTF-8 text (line 2)" in home.run("gist", "latin.txt", check=2).stderr
    assert "width" in home.run("gist", "--width", "wide", input=PLAIN, check=2).stderr
    assert "too deeply" in home.run("gist", input="- " * 100 + "x", check=2).stderr


def test_a_faithful_draft_is_used_and_the_model_sees_no_secret_or_code(home):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    draft = answer("cache may be stale", "worker does not retry", "logs 3 errors", "Use [REDACTED-GITHUB-TOKEN]")
    with MockModel().serve(home) as model:
        model.answer = lambda call: (
            {"nodes": [*draft["nodes"][:4], draft["nodes"][4] | {"text": re.search(r"Use \[\S+\]", call.prompt)[0]}]}
        )
        done = home.run("gist", input=f"{PLAIN} Use {token}.\n\n{CODE}", check=0)
    assert "- Worker\n    A. cache may be stale" in done.stdout, done.stderr
    assert CODE in done.stdout
    assert token not in model.calls[0].prompt
    assert "x.c" not in model.calls[0].prompt


@pytest.mark.parametrize(
    ("reply", "note"),
    [
        (answer("cache is stale", "worker does not retry", "logs 3 errors"), "a hedge lost"),
        (answer("cache is stale", "worker may not retry", "logs 3 errors"), "a hedge lost"),
        (answer("cache may be stale", "worker does retry", "logs 3 errors"), "a negation lost"),
        (answer("cache may not be stale", "worker does not retry", "logs 3 errors"), "a negation added"),
        (answer("Redis cache may be stale", "worker does not retry", "logs 3 errors"), "not in the text"),
        (answer("cache may be stale → errors", "worker does not retry", "logs 3 errors"), "not in the text"),
        (answer("cache may be stale", "worker does not retry"), "left out"),
        ({"nodes": []}, "left out"),
        (Http(500), "not reachable"),
        ("sorry", "not JSON"),
    ],
)
def test_a_failing_model_is_named_and_the_built_in_outline_given(home, reply, note):
    with MockModel(reply).serve(home):
        done = home.run("gist", input=PLAIN, check=0)
    assert note in done.stderr
    assert done.stdout == render(outline_of(PLAIN)) + "\n"


def test_a_refused_draft_gets_one_more_try(home):
    with MockModel(FAITHFUL).serve(home).script(answer("Redis")) as model:
        assert "- Worker" in home.run("gist", input=PLAIN, check=0).stdout
    assert "redis" in model.calls[1].prompt


@pytest.mark.parametrize("rule", ["offline_repos", "skip_repos"])
def test_nothing_is_sent_from_a_protected_folder_or_on_request(home, rule):
    repo = home.repo("vault", "https://example.test/acme/vault.git")
    (repo / "notes.md").write_text(PLAIN)
    home.shared_config.parent.mkdir()
    home.shared_config.write_text(f'{rule} = ["acme/vault"]\n')
    with MockModel(FAITHFUL).serve(home) as model:
        home.run("gist", input=PLAIN, cwd=repo, check=0)
        home.run("gist", repo / "notes.md", check=0)
        home.run("gist", "--no-model", input=PLAIN, check=0)
        assert model.calls == []
        home.run("gist", input=PLAIN, check=0)
        assert len(model.calls) == 1


def test_a_report_leads_with_the_finding_and_has_no_generic_heading():
    [finding] = text_findings(
        "## Background\nExports run nightly.\n\n## Method\n1. Profile it\n2. Read the plan\n\n"
        "## Conclusion\nThe index is probably unused.\n\n## Next steps\n- Drop it\n"
    )
    assert finding.text == "The index is probably unused"
    assert [each.text for each in finding.children] == ["Context", "Method", "Next"]
    assert "    ↪ The index is probably unused\n    ▸ Context" in render([finding])


def test_observation_and_inference_stay_apart_and_no_finding_is_invented():
    [finding] = text_findings(
        "I profiled it. Latency rose 40%. This is odd. The root cause is a lock. We should shard."
    )
    assert [each.text for each in finding.children] == ["Method", "Observed", "Next"]
    assert re.findall(r"▸ (\w+)", render([finding])) == ["Method", "Observed", "Next"]
    assert text_findings("Hello there. The office is on the left.") == []


def test_each_rule_of_an_audit_is_a_finding_with_its_receipts():
    text = render(audit_findings([passed("run-tests", "Run the tests.")]))
    assert text.count("“run it first”") == 2
    assert "- Run tests\n    ↪ Run the tests." in text


def passed(key, rule, origin="catalogue"):
    receipts = [ShownReceipt("t", name * 9, "2026-03-01", "run it first", "file", 1) for name in "ab"]
    facts = {"number": 1, "id": key, "layer": "done", "confidence": "high", "sessions": 2, "why": ""}
    return PassedRule(key=key, rule=rule, origin=origin, receipts=receipts, **facts)


def test_a_label_is_not_split_off_inside_a_quotation():
    text = "“One point: drop the retry”"
    forest = repair([Node("concept", "Summary", (Node("part", text),))])
    assert [each.text for each in walk(forest)] == ["Summary", "“One point…", text]


def test_every_finding_is_headed_by_a_whole_phrase():
    rules = [passed(key, practice.rule) for key, practice in Catalogue().practices.items()]
    rules.append(passed("run-tests", "Run the whole suite.", "own words"))
    rules.append(passed("own-1", "Keep the plan in the repository.", "own words"))
    titles = [finding.text for finding in repair(audit_findings(rules))]
    assert {"Update plan", "Use a branch", "Separate PRs"} < set(titles)
    assert titles[-2:] == ["Run tests", "Definition of done"]
    assert not [title for title in titles if "…" in title]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Two execution options", "Execution options"),
        ("6 tasks in order", "Tasks in order"),
        ("Live conversion of the whole repository", "Live conversion…"),
        ("Restart the worker after each deploy", "Restart the worker"),
        ("Restart the worker after a deploy only if it hangs", "Restart the worker…"),
        ("Locks leak on exit, I suspect", "Locks leak…"),
        ("“Stale caches and locks must go”", "“Stale caches…"),
        ("Screenshots under the quick start", "Screenshots…"),
    ],
)
def test_a_label_is_a_phrase_and_is_marked_where_it_could_mislead(text, label):
    [concept] = repair([Node("concept", text)])
    assert (concept.text, concept.children[0].text) == (label, text)


@pytest.mark.parametrize("piece", ["[", "![", "[[a]"])
def test_a_text_full_of_brackets_is_quick_and_loses_nothing(piece):
    text, started = piece * (200_000 // len(piece)), time.process_time()
    assert text in [each.text for each in walk(outline_of(text))]
    assert time.process_time() - started < 5


@pytest.mark.parametrize("words", [[], ["block", "width", "40"], ["--width", "40", "-"], ["-", "--no-model"]])
def test_options_and_words_mix_without_a_warning(home, words):
    done = home.run("gist", *words, input=PLAIN, check=0)
    assert ("- Summary" in done.stdout, done.stderr) == (True, "")


def test_a_deleted_current_folder_pins_no_width(tmp_path, monkeypatch):
    (folder := tmp_path / "gone").mkdir()
    monkeypatch.chdir(folder)
    folder.rmdir()
    assert render_width(None, "file", ".") == 64


LANDED = """## What landed

**1. A dry-run mode for the importer** (`cli.py`)
- Prints each row that would change.
- Writes nothing to the database.

**2. Faster start-up** (`app.py`)
- The price list is loaded on first use.

**Phase:** 12 is complete
**Branch:** feat/login
"""


def test_bullets_stay_below_their_bold_heading_and_labels_stay_apart():
    outline = render(outline_of(LANDED))
    assert "    I. A dry-run mode for the importer (`cli.py`)\n        a. Prints each row" in outline
    assert "    II. Faster start-up (`app.py`)\n        ↪ The price list" in outline
    assert "    ▸ Phase\n        ↪ 12 is complete\n    ▸ Branch\n        ↪ feat/login" in outline


@pytest.mark.parametrize(("heading", "label"), [("What is next", "Next"), ("Why it is slow", "Reason")])
def test_one_awkward_heading_leaves_its_siblings_attributes(heading, label):
    outline = render(
        outline_of(f"# Release\n\nIt is merged. QA passed.\n\n## Changes\n- A flag\n\n## {heading}\n- Tag it\n")
    )
    assert re.findall(r"▸ (\w+)", outline) == ["Overview", "Changes", label]
    assert heading in outline


def test_text_after_a_rule_is_not_filed_under_the_heading_before():
    forest = outline_of(f"## Timings\n\n{TABLE}\n\n---\n\nSay if the flag should be on.\n")
    assert [(each.text, len(each.children)) for each in forest] == [("Timings", 1), ("Note", 1)]
