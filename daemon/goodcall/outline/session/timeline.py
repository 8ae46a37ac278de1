"""A session as a short list of entries for a language model to read."""

from itertools import groupby

from goodcall.outline.session.replies import cut_at_word, ends_work
from goodcall.outline.session.summary import SessionFacts
from goodcall.privacy.redaction import redact
from goodcall.transcripts.activity import AgentText, ToolCall
from goodcall.transcripts.own_traffic import is_own_traffic
from goodcall.turn import Turn

_MOST_CHARACTERS = 40_000
_LONGEST_TURN = 1500
_LONGEST_REPORT = 2500
_LONGEST_REMARK = 240
_SHRINKING = (1, 0.5, 0.25, 0.12)
_KEPT_WHOLE = 6  # the last entries, which tell what is still open


def timeline(session: SessionFacts) -> list[str]:
    """Entries are shortened until they fit. If that is not enough, the middle of the session is left out."""
    told = _told(session)
    for share in _SHRINKING:
        limits = [
            limit if len(told) - at <= _KEPT_WHOLE else int(limit * share) for at, (_, _, limit) in enumerate(told)
        ]
        entries = [f"{who}: {_shortened(text, limit)}" for (who, text, _), limit in zip(told, limits, strict=True)]
        if sum(map(len, entries)) <= _MOST_CHARACTERS:
            return entries
    opening = _fitting(entries, _MOST_CHARACTERS // 4)
    ending = _fitting(entries[::-1], _MOST_CHARACTERS * 3 // 4)[::-1]
    return [*opening, f"[…] {len(entries) - len(opening) - len(ending)} entries are left out here", *ending]


def _told(session: SessionFacts) -> list[tuple[str, str, int]]:
    """Who acted, the text, and the most characters that it deserves."""
    edited = {at: [edit.path for edit in edits] for at, edits in groupby(session.edits, lambda edit: edit.at)}
    committed = {commit.at: commit.subject for commit in session.repository.commits}
    told: list[tuple[str, str, int]] = []
    relays_goodcall = False  # then the agent's words may quote other sessions
    for at, item in enumerate(session.items):
        relays_goodcall = not isinstance(item, Turn) and (relays_goodcall or is_own_traffic(item))
        if isinstance(item, Turn):
            pasted = (
                f" [with pasted text: {cut_at_word(item.text[slice(*item.pastes[0])], 500)}]" if item.pastes else ""
            )
            told.append(("User", item.own_words + pasted, _LONGEST_TURN))
        elif isinstance(item, AgentText) and not relays_goodcall:
            told.append(("Agent", item.text, _LONGEST_REPORT if ends_work(session.items, at) else _LONGEST_REMARK))
        elif isinstance(item, ToolCall) and (entry := _call(item)):
            told.append(entry)
        if at in committed:
            told.append(("Committed", committed[at], _LONGEST_TURN))
        elif at in edited:
            earlier = told.pop()[1].split(", ") if told and told[-1][0] == "Edited" else []
            told.append(("Edited", ", ".join(dict.fromkeys([*earlier, *edited[at]])), _LONGEST_TURN))
    return [(who, redact(text), limit) for who, text, limit in told if text.strip()]


def _call(call: ToolCall) -> tuple[str, str, int] | None:
    if call.kind == "question":
        return "Agent asked", f"{call.text} Result: {call.output or 'no answer'}", _LONGEST_TURN
    if call.kind == "plan":
        return f"Plan ({'approved' if call.ok else 'no approval seen'})", call.text, _LONGEST_REPORT
    return None


def _shortened(text: str, limit: int) -> str:
    """The start and the end, since a reply closes with what is open."""
    line = " ".join(text.split())
    if len(line) <= limit:
        return line
    return f"{cut_at_word(line, limit * 2 // 3)} {line[-(limit // 3) :].partition(' ')[2]}"


def _fitting(entries: list[str], room: int) -> list[str]:
    return [entry for entry in entries if (room := room - len(entry)) >= 0]
