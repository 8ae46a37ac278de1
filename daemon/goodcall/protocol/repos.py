"""The repos that have been seen, and their rules."""

from typing import Annotated, Literal

import msgspec

from goodcall.protocol.method import Method, Params

Setting = Literal["skip", "anonymize", "plain", "offline", "unset"]


class RepoRuleParams(Params):
    rule: Setting
    names: Annotated[list[str], msgspec.Meta(min_length=1)]


class Repo(msgspec.Struct, omit_defaults=True):
    name: str
    rule: str | None
    offline: bool
    sessions: int
    entries: int  # in the sidecar
    warning: str | None = None  # for a rule just set, that it matches nothing
    still_quoted_in: list[str] = []  # for a rule just set, the user's own files that quote the repo's skipped turns


REPOS = Method("repos", Params, list[Repo])
SET_REPO_RULE = Method("set_repo_rule", RepoRuleParams, list[Repo])
