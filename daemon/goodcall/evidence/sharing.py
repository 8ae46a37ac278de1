"""An entry under today's rules, which may be stricter than those that it was written under."""

import msgspec

from goodcall.evidence.lines import MainLine
from goodcall.privacy.leaks import mentions
from goodcall.privacy.places import Place
from goodcall.privacy.repo_rules import matches
from goodcall.settings import Settings

_OPTIONAL_FIELDS = ("user_signal", "agent_context", "repo")


def shareable(line: MainLine, settings: Settings) -> MainLine | None:
    """`line` less the fields that may not be shared now; None if that leaves no entry."""
    if line.anonymized:
        line = msgspec.structs.replace(line, repo=None)
    elif line.repo and matches([*settings.skip_repos, *settings.anonymize], Place(repos=(line.repo,))):
        return None  # it was worded with names allowed
    banned = settings.never_mention
    if not banned or not mentions("\n".join(filter(None, (line.category, *line.texts))), banned):
        return line
    if any(mentions(text, banned) for text in (line.category, line.summary, line.why_it_was_good)):
        return None
    refused = {field: None for field in _OPTIONAL_FIELDS if mentions(getattr(line, field) or "", banned)}
    return msgspec.structs.replace(line, **refused)
