"""What to type after an error. The daemon names the advice, and only the client knows its own flags."""

from goodcall.errors import GoodcallError

ADVICE = {
    "choose_a_model": "Choose one with `goodcall model use`, or leave out --model",
    "audit_over_budget": "Narrow it, raise the model's daily budget, or use --no-model",
    "audit_without_model": "For the built-in miner, use --no-model",
    "word_the_group": 'Give it one with: --word {number} "THE RULE"',
    "promote_to_user_rules": "Use --to user-rules",
    "promote_to_memory": "Use --to memory, which is also for one project",
    "export_the_backlog": "Promote some with `goodcall rules promote`, or add --with-backlog",
    "name_the_category": "Give it one, such as: --edit {id} category=bug-catch",
    "name_the_session": "To finish the next one that waits, name it: goodcall review {session} --finish",
}


def with_advice(error: GoodcallError) -> str:
    """Returns the error's message, followed by its advice if it has one that this version knows."""
    if error.advice and (template := ADVICE.get(error.advice["name"])):
        return f"{error}. {template.format_map(error.advice)}"
    return str(error)
