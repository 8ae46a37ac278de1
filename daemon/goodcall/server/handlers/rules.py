"""The rules backlog, and export."""

from typing import TYPE_CHECKING

from goodcall.protocol.method import Params
from goodcall.protocol.rules import (
    RULES_EDIT,
    RULES_EXPORT,
    RULES_LIST,
    RULES_PROMOTE,
    RULES_REJECT,
    RULES_RESTORE,
    EditParams,
    ExportRulesParams,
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
    from goodcall.style.rules.review import RuleBook


@handles(RULES_LIST)
def rules_list(app: App, params: Params, caller: Caller) -> list[ListedRule]:
    return _book(app).listing()


@handles(RULES_PROMOTE)
def rules_promote(app: App, params: PromoteParams, caller: Caller) -> list[RuleOutcome]:
    from goodcall.style.scope import project_at

    project, current = (project_at(at, app.space).project if at else None for at in (params.project, params.cwd))
    with deciding:
        return _book(app).promote_pending(params.ids, params.target, project, current)


@handles(RULES_EDIT)
def rules_edit(app: App, params: EditParams, caller: Caller) -> list[RuleOutcome]:
    with deciding:
        return [_book(app).reword(params.id, params.rule)]


@handles(RULES_REJECT)
def rules_reject(app: App, params: IdsParams, caller: Caller) -> list[RuleOutcome]:
    with deciding:
        book = _book(app)
        return [book.reject(item.entry.id, item.entry.rule) for item in book.find(params.ids)]


@handles(RULES_RESTORE)
def rules_restore(app: App, params: IdsParams, caller: Caller) -> list[RuleOutcome]:
    with deciding:
        return list(map(_book(app).restore, params.ids))


@handles(RULES_EXPORT)
def rules_export(app: App, params: ExportRulesParams, caller: Caller) -> RulesExport:
    from goodcall.style.rules.export import export_rules

    with deciding:
        knowledge = current_knowledge(app)
        return export_rules(app.space, knowledge, params.file, with_backlog=params.with_backlog, confirm=params.confirm)


def _book(app: App) -> "RuleBook":
    from goodcall.style.rules.review import RuleBook

    return RuleBook(app.space, current_knowledge(app))
