"""A rule as it is written into the user's files, and found there again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from goodcall.errors import UsageError
from goodcall.markup import markdown_text
from goodcall.outline.labels import capitalized, openings
from goodcall.privacy.redaction import redact
from goodcall.protocol.audit_report import LONGEST_RULE, Receipt
from goodcall.style.text_files import bare, legible
from goodcall.terminal import one_line
from goodcall.transcripts.cursor import digest

MARKER = re.compile(r"<!-- goodcall rule ([0-9a-f]{8}) -->")
RECEIPT_LINE = re.compile(r'- \[[^\]]{1,40} \d{4}-\d\d-\d\d\] "')

_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
# Outside a code span, Claude Code takes "@path" for a file to load, and drops comments.
_ACTIVE = re.compile(r"(`[^`]*+`)|(?<!\S)@(?=\S)|<(?=!--)|\A[#-]|\[(?=RETIRED\])")
_MADE_INACTIVE = re.compile(r"(`[^`]*+`)|\\(?=@|<!--|\[RETIRED\])|\A\\(?=[#-])")
_NUMBERED_HEADING = re.compile(r"^### U?\d+\. ")
_LONGEST_TITLE = 90
_TITLE_WORDS = 10


@dataclass(frozen=True)
class RuleEntry:
    id: str
    rule: str
    details: tuple[str, ...] = ()  # lines of Markdown: the reason and the receipts

    @property
    def title(self) -> str:
        return rule_title(self.rule)

    @property
    def marker(self) -> str:
        """Returns the line that follows the rule, by which it is found again even if the user rewords it."""
        return f"<!-- goodcall rule {self.id} -->"


def rule_id(key: str) -> str:
    return digest("rule", key)[:8]


def id_of_wording(rule: str) -> str:
    """Returns an id from the words alone, for a rule with no key, or a rejected one that returns under another."""
    return rule_id(" ".join(re.findall(r"\w+", rule.casefold())))


def rule_title(rule: str) -> str:
    if len(rule) <= _LONGEST_TITLE:
        return rule.rstrip(".")
    return capitalized(next(openings(rule, _TITLE_WORDS), "Rule"))


def checked_wording(text: str) -> str:
    rule = one_line(redact(text))
    if not any(map(str.isalnum, rule)):
        raise UsageError("a rule cannot be empty")
    if len(rule) > LONGEST_RULE:
        raise UsageError(f"a rule can have at most {LONGEST_RULE} characters; this one has {len(rule):,}")
    return rule


def details_of(why: str, receipts: Sequence[Receipt]) -> tuple[str, ...]:
    quoted = (f'- [{markdown_text(it.session[:8])} {it.date}] "{markdown_text(it.quote)}"' for it in receipts)
    return (f"**Why:** {markdown_text(why)}", *quoted)


def line_text(line: str) -> str:
    """The text of a line of one of these files."""
    return _ESCAPE.sub(r"\1", legible(bare(line)).strip())


def as_instruction(rule: str) -> str:
    """Returns a rule for a file that agents read as raw text, where a backslash would spoil a command."""
    line = _ACTIVE.sub(lambda found: found[1] or f"\\{found[0]}", one_line(rule))
    return line if wording_in(line) == one_line(rule) else markdown_text(rule)


def wording_in(line: str) -> str:
    """Reads a rule that was written by `as_instruction`, or escaped as Markdown throughout."""
    line = legible(bare(line)).strip()
    return (
        line_text(line) if markdown_text(line_text(line)) == line else _MADE_INACTIVE.sub(lambda it: it[1] or "", line)
    )


def quotes_after_marker(text: str, id: str) -> tuple[str, ...]:
    section = text.partition(RuleEntry(id, "").marker)[2].partition("\n#")[0]
    found = filter(None, map(RECEIPT_LINE.match, section.split("\n")))
    return tuple(line_text(match.string[match.end() :]).removesuffix('"') for match in found)


def marked_rules(text: str) -> dict[str, str]:
    """Each rule of ours in a file, by id, as it reads now."""
    lines = [line for line in map(bare, text.split("\n")) if line]
    return {
        found[1]: wording_in(_NUMBERED_HEADING.sub("", before))
        for before, line in pairwise(lines)
        if (found := MARKER.fullmatch(line)) and "[RETIRED]" not in before
    }
