"""Telling a secret from the prose, code or placeholder that stands in the same place."""

import re
from re import Match

# Words that follow "password:" or "token=" in code, schemas, logs and examples.
_NOT_SECRETS = """
    string str text bytes int integer number bool boolean any object varchar optional required secretstr
    true false yes no on off none null nil undefined empty unset missing invalid expired wrong incorrect correct
    password passwd pass secret token key apikey api_key value redacted hidden masked bearer basic
    include omit same-origin inherit read write ok set reset changed the
""".split()
_REFERENCE = r"\$[A-Za-z_]+$|\$[A-Z_][A-Z0-9_]*+\b|\$[{(]|\{|<|\[|\(|%[s(]|%\w+%$|#\{|~?\.{0,2}/[a-z._-]+/|\w+://"
_PLACEHOLDER = r"(?i)(?:^|[_-])(?:your|xxx+|here$|placeholder)|^\W*$|^.{0,12}(?:\*{3}|\.{3}|…)$|\[REDACTED"
_CODE = r"[A-Za-z_][\w.:?]*+[(\[<]|[*&]?[A-Za-z_]\w*+(?:\??\.[A-Za-z_]\w*+)++!?$|[A-Z]++(?:_[A-Z0-9]++)++$"
_FILE_ENDINGS = ("png", "jpg", "jpeg", "gif", "svg", "webp", "js", "ts", "json", "patch", "service", "tgz")
_SAMPLE_LENGTH = 200  # judging a value by its start keeps the cost of one match constant


def _secret(match: Match[str]) -> str:
    return (match["secret"] if "secret" in match.re.groupindex else match[0])[:_SAMPLE_LENGTH]


def looks_random(value: str) -> bool:
    """Whether `value` has a stretch that is neither a word, a number nor a name in camelCase."""
    return any(len(piece) >= 8 and _is_scrambled(piece) for piece in re.split("[^A-Za-z0-9]", value[:_SAMPLE_LENGTH]))


def _is_scrambled(piece: str) -> bool:
    parts = re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+", piece)
    return len(parts) >= 3 and len(piece) / len(parts) < 3.5


def is_key_shaped(match: Match[str]) -> bool:
    """After a vendor's prefix, anything counts but words (`sk-learn-compatible-estimators`) and `xxxx`."""
    key = _secret(match)
    longest = max(re.split("[^A-Za-z0-9]", key), key=len)
    return looks_random(key) or (len(longest) >= 16 and len(set(longest)) > 2) or bool(re.search(r"\d{9}", key))


def is_mixed_case(match: Match[str]) -> bool:
    value = _secret(match)
    return value not in (value.lower(), value.upper())


def is_jwt(match: Match[str]) -> bool:
    return "." in match[0] or len(match[0]) >= 30


def is_literal(match: Match[str]) -> bool:
    return _is_literal(_secret(match))


def _is_literal(value: str) -> bool:
    """Whether `value` is the thing itself, not a variable, a path or a blank to fill in."""
    return not (value.lower() in _NOT_SECRETS or re.match(_REFERENCE, value) or re.search(_PLACEHOLDER, value))


def _is_code(value: str) -> bool:
    return bool(re.match(_CODE, value)) and not looks_random(value)


def _has_letter_and_digit(value: str) -> bool:
    return bool(re.search("[A-Za-z]", value) and re.search("[0-9]", value))


def is_opaque(match: Match[str]) -> bool:
    value = _secret(match)
    return _is_literal(value) and not _is_code(value) and (looks_random(value) or bool(re.search("[0-9=]", value)))


def is_url_credential(match: Match[str]) -> bool:
    user, colon, password = _secret(match).partition(":")
    if not colon:
        return looks_random(user)
    return looks_random(user) or not (re.match(_REFERENCE, password) or re.search(_PLACEHOLDER, password))


def _is_password_shaped(value: str) -> bool:
    return _has_letter_and_digit(value) or bool(re.search(r"^\d{4,}$|\w[!@#$%^&*+]+\w", value)) or looks_random(value)


def _ends_line(match: Match[str]) -> bool:
    return match.string[match.end() : match.end() + 1] in ("", "\n", "\r")


def is_assigned_secret(match: Match[str]) -> bool:
    """For `name = value` and `name: value`."""
    value = _secret(match)
    quoted = match["quote"] is not None
    if len(value) < 3 or not _is_literal(value) or (not quoted and _is_code(value)):
        return False
    as_in_env_file = match["sign"] == "="
    if match["password"]:
        is_variable = not quoted and bool(re.search("(?i)pass(?:word|wd)$", value)) and not match[0][0].isupper()
        alone_after_colon = ":" in match["sign"] and _ends_line(match) and value.isascii()
        return _is_password_shaped(value) or (not is_variable and (quoted or as_in_env_file or alone_after_colon))
    if " " in value or len(value) < 6:
        return False
    if looks_random(value) or (_has_letter_and_digit(value) and not match[0].startswith("_KEY")):
        return True
    # Tokens and keys are also things in parsers and maps, so mere words count only where a secret is surely meant.
    surely_secret = re.match("(?i:secret|api.?key)|[A-Z][A-Z_]+=", match[0])
    return bool(surely_secret) and (quoted or as_in_env_file) and not re.search("(?i)^[a-z_]*key$", value)


def is_stated_secret(match: Match[str]) -> bool:
    """For `--password value` and "the password is value", where an ordinary word is the likelier thing to follow."""
    value = _secret(match)
    if len(value) < 4 or not _is_literal(value) or _is_code(value):
        return False
    if not match["password"]:
        return " " not in value and len(value) >= 12 and looks_random(value)
    if match[0].startswith("--"):
        return match["quote"] is not None or _is_password_shaped(value) or _ends_line(match)
    if match["sign"] == " ":
        return " " not in value and len(value) >= 6 and _has_letter_and_digit(value) and "-" not in value
    return match["quote"] is not None or _is_password_shaped(value)


def is_email(match: Match[str]) -> bool:
    """Not `logo@2x.png` or `getty@tty1.service`, nor a decorator on a diff's added line."""
    local, _, domain = match["secret"].partition("@")
    return bool(local.strip("+-.")) and domain.rpartition(".")[2].lower() not in _FILE_ENDINGS


def is_ipv4(match: Match[str]) -> bool:
    """Not a four-part version, nor an address that is the same on every machine."""
    address = match[0]
    before = match.string[max(0, match.start() - 16) : match.start()]
    is_version = re.search(r"(?i)(?:version|\bver|section|release)\W{0,4}$|[a-z]==$|(?:chrome|edg)/$", before)
    return not (is_version or address.startswith(("127.0.0.", "0.", "255.")))


def is_ipv6(match: Match[str]) -> bool:
    """Not a time, a MAC address, a slice such as `[1::2]` or a path such as `face::add`."""
    import ipaddress

    address = match[0]
    if len(address.partition(":")[0]) < 4 or not re.search("[0-9]", address):
        return False
    try:
        ipaddress.IPv6Address(address)
    except ValueError:
        return False
    return True
