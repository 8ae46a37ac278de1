"""The repos that have been seen, and their rules."""

from functools import partial

import msgspec

from goodcall.privacy.repo_rules import matches
from goodcall.privacy.rule_warnings import unmatched
from goodcall.protocol.method import Params
from goodcall.protocol.repos import REPOS, SET_REPO_RULE, Repo, RepoRuleParams
from goodcall.review import repos as rules
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import handles
from goodcall.server.quoting_files import files_quoting_skipped
from goodcall.server.upkeep import apply_rules


@handles(REPOS)
def repos(app: App, params: Params, caller: Caller) -> list[Repo]:
    return rules.list_repos(app.space)


@handles(SET_REPO_RULE)
def set_repo_rule(app: App, params: RepoRuleParams, caller: Caller) -> list[Repo]:
    """Returns what now holds for each name, which a stronger or a wider rule may decide."""
    space = app.space
    known = [repo.name for repo in rules.list_repos(space)]
    names = [rules.full_name(name, known) for name in params.names]
    rules.set_rule(space.locations, params.rule, names)
    settings = space.config.current()
    apply_rules(space, settings)
    seen = {repo.name.casefold(): repo for repo in rules.list_repos(space)}
    places = rules.known_places(space)
    return [
        msgspec.structs.replace(
            seen.get(name.casefold()) or rules.describe_rule(name, settings),
            entries=rules.count_entries(space, name),
            warning=None if params.rule == "unset" else unmatched(name, places, protective=params.rule != "plain"),
            still_quoted_in=files_quoting_skipped(space, partial(matches, [name])) if params.rule == "skip" else [],
        )
        for name in names
    ]
