"""The markers of the depth ladder, for those who write them and those who read them."""

import re

CONCEPT, ATTRIBUTE, EXPLANATION, BULLET = "concept", "attribute", "explanation", "bullet"
UPPER_ROMAN, UPPER_LETTER, LOWER_ROMAN, LOWER_LETTER = "I.", "A.", "i.", "a."
ENUMERATORS = (UPPER_ROMAN, UPPER_LETTER, LOWER_ROMAN, LOWER_LETTER)

NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
LETTERS = tuple("abcdefghjklmnopqrstuwyz")  # i, v and x would read as numerals

_GLYPHS = {"↪": EXPLANATION, "→": EXPLANATION, "▸": ATTRIBUTE, "-": CONCEPT, "•": BULLET}
_MARKER = re.compile(r"([↪→▸•-]) |([A-Za-z]|[IVX]{2,7}|[ivx]{2,7})\.\s")
_LONG_NUMERALS = [tens + unit for tens in ("x", "xx", "xxx") for unit in ("", *NUMERALS[:-1])]
_NUMERAL_BEFORE = dict(zip(_LONG_NUMERALS[1:], _LONG_NUMERALS, strict=False))


def split_marker(text: str, label_before: str = "") -> tuple[str, str, str] | None:
    """The family, label and text of a line that starts with a marker.

    `label_before` is that of the sibling above: it makes `i.` after `h.` a letter, and `xi.` after `x.` a numeral.
    """
    found = _MARKER.match(text)
    if not found:
        return None
    rest = text[found.end() :].strip()
    if found[1]:
        return _GLYPHS[found[1]], "", rest
    label, lower = found[2], found[2].lower()
    if len(label) == 1 and (lower not in NUMERALS or label_before == chr(ord(label) - 1)):
        return UPPER_LETTER if label.isupper() else LOWER_LETTER, label, rest
    if lower in NUMERALS or _NUMERAL_BEFORE.get(lower) == label_before.lower():
        return UPPER_ROMAN if label.isupper() else LOWER_ROMAN, label, rest
    return None


def starts_like_marker(text: str) -> bool:
    return bool(_MARKER.match(text + " "))


def marker_for(role: str, depth: int, position: int = 0) -> str:
    """Returns a node's marker. `position` counts from 0 among the siblings that are not explanations."""
    if role not in ("step", "part"):
        return {CONCEPT: "-", ATTRIBUTE: "▸", EXPLANATION: "↪"}[role]
    label = (NUMERALS if role == "step" else LETTERS)[position]
    return f"{label.upper() if depth == 1 else label}."
