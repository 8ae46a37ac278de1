"""An audit's card, as text."""

from goodcall.client.audit.page import heading, write
from goodcall.paths import shorten
from goodcall.protocol.audit_report import FEWEST_RULES_FOR_A_PORTRAIT, Card, Claim, Portrait, Run
from goodcall.terminal import counted


def show_card(run: Run) -> None:
    """Prints the card. An agent gets only the portrait and the files: the rest draws on the user's memory."""
    if not (run.card or run.card_files):
        return
    heading("Your Working Style")
    _portrait(run.portrait or _as_first_released(run.card), run)
    if run.card:
        _parts(run.card)
    if run.card_files:
        print()
        write("The card, to share", "  ", "bold")
    for file in run.card_files:
        write(shorten(file), "  - ")


def _as_first_released(card: Card | None) -> Portrait:
    """An audit that was saved by version 1.0 has these parts, but no rules behind them."""
    if not card:
        return Portrait(None, None, [])
    label, line = (Claim(text, []) if text else None for text in (card.reasoning_type, card.through_line))
    return Portrait(label, line, [Claim(text, []) for text in card.blind_spots])


def _portrait(portrait: Portrait, run: Run) -> None:
    if portrait.reasoning_type:
        write(f"Reasoning Type: {_cited(portrait.reasoning_type)}", "  ", "bold")
    if portrait.through_line:
        write(_cited(portrait.through_line), "  ")
    for claim in portrait.blind_spots:
        write(f"Blind spot: {_cited(claim)}", "  - ")
    if not (portrait.reasoning_type and portrait.through_line):
        write(_how_to_get_a_portrait(run), "  ", "dim")


def _cited(claim: Claim) -> str:
    numbers = ", ".join(map(str, claim.rules))
    return f"{claim.text} (rule{'s' * (len(claim.rules) > 1)} {numbers})" if numbers else claim.text


def _how_to_get_a_portrait(run: Run) -> str:
    parts = "The Reasoning Type, through-line and blind spots are written by a model"
    with_model = (
        "say “/audit style” to your agent (after `goodcall integrate`), or choose one with `goodcall model use`"
    )
    if sum(rule.decision != "reject" for rule in run.passed) < FEWEST_RULES_FOR_A_PORTRAIT:
        more = "Audit more sessions, with --all-projects or a longer `window D`."
        advice = more if run.health.model else f"A model also finds more rules: {with_model}."
        return f"{parts}, from {FEWEST_RULES_FOR_A_PORTRAIT} or more passed rules. {advice}"
    command = f"goodcall audit card {run.run} --model"
    if run.portrait or run.health.model:
        return f"{parts}. What is missing failed its checks, or rested on a rejected rule. To ask again: {command}"
    return f"{parts}. To get them, {with_model} and run: {command}"


def _parts(card: Card) -> None:
    rules = {
        f"Your rules — {section.title}": [f"{it.rule} (rule {it.number})" for it in section.rules]
        for section in card.sections
    }
    withheld = [f"{counted(card.rules_withheld, 'rule')} naming something private"] * bool(card.rules_withheld)
    directives = [" ".join(card.how_to_work_with_me)] if card.how_to_work_with_me else []
    parts = {
        **rules,
        "Left off the card": withheld,
        "How to work with me": directives,
        "Anti-patterns I reject": card.anti_patterns,
        "In your memory, but not among these rules": card.quiet_memories,
        "Decision-discipline fingerprint": card.fingerprint or ["No decision records were found."],
        "Evolution": card.evolution,
        "Coverage": [f"{stat.label}: {stat.value} ({stat.meaning})" for stat in card.stats],
    }
    for title, items in parts.items():
        if items:
            print()
            write(title, "  ", "bold")
        for item in items:
            write(item, "  - ")
