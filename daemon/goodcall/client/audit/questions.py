"""What an audit asks in a terminal."""

from typing import Literal

from msgspec.structs import replace

from goodcall.console.output import say
from goodcall.console.prompts import ask, choose, confirm
from goodcall.protocol.audit import DisposeParams, ModelCost, OverCap, RuleDecision, ScopeParams
from goodcall.protocol.audit_report import (
    LONGEST_RULE,
    LONGEST_WINDOW_DAYS,
    Decision,
    Disposition,
    PassedRule,
    RecurringGroup,
    Run,
    Target,
)
from goodcall.terminal import counted, one_line


def as_days(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 6 and 1 <= int(text) <= LONGEST_WINDOW_DAYS else None


def over_cap(found: OverCap, scope: ScopeParams) -> ScopeParams | None:
    """Returns the scope as the user narrows it, or None if they cancel."""
    say(f"Found {found.sessions:,} sessions in scope (exceeds the {found.cap} cap). Options:")
    say(f"  recent    only the newest {found.cap}")
    say(f"  all       all of them: {counted(found.messages, 'message')}, {found.first} to {found.last}")
    say("  window D  only the last D days, then count again")
    say("  cancel    scan nothing and write nothing")
    say("Sessions that you leave out stay eligible.")
    while True:
        word, _, rest = ask("Which?").lower().partition(" ")
        if word in ("recent", "all", "cancel"):
            return None if word == "cancel" else replace(scope, choice=word)
        if word == "window" and (days := as_days(rest.strip() or ask("How many days?"))):
            return replace(scope, window_days=days)
        say("Please answer: recent / all / window D / cancel")


def agrees_to_model(cost: ModelCost) -> bool:
    say(f"Your model, {cost.name}, can draft the rules. That takes {cost.estimate}.")
    if not cost.fits:
        say("That is over today's budget, so this audit uses the built-in miner.")
        return False
    return confirm("Send your redacted messages to it? Otherwise the built-in miner is used.", default=True)


def disposition(run: Run, target: Target | None) -> DisposeParams:
    if not (run.passed or run.recurring):
        is_done = confirm("\nMark these sessions as covered? They can still back up a later rule.", default=True)
        return DisposeParams(run.run, "keep" if is_done else "cancel", target=target)
    say(f"\nDisposition for the {counted(len(run.passed), 'passed rule')}:")
    say("  [keep]     Stage them in the backlog, to review with `goodcall rules`. Nothing goes to memory. (default)")
    say("  [promote]  Make the change above now, so that your agents load them.")
    say("  [specify]  Decide rule by rule" + (", and make rules of what you keep saying." if run.recurring else "."))
    say("  [cancel]   Write nothing. The card is saved, and the sessions stay eligible.")
    choices: tuple[Disposition | Literal["specify"], ...] = ("keep", "promote", "specify", "cancel")
    answer = choose('Press Enter / "keep" for the default:', choices, "keep")
    if answer != "specify":
        return DisposeParams(run.run, answer, target=target)
    decisions = [*map(_decide_rule, run.passed), *map(_decide_group, run.recurring)]
    return DisposeParams(run.run, rules=decisions, target=target)


def ask_wording(question: str) -> str:
    """Asks for a rule's wording, which is empty if the user gives none."""
    while len(wording := ask(question)) > LONGEST_RULE or (wording and not any(map(str.isalnum, wording))):
        say(f"A rule has words in it, and at most {LONGEST_RULE} characters.")
    return wording


def _decide_rule(rule: PassedRule) -> RuleDecision:
    say(f"\n{rule.number}. {one_line(rule.rule)}")
    wording = None
    choices: tuple[Decision | Literal["edit"], ...] = ("keep", "promote", "edit", "reject", "skip")
    while (answer := choose("[keep] / promote / edit / reject (for good) / skip:", choices, "keep")) == "edit":
        wording = ask_wording("New wording:") or None
    return RuleDecision(rule.number, answer, wording)


def _decide_group(group: RecurringGroup) -> RuleDecision:
    say(f"\n{group.number}. You keep saying…")
    for receipt in group.receipts[:3]:
        say(f'   "{one_line(receipt.quote, 160)}"')
    choices: tuple[Decision | Literal["word"], ...] = ("word", "reject", "skip")
    question = "word (it as a rule) / reject (for good) / [skip]:"
    if group.wording:
        say(f"   As a rule: {one_line(group.wording)}")
        choices = ("keep", "promote", *choices)
        question = "keep / promote / word (it differently) / reject (for good) / [skip]:"
    if (answer := choose(question, choices, "skip")) != "word":
        return RuleDecision(group.number, answer)
    if not (wording := ask_wording("The rule:")):
        return RuleDecision(group.number, "skip")
    decisions: tuple[Decision, ...] = ("keep", "promote")
    return RuleDecision(group.number, choose("[keep] / promote:", decisions, "keep"), wording)
