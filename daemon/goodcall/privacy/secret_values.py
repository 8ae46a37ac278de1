"""Telling a secret from the prose, code or placeholder that stands in the same place."""

import re
from re import Match

# Words that follow "password:" or "token=" in code, schemas, logs and examples.
_NOT_SECRETS = frozenset(
    re.findall(
        r"\S+",
        """
    string str text bytes int integer number bool boolean any object varchar optional required secretstr
    true false yes no on off none null nil undefined empty unset missing invalid expired wrong incorrect correct
    password passwd pass secret token key apikey api_key value redacted hidden masked bearer basic
    include omit same-origin inherit read write ok set reset changed the
""",
    )
)
_REFERENCE = (
    r"\$[A-Za-z_]+$|\$[A-Z_][A-Z0-9_]*+\b|\$[{(]|\{|<|\[|\([a-z]{3}|%[s(]|%\w+%$|#\{|~?\.{0,2}/[a-z._-]{2,}/|\w+://"
)
_PLACEHOLDER = r"(?i)(?:^|[_-])(?:your|xxx+|here$|placeholder)|^\W*$|^//\w?$|^.{0,12}(?:\*{3}|\.{3}|…)$|\[REDACTED"
_CODE = r"[A-Za-z_][\w.:?]*+[(\[<]|[*&]?[A-Za-z_]\w*+(?>\??\.[A-Za-z_]\w*+)++!?$|[A-Z]++(?>_[A-Z0-9]++)++$"
_KEY_DIGITS = r"\d{9}|\A(?=.*[a-z][A-Z]).*\d"  # a long number, or a digit among mixed case
_INNER_SYMBOL = r"\w[!@#$%^&*+]+\w"
_DESCRIBING_WORD = (
    r"(?i)(?:ed|ing|ly|ble|al|ive|ory|ent|ant|ous|less|tion|text)$|^(?:(?:in|un)?(?:secure|safe|known)|public|private"
    r"|strong|simple|random|unique|hidden|broken|should|cannot|always|length|please|option|flag|instead|there|here)$"
)
_FILE_ENDINGS = ("png", "jpg", "jpeg", "gif", "svg", "webp", "js", "ts", "json", "patch", "service", "tgz")
_SAMPLE_LENGTH = 200  # judging a value by its start keeps the cost of one match constant


def _secret(match: Match[str]) -> str:
    return (match["secret"] if "secret" in match.re.groupindex else match[0])[:_SAMPLE_LENGTH]


def looks_random(value: str) -> bool:
    """Whether `value`, or a stretch of it, is neither words, a number nor a name in camelCase."""
    value = value[:_SAMPLE_LENGTH]
    if len(value) >= 10 and value not in (value.lower(), value.upper()) and _mean_part_length(value) < 2.6:
        return True
    return any(
        _mean_part_length(piece) < 3.5
        or (len(piece) >= 20 and re.search("[0-9][A-Za-z]+[0-9]|[a-z][0-9]+[a-z]", piece))
        for piece in re.findall("[A-Za-z0-9]{8,}", value)
    )


def _mean_part_length(value: str) -> float:
    """Names fall into word-sized parts where letter case changes or digits begin. Keys fall into crumbs."""
    parts = re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+", value)
    return sum(map(len, parts)) / max(1, len(parts))


def is_key_shaped(match: Match[str]) -> bool:
    """After a vendor's prefix, anything counts but words (`sk-learn-compatible-estimators`) and `xxxx`."""
    key = _secret(match)
    longest = max(re.split("[^A-Za-z0-9]", key), key=len)
    return looks_random(key) or (len(longest) >= 16 and len(set(longest)) > 2) or bool(re.search(_KEY_DIGITS, key))


def is_mixed_case(match: Match[str]) -> bool:
    value = _secret(match)
    return value not in (value.lower(), value.upper())


def is_jwt(match: Match[str]) -> bool:
    return ("." in match[0] or len(match[0]) >= 30) and looks_random(match[0])


def is_literal(match: Match[str]) -> bool:
    return _is_literal(_secret(match))


def _is_literal(value: str) -> bool:
    """Whether `value` is the thing itself, not a variable, a path or a blank to fill in."""
    return not (value.lower() in _NOT_SECRETS or re.match(_REFERENCE, value) or re.search(_PLACEHOLDER, value))


def _is_code(value: str) -> bool:
    return bool(re.match(_CODE, value)) and not looks_random(value) and not re.search(_INNER_SYMBOL, value)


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


def is_password_shaped(match: Match[str]) -> bool:
    value = _secret(match)
    return _has_letter_and_digit(value) or bool(re.search(rf"^\d{{4,}}$|{_INNER_SYMBOL}", value)) or looks_random(value)


def _ends_line(match: Match[str]) -> bool:
    return match.string[match.end() : match.end() + 1] in ("", "\n", "\r")


def _could_be_a_password(word: str) -> bool:
    """Whether a plain word is likelier to be a password than to describe one."""
    return len(word) >= 6 and word.isascii() and not re.search(_DESCRIBING_WORD, word)


def is_assigned_secret(match: Match[str]) -> bool:
    """For `name = value` and `name: value`."""
    value = _secret(match)
    quoted = match["quote"] is not None
    if len(value) < 3 or not _is_literal(value) or (not quoted and _is_code(value)):
        return False
    is_setting = quoted or match["sign"] == "="
    if match["password"]:
        if is_password_shaped(match):
            return True
        is_variable = not quoted and re.search("(?i)pass(?:word|wd)$", value) and not match[0][0].isupper()
        after_colon = ":" in match["sign"] and (_could_be_a_password(value) or (_ends_line(match) and value.isalpha()))
        return not is_variable and (is_setting or after_colon)
    if " " in value or len(value) < 6:
        return False
    if looks_random(value) or (_has_letter_and_digit(value) and not match[0].startswith("_KEY")):
        return True
    if re.fullmatch("[a-z]{12,}", value) and _could_be_a_password(value):
        return quoted or "=" in match["sign"] or _ends_line(match)
    # Tokens and keys are also things in parsers and maps, so mere words count only where a secret is surely meant.
    surely_secret = re.match("(?i:secret|api.?key)|[A-Z][A-Z_]+=", match[0])
    return bool(surely_secret) and is_setting and not re.search("(?i)^[a-z_]*key$", value)


def is_stated_secret(match: Match[str]) -> bool:
    """For `--password value` and "the password is value", where an ordinary word is the likelier thing to follow."""
    value = _secret(match)
    if len(value) < 4 or not _is_literal(value) or _is_code(value):
        return False
    if not match["password"]:
        return " " not in value and len(value) >= 12 and looks_random(value)
    is_flag = match[0].startswith("--")
    if match["sign"] == " " and not is_flag:
        return " " not in value and len(value) >= 6 and _has_letter_and_digit(value) and "-" not in value
    ends_clause = _ends_line(match) or match.string[match.end()] in ".,;"
    is_bare_word = (is_flag or (ends_clause and not match["sign"].endswith(" to "))) and _could_be_a_password(value)
    return match["quote"] is not None or is_password_shaped(match) or is_bare_word


def is_email(match: Match[str]) -> bool:
    """Not `logo@2x.png` or `getty@tty1.service`, nor a decorator on a diff's added line."""
    local, _, domain = match["secret"].partition("@")
    return bool(local.strip("+-.")) and domain.rpartition(".")[2].lower() not in _FILE_ENDINGS


def is_ipv4(match: Match[str]) -> bool:
    """Not a four-part version, nor an address that is the same on every machine."""
    address = match[0]
    before = match.string[max(0, match.start() - 16) : match.start()]
    is_version = re.search(r"(?i)(?:version|\bver|section|release)\W{0,4}$|[a-z]==$|(?:chrome|edg)/$", before)
    is_valid = all(int(octet) <= 255 for octet in address.split("."))
    return is_valid and not (is_version or address.startswith(("127.0.0.", "0.", "255.")))


def is_ipv6(match: Match[str]) -> bool:
    """Not a time, a MAC address, or a path such as `face::add`."""
    import ipaddress

    try:
        address = ipaddress.IPv6Address(match[0])
    except ValueError:
        return False
    return not address.is_reserved and bool(re.search("[0-9]", match[0]))
