"""What goes on the card. An element with no evidence stays empty."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from goodcall import clock
from goodcall.protocol.audit_report import Card, CardRule, CardSection, FollowUp, PassedRule, Portrait, Quote, Run, Stat
from goodcall.store.turn_index import IndexedTurn
from goodcall.style.card.name_filter import CUT, NameFilter
from goodcall.style.memory import Remembered
from goodcall.terminal import counted, one_line

_QUOTES_PER_RULE = 2
_QUOTE_LENGTHS = range(12, 141)
_HANDY_LENGTH = 45
_DIRECTIVES = 6
_QUIET_MEMORIES = 4
_BY_CHANCE = 0.01
_CHARACTERS_PER_TOKEN, _WORDS_PER_PAGE = 4, 500

_WORK, _DESIGN = "Work", "Design taste"
_CASUAL, _DELIVERED = "Writing voice: in conversation", "Writing voice: in what you deliver"
_DELIVERABLE = re.compile(
    r"(?i)\b(?:doc(?:s|ument\w*|strings?)?|readme|commits?|pull requests?|prs?|comments?|changelog|release notes"
    r"|copy|labels?|articles?|posts?|emails?|issues?|error messages?|headings?|user-facing)\b"
)


@dataclass(frozen=True)
class Evidence:
    rules: Sequence[PassedRule]
    turns: Sequence[IndexedTurn]
    quiet_memories: list[str]
    fingerprint: list[str]


def make_card(run: Run, evidence: Evidence, name_filter: NameFilter) -> Card:
    sections: dict[str, list[CardRule]] = {title: [] for title in (_WORK, _DESIGN, _CASUAL, _DELIVERED)}
    shown: list[tuple[PassedRule, str]] = []
    for rule in evidence.rules:
        if text := _shareable(rule, rule.rule, name_filter):
            shown.append((rule, text))
            confirms = rule.confirms
            if confirms and not name_filter.allows_file_name(confirms):
                confirms = "an existing memory"
            quotes = _quotes(rule, name_filter)
            sections[_section(rule)].append(
                CardRule(rule.number, text, rule.sessions, rule.confidence, confirms, quotes)
            )
    portrait = run.portrait or Portrait(None, None, [])
    gone = {rule.id for rule in run.passed} - {rule.id for rule in evidence.rules}
    settled = _settled([item for item in run.follow_up if item.id not in gone], name_filter)
    refusals = [_shareable(rule, rule.dont, name_filter) for rule, _ in shown if rule.dont]
    return Card(
        date=f"{clock.now().astimezone():%Y-%m-%d}",
        reasoning_type=portrait.reasoning_type.text if portrait.reasoning_type else None,
        through_line=portrait.through_line.text if portrait.through_line else None,
        sections=[CardSection(title, rules) for title, rules in sections.items() if rules],
        rules_withheld=len(evidence.rules) - len(shown),
        stats=_stats(evidence.turns),
        blind_spots=[claim.text for claim in portrait.blind_spots],
        fingerprint=list(filter(name_filter.allows, evidence.fingerprint)),
        evolution=_new_habits(shown, evidence.turns) + settled,
        how_to_work_with_me=[text for _, text in shown if CUT not in text][:_DIRECTIVES],
        anti_patterns=list(dict.fromkeys(filter(None, refusals))),
        quiet_memories=evidence.quiet_memories,
        portrait=run.portrait,
    )


def _shareable(rule: PassedRule, text: str, name_filter: NameFilter) -> str | None:
    return name_filter.own_text(text) if rule.origin == "catalogue" else name_filter.users_text(text)


def _section(rule: PassedRule) -> str:
    if rule.layer == "voice":
        return _DELIVERED if _DELIVERABLE.search(rule.rule) else _CASUAL
    return _DESIGN if rule.layer == "design" else _WORK


def _quotes(rule: PassedRule, name_filter: NameFilter) -> list[Quote]:
    """Picks quotes that may be shown whole: one with holes in it would still show what the work was about."""
    quotes: dict[str, Quote] = {}
    for receipt in sorted(rule.receipts, key=lambda it: ("?" in it.quote, abs(len(it.quote) - _HANDY_LENGTH))):
        text = one_line(receipt.quote)
        is_repeat = any(text.casefold() == quote.text.casefold() for quote in quotes.values())
        if len(text) in _QUOTE_LENGTHS and not is_repeat and name_filter.allows_whole(text):
            quotes.setdefault(receipt.session, Quote(receipt.date, text))
        if len(quotes) == _QUOTES_PER_RULE:
            break
    return sorted(quotes.values(), key=lambda quote: quote.date)


def _stats(turns: Sequence[IndexedTurn]) -> list[Stat]:
    words = [item.turn.own_words for item in turns]
    dates = sorted(item.turn.date for item in turns)
    tokens = sum(map(len, words)) // _CHARACTERS_PER_TOKEN
    pages = round(sum(len(text.split()) for text in words) / _WORDS_PER_PAGE)
    sessions = len({item.turn.session for item in turns})
    secrets = sum(item.turn.text.count("[REDACTED-") for item in turns)
    volume = f"about {counted(pages, 'page')}" if pages else "less than a page"
    return [
        Stat("Sessions mined", f"{sessions:,}", "distinct conversations with a coding agent"),
        Stat("Your messages", f"{len(turns):,}", "only what you typed: no tool output or injected text"),
        Stat("Text volume", f"≈{int(float(f'{tokens:.2g}')):,} tokens", f"{volume} of your writing"),
        Stat("Secrets redacted", f"{secrets:,}", "removed before anything was analysed"),
        Stat("Date range", f"{dates[0]} → {dates[-1]}", "from the first message to the last"),
    ]


def quiet_memories(unconfirmed: Sequence[Remembered], follow_up: list[FollowUp], name_filter: NameFilter) -> list[str]:
    working = {item.rule for item in follow_up}  # a promoted rule is meant to go quiet
    quiet = list(dict.fromkeys(entry.text for entry in unconfirmed if entry.text not in working))
    lines = [f"“{one_line(text)}”" for text in quiet if name_filter.allows_whole(text)][:_QUIET_MEMORIES]
    if rest := len(quiet) - len(lines):
        noun = counted(rest, "other memory", "other memories") if lines else counted(rest, "memory", "memories")
        lines.append(f"{noun} about how you work")
    return list(filter(name_filter.allows, lines))


def _new_habits(shown: Sequence[tuple[PassedRule, str]], turns: Sequence[IndexedTurn]) -> list[str]:
    """Rules that begin so late in the range that chance is a poor explanation."""
    ends: dict[str, str] = {}
    for item in turns:
        ends[item.turn.session] = max(item.turn.date, ends.get(item.turn.session, ""))
    found = []
    for rule, text in shown:
        first = min(receipt.date for receipt in rule.receipts)
        earlier = sum(end < first for end in ends.values())
        # The first receipt sets the date, so it is no evidence; and with many rules, one will start late by luck.
        if (1 - earlier / len(ends)) ** (rule.sessions - 1) * len(shown) < _BY_CHANCE:
            found.append(f"“{text}” first shows on {first}, after {counted(earlier, 'session')} without it.")
    return found


def _settled(follow_up: list[FollowUp], name_filter: NameFilter) -> list[str]:
    """Promoted rules that the user has stopped having to say."""
    return [
        f"“{text}” has not needed saying in the {counted(item.after.sessions, 'session')} since {item.promoted}."
        for item in follow_up
        if item.verdict == "working" and not item.after.said and (text := name_filter.users_text(item.rule))
    ]
