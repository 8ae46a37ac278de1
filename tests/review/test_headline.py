"""A title is quoted only if the words are the user's own."""

import pytest

from goodcall.client.review.plain import headline

WORDS = "No, https://example.com/acme/shop/pull/12 is worse, so undo it and keep the old layout"


@pytest.mark.parametrize("title", ["undo it and keep…", "No, …/12 is worse"])
def test_the_users_words_are_quoted_wherever_they_are_cut(title):
    assert headline(title, WORDS, None) == f"(unworded) “{title}”"


def test_a_models_title_is_not_quoted():
    assert headline("Kept the old layout", WORDS, None) == "(unworded) Kept the old layout"
