"""Setting a repo's rule, with or without the daemon: a repo must be skippable before any of it has been read."""

import os

from goodcall.console.output import warn
from goodcall.protocol.calls import call
from goodcall.protocol.connection import DaemonDownError
from goodcall.protocol.repos import SET_REPO_RULE, Repo, RepoRuleParams, Setting


def set_repo_rule(rule: Setting, names: list[str]) -> list[Repo]:
    """Saves the rule, and returns what now holds for each name."""
    try:
        return call(SET_REPO_RULE, RepoRuleParams(rule, names), timeout=300)
    except DaemonDownError:
        return _set_without_the_daemon(rule, names)


def _set_without_the_daemon(rule: Setting, typed: list[str]) -> list[Repo]:
    from goodcall.config import load_config
    from goodcall.locations import locate
    from goodcall.moments.skip_history import SkipHistory
    from goodcall.review.repos import describe_rule, full_name, set_rule
    from goodcall.store.consent import has_consent
    from goodcall.store.ledger import Ledger

    if not has_consent(locations := locate()):
        raise DaemonDownError
    names = [full_name(name, ()) for name in typed]
    set_rule(locations, rule, names)
    settings = load_config(locations).settings
    SkipHistory(Ledger(locations.ledger), locations).follow(settings.skip_repos)
    if rule != "unset" and not all(os.path.exists(os.path.expanduser(name)) for name in names):
        warn("the daemon is stopped. Once it runs, `goodcall status` names any rule that matches no repo")
    return [describe_rule(name, settings) for name in names]
