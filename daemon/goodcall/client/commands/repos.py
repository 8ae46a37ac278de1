"""List the repos seen and their rules, or set a rule.

  goodcall repos
  goodcall repos skip acme/payroll ~/clients

  skip       never indexed or captured; its indexed turns are deleted
  anonymize  entries hold no names (as without a rule, but review stops asking)
  plain      entries may name the repo and its technologies
  offline    never sent to a model; goes with any of the above
  unset      removes every rule of that name

A NAME is owner/repo, a URL, a folder, a glob of these, or the last part of a listed name.
"""

import argparse

from goodcall.client.folders import absolute
from goodcall.client.parser import add_json_flag
from goodcall.client.review.plain import older_entries
from goodcall.console.output import print_json, say
from goodcall.errors import EXIT_OK, UsageError
from goodcall.paths import is_utf8
from goodcall.protocol.calls import call
from goodcall.protocol.connection import DaemonDownError
from goodcall.protocol.method import Params
from goodcall.protocol.repos import REPOS, SET_REPO_RULE, Repo, RepoRuleParams, Setting
from goodcall.terminal import one_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", choices=("skip", "anonymize", "plain", "offline", "unset"))
    parser.add_argument("names", nargs="*", metavar="NAME")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    if args.rule and not args.names:
        raise UsageError(f"name a repo, such as: goodcall repos {args.rule} acme/shop")
    if not all(map(is_utf8, args.names)):
        raise UsageError("a rule's name must be UTF-8 text")
    repos = _set(args.rule, args.names) if args.rule else call(REPOS, Params())
    if args.json:
        for repo in repos:
            print_json(repo)
    elif args.rule:
        say("\n".join(_changed(repo, args.rule) for repo in repos))
    elif repos:
        say(f"{'RULE':19} {'SESSIONS':>8} {'ENTRIES':>7}  NAME")
        for repo in repos:
            say(f"{_rules(repo):19} {repo.sessions:8} {repo.entries:7}  {one_line(repo.name)}")
    else:
        say("No repo has been seen yet.")
    return EXIT_OK


def _set(rule: Setting, typed: list[str]) -> list[Repo]:
    names = [absolute(name) if name.split("/")[0] in (".", "..") else name for name in typed]
    try:
        return call(SET_REPO_RULE, RepoRuleParams(rule, names), timeout=300)
    except DaemonDownError:
        # A repo must be skippable before the daemon has read any of it.

        from goodcall.config import load_config
        from goodcall.locations import locate
        from goodcall.review.repos import describe_rule, full_name, set_rule
        from goodcall.store.consent import has_consent

        if not has_consent(locations := locate()):
            raise
        names = [full_name(name, ()) for name in names]
        set_rule(locations, rule, names)
        return [describe_rule(name, load_config(locations).settings) for name in names]


def _rules(repo: Repo) -> str:
    return ", ".join(filter(None, (repo.rule, "offline" if repo.offline and repo.rule != "skip" else None))) or "none"


def _changed(repo: Repo, asked: str) -> str:
    line = f"{one_line(repo.name)}: {_rules(repo)}"
    if (asked != "offline" and (repo.rule or "unset") != asked) or (asked == "unset" and repo.offline):
        return f"{line}, because another rule covers it too. See: goodcall repos"
    return f"{line}. {older_entries(repo.name, repo.entries)}" if asked == "skip" and repo.entries else line
