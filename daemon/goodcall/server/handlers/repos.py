"""The repos that have been seen, and their rules."""

from typing import Annotated

import msgspec

from goodcall.review import repos as rules
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import Params, method
from goodcall.server.upkeep import apply_rules


class RuleParams(Params):
    rule: rules.Setting
    names: Annotated[list[str], msgspec.Meta(min_length=1)]


@method("repos", Params)
def repos(app: App, params: Params, caller: Caller) -> object:
    return rules.list_repos(app.space)


@method("set_repo_rule", RuleParams)
def set_repo_rule(app: App, params: RuleParams, caller: Caller) -> object:
    """Returns what now holds for each name, which a stronger or a wider rule may decide."""
    space = app.space
    known = [repo.name for repo in rules.list_repos(space)]
    names = [rules.full_name(name, known) for name in params.names]
    rules.set_rule(space.locations, params.rule, names)
    settings = space.config.current()
    apply_rules(space, settings)
    seen = {repo.name.casefold(): repo for repo in rules.list_repos(space)}
    return [
        msgspec.structs.replace(
            seen.get(name.casefold()) or rules.describe_rule(name, settings), entries=rules.count_entries(space, name)
        )
        for name in names
    ]
