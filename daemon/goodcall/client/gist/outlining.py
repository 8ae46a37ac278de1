"""gist, gist summary and gist report. Notes go to standard error, so that only the outline is piped on."""

import argparse
import os

from goodcall.client.folders import working_folder
from goodcall.client.gist.audit_findings import audit_findings
from goodcall.client.gist.printing import Printer
from goodcall.client.gist.text_input import STANDARD_INPUT, read_text
from goodcall.client.transcript_input import DamageReport
from goodcall.console.output import warn
from goodcall.errors import EXIT_OK, GoodcallError, UsageError
from goodcall.outline.findings import text_findings
from goodcall.outline.prose import outline_of, reason_to_leave
from goodcall.outline.tree import Node
from goodcall.protocol.audit import AUDIT_LAST, RunParams
from goodcall.protocol.calls import call
from goodcall.protocol.connection import speaks_for_an_agent


def show_prose(path: str | None, printer: Printer, args: argparse.Namespace) -> int:
    text = read_text(path or STANDARD_INPUT)
    built_in = outline_of(text)
    if not text.strip():
        warn("the text is empty")
        printer.show([])
    elif reason := reason_to_leave(text, built_in):
        warn(f"left as it is: the text is {reason}")
        printer.show([Node("verbatim", text.rstrip("\n"))])
    else:
        printer.show((None if args.no_model else _with_model(text, path)) or built_in)
    return EXIT_OK


def _with_model(text: str, path: str | None) -> list[Node] | None:
    from goodcall.config import LiveConfig
    from goodcall.locations import locate
    from goodcall.models.language.gateway import Gateway
    from goodcall.outline.drafting import Draft, drafted_outline
    from goodcall.privacy.places import Places
    from goodcall.privacy.redaction import redact

    locations = locate()
    gateway = Gateway(locations, LiveConfig(locations))
    if not gateway.configured:
        return None
    folders = [working_folder()]
    if path and path != STANDARD_INPUT:
        folders += (os.path.dirname(resolve(path)) for resolve in (os.path.abspath, os.path.realpath))
    if not all(gateway.may_send(None, Places().find(folder)) for folder in folders):
        warn("a repo rule keeps this folder's text from the model, so this is the built-in outline")
        return None
    text = redact(text)
    try:
        return drafted_outline(
            text, outline_of(text), lambda system, prompt: gateway.ask("outline", system, redact(prompt), Draft)
        )
    except GoodcallError as error:
        warn(f"{error}. This is the built-in outline")
        return outline_of(text)


def show_report(path: str | None, printer: Printer, args: argparse.Namespace) -> int:
    if path is None:
        if not (findings := audit_findings(call(AUDIT_LAST, RunParams()).passed)):
            warn("no rule passed the last audit, so there is no finding")
    elif not (findings := text_findings(text := read_text(path))):
        warn("left as it is: the text states no finding")
        findings = [Node("verbatim", text.rstrip("\n"))] if text.strip() else []
    printer.show(findings)
    return EXIT_OK


def show_summary(target: str | None, printer: Printer, args: argparse.Namespace) -> int:
    from goodcall.client.gist.sessions import read_known_session, read_transcript
    from goodcall.outline.session.summary import SessionFacts, summarize

    damage = DamageReport()
    if target and (os.path.exists(target) or os.sep in target or "." in target):
        if speaks_for_an_agent():  # only the daemon knows what an agent may see
            raise UsageError("an agent names a session by its id, not by a path")
        activity, decisions = read_transcript(target, damage)
    else:
        activity, decisions = read_known_session(target, damage)
    if not (summary := summarize(SessionFacts(activity), decisions)):
        warn("the session holds nothing to summarize")
    printer.show(summary)
    return damage.exit_status
