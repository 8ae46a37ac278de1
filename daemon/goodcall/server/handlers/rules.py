"""The rules backlog, and export."""

import contextlib
from typing import TYPE_CHECKING

from goodcall.errors import GoodcallError
from goodcall.protocol.method import Params
from goodcall.protocol.rules import (
    RULES_EDIT,
    RULES_EXPORT,
    RULES_LIST,
    RULES_PREVIEW,
    RULES_PROMOTE,
    RULES_REJECT,
    RULES_RESTORE,
    EditParams,
    ExportRulesParams,
    FileChange,
    IdsParams,
    ListedRule,
    PromoteParams,
    RuleOutcome,
    RulesExport,
)
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import handles
from goodcall.server.handlers.audit import current_knowledge, deciding

if TYPE_CHECKING:
    from goodcall.style.rules.review import Plan, RuleBook


@handles(RULES_LIST)
def rules_list(app: App, params: Params, caller: Caller) -> list[ListedRule]:
    return _book(app).listing()


@handles(RULES_PROMOTE)
def rules_promote(app: App, params: PromoteParams, caller: Caller) -> list[RuleOutcome]:
    with deciding:
        book = _book(app)
        return [book.promote(*plan) for plan in _plans(app, book, params)]


@handles(RULES_PREVIEW)
def rules_preview(app: App, params: PromoteParams, caller: Caller) -> list[FileChange]:
    book = _book(app)
    return book.preview(_plans(app, book, params))


@handles(RULES_EDIT)
def rules_edit(app: App, params: EditParams, caller: Caller) -> list[RuleOutcome]:
    with deciding:
        return [_book(app).reword(params.id, params.rule)]


@handles(RULES_REJECT)
def rules_reject(app: App, params: IdsParams, caller: Caller) -> list[RuleOutcome]:
    from goodcall.style.saved_runs import load_run

    reported = []
    with contextlib.suppress(GoodcallError):  # there may be no report
        reported = load_run(app.space, "last").report.numbered
    with deciding:
        return _book(app).reject_named(params.ids, reported)


@handles(RULES_RESTORE)
def rules_restore(app: App, params: IdsParams, caller: Caller) -> list[RuleOutcome]:
    with deciding:
        return list(map(_book(app).restore, params.ids))


@handles(RULES_EXPORT)
def rules_export(app: App, params: ExportRulesParams, caller: Caller) -> RulesExport:
    from goodcall.style.rules.export import export_rules

    with deciding:
        return export_rules(app.space, current_knowledge(app), params)


def _plans(app: App, book: "RuleBook", params: PromoteParams) -> list["Plan"]:
    from goodcall.style.scope import project_at

    project, current = (project_at(at, app.space).project if at else None for at in (params.project, params.cwd))
    return book.plan_pending(params.ids, params.target, project, current)


def _book(app: App) -> "RuleBook":
    from goodcall.style.rules.review import RuleBook

    return RuleBook(app.space, current_knowledge(app))
