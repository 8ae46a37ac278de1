import subprocess
import sys
import time
from contextlib import closing

import pytest

from goodcall.style.findings import Rule
from goodcall.style.mining.meaning import MeaningReader
from goodcall.style.mining.recognition import match_memory, restatements
from tests.style.mining.said import keys, mined, quotes, said, sessions

DOCS = ["nice. update the docs too", "can you bring the README up to date?"]


def test_all_five_layers_are_mined(reader):
    turns = sessions(
        "Update the docs too. Don't commit yet. Add some logging so we can see it. Keep it simple. Be concise.",
        "is the readme still accurate?\ndo not commit anything\ncan we log more detail on that error",
        "this is overengineered. Be more concise",
    )
    findings = mined(turns, reader)
    assert {rule.layer: rule.key for rule in findings.passed} == {
        "done": "update-docs",
        "rejection": "no-unasked-commit",
        "debugging": "add-logging",
        "design": "keep-it-simple",
        "voice": "keep-it-short",
    }
    assert ("lexical" in findings.method) == (reader.mode == "lexical")


def test_a_topic_that_recurs_is_no_rule(reader):
    turns = sessions(
        "the tests for the invoice page are slow",
        "why does the invoice page show the wrong total in the docs?",
        "when I run the tests the invoice page hangs",
        "I updated the docs for the invoice page",
        "when i run the tests it still hangs. I already updated the readme",
    )
    findings = mined(turns, reader)
    assert (findings.passed, findings.recurring) == ([], [])


def test_opposites_do_not_corroborate_each_other(reader):
    assert not mined(sessions("add tests for it", "don't add tests for it"), reader).passed


def test_dont_forget_is_no_negation():
    assert keys(mined(sessions(DOCS[0], "don't forget to update the docs"))) == ["update-docs"]


def test_a_list_under_do_not_is_read_as_refusals():
    assert not mined(sessions(DOCS[0], "Do not:\n- update the docs\n- rename things")).passed


def test_a_contradiction_is_shown_and_an_even_one_drops_the_rule():
    once = mined(sessions(*DOCS, "don't update the docs"))
    assert keys(once) == ["update-docs"]
    assert [it.quote for it in once.contradictions[0].receipts_against] == ["don't update the docs"]
    even = mined(sessions(*DOCS, "don't update the docs", "no need to update the readme"))
    assert (keys(even), [it.code for it in even.dropped]) == ([], ["contradicted"])


def test_a_complaint_is_no_contradiction():
    assert not mined(sessions(*DOCS, "the last two changes do not update the docs")).contradictions


def test_one_sessions_habit_is_dropped_by_name():
    findings = mined([said(1, text) for text in DOCS])
    assert [(it.rule, it.code) for it in findings.dropped] == [
        ("Keep the docs up to date with your changes.", "single_session")
    ]
    assert findings.candidates_drafted == 1


def test_what_is_a_rule_in_a_short_history_is_only_shown_in_a_long_one():
    chatter = [said(9, f"widget number {n}") for n in range(3000)]
    twice = sessions("update the docs before you push", "docs need an update before pushing")
    assert keys(mined(twice)) == ["update-docs"]
    long = mined(chatter + twice)
    assert (long.passed, [group.key for group in long.recurring]) == ([], ["update-docs"])


def test_a_rule_names_a_moment_only_if_its_quotes_do():
    (timed,) = mined(sessions("update the docs before you push", "docs need an update before pushing")).passed
    (untimed,) = mined(sessions("update the docs before you push", *DOCS)).passed
    assert (timed.rule, timed.key) == ("Update the docs before you push.", untimed.key)
    assert "before" not in untimed.rule


def test_near_duplicates_become_one_rule():
    findings = mined(
        sessions(
            "keep it simple",
            "this is overengineered",
            "is there a simpler way?",
            "go with the simplest thing that works",
        )
    )
    assert [(rule.key, len(rule.sessions)) for rule in findings.passed] == [("keep-it-simple", 4)]


def test_covered_sessions_corroborate_but_bring_nothing_up():
    turns = sessions(*DOCS, "keep it simple", "this is overengineered")
    findings = mined(turns, fresh_sessions={turns[0].turn.session})
    assert (keys(findings), findings.dropped) == (["update-docs"], [])


def test_the_users_own_general_instruction_words_a_rule(reader):
    turns = sessions("Ok. From now on, store amounts in integer cents.", "store the amounts as integer cents please")
    (rule,) = mined(turns, reader).passed
    assert (rule.rule, rule.origin) == ("Store amounts in integer cents.", "own words")
    assert keys(mined([*turns, said(3, "always store amounts in integer cents")])) == [rule.key]


def test_own_words_replace_the_catalogues_where_the_sessions_say_as_much():
    general = "Always keep the docs and the code in sync."
    (narrow,) = mined(sessions(general, "keep the docs in sync with the code")).passed
    (broad,) = mined(sessions(general, *DOCS)).passed
    assert (narrow.rule, narrow.key, broad.origin) == (general, broad.key, "catalogue")
    pasted = sessions(general, *DOCS)
    assert general not in quotes(mined(pasted, known_texts=[general]).passed[0])


def test_own_words_keep_their_sides_apart(reader):
    turns = sessions("always use pnpm instead of npm", "use npm instead of pnpm")
    assert not mined(turns, reader).passed
    agreed = mined([turns[0], said(2, "use pnpm, not npm")], reader)
    assert [rule.rule for rule in agreed.passed] == ["Always use pnpm instead of npm."]


def test_an_order_given_twice_is_shown_and_does_not_pass(reader):
    turns = sessions("don't stash my local edits", "please do not stash the local edits")
    findings = mined(turns, reader)
    assert not findings.passed
    assert [(group.layer, len(group.receipts)) for group in findings.recurring] == [("rejection", 2)]


def test_the_encoder_groups_what_shares_few_words(by_encoder):
    turns = sessions("do not use emojis", "no emoticons")
    assert not (mined(turns).passed or mined(turns).recurring)
    findings = mined(turns, by_encoder)
    assert [len(it.receipts) for it in (*findings.passed, *findings.recurring)] == [2]


def test_a_damaged_encoder_is_named_and_mining_goes_on(cache_files):
    for path in cache_files.values():
        path.write_text("damaged")
    with closing(MeaningReader(use_encoder=True)) as reader:
        findings = mined(sessions(*DOCS), reader)
    assert (keys(findings), "encoder failed" in findings.method) == (["update-docs"], True)


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("miner", {"numpy", "onnxruntime", "tokenizers"}), ("worker", {"pydantic", "sqlite3", "goodcall.protocol"})],
)
def test_the_daemon_imports_no_numeric_library_and_the_child_none_of_the_daemon(module, unwanted):
    check = f"import sys, goodcall.style.mining.{module}; print(*{unwanted} & {{*sys.modules}}, end='')"
    assert subprocess.check_output([sys.executable, "-P", "-c", check], text=True) == ""


@pytest.mark.parametrize("unit", ["update the ", "never use a b. ", "a/", "do not add tests, ", "\ud800 x"])
@pytest.mark.stress
def test_a_huge_turn_is_quick(unit, reader):
    started = time.process_time()
    assert keys(mined(sessions(*DOCS, unit * ((1 << 20) // len(unit))), reader)) == ["update-docs"]
    assert time.process_time() - started < 10


def test_restatements_are_the_turns_that_say_a_rule_again(reader):
    rules = mined(sessions(*DOCS, "always use pnpm instead of npm", "use pnpm, not npm")).passed
    later = sessions("update the readme", "don't update the docs", "I said use pnpm not npm", "use npm, not pnpm")
    again = restatements(rules, later, reader)
    assert {rule.origin: [it.quote for it in again[rule.key]] for rule in rules} == {
        "catalogue": ["update the readme"],
        "own words": ["I said use pnpm not npm"],
    }


def test_memory_confirms_only_a_rule_that_it_agrees_with(reader):
    rules = mined(sessions(*DOCS, "keep it simple", "this is overengineered", "be more concise", "be concise")).passed
    entries = [
        "Don't be concise.",
        "Never update the docs.",
        "# Docs\nAlways update the documentation with the code.",
    ]
    matches = match_memory(rules, entries, reader)
    assert dict(zip((rule.key for rule in rules), matches, strict=True)) == {
        "update-docs": 2,
        "keep-it-simple": None,
        "keep-it-short": None,
    }


def test_a_rule_of_a_practice_that_left_the_catalogue_is_known_by_its_words(reader):
    rule = Rule("no-force-push", "Do not force-push.", "rejection", "medium", "", [], "catalogue")
    again = restatements([rule], sessions("please don't force push", "force push it"), reader)
    assert [it.quote for it in again[rule.key]] == ["please don't force push"]


@pytest.mark.parametrize(
    ("entry", "match"),
    [
        ("User wants the docs updated with each change", 0),
        ("The user asked me to update the docs with each change", 0),
        ("User does not want the docs updated", None),
        ("The docs are built with a static site generator", None),
    ],
)
def test_a_memory_that_reports_a_request_is_known_as_that_request(reader, entry, match):
    rule = Rule("update-docs", "Keep the docs up to date with your changes.", "done", "medium", "", [], "catalogue")
    assert match_memory([rule], [entry], reader) == [match]
