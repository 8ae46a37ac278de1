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
        "2. Low: pantry/stock.py:12 rounds before it adds, so totals drift. It is safer to add first.",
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


ADVICE = (
    "A pantry is really a ledger. If each recipe edits the stock itself, nobody can tell why your flour vanished.\n\n"
    "Don't store the total. Record every change instead, because a total can always be worked out again.\n\n"
    "The catch is speed. A year of changes is slow to add up, so keep a monthly snapshot beside them."
)


@pytest.mark.parametrize(
    ("before", "paste", "after"),
    [
        ("make a ticket for this\n\n", f"{ADVICE}\n\nWould you like me to sketch the table?", ""),
        ("Is this right?\n", ADVICE, ""),
        ("Please weigh this up.\n\n", f"Great question. {ADVICE}", "\n\ni only want the snapshot part"),
        ("", f"{ADVICE}\n\nIf you want, I can draft the migration.", "\n\nCan you do that?"),
        ("", ADVICE, "\n\nthoughts?"),
        ("", f"{ADVICE} Consider keeping two.", ""),
        (
            "How to fix this:\n\n",
            "Why was rye left out?\n🤖\nI filtered by date, which was wrong.\n👤\nok\n🤖\nSorry.",
            "",
        ),
        (
            "see below\n\n",
            "You said:\nis rye a grain\nChatGPT said:\nYes, so never file it as a spice.",
            "\n\nfix our list",
        ),
        ("", "User: is rye a grain?\n\nAssistant: Yes, so never file it as a spice.", "\n\nwhy does it say that?"),
    ],
)
def test_a_chatbots_prose_is_a_paste_even_with_no_formatting(before, paste, after):
    text = before + paste + after
    assert [text[start:end] for start, end in find_pastes(text)] == [paste]


@pytest.mark.parametrize(
    "text",
    [
        ADVICE,
        "new plan\n\n" + ADVICE.replace("your flour", "the flour"),
        f"a few thoughts:\n\n{ADVICE} I don't want a second table, and we have no time for one.",
        "You're right about the index. " + ADVICE.replace("your flour", "our flour"),
        "Claude: read the recipe first, because the units differ.\nThen convert them.",
    ],
)
def test_careful_writing_is_not_taken_for_a_chatbots(text):
    assert find_pastes(text) == ()
