import re
from pathlib import Path

import pytest

from goodcall.privacy.places import Place
from goodcall.protocol.audit_report import Card, CardRule, CardSection, Quote
from goodcall.style.card.files import render
from goodcall.style.card.name_filter import NameFilter
from tests.style.histories import DOCS, FILLER, TESTS, audit, configure, knowledge, said, write


def card_texts(run):
    return [Path(file).read_text() for file in run["card_files"]]


def test_a_second_card_of_one_day_does_not_replace_the_first(running):
    said(running, DOCS)
    first = audit(running)
    before = card_texts(first)
    said(running, TESTS)
    second = audit(running)
    assert card_texts(first) == before != card_texts(second)
    assert [Path(file).name for file in second["card_files"]] == [
        f"card-{second['card']['date']}-2.{ending}" for ending in ("html", "md")
    ]


def test_the_card_shows_this_runs_evidence_and_leaves_out_what_has_none(running):
    said(running, DOCS)
    run = audit(running)
    for text in card_texts(run):
        assert run["passed"][0]["rule"] in text and DOCS[2] in text
        assert not re.search("Design taste|Anti-patterns|Evolution|fingerprint|Blind spots", text)
    stats = {stat["label"]: stat["value"] for stat in run["card"]["stats"]}
    assert (stats["Sessions mined"], stats["Your messages"]) == ("3", "6")


def test_with_no_rule_there_is_no_reasoning_type(running):
    said(running, [FILLER, FILLER])
    run = audit(running)
    assert (run["card"]["reasoning_type"], run["card"]["through_line"]) == (None, None)
    assert all("none to show" in text for text in card_texts(run))


def test_no_project_name_path_or_banned_word_reaches_the_card(running):
    configure(running, 'never_mention = ["falcon", "proof"]\n')
    repo = running.repo("harbor", "git@example.com:acme/lantern.git")
    private = [
        "update the docs for lantern too",
        "update the docs for the falcon launch",
        "update the docs in src/pay/",
    ]
    own = "Always polish the harbor widgets before you ship a new release"
    said(running, [*private, *TESTS, f"{own}.", f"{own}, ok?"], repo)
    run = audit(running)
    assert len(run["passed"]) == 3
    for text in card_texts(run):
        assert not re.search("(?i)harbor|lantern|acme|falcon|proof|src/pay", text)
        assert "widgets before you ship" in text


def test_the_fingerprint_counts_decision_records_and_shows_none_of_their_words(running):
    said(running, DOCS)
    write(knowledge(running) / "decisions/2026-001-zebra.md", "# Zebra\n## Alternatives considered\n")
    write(knowledge(running) / "decisions/2026-002-yak.md", "# Yak\nWe had no alternatives.\n")
    write(knowledge(running) / "decisions/README.md", "## Alternatives\n")
    write(knowledge(running) / "logs/prospect/2026-01-01-plan-yak.md", "---\noverall_verdict: HOLD\n---\n")
    assert audit(running)["card"]["fingerprint"] == [
        "2 decision records in your knowledge folder: 1 with alternatives weighed.",
        "1 plan checked before the work began: 1 held.",
    ]


def test_only_a_habit_that_clearly_begins_late_is_evolution(running):
    said(running, [TESTS[0], *[FILLER] * 20, TESTS[1], *DOCS, DOCS[0]], days_ago=40)
    run = audit(running)
    (line,) = run["card"]["evolution"]
    assert run["passed"][0]["rule"] in line and "after 22 sessions without it" in line


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Use pnpm and NEVER push to main.", "Use pnpm and NEVER push to main."),
        ("Ask Priya before you change the schema.", "Ask […] before you change the schema."),
        ("Run `make_all` before you call it done.", "Run […] before you call it done."),
        ("Keep the blue whale notes short and plain.", None),
        ("Tell john before you change the schema.", "Tell […] before you change the schema."),
        ("Run the price-sync-check before a PR, I mean it.", "Run the […] before a PR, I mean it."),
        ("Don't push if it isn't green; I'll do it.", "Don't push if it isn't green; I'll do it."),
        ("Never push to whole/sessions without asking.", "Never push to […] without asking."),
        ("Keep end-to-end tests up-to-date.", "Keep end-to-end tests up-to-date."),
        ("Deploy zorblax to qwxy.", None),
    ],
)
def test_names_are_cut_from_the_users_own_rules(text, shown):
    assert NameFilter([], [Place(project="/code/shop")], ["Blue Whale"]).users_text(text) == shown


def test_the_page_is_inert_and_needs_nothing_from_outside():
    hostile = '<script>x</script> <img src="//a"> [b](http://c)'
    section = CardSection("Work", [CardRule(1, hostile, 2, "medium", hostile, [Quote("2026-01-01", hostile)])])
    lists = dict.fromkeys(
        ["blind_spots", "fingerprint", "evolution", "how_to_work_with_me", "anti_patterns"], (hostile,)
    )
    card = Card(
        date="2026-01-01",
        reasoning_type=hostile,
        through_line=hostile,
        sections=[section],
        rules_withheld=0,
        stats=[],
        **lists,
    )
    page = render(card, "html")
    assert page.count("&lt;script&gt;") == 11
    assert not re.search(r"<(?:script|img|link|a)\b|url\(|@import", page)
    assert "prefers-color-scheme: dark" in page
    assert not re.search(r"(?<!\\)[<\[]", render(card, "md"))
