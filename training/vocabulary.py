"""Which words and word pairs a shipped model may hold: ordinary ones, that several people used."""

from collections.abc import Mapping

_FEWEST_PEOPLE = 4

# Shared by many of a corpus's people, yet names of products, tools or projects.
_NAMES = """
anthropic bash bun claude cli codex copilot cursor docker entire gemini gh git github golang google json jsonl linear
linux mac macos markdown mcp md mise node npm npx openai opencode opus pnpm python readme rust slack sonnet sqlite ssh
typescript vercel windows yaml
"""


def shared_grams(users: Mapping[str, set[str]]) -> list[str]:
    """The `gram:` names to keep, given the people who used each name."""
    names = set(_NAMES.split())
    return sorted(
        name
        for name, people in users.items()
        if name.startswith("gram:") and len(people) >= _FEWEST_PEOPLE and names.isdisjoint(name[5:].split())
    )
