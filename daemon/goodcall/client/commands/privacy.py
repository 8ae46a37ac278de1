"""What is kept, and what is erased."""

import argparse
from typing import TYPE_CHECKING

from msgspec.structs import astuple, replace

from goodcall.admin.repos import set_repo_rule
from goodcall.client.evidence_query import READ_TIMEOUT_SECONDS, add_scope_arguments, scope_params
from goodcall.client.folders import absolute
from goodcall.client.parser import add_json_flag, command
from goodcall.client.review.plain import older_entries
from goodcall.console.output import print_json, say, warn
from goodcall.console.prompts import confirm, has_terminal
from goodcall.errors import EXIT_FAILED, EXIT_OK, UsageError
from goodcall.paths import is_utf8
from goodcall.protocol.calls import call
from goodcall.protocol.forget import FORGET, ForgetCounts, ForgetParams, Forgetting, ForgottenTurn
from goodcall.protocol.method import Params
from goodcall.protocol.repos import REPOS, Repo
from goodcall.terminal import counted, one_line

if TYPE_CHECKING:
    from goodcall.client.evidence_view import Page

_EXCERPT_CHARACTERS = 120


def _repos_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", choices=("skip", "anonymize", "plain", "offline", "unset"))
    parser.add_argument("names", nargs="*", metavar="NAME")
    add_json_flag(parser)


@command("repos", _repos_arguments)
def repos_command(args: argparse.Namespace) -> int:
    """List the repos seen and their rules, or set a rule.

      goodcall repos
      goodcall repos skip acme/payroll ~/clients

      skip       never indexed or captured; its indexed turns are deleted
      anonymize  entries hold no names (as without a rule, but review stops asking)
      plain      entries may name the repo and its technologies
      offline    never sent to a model; goes with any of the above
      unset      removes every rule of that name

    A NAME is owner/repo, a URL, a host, a folder, a glob of these, or the last part of a listed name.
    A rule that matches no repo seen so far is saved, with a warning.
    """
    if args.rule and not args.names:
        raise UsageError(f"name a repo, such as: goodcall repos {args.rule} acme/shop")
    if not all(map(is_utf8, args.names)):
        raise UsageError("a rule's name must be UTF-8 text")
    names = [absolute(name) if name.split("/")[0] in (".", "..") else name for name in args.names]
    repos = set_repo_rule(args.rule, names) if args.rule else call(REPOS, Params())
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
    for warning in filter(None, (repo.warning for repo in repos)):
        warn(warning)
    for path in dict.fromkeys(path for repo in repos for path in repo.still_quoted_in):
        warn(f"this file of yours quotes the repo, and is left for you to edit or delete: {one_line(path)}")
    return EXIT_OK


def _rules(repo: Repo) -> str:
    return ", ".join(filter(None, (repo.rule, "offline" if repo.offline and repo.rule != "skip" else None))) or "none"


def _changed(repo: Repo, asked: str) -> str:
    line = f"{one_line(repo.name)}: {_rules(repo)}"
    if (asked != "offline" and (repo.rule or "unset") != asked) or (asked == "unset" and repo.offline):
        return f"{line}, because another rule covers it too. See: goodcall repos"
    return f"{line}. {older_entries(repo.name, repo.entries)}" if asked == "skip" and repo.entries else line


def _forget_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="an entry's id, or its first few characters")
    parser.add_argument("--session", help="a session's id, or its first few characters")
    add_scope_arguments(parser)
    answer = parser.add_mutually_exclusive_group()
    answer.add_argument("-y", "--yes", action="store_true", help="do not ask")
    answer.add_argument("--dry-run", action="store_true", help="only show what would go")
    add_json_flag(parser)


@command("forget", _forget_arguments)
def forget_command(args: argparse.Namespace) -> int:
    """Erase entries and turns for good, after showing what will go.

      goodcall forget 3f9a12bc
      goodcall forget --repo acme/shop --until 2026-03

    What meets every condition goes from both stores, the index, its backup, the queue and saved audits, and is
    never read in again. Your agents' own transcripts are left alone, and what you type from now on is captured
    as usual.
    """
    from goodcall.client.evidence_view import Page

    if any(name is not None and not name.strip() for name in (*args.ids, args.session, args.repo)):
        raise UsageError("an id, session or repo is empty, so nothing was forgotten")
    scope, page = scope_params(args), Page()
    params = ForgetParams(args.ids or None, args.session, scope.repo, scope.since, scope.until)
    reply = call(FORGET, params, timeout=READ_TIMEOUT_SECONDS)
    has_work = any(astuple(reply.counts)) or reply.unread_files or reply.unfinished
    if not args.json:
        _preview(page, reply) if has_work else say("Nothing matches, so there is nothing to forget.")
    if has_work and not args.dry_run:
        if not args.yes and (args.json or not has_terminal()):
            raise UsageError("nothing was forgotten. Add --yes to confirm, or --dry-run only to look")
        if not args.yes and not confirm("Forget this? It cannot be undone."):
            say("Nothing was forgotten.")
            return EXIT_FAILED
        reply = call(FORGET, replace(params, confirm=True), timeout=READ_TIMEOUT_SECONDS)
        if not args.json:
            say(f"Forgot {_amount(reply.counts)}.")
    if args.json:
        print_json(reply)
    else:
        _name_copies(page, reply)
    return EXIT_OK


def _amount(counts: ForgetCounts) -> str:
    turns = f"{counted(counts.turns, 'turn')} in {counted(counts.sessions, 'session')}"
    return f"{counted(counts.entries, 'entry', 'entries')} and {turns}"


def _preview(page: "Page", reply: Forgetting) -> None:
    counts = reply.counts
    page.write(f"To be erased: {_amount(counts)}.\n", "bold")
    for entry in reply.entries:
        page.heading(entry.id, entry.date, entry.category)
        page.write(one_line(entry.summary or _quoted(entry)), indent=2)
    if counts.entries > len(reply.entries):
        page.write(f"… and {counts.entries - len(reply.entries):,} more")
    if reply.other_turns:
        page.write("The newest turns that have no entry:", "dim")
    for turn in reply.other_turns:
        page.write(f"{turn.id[:8]}  {turn.date}  {_quoted(turn)}", indent=2)
    also = {
        f"the agent's words kept with {counted(counts.echoes, 'later turn')}, which answer these": counts.echoes,
        f"{counted(counts.audits, 'saved audit')} quoting them": counts.audits,
        f"whatever matches in {counted(reply.unread_files, 'transcript')} not read yet": reply.unread_files,
        "the rest of an earlier forget that did not finish": reply.unfinished,
    }
    for words in (words for words, applies in also.items() if applies):
        page.write(f"Also: {words}.")


def _quoted(item: ForgottenTurn) -> str:
    return f"“{one_line(item.excerpt or '…', _EXCERPT_CHARACTERS)}”"


def _name_copies(page: "Page", reply: Forgetting) -> None:
    if reply.still_quoted_in:
        page.write("These files of yours quote it too. goodcall leaves them for you to edit or delete:")
        for path in reply.still_quoted_in:
            say(f"  {one_line(path)}")
    for problem in reply.unchecked:
        warn(f"not checked for quotes: {problem}")
