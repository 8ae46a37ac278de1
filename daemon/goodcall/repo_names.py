"""Turning git remotes and typed repo rules into `owner/repo` names."""

import re
from urllib.parse import unquote

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]{0,30}://[^/]*/(.+)")
_SCP_STYLE = re.compile(r"[^/:]{2,}:(?!//)(.+)")
_HOST_WITHOUT_SCHEME = re.compile(r"(?i)[^/:]{2,}:\d{1,5}/[^/]+/|(?:www\.)?(?:github\.com|gitlab\.com|bitbucket\.org)/")
_HOST = re.compile(r"(?:[A-Za-z][A-Za-z0-9+.-]{0,30}://)?(?:[^/@]*+@)?(?:www\.|ssh\.|altssh\.)?([^/:@]*+)")
_BARE_HOST = re.compile(r"(?i)(?:\w+@)?[\w*-]+(?:(?:\.[\w-]+){2,}|\.(?:com|org|net|io|dev|local|internal))(?::\d*)?/?")
# What Bitbucket, Azure DevOps and GitLab add to a repository's path in their pages or in one kind of remote.
_FORGE_SPELLINGS = (
    (re.compile(r"^(?:[^/]+/)?(?:projects|users)/([^/]+)/repos/([^/]+).*"), r"\1/\2"),
    (re.compile(r"^(orgs/[^/]+)/repositories$"), r"\1"),
    (re.compile(r"^(?:v3|scm|projects|groups|orgs|defaultcollection)/(?=.)|(?<=/)(?:_git|_ssh)/|/-/.*"), ""),
)


def repo_name(remote: str) -> str | None:
    """`owner/repo` from a remote's URL; None for a remote that is only a folder."""
    remote = remote.strip()
    match = _URL.fullmatch(remote) or _SCP_STYLE.fullmatch(remote)
    if not match or remote.startswith("file:"):
        return None
    return _trimmed(re.split(r"[?#]", match[1])[0]) or None


def repo_address(remote: str) -> str | None:
    """`host/owner/repo`, in lower case, from a remote's URL."""
    name = repo_name(remote)
    return name and f"{_host_of(remote)}/{name}".casefold()


def plain_path(name: str) -> str:
    """A repository's lower-case path, the same in its forge's web pages and in its HTTPS and SSH remotes."""
    name = name.casefold()
    for spelling, plain in _FORGE_SPELLINGS:
        name = spelling.sub(plain, name)
    return name


def rule_address(rule: str) -> tuple[str, str] | None:
    """The host and the path, which may be empty, if the rule can be read as starting with a host."""
    rule = rule.strip()
    host = _host_of(rule).casefold()
    if "." not in host and "://" not in rule:
        return None
    path = rule[rule.casefold().index(host) + len(host) :]
    return host, plain_path(_trimmed(re.sub(r"^:(?:\d{1,5}(?=/|$))?", "", path)))


def _host_of(remote: str) -> str:
    host = _HOST.match(remote.strip())
    return host[1] if host else ""


def is_folder_rule(rule: str) -> bool:
    return rule.startswith(("/", "~", "**"))


def is_url_rule(rule: str) -> bool:
    return _name_in_url(rule) is not None


def rule_name(rule: str) -> str:
    """The lower-case `owner/repo` pattern that a rule means, however it was typed."""
    name = _name_in_url(rule)
    if name is None:
        name = _trimmed(rule)
        host, _, rest = name.partition("/")
        if "." in host and "/" in rest:
            name = rest
    return _trimmed("/".join(part.strip() for part in name.split("/"))).casefold()


def check_rule(rule: str) -> str:
    rule = _unwrapped(rule.strip())
    if is_folder_rule(rule) or rule == "*" or _BARE_HOST.fullmatch(rule):
        return rule
    name = rule_name(rule)
    if not (is_url_rule(rule) or "/" in name) or rule[0] in ".$":
        raise ValueError("should be owner/repo, a repository's URL, or a folder that starts with / or ~/")
    # Such a rule would match nothing, and so protect nothing. One that opens with * may name a folder.
    if re.search(r"[\s,]", name) and rule[0] != "*":
        raise ValueError("should name one repo, with no space or comma; give each its own rule")
    return rule


def _unwrapped(rule: str) -> str:
    """A rule without what comes along when it is copied from a chat, a browser or an ignore file."""
    if rule[:1] + rule[-1:] in ('""', "''", "``", "<>"):
        rule = rule[1:-1]
    if rule.startswith("file:///"):
        rule = unquote(rule.removeprefix("file://"))
    return re.sub(r"(?<=[^/])/(?:\.git/?|\*\*/\*)$", "", rule) if is_folder_rule(rule) else rule.removeprefix("@")


def _name_in_url(rule: str) -> str | None:
    rule = rule.strip()
    return repo_name(f"https://{rule}" if _HOST_WITHOUT_SCHEME.match(rule) else rule)


def _trimmed(name: str) -> str:
    name = name.strip("/")
    return name[:-4] if name.lower().endswith(".git") else name
