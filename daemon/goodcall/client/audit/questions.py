"""What an audit asks in a terminal."""

from goodcall.client.audit import Json
from goodcall.console.output import say
from goodcall.console.prompts import ask, choose, confirm
from goodcall.style.run import LONGEST_RULE, LONGEST_WINDOW_DAYS
from goodcall.terminal import counted, one_line


def as_days(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 6 and 1 <= int(text) <= LONGEST_WINDOW_DAYS else None


def over_cap(found: Json) -> Json | None:
    """How to narrow the scope, or None to cancel."""
    say(f"Found {found['sessions']:,} sessions in scope (exceeds the {found['cap']} cap). Options:")
    say(f"  recent    only the newest {found['cap']}")
    say(f"  all       all of them: {counted(found['messages'], 'message')}, {found['first']} to {found['last']}")
    say("  window D  only the last D days, then count again")
    say("  cancel    scan nothing and write nothing")
    say("Sessions that you leave out stay eligible.")
    while True:
        word, _, rest = ask("Which?").lower().partition(" ")
        if word in ("recent", "all", "cancel"):
            return None if word == "cancel" else {"choice": word}
        if word == "window" and (days := as_days(rest.strip() or ask("How many days?"))):
            return {"window_days": days}
        say("Please answer: recent / all / window D / cancel")


def agrees_to_model(cost: Json) -> bool:
    say(f"Your model, {cost['name']}, can draft the rules. That takes {cost['estimate']}.")
    if not cost["fits"]:
        say("That is over today's budget, so this audit uses the built-in miner.")
        return False
    return confirm("Send your redacted messages to it? Otherwise the built-in miner is used.")


def disposition(run: Json) -> Json:
    """The parameters of `audit_dispose`."""
    if not (run["passed"] or run["recurring"]):
        is_done = confirm("\nMark these sessions as covered? They can still back up a later rule.", default=True)
        return {"disposition": "keep" if is_done else "cancel"}
    say(f"\nDisposition for the {counted(len(run['passed']), 'passed rule')}:")
    say("  [keep]     Stage them in the backlog, to review with `goodcall rules`. Nothing goes to memory. (default)")
    say("  [promote]  Write them to your agent's memory now.")
    say("  [specify]  Decide rule by rule" + (", and word what you keep saying." if run["recurring"] else "."))
    say("  [cancel]   Write nothing. The card is saved, and the sessions stay eligible.")
    answer = choose('Press Enter / "keep" for the default:', ("keep", "promote", "specify", "cancel"), "keep")
    if answer != "specify":
        return {"disposition": answer}
    decisions = [*map(_decide_rule, run["passed"]), *map(_decide_group, run["recurring"])]
    return {"rules": decisions}


def ask_wording(question: str) -> str:
    """Empty if the user gives none."""
    while len(wording := ask(question)) > LONGEST_RULE or (wording and not any(map(str.isalnum, wording))):
        say(f"A rule has words in it, and at most {LONGEST_RULE} characters.")
    return wording


def _decide_rule(rule: Json) -> Json:
    say(f"\n{rule['number']}. {one_line(rule['rule'])}")
    decision: Json = {"rule": rule["number"]}
    choices = ("keep", "promote", "edit", "reject", "skip")
    while (answer := choose("[keep] / promote / edit / reject (for good) / skip:", choices, "keep")) == "edit":
        decision["wording"] = ask_wording("New wording:") or None
    return decision | {"decision": answer}


def _decide_group(group: Json) -> Json:
    say(f"\n{group['number']}. You keep saying…")
    for receipt in group["receipts"][:3]:
        say(f'   "{one_line(receipt["quote"], 160)}"')
    decision: Json = {"rule": group["number"]}
    answer = choose("word (it as a rule) / reject (for good) / [skip]:", ("word", "reject", "skip"), "skip")
    if answer == "word" and (wording := ask_wording("The rule:")):
        return decision | {"wording": wording, "decision": choose("[keep] / promote:", ("keep", "promote"), "keep")}
    return decision | {"decision": "reject" if answer == "reject" else "skip"}
