"""The review in plain lines, and the sentences that the screen shares."""

import shlex
import sys

from goodcall.protocol.review import Item, Listing, Reviewed
from goodcall.protocol.sweep import Waiting
from goodcall.terminal import counted, one_line

NOTHING_FOUND = "No judgment evidence to capture this session"
NOTHING_WAITS = "Nothing awaits review."
STILL_READING = "Your transcripts are still being read, so more may come. See: goodcall status"


def say_what_is_awaited(event: Waiting) -> None:
    if sys.stderr.isatty():
        awaited = "your model" if event.waiting_for == "model" else "the daemon to read your transcripts"
        print(f"Waiting for {awaited}…", file=sys.stderr)


def _headline(item: Item) -> str:
    return one_line(item.summary) if item.summary else f"(unworded) “{one_line(item.user_words, 100)}”"


def origin(item: Item) -> str:
    return "✓ live" if item.state == "live" else "(swept)"


def section_of(item: Item, items: list[Item]) -> str:
    leader = next((other for other in items if other.id == item.follows), item)
    return "CANDIDATES" if leader.state == "candidate" else "CONFIRMED"


def unknown_repo_question(name: str, count: int) -> str:
    return (
        f"⚠ {counted(count, 'capture')} from {one_line(name)} — no rule."
        " Promote to plain, add to anonymize, add to skip, or leave as-is?"
    )


def unified_list(reply: Listing, *, across_sessions: bool = False) -> str:
    items = reply.items
    if not items:
        if reply.last_finished:
            return f"This session's review was finished on {reply.last_finished[:10]}, and nothing is new since."
        return NOTHING_FOUND if reply.session else NOTHING_WAITS
    scope = "across sessions" if across_sessions else "for this session"
    lines = [f"📌 Judgment evidence {scope} — {counted(len(items), 'capture')}"]
    if not across_sessions:
        lines.append(one_line(" · ".join(filter(None, (reply.session, items[0].repo, items[0].ts[:10])))))
    for number, item in enumerate(items, 1):
        if (heading := f"{section_of(item, items)}:") not in lines:
            lines += ["", heading]
        repeat, kept = "↳ " if item.follows else "", "  kept" if item.kept else ""
        lines.append(f"{number:3}. {repeat}[{item.category}] {_headline(item)}   {origin(item)}{kept}  {item.id[:8]}")
        if item.summary:
            lines.append(f"     you said: “{one_line(item.user_words, 100)}”")
    return "\n".join(lines + _unknown_repos(reply))


def outcome(reply: Reviewed) -> str:
    """What a request's actions did."""
    lines = [kept_line(item, promoted=item.id in reply.plain) for item in reply.kept]
    lines += [f"Dropped {id[:8]}." for id in reply.dropped]
    lines += [f"Added {one_line(name)} to {rule}." for name, rule in reply.rules.items()]
    lines += [older_entries(name, count) for name, count in reply.older_entries.items()]
    if finished := reply.finished:
        sessions = ", ".join(one_line(session)[:8] for session in finished.sessions)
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
