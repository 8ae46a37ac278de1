"""Each category's colour in a terminal."""

CATEGORY_COLOURS = {
    "course-correction": "magenta",
    "proactive-design": "cyan",
    "bug-catch": "red",
    "scope-discipline": "yellow",
    "domain-insight": "green",
    "other": "dim",
}
