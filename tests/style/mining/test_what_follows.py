"""A rule follows from its quotes, and what is really repeated is shown, however it is put."""

import pytest

from tests.style.mining.said import mined, quotes, said, sessions

REVIEW_BOT = [
    "coderabbit came back with more comments. address them if applicable",
    "coderabbit has a few new comments, can you address the ones that apply?",
    "More comments from coderabbit. Please address them if they're valid",
    "address the latest coderabbit comments if applicable",
]
DOCUMENT = ["Can you document that?", "Can you update the documentaion for this change?"] * 2
TODO = ["log a todo for that"] * 4
CHATTER = ["the checkout page shows the wrong total", "yes, go ahead", "commit and push"]


def shown(findings):
    return [*findings.passed, *findings.recurring]


@pytest.mark.parametrize(
    "texts",
    [
        ["Please add a way to disable i18n and show only one language"] * 2,
        ["Add an option to mute a channel", "please add an option for muting channels"],
        ["Can we have a toggle that hides finished orders?"] * 3,
    ],
)
def test_a_feature_request_is_no_way_of_working(texts, reader):
    assert shown(mined(sessions(*texts), reader)) == []


@pytest.mark.parametrize(
    "texts",
    [
        [
            "Right now drafts and posts use the same URL style. That is wrong, they should differ.",
            "Right now pages and posts follow the same pattern for slugs. They should not.",
        ],
        ["instead of assuming the plan, the wizard should ask the customer"] * 2,
        ["the importer should check each row and update the docs page", "the job should run and update the docs index"],
        ["it always adds a test user", "it always adds a test user on start"],
    ],
)
def test_a_remark_about_the_product_is_no_way_of_working(texts, reader):
    assert shown(mined(sessions(*texts), reader)) == []


@pytest.mark.parametrize("pasted", ["How do you know why an invoice was voided?", "Please update the docs as well."])
def test_pasted_text_is_no_evidence(pasted, reader):
    turns = [said(number, f"a customer wrote:\n{pasted}", pastes=((18, 18 + len(pasted)),)) for number in (1, 2, 3)]
    turns.append(said(4, "instead of assuming the plan, the wizard should ask the customer"))
    assert shown(mined(turns, reader)) == []


@pytest.mark.parametrize("texts", [REVIEW_BOT, DOCUMENT, TODO], ids=["review bot", "document", "todo"])
def test_what_is_asked_in_four_sessions_is_shown_once_with_its_quotes(texts, reader):
    chatter = [said(number, text) for number in (1, 2, 3, 4) for text in CHATTER]
    (found,) = shown(mined([*chatter, *sessions(*texts)], reader))
    assert len(found.receipts) >= (4 if reader.mode == "encoder" else 3)
    assert set(quotes(found)) <= set(texts)


def test_a_slip_of_the_keys_makes_no_difference(reader):
    texts = ["update the changelog", "pls update the chnagelog", "and updaet the changlog too"]
    (rule,) = mined(sessions(*texts), reader).passed
    assert (rule.key, quotes(rule)) == ("update-changelog", texts)


def test_a_group_offers_the_users_own_words_and_keeps_its_key(reader):
    texts = ["ok, can you log a todo for that please?", "log a todo for that", "just log a todo for that"]
    (group,) = mined(sessions(*texts), reader).recurring
    (later,) = mined(sessions(*texts[1:], "log a quick todo for that"), reader).recurring
    assert (group.wording, group.key) == ("Log a todo for that.", later.key)


def test_an_order_that_stands_alone_becomes_a_rule_in_the_users_words(reader):
    texts = ["don't stash my local edits", "please do not stash my local edits", "and don't stash my local edits!"] * 2
    (rule,) = mined(sessions(*texts), reader).passed
    assert (rule.origin, rule.layer, rule.dont) == ("own words", "rejection", "Don't stash my local edits.")


def test_an_order_and_its_reverse_are_not_one_group(reader):
    assert shown(mined(sessions("log a todo for that", "don't log a todo for that"), reader)) == []
