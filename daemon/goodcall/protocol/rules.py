"""The rules backlog, and export."""

from typing import Literal

import msgspec
from msgspec import UNSET, UnsetType

from goodcall.protocol.agent_view import agent_sees
from goodcall.protocol.audit_report import Target
from goodcall.protocol.method import Method, Params


class IdsParams(Params):
    ids: list[str]


class PromoteParams(IdsParams):
    target: Target | None = None
    project: str | None = None
    cwd: str | None = None  # for entries that another tool staged, which have no known project


class EditParams(Params):
    id: str
    rule: str


class ExportRulesParams(Params):
    file: str | None = None
    with_backlog: bool = False
    confirm: str | None = None
    host: str | None = None  # whose file of personal rules, in place of `file`


class ListedRule(msgspec.Struct, kw_only=True):
    id: str
    state: Literal["pending", "promoted"]
    rule: str
    date: str | None
    # Only a pending rule has these two.
    project: str | UnsetType | None = UNSET
    receipts: list[str] | UnsetType = UNSET
    files: list[str]


@agent_sees("id rule result files notes")
class RuleOutcome(msgspec.Struct):
    id: str
    rule: str | None
    result: Literal[
        "staged", "already_staged", "promoted", "already_promoted", "rejected", "skipped", "edited", "restored"
    ]
    files: list[str] = []
    notes: list[str] = []


@agent_sees("file")
class FileChange(msgspec.Struct):
    file: str
    added: list[str] = []
    removed: list[str] = []


class RulesExport(msgspec.Struct):
    file: str
    rules: int
    diff: str  # empty if the file is up to date
    token: str  # names this very change
    written: bool
    notes: list[str]


RULES_LIST = Method("rules_list", Params, list[ListedRule])
RULES_PROMOTE = Method("rules_promote", PromoteParams, list[RuleOutcome])
RULES_PREVIEW = Method("rules_preview", PromoteParams, list[FileChange])
RULES_EDIT = Method("rules_edit", EditParams, list[RuleOutcome])
RULES_REJECT = Method("rules_reject", IdsParams, list[RuleOutcome])
RULES_RESTORE = Method("rules_restore", IdsParams, list[RuleOutcome])
RULES_EXPORT = Method("rules_export", ExportRulesParams, RulesExport)
