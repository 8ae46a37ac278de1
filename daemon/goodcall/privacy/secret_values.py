"""Telling a secret from the prose, code or placeholder that stands in the same place."""

import re
from re import Match

from goodcall.privacy.vocabulary import is_everyday, is_generic, is_well_known_name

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
    r"\$[A-Za-z_]+$|\$[A-Z_][A-Z0-9_]*+\b|\$env:|!(?:Ref|Sub|vault|secret)|--?[a-z-]*$|"
    r"\$[{(]|\{|<|\[|\([a-z]{3}|%[s(]|%\w+%$|#\{|~?\.{0,2}/[a-z._-]{2,}/|\w+://"
)
_PLACEHOLDER = r"(?i)(?:^|[_-])(?:your|xxx+|here$|placeholder)|^\W*$|^//\w?$|^.{0,12}(?:\*{3}|\.{3}|…)$|\[REDACTED"
_CODE = r"[A-Za-z_][\w.:?]*+[(\[<]|[*&]?[A-Za-z_]\w*+(?>\??\.[A-Za-z_]\w*+)++!?$|[A-Z]++(?>_[A-Z0-9]++)++$"
_KEY_DIGITS = r"\d{9}|\A(?=.*[a-z][A-Z]).*\d"  # a long number, or a digit among mixed case
_INNER_SYMBOL = r"\w[!@#$%^&*+]+\w"
_ALGORITHM = (
    r"(?i)(?:[a-z]{1,10}[-_])?(?:sha|md|argon|pbkdf|blake|base|utf|u?int|float|oauth|auth|aes|rsa|[ehr]s|ed|x|tls|ssl"
    r"|http|ipv|wpa|pkcs|fido|saml|rfc|iso|cve|win|arm|amd|chacha|poly|secp|curve|gpt|psycopg|boto|urllib|step|phase"
    r"|line|option|v)[-_]?v?\d{1,5}[a-z]{0,2}(?:[._+-]\w{1,8}){0,3}$|(?:[bs]crypt|argon|plaintext|cleartext)$"
)
# A quantity, a date, a ticket, a short commit, a file, a package's version or a range of commits.
_NUMBERED = (
    r"[\d.,_-]{1,12}[A-Za-z-]{0,12}$|\d{4}-\d\d-\d\d|[A-Z]{2,10}-\d{1,6}$|[0-9a-f]{7,12}(?:$|[~^.])"
    r"|[\w./-]{1,100}\.[a-z]{1,5}(?::\d+)*$|[\w./-]{1,60}@[v^~]?\d+\.|(?:[a-z./-]{1,60}|PR|Issue)#\d+$"
)
_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_DESCRIBING_WORD = (
    r"(?i)(?:ed|ing|ly|ble|al|ive|ory|ent|ant|ous|less|tion|text|ment|ness|ity|[ae]nce|ic)s?$|^(?:(?:in|un)?(?:secure|safe|known)|public|private"
    r"|strong|simple|random|unique|hidden|broken|should|cannot|always|length|please|option|flag|instead|there|here)$"
)
_FILE_ENDINGS = ("png", "jpg", "jpeg", "gif", "svg", "webp", "js", "ts", "json", "patch", "service", "tgz")
SAMPLE_LENGTH = 200  # judging a value by its start keeps the cost of one match constant


def _secret(match: Match[str]) -> str:
    return (match["secret"] if "secret" in match.re.groupindex else match[0])[:SAMPLE_LENGTH]


def looks_random(value: str) -> bool:
    """Whether `value`, or a stretch of it, is neither words, a number nor a name in camelCase."""
    value = value[:SAMPLE_LENGTH]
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
    """Whether a key follows a vendor's prefix, and not words (`sk-learn-compatible-estimators`) or `xxxx`."""
    key = _secret(match)
    longest = max(re.split("[^A-Za-z0-9]", key), key=len)
    return looks_random(key) or (len(longest) >= 16 and len(set(longest)) > 2) or bool(re.search(_KEY_DIGITS, key))


def is_mixed_case(match: Match[str]) -> bool:
    value = _secret(match)
    return value not in (value.lower(), value.upper())


def is_jwt(match: Match[str]) -> bool:
    return ("." in match[0] or len(match[0]) >= 30) and looks_random(match[0])


def is_literal_match(match: Match[str]) -> bool:
    return is_literal(_secret(match))


def is_literal(value: str) -> bool:
    """Whether `value` is the thing itself, not a variable, a path or a blank to fill in."""
    return not (value.lower() in _NOT_SECRETS or re.match(_REFERENCE, value) or re.search(_PLACEHOLDER, value))


def is_code(value: str) -> bool:
    if not re.match(_CODE, value):
        return False
    return not (looks_random(value) or re.search(_INNER_SYMBOL, value) or re.fullmatch(r"[A-Za-z._]++\d{2,}", value))


def _has_letter_and_digit(value: str) -> bool:
    return bool(re.search("[A-Za-z]", value) and re.search("[0-9]", value))


def is_opaque(match: Match[str]) -> bool:
    value = _secret(match)
    return is_literal(value) and not is_code(value) and (looks_random(value) or bool(re.search("[0-9=]", value)))


def is_url_credential(match: Match[str]) -> bool:
    user, colon, password = _secret(match).partition(":")
    if not colon:
        return looks_random(user)
    return looks_random(user) or not (re.match(_REFERENCE, password) or re.search(_PLACEHOLDER, password))


def is_password_match(match: Match[str]) -> bool:
    value = _secret(match)
    return is_literal(value) and not is_code(value) and (is_password_like(value) or is_made_up(value))


def is_mixed_password(match: Match[str]) -> bool:
    """Whether `-p` gives a password: it as often takes a port, a folder or a package, unless after a user's name."""
    before = match.string[max(0, match.start() - 80) : match.start() + 1]
    is_prompted_for = "mysql" in before or "mariadb" in before or "psql" in before  # what follows is the database
    if (
        match[0].startswith(" -p ")
        and not is_prompted_for
        and re.search(r" (?:-[uU]|--user\w{0,4}) [^\n|;&]{0,80}$", before)
    ):
        return is_literal_match(match) and not re.fullmatch(r"[\d:.]++|[^/]*+/.*", match["secret"])
    is_mixed = is_password_like(match["secret"]) and is_mixed_case(match)
    return is_mixed and is_password_match(match) and not re.search("[/=]", match["secret"])


def without_closing_marks(value: str) -> str:
    """A bare value without the marks that close its sentence or the brackets around it."""
    while value and (value[-1] in ".,;:\\" or _closes_nothing(value)):
        value = value[:-1]
    return value


def _closes_nothing(value: str) -> bool:
    opener = {")": "(", "]": "[", "}": "{", ">": "<"}.get(value[-1])
    return opener is not None and value.count(opener) < value.count(value[-1])


def is_term(value: str) -> bool:
    """Whether `value` is an algorithm, a standard or a product, such as `argon2id` or `python3`."""
    is_product = is_well_known_name(re.sub(r"[.-]?\d{1,2}$", "", value.lower()))
    return is_product or bool(re.match(_ALGORITHM, value))


def _is_numbered(value: str) -> bool:
    is_lazy_password = re.fullmatch(r"[a-z]{1,6}\d{0,3}123\d{0,3}", value)
    return bool(re.match(_NUMBERED, value)) and not (is_lazy_password or is_unmistakable_password(value))


def mixes_characters(value: str) -> bool:
    """Whether `value` has letters along with digits or symbols."""
    return _has_letter_and_digit(value) or bool(re.search(rf"{_INNER_SYMBOL}|[A-Za-z][!#$%*^@&]{{1,3}}$", value))


def is_jumble(value: str) -> bool:
    """Whether `value` is what a password generator makes, whichever bracket or sign it happens to start with."""
    is_mixed = _has_letter_and_digit(value) or value not in (value.lower(), value.upper())
    return (
        len(value) >= 12
        and " " not in value
        and is_mixed
        and 0 < _mean_part_length(value) < 2.5
        and (not re.match(r"(?:\$\{|\{\{|\w+://|~?\.{0,2}/)[\w./${}:-]*$", value) and not re.search("(?i)x{4}", value))
    )


def is_random(value: str) -> bool:
    """Whether `value` is drawn at random, in any alphabet, and is no file, path or name with a number in it."""
    value = value[:SAMPLE_LENGTH]
    if re.search(rf"{_UUID}$|[0-9a-fA-F]{{16}}", value) and not re.search(r"\.[a-z]{2,5}$", value):
        return len(set(value)) > 4
    if re.match(r"\d{4}-\d\d-\d\d|[\w./-]*\.[a-z]{2,4}$", value):
        return False
    is_grouped = re.fullmatch(r"[A-Z0-9]{4,6}(?:-[A-Z0-9]{4,6}){2,}|[a-z0-9]{4,6}(?:-[a-z0-9]{4,6}){2,}", value)
    if is_grouped and _mean_part_length(value) < 3:
        return True
    return looks_random(value) or any(map(_is_unpronounceable, re.findall("[A-Za-z]{16,}", value)))


def _is_unpronounceable(letters: str) -> bool:
    is_one_case = letters.islower() or letters.isupper()
    return is_one_case and len(set(letters)) > 8 and len(re.findall("(?i)[aeiou]", letters)) < len(letters) * 0.24


def is_base64(word: str) -> bool:
    """Whether a word with slashes in it is one encoded string, and no path."""
    sample = word[:SAMPLE_LENGTH]
    if len(sample) < 20 or not re.fullmatch("[A-Za-z0-9+/]+=*", sample) or re.search("(?:^|/)[a-z]{3,}/", sample):
        return False
    return sample != sample.lower() and _mean_part_length(sample) < 3.3


def is_unmistakable_key(word: str, stands_alone: bool) -> bool:
    """Whether `word` is too random for a name, and is not hexadecimal, as hashes and UUIDs are."""
    for run in re.findall("[A-Za-z0-9+/_-]{16,}", word):
        letters = re.sub("[^A-Za-z]", "", re.sub("^(?:[a-z]{2,12}[_-]){1,3}", "", run))
        capitals = sum(map(str.isupper, letters))
        is_mixed = len(letters) >= 10 and 0.2 <= capitals / len(letters) <= 0.8
        if is_mixed and _mean_part_length(run) < 3 and len(re.findall("[a-z][A-Z]|[0-9][A-Za-z]", run)) >= len(run) / 7:
            words = [word for word in re.findall("[A-Z]?[a-z]{2,}", run) if is_everyday(word.lower())]
            return sum(map(len, words)) < len(run) * 0.35
    plain = re.fullmatch(r"(?:[A-Za-z]{2,10}[_-]){0,3}([a-z0-9]{28,}|[A-Z0-9]{28,})=*", word) if stands_alone else None
    return plain is not None and bool(re.search("[g-zG-Z].*[g-zG-Z]", plain[1])) and _mean_part_length(plain[1]) < 4.5


def is_unmistakable_password(word: str) -> bool:
    """Whether `word` has capitals, small letters and digits, mixed as no name in code mixes them."""
    if not (8 <= len(word) <= 64 and re.search("[A-Z]", word) and re.search("[a-z]", word) and re.search(r"\d", word)):
        return False
    if re.search(r"[/.]|%[0-9A-F]{2}|^[$@#&*^-]\w*$|^[\w-]+[@#]v?\d{1,3}$|\*\*|^[A-Za-z]+#L\d|^[A-Za-z_]+\$\d$", word):
        return False
    if re.search(r"[!@#$%^&*]", word):
        return bool(re.search("[A-Za-z]{3}", word)) or len(word) >= 12
    if numbered := re.fullmatch(r"([A-Z][a-z]{3,20})[_-]?\d{2,6}[a-z]?", word):  # "Banana42", but not "Figure12"
        return not (is_everyday(numbered[1].lower()) or is_term(word) or is_well_known_name(numbered[1].lower()))
    is_spelt_with_digits = len(re.findall("(?<=[A-Za-z])[013457](?=[a-z])", word)) >= 2
    return is_spelt_with_digits and bool(re.fullmatch("[A-Z][a-z0-9]{7,19}", word))


def is_password_like(value: str) -> bool:
    """Whether `value` is likelier a password than anything else, given that one is being talked of."""
    if len(value) < 6 or " " in value or is_term(value) or _is_numbered(value):
        return False
    is_ornamented = re.fullmatch(r"[^\W\d_]{2,}+(?>[-_.]?[^\W\d_]++){0,4}[-_.#@!]?\d{1,8}[a-z]{0,2}[!?*$#]{0,3}", value)
    is_respelt = re.search(r"[A-Za-z][013457@$]{1,2}[a-z]", value) and "/" not in value
    has_symbol = re.search(_INNER_SYMBOL, value) and not re.search(r"@[\w-]+\.[a-z]|/|^[a-z]+[+&*][a-z]+$", value, re.I)
    is_drawn = _has_letter_and_digit(value) and looks_random(value) and "/" not in value
    return bool(is_ornamented or is_respelt or has_symbol or is_drawn or is_jumble(value))


def could_be_a_password(word: str) -> bool:
    """Whether plain words are likelier to be a password than to say something about one."""
    parts = word.lower().split("-")
    if (
        len(word) < (4 if word.islower() and not is_generic(word) else 5)
        or not word.isascii()
        or not all(map(str.isalpha, parts))
        or is_term(word)
    ):
        return False
    if word[1:] != word[1:].lower() and all(is_everyday(part.lower()) for part in re.findall("[A-Z]?[a-z]+", word)):
        return False
    if len(parts) >= 3:
        return not all(map(is_everyday, parts))
    return not any(is_everyday(part) or (re.search(_DESCRIBING_WORD, part) and is_generic(part)) for part in parts)


def is_made_up(word: str) -> bool:
    """Whether `word` is letters only, and is neither English nor a name in code that is built of everyday words."""
    if not (6 <= len(word) <= 40 and word.isalpha() and could_be_a_password(word)) or is_generic(word.lower()):
        return False
    return not any(is_everyday(part.lower()) for part in re.findall("[A-Z]?[a-z]{2,}", word))


def is_card_number(match: Match[str]) -> bool:
    """Whether the digits pass the check that payment cards' numbers do."""
    digits = [int(digit) for digit in reversed(match[0]) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def is_email(match: Match[str]) -> bool:
    """Not `logo@2x.png` or `getty@tty1.service`, nor a decorator on a diff's added line."""
    local, _, domain = match["secret"].partition("@")
    return bool(local.strip("+-.")) and domain.rpartition(".")[2].lower() not in _FILE_ENDINGS


def is_ipv4(match: Match[str]) -> bool:
    """Not a four-part version, nor an address that is the same on every machine."""
    address = match[0]
    before = match.string[max(0, match.start() - 16) : match.start()]
    is_version = re.search(r"(?i)(?:version|\bver|section|release)\W{0,4}$|[a-z]==$|(?:chrome|edg)/$", before)
    around = match.string[max(0, match.start() - 80) : match.start()]
    is_version = is_version or re.search(
        r"(?i)\b(?:bump|upgrad|downgrad)\w{0,3} [\w.@/-]+ (?:from (?:\S+ to )?|to )$", around
    )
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
