import time

import pytest

from goodcall.transcripts.pastes import find_pastes
from goodcall.transcripts.wrappers import typed_text

SAID = "We could cache the oven temperature for each recipe."


@pytest.mark.parametrize(
    "paste",
    [
        "```\nnever use cups\n```",
        "> Never use cups, because they vary.",
        'Traceback (most recent call last):\n  File "a.py", line 1, in f\nValueError: do not use cups',
        "diff --git a/a b/a\n@@ -1 +1 @@\n-use cups\n+never use cups",
        "$ make soup\nstirring the pot\nmake: *** [soup] Error 1",
        "High Severity\n\nThe loader swallows errors, because the handler returns early. Callers see an empty list.",
        "📌 Captured judgment (anonymized): Chose weights over volumes.",
        '### Passed the receipts gate (1)\n- Never use cups.\n  - [1a2b3c4d 2026-03-01] "never use cups"',
        SAID,
    ],
)
def test_a_paste_is_marked_and_the_words_around_it_are_not(paste):
    text = f"look at what came back\n\n{paste}\n\ndon't retry it, because that hides the cause"
    assert [text[start:end] for start, end in find_pastes(text, agent_words=SAID)] == [paste]


@pytest.mark.parametrize(
    "text",
    [
        "Two things:\n- keep the `grams` field\n- drop cups, because they vary\n\n1. test it\n2. ship it",
        "Error: messages like that are useless, so don't print them.",
        'Rename it to "pantry list", because that is what people call it.',
    ],
)
def test_typed_text_is_not_marked(text):
    assert find_pastes(text) == ()


@pytest.mark.parametrize(
    "unit", ["a", " ", "\n", '"', "`", "a: ", "<system-reminder> x", "<skill>a</skill>", "[Image "]
)
def test_a_huge_turn_does_not_stall_the_reader(unit):
    text = "x " + unit * (1_000_000 // len(unit)) + "."
    began = time.process_time()
    typed_text(text)
    find_pastes(text, agent_words=SAID)
    assert time.process_time() - began < 5
