"""The subjects of the commits that a transcript shows."""

import pytest
from msgspec.structs import replace

from goodcall.transcripts.events import tool_call
from goodcall.transcripts.repository import Repository

SUBJECT = "Call the payment gateway once"
TRAILER = "Co-Authored-By: Claude <noreply@example.com>"


def subjects(command, output):
    call = tool_call("1", "Bash", {"command": command}, {"Bash": "shell"})
    return [commit.subject for commit in Repository([replace(call, ok=True, output=output)]).commits]


@pytest.mark.parametrize(
    ("arguments", "shown", "expected"),
    [
        ("-F message.txt", f"{SUBJECT} {TRAILER}", SUBJECT),
        ("-F message.txt", f"{SUBJECT} 🤖 Generated with [Claude Code](https://example.com)", SUBJECT),
        (f'-m "{SUBJECT} Signed-off-by: Ann"', "", SUBJECT),
        (f'-m "{SUBJECT}\nand say so in the log"', f"{SUBJECT} and say so in the log", SUBJECT),
        (f'-m "Call the payment gat […] {TRAILER}"', SUBJECT, SUBJECT),
        (f'-m "{SUBJECT}"', "Call th […] 2 files changed", SUBJECT),
        ("-F message.txt", "Call the payment gat…312 tokens truncated…ts/pay.py", "Call the payment…"),
        (f'-m "{TRAILER}"', "", "…"),
        ("-F message.txt", "Sort-by: keep the order stable", "Sort-by: keep the order stable"),
    ],
)
def test_a_subject_has_no_trailer_and_nothing_from_beyond_a_cut(arguments, shown, expected):
    assert subjects(f"git commit {arguments}", shown and f"[main 1111111] {shown}") == [expected]


def test_two_commits_of_one_command_keep_their_own_subjects_when_they_start_alike():
    first, second = "fix(billing): round once", "fix(billing): charge once"
    output = f"[main 1111111] {first}\n[main 2222222] {second}"
    assert subjects(f'git commit -m "{first}" a.py && git commit -am "{second}"', output) == [first, second]
