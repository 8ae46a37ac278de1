import subprocess
import sys
import time

import pytest

from goodcall.style.mining import MiningCancelledError, match_memory, meaning, restatements
from tests.style.mining.said import keys, mined, quotes, said, sessions

DOCS = ["nice. update the docs too", "can you bring the README up to date?"]


@pytest.fixture(params=[False, True], ids=["lexical", "encoder"])
def use_encoder(request):
    if request.param:
        request.getfixturevalue("real_encoder")
    return request.param


def test_all_five_layers_are_mined(use_encoder):
    turns = sessions(
        "Update the docs too. Don't push until I say so. Find the root cause. Keep it simple. No emojis please.",
        "is the readme up to date?\ncommit, but do not push\nwhat's the root cause here?",
        "this is way over-engineered, and please drop the emojis",
    )
    findings = mined(turns, use_encoder=use_encoder)
    assert {rule.layer: rule.key for rule in findings.passed} == {
        "done": "update-docs",
        "rejection": "no-unasked-push",
        "debugging": "root-cause",
        "design": "keep-it-simple",
        "voice": "no-emojis",
    }
    assert ("lexical" in findings.method) != use_encoder


def test_a_topic_that_recurs_is_no_rule(use_encoder):
    turns = sessions(
        "the tests for the invoice page are slow",
        "why does the invoice page show the wrong total in the docs?",
        "when I run the tests the invoice page hangs",
        "I updated the docs for the invoice page",
        "when i run the tests it still hangs. I already updated the readme",
    )
    findings = mined(turns, use_encoder=use_encoder)
    assert (findings.passed, findings.recurring) == ([], [])


def test_opposites_do_not_corroborate_each_other(use_encoder):
    assert not mined(sessions("add tests for it", "don't add tests for it"), use_encoder=use_encoder).passed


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


def test_an_everyday_request_takes_more_sessions_in_a_long_history_unless_it_is_a_standing_one():
    chatter = [said(9, f"now widget number {n}") for n in range(200)]
    assert [it.code for it in mined(chatter + sessions("run the tests", "rerun the tests")).dropped] == ["too_rare"]
    assert keys(mined(chatter + sessions("always run the tests", "make sure you run the tests"))) == ["run-tests"]


def test_a_rule_names_a_moment_only_if_its_quotes_do():
    timed = mined(sessions("run the tests before you push", "did you run the tests before pushing?")).passed[0]
    untimed = mined(sessions("run the tests before you push", "did you run the tests?")).passed[0]
    assert (timed.rule, timed.key) == ("Run the tests before pushing.", untimed.key)
    assert "before" not in untimed.rule


def test_near_duplicates_become_one_rule():
    findings = mined(sessions("keep it simple", "too complicated", "do we really need that?", "just inline it"))
    assert [(rule.key, len(rule.sessions)) for rule in findings.passed] == [("keep-it-simple", 4)]


def test_covered_sessions_corroborate_but_bring_nothing_up():
    turns = sessions(*DOCS, "keep it simple", "too complicated")
    findings = mined(turns, fresh_sessions={turns[0].turn.session})
    assert (keys(findings), findings.dropped) == (["update-docs"], [])


def test_the_users_own_general_instruction_words_a_rule(use_encoder):
    turns = sessions("Ok. From now on, store amounts in integer cents.", "store the amounts as integer cents please")
    (rule,) = mined(turns, use_encoder=use_encoder).passed
    assert (rule.rule, rule.origin) == ("Store amounts in integer cents.", "own words")
    assert keys(mined([*turns, said(3, "always store amounts in integer cents")])) == [rule.key]


def test_own_words_replace_the_catalogues_only_where_every_session_says_as_much():
    general = "Never use mocks in the billing tests."
    (narrow,) = mined(sessions(general, "don't use mocks in billing tests")).passed
    (broad,) = mined(sessions(general, "no mocks please")).passed
    assert (narrow.rule, narrow.dont, narrow.key) == (general, "Don't use mocks in the billing tests.", broad.key)
    assert broad.origin == "catalogue"
    pasted = sessions(general, "don't use mocks in billing tests", "no mocks for billing tests")
    assert [rule.origin for rule in mined(pasted, known_texts=[general]).passed] == ["catalogue"]


def test_own_words_keep_their_sides_apart(use_encoder):
    turns = sessions("always use pnpm instead of npm", "use npm instead of pnpm")
    assert not mined(turns, use_encoder=use_encoder).passed
    agreed = mined([turns[0], said(2, "use pnpm, not npm")], use_encoder=use_encoder)
    assert [rule.rule for rule in agreed.passed] == ["Always use pnpm instead of npm."]


def test_a_recurring_instruction_with_no_wording_does_not_pass():
    findings = mined(sessions("don't stash my local edits", "please do not stash the local edits"))
    assert not findings.passed
    assert [(group.layer, len(group.receipts)) for group in findings.recurring] == [("rejection", 2)]


def test_the_encoder_adds_a_paraphrase_that_no_cue_knows(real_encoder):
    turns = sessions(DOCS[0], "make sure the documentation is refreshed for the change")
    assert not mined(turns).passed
    assert quotes(mined(turns, use_encoder=True).passed[0])[1] == turns[1].turn.text


def test_a_damaged_encoder_is_named_and_mining_goes_on(cache_files):
    for path in cache_files.values():
        path.write_text("damaged")
    findings = mined(sessions(*DOCS), use_encoder=True)
    assert (keys(findings), "encoder failed" in findings.method) == (["update-docs"], True)


@pytest.mark.parametrize("cancel", [False, True])
def test_the_child_is_gone_afterwards(real_encoder, monkeypatch, cancel):
    children = []

    class Watched(meaning.Child):
        def call(self, request):
            answer = super().call(request)
            children.append(self)
            return answer

    monkeypatch.setattr(meaning, "Child", Watched)
    turns = sessions(*(f"update the docs for page {n}" for n in range(150)))
    if cancel:
        with pytest.raises(MiningCancelledError):
            mined(turns, use_encoder=True, cancelled=lambda: bool(children))
    else:
        mined(turns, use_encoder=True)
    assert children[0].pid is None


def test_mining_imports_no_numeric_library():
    check = "import sys, goodcall.style.mining; sys.exit(bool({'numpy', 'onnxruntime', 'tokenizers'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-P", "-c", check], check=False).returncode == 0


@pytest.mark.parametrize("unit", ["update the ", "never use a b. ", "a/", "do not add tests, ", "\ud800 x"])
def test_a_huge_turn_is_quick(unit, use_encoder):
    started = time.process_time()
    assert keys(mined(sessions(*DOCS, unit * ((1 << 20) // len(unit))), use_encoder=use_encoder)) == ["update-docs"]
    assert time.process_time() - started < 10


def test_restatements_are_the_turns_that_say_a_rule_again(use_encoder):
    rules = mined(sessions(*DOCS, "always use pnpm instead of npm", "use pnpm, not npm")).passed
    later = sessions("update the readme", "don't update the docs", "I said use pnpm not npm", "use npm, not pnpm")
    again = restatements(rules, later, use_encoder=use_encoder)
    assert {rule.origin: [it.quote for it in again[rule.key]] for rule in rules} == {
        "catalogue": ["update the readme"],
        "own words": ["I said use pnpm not npm"],
    }


def test_memory_confirms_only_a_rule_that_it_agrees_with(use_encoder):
    rules = mined(sessions(*DOCS, "keep it simple", "too complicated", "no emojis please", "drop the emojis")).passed
    entries = [
        "Use lots of emojis.",
        "Never update the docs.",
        "# Docs\nAlways update the documentation with the code.",
    ]
    matches = match_memory(rules, entries, use_encoder=use_encoder)
    assert dict(zip((rule.key for rule in rules), matches, strict=True)) == {
        "update-docs": 2,
        "keep-it-simple": None,
        "no-emojis": None,
    }
