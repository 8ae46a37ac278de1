"""An audit's report, as text. Every part is printed even when empty, so that silence never hides a skipped check."""

from itertools import groupby

from goodcall.client.audit.card_view import show_card
from goodcall.client.audit.page import heading, write
from goodcall.paths import shorten
from goodcall.protocol.audit_report import (
    LAYER_NAMES,
    FollowUp,
    Health,
    OlderSessions,
    RecurringGroup,
    Run,
    ShownReceipt,
    Window,
)
from goodcall.protocol.connection import answers_as_model
from goodcall.terminal import counted

_ITEM, _DETAIL = "  - ", "      "
_DECIDED = {"keep": "kept", "promote": "promoted", "reject": "rejected", "skip": "skipped"}
_VERDICTS = {
    "working": "It seems to be working.",
    "still_repeated": "You still have to say it: check that your agent loads it, or reword it.",
    "too_early": "Too early to tell.",
}
_TOO_THIN = "The model read your messages and the gate did its job: the evidence was too thin."
_BEYOND_THE_BUILT_IN_MINER = (
    "That does not mean that you have no habits. The built-in miner sees only short requests in English that you "
    "repeated in two or more sessions. A model also reads what you imply: say “/audit style” to your agent "
    "(after `goodcall integrate`), or choose a model with `goodcall model use` and add --model."
)
_LINES_PER_DAMAGED_FILE = 3
_PROJECTS_NAMED = 5
_RECEIPTS_FOR_AN_AGENT = 3  # its host cuts long output, and it has to repeat all of it


def show_report(run: Run) -> None:
    scope = run.scope
    where = shorten(scope.project) if scope.project else "all projects"
    write(f"Style audit {run.run} — {where}, since {scope.since[:10]}", style="bold")
    _passed(run)
    _recurring(run.recurring)
    heading(f"✗ Dropped ({len(run.dropped)})")
    for item in run.dropped:
        write(f"{item.rule} — dropped: {item.reason}", _ITEM)
    if not run.dropped:
        write("0 dropped.", "  ")
    _follow_up(run.follow_up)
    _health(run.health, scope)
    _in_session_only(run.health, {rule.rule: rule.number for rule in run.passed})
    show_card(run)


def how_to_decide(run: Run) -> str:
    command = f"goodcall audit dispose {run.run}"
    lines = ["To decide on this report, without mining again:", f"  {command} keep|promote|cancel"]
    if run.passed:
        lines.append(f"  {command} [keep] --promote N --reject N --skip N")
    if run.recurring:
        group = run.recurring[0]
        lines += [f"  {command} --keep {group.number}    (or --promote {group.number})"] if group.wording else []
        lines.append(f'  {command} --word {group.number} "THE RULE"')
    return "\n".join([*lines, "Until then its sessions stay eligible."])


def _passed(run: Run) -> None:
    heading(f"✓ Passed the receipts gate ({len(run.passed)})")
    for rule in run.passed:
        print()
        write(rule.rule, f"{rule.number:>4}. ", "bold")
        facts = [
            f"{rule.sessions} distinct sessions",
            f"confidence: {rule.confidence}",
            LAYER_NAMES[rule.layer],
        ]
        facts.append(f"CONFIRMS {rule.confirms}" if rule.confirms else "NEW")
        facts += [_DECIDED[rule.decision]] if rule.decision else []
        write(" · ".join(facts), _DETAIL, "dim")
        write(f"why it passed: {rule.why}", _DETAIL, "dim")
        _receipts(rule.receipts)
    if not run.passed:
        write("0 passed — nothing eligible to stage this run.", "  ")
        write(_why_nothing_passed(run), "  ")


def _why_nothing_passed(run: Run) -> str:
    health, scope = run.health, run.scope
    if health.zero_state == "damaged":
        return (
            "This is not “no signal”: transcripts could not be read (see Scan health), and they stay eligible. "
            "Repair them, upgrade goodcall, or use --allow-damaged."
        )
    if health.zero_state == "thin_evidence":
        why = _TOO_THIN if health.model else _BEYOND_THE_BUILT_IN_MINER
    elif health.sessions_scanned:
        why = f"{health.sessions_scanned} mined: too few sessions for anything to be said twice."
    elif health.sessions_corroborating:
        why = "0 mined: nothing is new since the last audit. To mine the covered sessions anyway, use --again."
    else:
        why = f"0 mined: there is no session to audit since {scope.since[:10]}."
    if health.older:
        return f"{why} {_how_to_reach(health.older)}"
    return f"{why} To read your other projects too, add --all-projects." if scope.project else why


def _how_to_reach(older: OlderSessions) -> str:
    sessions = counted(older.sessions, "older session")
    return f"To include {sessions}, audit with `window {older.window_days}`."


def _receipts(receipts: list[ShownReceipt], label: str = "") -> None:
    shown = receipts[-_RECEIPTS_FOR_AN_AGENT:] if answers_as_model() else receipts
    for receipt in shown:
        gone = " (transcript gone; quoted from the index)" if receipt.source_gone else ""
        write(f'{label}[{receipt.session[:8]} {receipt.date}] "{receipt.quote}"{gone}', f"{_DETAIL}- ")
    if more := len(receipts) - len(shown):
        write(f"and {more} earlier, in `goodcall audit show`", f"{_DETAIL}- ")


def _recurring(groups: list[RecurringGroup]) -> None:
    if groups:
        heading(f"You keep saying… ({len(groups)})")
        write("These recur, and may be habits. Each becomes a rule only if you choose it by its number.", "  ", "dim")
    for group in groups:
        print()
        decided = f" · {_DECIDED[group.decision]}" if group.decision else ""
        if group.wording:
            write(group.wording, f"{group.number:>4}. ", "bold")
        write(f"In {group.sessions} sessions{decided}:", _DETAIL if group.wording else f"{group.number:>4}. ")
        _receipts(group.receipts)


def _follow_up(items: list[FollowUp]) -> None:
    if items:
        heading("Did your promoted rules work?")
    for item in items:
        before, after = (f"{it.said} of {counted(it.sessions, 'session')}" for it in (item.before, item.after))
        write(item.rule, _ITEM)
        since = f"and {after} since" if item.after.sessions else "with no session since"
        write(f"Said in {before} before {item.promoted}, {since}. {_VERDICTS[item.verdict]}", _DETAIL)


def _health(health: Health, scope: Window) -> None:
    heading("Scan health")
    chosen = " ".join(filter(None, [f"window {scope.window_days}" if scope.window_days else None, scope.choice]))
    scanned = f"Sessions scanned: {health.sessions_scanned:,} of {health.sessions_eligible:,} eligible"
    write(scanned + (f" (choice: {chosen})" if chosen else ""), _ITEM)
    if health.older:
        write(f"Not read: anything before {scope.since[:10]}. {_how_to_reach(health.older)}", _ITEM)
    if health.sessions_corroborating:
        write(f"Covered earlier, and used only to back up fresh evidence: {health.sessions_corroborating:,}", _ITEM)
    if prior := health.prior_mine:
        size = f" ({counted(prior.sessions, 'session')})" if prior.sessions is not None else ""
        reused = f"Reused: the mine in {shorten(prior.source)}{size}, up to {prior.until[:10]}."
        write(f"{reused} Fresh: {counted(health.sessions_scanned, 'session')} after it.", _ITEM)
    _damage(health)
    write(f"Candidates drafted: {health.candidates_drafted:,} · Mined prose messages: {health.messages:,}", _ITEM)
    write(f"Method: {health.method}", _ITEM)
    for warning in health.warnings:
        write(f"Warning: {warning}", _ITEM)


def _in_session_only(health: Health, numbers: dict[str, int]) -> None:
    weights = [
        f"{it.project or 'unknown folder'} ({counted(it.sessions, 'session')}, {counted(it.receipts, 'receipt')})"
        for it in health.project_weighting[:_PROJECTS_NAMED]
    ]
    if more := len(health.project_weighting[_PROJECTS_NAMED:]):
        weights.append(f"and {more} more")
    write(f"Project weighting (not on the card): {', '.join(weights) or 'none'}", _ITEM)
    write(f"Contradictions (not on the card): {len(health.contradictions) or 'none'}", _ITEM)
    for tension in health.contradictions:
        write(tension.rule, "    ", "bold")
        if number := numbers.get(tension.rule):
            write(f"for: the receipts of rule {number}", f"{_DETAIL}- ")
        else:
            _receipts(tension.receipts_for, "for: ")
        _receipts(tension.receipts_against, "against: ")


def _damage(health: Health) -> None:
    files = [list(items) for _, items in groupby(health.damage, key=lambda item: item.file)]
    if not files:
        write("Extractor: clean", _ITEM)
        return
    left_out = health.sessions_damaged
    fate = f"; {counted(left_out, 'session')} left out and still eligible" if left_out else ""
    write(f"Extractor: damage or schema drift in {counted(len(files), 'file')}{fate}", _ITEM, "bold")
    for items in files:
        for item in items[:_LINES_PER_DAMAGED_FILE]:
            write(f"{item.file}{':' + str(item.line) if item.line else ''}: {item.reason}", _DETAIL)
        if more := len(items[_LINES_PER_DAMAGED_FILE:]):
            write(f"and {counted(more, 'more line')} of that file", _DETAIL)
