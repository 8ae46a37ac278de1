"""What the screen says about its keys."""

from rich.text import Text

from goodcall.client.review.layout import NEW_LINE, Hints
from goodcall.client.review.state import Review

_ALL_HINTS_COLUMNS = 80
_SESSION_HINT_COLUMNS = 90

_HELP = {
    "↑ ↓": "choose an item (or k j)",
    "← →": "another session (or h l)",
    "s": "this item's session, or all sessions with the best first",
    "space": "read the whole exchange",
    "enter": "keep (or y)",
    "d": "drop; a captured entry leaves both stores",
    "u": "undo the drop just made",
    "e": "edit the wording, and keep",
    "c": "choose a category, and keep",
    "p": "promote a candidate to confirmed, and keep",
    "w": "have your model word it",
    "b": "keep the best: all confirmed from the top down to here",
    "a": "keep all confirmed",
    "x": "drop all candidates",
    "f": "finish: entries become final, and undecided swept items are discarded",
    "q": "quit; every decision is saved, and the rest waits",
}
_LEGEND = (
    "✓ live: captured as you worked, and in the stores unless you drop it.",
    "(swept): found afterwards, and written only if you keep it.",
    "↳ another turn about the same decision. A mere repeat is dropped with the first.",
)


def help_page() -> list[Text]:
    keys = [Text.assemble((f"{key:6}", "bold cyan"), action) for key, action in _HELP.items()]
    return [*keys, Text(), *(Text(line, "dim") for line in _LEGEND)]


def hints_for(review: Review, columns: int) -> Hints:
    """The keys for the item, then those for the session. A narrow window gets fewer."""
    item, is_roomy = review.selected, columns >= _ALL_HINTS_COLUMNS
    is_across = review.scope.is_across_sessions
    promotion = f"promote to {item.promotes_to}" if item and item.promotes_to and is_roomy else "promote"
    hints = [
        ("enter", "keep", item),
        ("d", "drop", item),
        ("e", "edit", item),
        ("c", "category", item and is_roomy),
        ("p", promotion, item and item.state == "candidate"),
        ("u", "undo", review.can_undo),
        (*NEW_LINE, is_roomy),
        ("b", "keep down to here", is_roomy and is_across),
        ("a", "keep all confirmed", is_roomy),
        ("x", "drop all candidates", is_roomy and not is_across),
        ("←→", "sessions", columns >= _SESSION_HINT_COLUMNS and not is_across and len(review.sessions) > 1),
        ("f", "finish the rest" if is_across and is_roomy else "finish", True),
        ("q", "quit", True),
        ("?", "help", True),
    ]
    return [(key, action) for key, action, applies in hints if applies]
