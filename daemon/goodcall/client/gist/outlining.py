"""gist, gist summary and gist report. Notes go to standard error, so that only the outline is piped on."""

import argparse
import os

from goodcall.client.gist.printing import Printer
from goodcall.client.gist.text_input import STANDARD_INPUT, read_input
from goodcall.client.transcript_input import DamageReport
from goodcall.console.output import warn
from goodcall.errors import EXIT_OK, UsageError
from goodcall.outline.audit_findings import audit_findings
from goodcall.outline.findings import text_findings
from goodcall.outline.prose import outline_of, reason_to_leave
from goodcall.outline.tree import Node
from goodcall.protocol.audit import AUDIT_LAST, RunParams
from goodcall.protocol.calls import call
from goodcall.protocol.connection import speaks_for_an_agent


def show_prose(path: str | None, printer: Printer, args: argparse.Namespace) -> int:
    text = read_input(path or STANDARD_INPUT)
    built_in = outline_of(text)
    if not text.strip():
        warn("the text is empty")
        printer.show([])
    elif reason := reason_to_leave(text, built_in):
        warn(f"left as it is: the text is {reason}")
        printer.show([Node("verbatim", text.rstrip("\n"))])
    elif args.no_model:
        printer.show(built_in)
    else:
        from goodcall.client.gist.with_model import model_outline

        printer.show(model_outline(text, path) or built_in)
    return EXIT_OK


def show_report(path: str | None, printer: Printer, args: argparse.Namespace) -> int:
    if path is None:
        if not (findings := audit_findings(call(AUDIT_LAST, RunParams()).passed)):
            warn("no rule passed the last audit, so there is no finding")
    elif not (findings := text_findings(text := read_input(path))):
        warn("left as it is: the text states no finding")
        findings = [Node("verbatim", text.rstrip("\n"))] if text.strip() else []
    printer.show(findings)
    return EXIT_OK


def show_summary(target: str | None, printer: Printer, args: argparse.Namespace) -> int:
    from goodcall.client.gist.sessions import read_known_session, read_transcript
    from goodcall.client.gist.with_model import model_summary
    from goodcall.outline.session.summary import SessionFacts, summarize

    damage = DamageReport()
    if target and (os.path.exists(target) or os.sep in target or "." in target):
        if speaks_for_an_agent():  # only the daemon knows what an agent may see
            raise UsageError("an agent names a session by its id, not by a path")
        session = read_transcript(target, damage)
    else:
        session = read_known_session(target, damage)
    written = model_summary(session.activity, session.id) if session.activity and not args.no_model else None
    if not (summary := written or summarize(SessionFacts(session.activity), session.stances())):
        warn("the session holds nothing to summarize")
    printer.show(summary)
    return damage.exit_status
