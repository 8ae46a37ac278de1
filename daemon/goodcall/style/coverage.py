"""Which sessions an audit has consumed. The ledger is the record; the audit log is its copy for people."""

from dataclasses import dataclass

from goodcall import clock
from goodcall.protocol.audit_report import PriorMine, Run
from goodcall.store.ledger import Ledger
from goodcall.style.knowledge import Knowledge
from goodcall.style.ledger_events import AuditCovered, Extent, coverings
from goodcall.style.prior_mine import OUR_LOG_MARK
from goodcall.style.text_files import edit_text, with_paragraph
from goodcall.terminal import counted, one_line


@dataclass(frozen=True)
class Coverage:
    sessions: dict[str, Extent]
    since: str | None  # how far back the consumed audits of this scope could have looked
    prior_mine: PriorMine | None
    is_first: bool


def read_coverage(ledger: Ledger, project: str | None) -> Coverage:
    events = coverings(ledger).values()
    sessions: dict[str, Extent] = {}
    for event in events:
        for session, extent in event.sessions.items():
            if session not in sessions or extent.exceeds(sessions[session]):
                sessions[session] = extent
    return Coverage(
        sessions,
        since=min((event.since for event in events if event.project in (None, project)), default=None),
        prior_mine=next((event.prior_mine for event in events if event.prior_mine), None),
        is_first=not events,
    )


def consume(run: Run, sessions: dict[str, Extent], ledger: Ledger, knowledge: Knowledge) -> None:
    """Stamps the log, then the ledger: if either fails, repeating the disposition finishes the job."""
    if not sessions or run.run in coverings(ledger):
        return
    ordered = sorted(sessions, key=lambda session: sessions[session].last)
    first, last = (one_line(session[:8]) for session in (ordered[0], ordered[-1]))
    name = f"{OUR_LOG_MARK} {run.run}"
    line = f"- {clock.stamp()[:19]}Z — {name}: {counted(len(ordered), 'session')}, {first} to {last}"

    def stamp(text: str) -> str:
        return text if name in text else with_paragraph(text or "# Style audit log\n", line)

    edit_text(knowledge.audit_log, stamp)
    # What a narrower window left out must not age out of the lookback unread.
    since = min(run.scope.since, clock.ago(days=knowledge.lookback_days))
    ledger.append(AuditCovered((run.run,), since, run.scope.project, sessions, run.health.prior_mine))
