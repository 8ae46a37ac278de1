"""Entries in a terminal of any width."""

import os
import shlex
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from goodcall.client.colours import CATEGORY_COLOURS
from goodcall.client.episodes import by_episode
from goodcall.client.outcome_view import outcome_line, result_lines
from goodcall.client.review.plain import headline, how_to_word
from goodcall.evidence.labels import project_name
from goodcall.protocol.evidence import Entry, ShownEntry
from goodcall.terminal import one_line, printable

_WIDEST = 100
_SHORT_ID = 8
_WORDS_TO_MARK_BY = 8


class Page:
    """Prints styled, wrapped text. Nothing that it is given is read as markup."""

    def __init__(self) -> None:
        self._console = Console(color_system=None if os.environ.get("NO_COLOR") else "auto")
        self._width = min(self._console.width, _WIDEST)
        self._is_styled = self._console.color_system is not None

    def write(self, text: str, style: str = "", indent: int = 0) -> None:
        for line in printable(text).split("\n"):
            self._print(Text(line, style), indent)

    def heading(
        self,
        id: str,
        date: object,
        category: str | None,
        project: str | None = None,
        *,
        whole_id: bool = False,
        standing: str = "",
    ) -> None:
        """Prints an item's first line. A candidate's category is "other" until it is promoted, so that is left out."""
        parts = [
            (id if whole_id else id[:_SHORT_ID], "dim"),
            (date, ""),
            (standing, "dim" if standing == "turn" else "bold"),
            (
                None if (standing, category) == ("suggested", "other") else category,
                f"bold {CATEGORY_COLOURS.get(category or '', '')}",
            ),
            (project, "dim"),
        ]
        self._print(Text("  ").join(Text(one_line(str(words)), style) for words, style in parts if words), 0)

    def section(self, title: str, text: str | None) -> None:
        if text:
            self.write(f"\n{title}", "dim")
            self.write(text, indent=2)

    def _print(self, text: Text, indent: int) -> None:
        room = max(self._width - indent, 8)
        for line in [text] if text.cell_len <= room else text.wrap(self._console, room):
            line.rstrip()
            if self._is_styled:
                self._console.print(Text(" " * indent) + line, soft_wrap=True)
            else:
                print(" " * indent + line.plain)


def list_entries(page: Page, entries: Iterable[Entry]) -> None:
    """Lists an episode once: its first entry in full, and its other turns beneath."""
    for episode in by_episode(entries):
        entry, *rest = reversed(episode)  # the list is newest first
        page.heading(entry.id, entry.date, entry.category, project_name(entry))
        if entry.private:
            page.write(headline(entry.private.title, entry.private.own_words, entry.summary), indent=2)
        if entry.summary is not None:
            page.write("Entry: " * bool(entry.private) + one_line(entry.summary), indent=2)
            page.write(f"Why: {one_line(entry.why_it_was_good or '')}", "dim", 2)
        for other in rest:
            page.write(f"↳ {other.id[:_SHORT_ID]}  {one_line(other.private.title if other.private else '')}", indent=2)
        outcomes = [each.private.outcome for each in (entry, *rest) if each.private and each.private.outcome]
        if outcomes:
            page.write(f"Outcome: {outcome_line(max(outcomes, key=lambda it: len(result_lines(it))))}", "dim", 2)
        page.write("")


def show_entry(page: Page, shown: ShownEntry) -> None:
    entry = shown.entry
    standing = "" if entry.standing == "kept" else entry.standing
    page.heading(entry.id, entry.date, entry.category, project_name(entry), whole_id=True, standing=standing)
    if entry.private:
        page.write(one_line(entry.private.title), "bold", 2)
    if entry.standing == "turn" and entry.private:
        opening = " ".join(entry.private.own_words.split()[:_WORDS_TO_MARK_BY])
        mark = shlex.join(["goodcall", "mark", "--session", entry.private.session.id, "--", opening])
        page.section("Not an entry", "To make it one:")
        print(f"  {one_line(mark)}")  # unwrapped, so that it can be copied
    elif entry.standing == "suggested":
        page.section("Awaits review", f"To keep it: goodcall review --keep {entry.id[:_SHORT_ID]}")
        page.section("Suggested wording", entry.summary)
        page.section("Why it was good", entry.why_it_was_good)
    elif entry.summary is None:
        page.section("Not worded yet", "It is private, and no shareable export has it. Either of these words it:")
        page.write(f"goodcall word {entry.id[:_SHORT_ID]}\n{how_to_word(entry.id)}", indent=4)
    else:
        page.section(f"Shareable entry ({'anonymized' if entry.anonymized else 'plain'})", entry.summary)
        page.section("Why it was good", entry.why_it_was_good)
        page.section("The agent's move", entry.agent_context)
        page.section("Your signal", entry.user_signal)
    if not (private := entry.private):
        page.section(
            "Private context", "None here: the sidecar has no line for it, as with an entry from another machine."
        )
        return
    session = private.session
    page.section("The agent had said (private)", private.agent_verbatim)
    page.section("The agent had done (private)", "\n".join(private.agent_actions))
    page.section("You said (private)", private.user_verbatim)
    if outcome := private.outcome:
        page.section("The agent replied (private)", outcome.reply)
        page.section("What came of it (private)", "\n".join(result_lines(outcome)))
    others = (
        f"{it.id[:_SHORT_ID]}  {one_line(it.title)}{'' if it.is_entry else '  (awaits review)'}" for it in shown.episode
    )
    page.section("Other turns about this decision (private)", "\n".join(others))
    facts = {
        "Time": f"{private.ts:%Y-%m-%d %H:%M} UTC, {private.source}",
        "Folder": private.cwd,
        "Branch": private.branch,
        "Session": f"{session.id} ({session.host})",
    }
    page.section("Where", "\n".join(f"{name}: {value}" for name, value in facts.items() if value))
    page.write(
        "\nTranscript (gone; the words above are goodcall's copy)" if private.transcript_gone else "\nTranscript",
        "dim",
    )
    print(f"  {one_line(session.file)}:{session.line}")  # unwrapped, so that it can be copied
