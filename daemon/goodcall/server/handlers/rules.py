"""The rules backlog, and export."""

from typing import TYPE_CHECKING

from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import Params, method
from goodcall.server.handlers.audit import current_knowledge, deciding
from goodcall.style.run import Target

if TYPE_CHECKING:
    from goodcall.style.rules.review import RuleBook


class IdsParams(Params):
    ids: list[str]


class PromoteParams(IdsParams):
    target: Target | None = None
    project: str | None = None
    cwd: str | None = None  # for entries that another tool staged, which have no known project


class EditParams(Params):
    id: str
    rule: str


class ExportParams(Params):
    file: str | None = None
    with_backlog: bool = False
    confirm: str | None = None


@method("rules_list", Params)
def rules_list(app: App, params: Params, caller: Caller) -> object:
    return _book(app).listing()


@method("rules_promote", PromoteParams)
def rules_promote(app: App, params: PromoteParams, caller: Caller) -> object:
    from goodcall.style.scope import project_at

    project, current = (project_at(at, app.space).project if at else None for at in (params.project, params.cwd))
    with deciding:
        return _book(app).promote_pending(params.ids, params.target, project, current)


@method("rules_edit", EditParams)
def rules_edit(app: App, params: EditParams, caller: Caller) -> object:
    with deciding:
        return [_book(app).reword(params.id, params.rule)]


@method("rules_reject", IdsParams)
def rules_reject(app: App, params: IdsParams, caller: Caller) -> object:
    with deciding:
        book = _book(app)
        return [book.reject(item.entry.id, item.entry.rule) for item in book.find(params.ids)]


@method("rules_restore", IdsParams)
def rules_restore(app: App, params: IdsParams, caller: Caller) -> object:
    with deciding:
        return list(map(_book(app).restore, params.ids))


@method("rules_export", ExportParams)
def rules_export(app: App, params: ExportParams, caller: Caller) -> object:
    from goodcall.style.rules.export import export_rules

    with deciding:
        knowledge = current_knowledge(app)
        return export_rules(app.space, knowledge, params.file, with_backlog=params.with_backlog, confirm=params.confirm)


def _book(app: App) -> "RuleBook":
    from goodcall.style.rules.review import RuleBook

    return RuleBook(app.space, current_knowledge(app))
