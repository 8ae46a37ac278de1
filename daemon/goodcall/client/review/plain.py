"""The review in plain lines, and the sentences that the screen shares."""

import shlex
import sys
from collections.abc import Iterator

from goodcall.client.episodes import by_episode
from goodcall.client.outcome_view import outcome_line, result_lines
from goodcall.protocol.review import Item, Listing, Period, QueueItem, Reviewed, ReviewParams
from goodcall.protocol.sweep import Waiting
from goodcall.terminal import counted, one_line

_QUOTED = 160
_FEW_CHARACTERS = 15
_MOST_NAMED = 3

NOTHING_FOUND = "No judgment evidence to capture this session"
NOTHING_WAITS = "Nothing awaits review."
STILL_READING = "Your transcripts are still being read, so more may come. See: goodcall status"


def say_what_is_awaited(event: Waiting) -> None:
    if sys.stderr.isatty():
        awaited = "your model" if event.waiting_for == "model" else "the daemon to read your transcripts"
        print(f"Waiting for {awaited}…", file=sys.stderr)


def headline(title: str, own_words: str, summary: str | None) -> str:
    """Returns the title, marked if there is no entry yet. It is quoted unless a model wrote it."""
    title = one_line(title)
    if summary is not None:
        return title
    words = one_line(own_words)
    is_quote = all(part.strip() in words for part in title.split("…"))
    return f"(unworded) “{title}”" if is_quote else f"(unworded) {title}"


def origin(item: Item) -> str:
    return "✓ live" if item.state == "live" else "(swept)"


def section_of(episode: list[Item]) -> str:
    return "CANDIDATES" if episode[0].state == "candidate" else "CONFIRMED"


def scope_name(scope: ReviewParams, found: list[Item]) -> str:
    """Names what a review across sessions covers, such as "best 10 since 2026-03-01".

    If fewer were `found` than the best N asked for, they are simply all that waits.
    """
    period = scope.period or Period()
    parts = [
        f"best {scope.top}" if len(by_episode(found)) == scope.top else "",
        "since the last review" if period.new else "",
        f"since {period.since:%Y-%m-%d}" if period.since else "",
        f"until {period.until:%Y-%m-%d}" if period.until else "",
    ]
    return " ".join(filter(None, parts)) or "all that waits"


def unknown_repo_question(name: str, count: int) -> str:
    return (
        f"⚠ {counted(count, 'capture')} from {one_line(name)} — no rule."
        " Promote to plain, add to anonymize, add to skip, or leave as-is?"
    )


def unified_list(reply: Listing, scope: ReviewParams | None = None) -> str:
    items, across = reply.items, scope if scope and scope.is_across_sessions else None
    if not items:
        if across and across.period and across.period != Period():
            return f"Nothing awaits review {scope_name(across, items)}."
        if reply.last_finished:
            return f"This session's review was finished on {reply.last_finished[:10]}, and nothing is new since."
        return NOTHING_FOUND if reply.session else NOTHING_WAITS
    where = "across sessions" if across else "for this session"
    lines = [f"📌 Judgment evidence {where} — {counted(len(items), 'capture')}"]
    facts = (scope_name(across, items), "best first") if across else (reply.session, items[0].repo, items[0].ts[:10])
    lines.append(one_line(" · ".join(filter(None, facts))))
    section = None
    for number, episode in enumerate(by_episode(items), 1):
        if section != (section := section_of(episode)):
            lines += ["", f"{section}:"]
        lines += _item_lines(episode[0], f"{number:3}. ", with_place=bool(across))
        for item in episode[1:]:
            lines += _item_lines(item, "     ↳ ", with_place=False)
    return "\n".join(lines + _unknown_repos(reply))


def _item_lines(item: Item, lead: str, *, with_place: bool) -> list[str]:
    title, words = one_line(item.title), one_line(item.user_words)
    notes = {
        "in": one_line(f"{item.repo or 'an unknown folder'}, {item.ts[:10]}") if with_place else "",
        "entry": one_line(item.summary or ""),
        "why": one_line(item.why_it_was_good or ""),
        "you said": f"“{one_line(words, _QUOTED)}”" if _says_more(words, title) else "",
        "outcome": outcome_line(item.outcome),
    }
    kept = "  kept" if item.kept else ""
    head = f"{lead}[{item.category}] {headline(title, words, item.summary)}   {origin(item)}{kept}  {item.id[:8]}"
    return [head, *(f"{' ' * len(lead)}{label}: {text}" for label, text in notes.items() if text)]


def _says_more(words: str, title: str) -> bool:
    return title.casefold() not in words.casefold() or len(words) > len(title) + _FEW_CHARACTERS


def queue_lines(items: list[QueueItem]) -> Iterator[str]:
    """Yields a line for each item. A candidate has no category until it is promoted."""
    for first, *rest in by_episode(items):
        category = "" if first.state == "candidate" else f"[{first.category}] "
        yield f"{first.id[:8]}  {first.ts[:10]}  {first.state:9}  {category}{one_line(first.title)}"
        for item in rest:
            yield f"{item.id[:8]}  {'':10}  {item.state:9}  ↳ {one_line(item.title)}"
        if led_to := next((item.outcome for item in (first, *rest) if result_lines(item.outcome)), None):
            yield f"{'':33}→ {outcome_line(led_to)}"


def what_was_done(reply: Reviewed) -> str:
    if len(reply.kept) > _MOST_NAMED:
        lines = [f"Kept {item.id[:8]} [{item.category}] {one_line(item.summary or item.title)}" for item in reply.kept]
        if unworded := sum(item.summary is None for item in reply.kept):
            lines.append(f"{unworded:,} of these stay private until they are worded. See: goodcall word --help")
    else:
        lines = [kept_line(item, promoted=item.id in reply.plain) for item in reply.kept]
    lines += [f"Dropped {id[:8]}." for id in reply.dropped]
    lines += [f"Added {one_line(name)} to {rule}." for name, rule in reply.rules.items()]
    lines += [older_entries(name, count) for name, count in reply.older_entries.items()]
    if finished := reply.finished:
        sessions = ", ".join(one_line(session)[:8] for session in finished.sessions)
        sessions = counted(len(finished.sessions), "session") if len(finished.sessions) > _MOST_NAMED else sessions
        said = finishing(len(finished.entries), len(finished.discarded))
        lines.append(f"Finished the review of {sessions}: {said}." if sessions else NOTHING_WAITS)
    return "\n".join((lines or ["Nothing changed."]) + _unknown_repos(reply))


def finishing(entries: int, discarded: int) -> str:
    stays = entries and f"{counted(entries, 'entry stays', 'entries stay')} in the store"
    goes = discarded and f"{counted(discarded, 'undecided item is', 'undecided items are')} discarded"
    return ", and ".join(part for part in (stays, goes) if part) or "nothing was left to decide"


def older_entries(name: str, count: int) -> str:
    stay = counted(count, "older entry from it stays", "older entries from it stay")
    return f"{stay} in the stores. To erase: goodcall forget --repo {shlex.quote(one_line(name))}"


def how_to_word(id: str) -> str:
    return f"goodcall review --edit {id[:8]} summary=… why_it_was_good=…"


def kept_line(item: Item, *, promoted: bool = False) -> str:
    id = item.id[:8]
    if item.summary is None:
        return f"Kept {id} [{item.category}], privately until it is worded: {how_to_word(id)}"
    return f"Kept {id}{' as plain' if promoted else ''} [{item.category}] {one_line(item.summary)}"


def _unknown_repos(reply: Listing) -> list[str]:
    questions = [unknown_repo_question(name, count) for name, count in reply.unknown_repos.items()]
    return ["", *questions, "Answer with: goodcall review --repo NAME plain|anonymize|skip|leave"] if questions else []
