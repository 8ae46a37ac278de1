"""Turning git remotes and typed repo rules into `owner/repo` names."""

import re

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]{0,30}://[^/]*/(.+)")
_SCP_STYLE = re.compile(r"[^/:]{2,}:(?!//)(.+)")


def repo_name(remote: str) -> str | None:
    """`owner/repo` from a remote's URL; None for a remote that is only a folder."""
    remote = remote.strip()
    match = _URL.fullmatch(remote) or _SCP_STYLE.fullmatch(remote)
    if not match or remote.startswith("file:"):
        return None
    return _trimmed(re.split(r"[?#]", match[1])[0]) or None


def is_folder_rule(rule: str) -> bool:
    return rule.startswith(("/", "~", "**"))


def rule_name(rule: str) -> str:
    """The lower-case `owner/repo` pattern that a rule means, however it was typed."""
    name = repo_name(rule)
    if name is None:
        name = _trimmed(rule)
        host, _, rest = name.partition("/")
        if "." in host and "/" in rest:
            name = rest
    return name.casefold()


def check_rule(rule: str) -> str:
    rule = rule.strip()
    if not (is_folder_rule(rule) or rule == "*" or repo_name(rule) or "/" in rule_name(rule)) or rule[0] in ".$":
        raise ValueError("should be owner/repo, a repository's URL, or a folder that starts with / or ~/")
    return rule


def _trimmed(name: str) -> str:
    name = name.strip("/")
    return name[:-4] if name.lower().endswith(".git") else name
