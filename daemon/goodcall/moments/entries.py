"""A moment's lines in the two stores. docs/formats.md describes them."""

import msgspec

from goodcall.moments.gates import FIELD_LIMITS
from goodcall.moments.judgment import Category, Wording
from goodcall.moments.moment import Moment
from goodcall.moments.spans import mark_spans
from goodcall.outcome import Outcome
from goodcall.privacy.places import Place
from goodcall.store.jsonl import Record
from goodcall.store.stores import STORE_VERSION, revision
from goodcall.turn import Turn


def main_line(turn: Turn, place: Place, category: Category, wording: Wording, *, anonymized: bool) -> Record:
    return _present(
        v=STORE_VERSION,
        id=turn.id,
        rev=1,
        date=turn.date,
        category=category,
        summary=wording.summary,
        user_signal=wording.user_signal,
        agent_context=wording.agent_context,
        why_it_was_good=wording.why_it_was_good,
        anonymized=anonymized,
        repo=None if anonymized else place.repo,
    )


def revised_line(old: Record, ours: Record, *, latest: Record) -> Record | None:
    """`old` with our fields taken from `ours`, and a higher `rev` if that changes it. Other fields stay.

    None if it is older than the entry's `latest` line: a merge leaves those, with the very words that were edited out.
    """
    if revision(old) < revision(latest):
        return None
    optional = (*FIELD_LIMITS, "repo")
    new = {name: value for name, value in old.items() if name in ours or name not in optional} | ours
    is_same = new | {"rev": 0} == old | {"rev": 0}
    return old if is_same else new | {"rev": revision(old) + 1}


def as_stored(moment: Moment, line: Record | None) -> Moment:
    """The moment as its main line has it, since that may have been edited by hand or on another machine."""
    if line is None:
        return moment
    try:
        wording, category = msgspec.convert(line, Wording), msgspec.convert(line.get("category"), Category)
    except msgspec.ValidationError:
        return moment
    writer = None if moment.writer == "built-in" and wording != moment.wording else moment.writer
    return moment.filed_under(category).worded(wording, writer)


def sidecar_line(moment: Moment) -> Record:
    turn, spans = moment.turn, mark_spans(moment.turn)
    return _present(
        v=STORE_VERSION,
        id=turn.id,
        ts=turn.ts,
        session={"id": turn.session, "host": turn.host, "file": turn.file, "line": turn.line},
        cwd=turn.cwd,
        branch=turn.branch,
        repo=moment.place.repo,
        project=moment.place.project,
        addresses=list(moment.place.addresses) or None,
        unreadable=moment.place.unreadable,
        category=moment.category,
        title=moment.model_title,
        user_verbatim=turn.text,
        agent_verbatim=turn.agent.words or None,
        agent_actions=list(turn.agent.actions) or None,
        source=moment.source,
        via=turn.via,
        replay_key=turn.replay_key,
        pastes=[list(paste) for paste in turn.pastes] or None,
        spans=_present(decision=spans.decision, reason=spans.reason) or None,
        score=round(moment.score, 3),
    )


def revised_sidecar_line(old: Record, moment: Moment) -> Record:
    """`old` with the fields that can change after a capture taken from the moment."""
    return old | _present(category=moment.category, title=moment.model_title)


def moment_from_lines(sidecar: Record, main: Record | None) -> Moment | None:
    """The stored moment that these lines record; None if the sidecar line is not in our shape."""
    try:
        session = sidecar["session"]
        fields: Record = {
            key: sidecar[key] for key in ("id", "ts", "cwd", "branch", "via", "pastes", "replay_key") if key in sidecar
        }
        fields |= {key: session[key] for key in ("host", "file", "line")}
        agent = {"words": sidecar.get("agent_verbatim", ""), "actions": sidecar.get("agent_actions", [])}
        fields |= _outcome_fields(sidecar)
        turn = msgspec.convert(
            fields | {"session": session["id"], "text": sidecar["user_verbatim"], "agent": agent}, Turn
        )
        return Moment(
            turn=turn,
            place=place_from_line(sidecar),
            phase="captured",
            source="live" if sidecar["source"] == "live" else "swept",
            category=msgspec.convert((main or sidecar)["category"], Category),
            score=float(sidecar.get("score", 1)),
            found_at=turn.ts,
            wording=msgspec.convert(main, Wording) if main else None,
            model_title=title if isinstance(title := sidecar.get("title"), str) else None,
        )
    except (KeyError, TypeError, ValueError, msgspec.ValidationError):
        return None


def place_from_line(sidecar: Record) -> Place:
    """Raises msgspec.ValidationError if the line is not in our shape."""
    cwd, repo = sidecar.get("cwd"), sidecar.get("repo")
    project = sidecar.get("project", cwd)
    fields = {"cwd": cwd, "checkout": project, "project": project, "repos": [repo] if repo else []}
    return msgspec.convert(fields | {key: sidecar[key] for key in ("addresses", "unreadable") if key in sidecar}, Place)


def _outcome_fields(sidecar: Record) -> Record:
    try:
        outcome = msgspec.convert(sidecar.get("outcome"), Outcome)
    except msgspec.ValidationError:  # it has none, or one edited by hand, which is no reason to lose the moment
        return {}
    return {"reply": outcome.reply or "", "commits": outcome.commits, "pull_requests": outcome.pull_requests}


def _present(**fields: object) -> Record:
    return {name: value for name, value in fields.items() if value is not None}
