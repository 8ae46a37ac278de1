"""Text that is never outlined: code, commit messages, tool results, warnings, template fields and footers."""

import re

from goodcall.outline.labels import masked
from goodcall.outline.lint import has_outline

_COMMIT_SUBJECT = re.compile(
    r"(?:feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(?:\([^)\n]{1,60}\))?!?: \S|commit [0-9a-f]{40}"
)
_PLAIN_COMMIT = re.compile(
    r"(?:Add|Fix|Remove|Update|Use|Make|Move|Rename|Drop|Bump|Revert|Refactor|Merge|Allow|Stop|Keep|Handle|Support)"
    r" [^\n]{3,68}(?<![.:?!])\n\n(?!#)"
)
_TRAILER = re.compile(r"(?:Co-Authored|Signed-off|Reviewed|Acked)-by: ", re.IGNORECASE)
_FOOTER = re.compile(
    r"\W{0,4}Generated (?:with|by) |<!--|</?(?:details|summary|div|img|p|table)\b|(?:Closes|Fixes) #\d"
)
_FIELD = re.compile(r"[A-Z][\w-]{0,30}(?: [\w-]{1,30})?: \S.{0,60}(?<![.?!])$")
_MACHINE_LINE = re.compile(
    r"\s*+(?:[$>] \S|#!|#include|//|/\*|[{}\[\]]++,?$|\"[^\"]*+\": |[+-]{3} |@@ |diff --git|Traceback \(|File \""
    r"|(?:def|func|fn|function) \w++ ?\(|class \w++[(:]|import [\w.{]++(?:$|.*?[;'\"])|from [\w.]++ import |return\b"
    r"|(?:(?:const|let|var) )?[\w.\[\]]++ ?:?= ?\S|[\w.]++\(.*\)$|(?:SELECT|FROM|WHERE|INSERT|UPDATE|CREATE) "
    r"|(?:ok|PASS|FAIL|PASSED|FAILED|ERROR|INFO|WARN|DEBUG)[\s:]|={3}|\d++ (?:pass|fail)|\d{4}-\d\d-\d\d[T ]\d"
    r"|On branch |Your branch |nothing to commit|(?:modified|deleted|new file): |at \S++ \(|\w++Error: )"
)
_WARNING_LABEL = re.compile(
    r"(?i)[\W_]{0,8}(?:⚠|🚨|(?:warning|caution|danger|security (?:warning|notice|alert))[*_]{0,2} ?[:!\]—])"
)
_DANGER = re.compile(
    r"\b(?:can(?:not|['’]t) be (?:undone|reverted|recovered)|irreversibl[ey]|no way to undo|no undo"
    r"|will permanently|permanently (?:deletes?|erases?|removes?|destroys?)"
    r"|(?:rotate|revoke) (?:it|them|(?:the|your|this|that) (?:\w+ )?(?:key|token|password|secret|credential)s?)"
    r" (?:now|immediately|at once)|(?:never|do not) (?:commit|share) (?:\w+ ){0,3}(?:key|token|password|secret)s?)\b",
    re.IGNORECASE,
)


def why_untouched(text: str) -> str | None:
    """What `text` is, if none of it may be outlined."""
    lines = text.strip().split("\n")
    has_subject = len(lines[0]) <= 100 and lines[1:2] in ([], [""])
    is_signed = has_subject and lines[0][:1].isalpha() and lines[0][-1:] not in ".:" and _TRAILER.match(lines[-1])
    is_wrapped = all(len(line) <= 76 for line in lines)
    if (has_subject and _COMMIT_SUBJECT.match(lines[0])) or is_signed or (is_wrapped and _PLAIN_COMMIT.match(text)):
        return "a commit message"
    if "```" not in text and (text.startswith(("#!", "diff --git")) or _is_machine_text(lines)):
        return "code or a program's output"
    if text.lstrip().startswith(("- ", "```text\n- ")) and has_outline(text):
        return "an outline already"
    return None


def is_untouchable(paragraph: str) -> bool:
    lines = paragraph.split("\n")
    if _WARNING_LABEL.match(paragraph) or _DANGER.search(" ".join(paragraph.split())):
        return True
    if _FOOTER.match(paragraph) or _TRAILER.match(paragraph):
        return True
    return len(lines) > 1 and (all(map(_FIELD.match, lines)) or _is_machine_text(lines))


def _is_machine_text(lines: list[str]) -> bool:
    filled = [masked(line[:300]).rstrip() for line in lines if line.strip()]
    machine = sum(bool(_MACHINE_LINE.match(line)) or line.endswith(("{", "}", ");", "):")) for line in filled)
    has_prose = any(line[0].isalpha() and line.endswith(".") and len(line.split()) >= 12 for line in filled if line)
    return machine > 0.5 * len(filled) and not has_prose
