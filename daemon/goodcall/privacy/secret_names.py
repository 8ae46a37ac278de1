"""Which names, in code or in prose, say that a secret is near."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from goodcall.privacy.names import name_parts

# What a name promises. A password may be any word, a secret mixes letters and digits, a key is random, a PIN is
# digits, and a login only shows that a password may follow.
Role = Literal["password", "secret", "key", "pin", "login"]

_FOREIGN = (
    "パスワード|暗証番号|密码|密碼|口令|密钥|비밀번호|암호|пароль|пароля|contraseña|mot de passe|hasło|şifre|lösenord"
    "|mật khẩu|सवर्ड|كلمة المرور"
)
_CUE = re.compile(
    r"p(?:ass|w|sw|sk|in|at\b|epper|arola)|s(?:e(?:cret|ss|ed|nha)|alt|i(?:g|d\b)|sn)|key|kennwort|to(?:ken|tp)|auth|otp"
    r"|c(?:red|o(?:de|okie|ntrasena|mmunity|mbination)|lave|v[vc])|log ?in|logon|mnemonic|bearer|wachtwoord|identified"
    r"|hmac|dsn|2fa|mfa|wi-?fi|conn|crypt|fernet|unlock|superuser|answer|appid|_iv\b|pdo"
)
_FOREIGN_CUE = re.compile(_FOREIGN)
_NAME_START = re.compile(r"[a-z0-9_.-]{0,60}")  # matched against the text backwards
_NAME_END = re.compile(r"(?>[a-z0-9_]|[.-](?=[a-z0-9])){0,60}+")

_ACCOUNT = (
    "db|database|pg|my|mysql|sql|mongo|redis|rabbit|rabbitmq|admin|root|user|sudo|become|smtp|mail|email|imap|ssh|s?ftp"
    "|store|key|ldap|bind|proxy|vnc|vpn|wifi|wpa|rpc|require|app|auth|login|master|new|old|src|dest"
)
_KEY_USE = (
    "api|access|secret|priv|private|auth|sign|signing|encrypt|encryption|enc|crypto|cipher|master|account|licen[sc]e"
    "|subscription|app|application|role|client|consumer|shared|preshared|hmac|aes|jwt|admin|service|deploy|webhook"
    "|session|security|recovery|product|activation|unseal|write|stream|wifi|wpa|network"
)
_CODE_USE = "access|door|gate|alarm|unlock|lock|security|verification|recovery|backup|auth|2 fa|mfa|otp|sms|time|pin"
# Each is matched against the name's lower-case parts, joined by spaces.
_WORDS: dict[Role, str] = {
    "password": (
        r"[a-z]{0,30}pass ?(?:words?|wd|w|phrase|wort|code)|[a-z]{0,12}pwd|pw|pswd?|pword|psk|mnemonic|masterauth"
        rf"|(?:{_ACCOUNT}) ?(?:pass|pw)|(?:seed|recovery) (?:phrase|words)|identified|senha|kennwort|wachtwoord"
        r"|passe|contrasena|clave|parola|security answer|r[ow]community|community string"
    ),
    "secret": (
        rf"(?:{_KEY_USE}) ?keys?|[a-z]{{0,30}}(?:secrets?|token)(?: (?:string|text|phrase))?"
        r"|(?:api|access|auth) tokens|cred(?:ential)?s?|auth|salt|pepper|bearer|pass"
    ),
    "pin": rf"pin|t?otp|cv[vc]|ssn|(?:{_CODE_USE}) ?codes?|(?:safe|lock) combination",
    "key": r"[a-z]{0,30}keys?|tokens|pat|sig|signature|sid|[a-z]{0,3}sess(?:ion)?id|cookie|seed|dsn|[2m] ?fa|appid|iv",
    "login": r"log ?[io]n|sign|authenticate|wi ?fi|conn(?:ect|ection)?|(?:en|de|b|s)?crypt|fernet|hmac"
    r"|unlocks?|superuser|pdo",
}
_ROLES = {role: re.compile(rf"(?<![a-z])(?:{words})(?![a-z])") for role, words in _WORDS.items()}
_FIRST_OF_TWO_WORDS = re.compile(rf"(?:{_KEY_USE}|{_CODE_USE}|{_ACCOUNT}|2fa|one-time|safe) ")
# After a secret's word, these name something about the secret: PASSWORD_FILE, tokenCount.
_ABOUT = re.compile(
    r" (?:file|path|dir|ur[li]|name|id|arn|ref|len|length|min|max|count|limit|size|ttl|expir[a-z]{1,6}|timeout|type"
    r"|field|label|input|hint|policy|regex|pattern|prompt|error|message|header|prefix|env|var|endpoint|provider|method"
    r"|mode|algorithm|encoder|hasher|reset|required|enabled|version|usage|stdin|command|cmd|host|domain|user|username"
    r"|ts|tsx|js|py|go|rs|md|json|txt|ya?ml)s?\b"
)
_VARIANT = re.compile(r"(?: (?:\d+|v|prod|production|dev|staging|stage|test|qa|live|local|old|new|value|base|plain))*")


class SecretName(NamedTuple):
    start: int
    end: int
    role: Role
    is_exact: bool  # it names the secret itself, as DB_PASSWORD_PROD does and password_strength does not


def find_names(text: str) -> Iterator[SecretName]:
    """The secrets' names in `text`."""
    lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    position = 0
    while cue := _CUE.search(lowered, position):
        start = cue.start() - _length(_NAME_START, lowered[max(position, cue.start() - 60) : cue.start()][::-1])
        position = cue.end() + _length(_NAME_END, lowered[cue.end() : cue.end() + 61])
        name = text[start:position]
        if cue[0] in ("key", "code", "token", "combination", "answer", "pass") and lowered[start - 1 : start] == " ":
            name = " ".join([*lowered[max(0, start - 16) : start].split()[-1:], name])  # "API key", "door code"
            meaning = _meaning(name) if _FIRST_OF_TWO_WORDS.match(name) else _meaning(text[start:position])
        elif cue[0] in ("seed", "community") and lowered.startswith((" phrase", " words", " string"), position):
            position += 6 if lowered.startswith(" words", position) else 7
            meaning = _meaning(text[start:position])
        else:
            meaning = _meaning(name)
        if meaning:
            yield SecretName(start, position, *meaning)
    if not text.isascii():
        yield from (SecretName(*word.span(), "password", True) for word in _FOREIGN_CUE.finditer(lowered))


def _length(pattern: re.Pattern[str], text: str) -> int:
    match = pattern.match(text)
    return match.end() if match else 0


@lru_cache(maxsize=2048)
def _meaning(name: str) -> tuple[Role, bool] | None:
    if name.startswith("REDACTED"):
        return None
    parts = " ".join(name_parts(name))
    if re.search("(?<!BY)(?<!COM)(?<!RENDER_)(?<=[A-Z_])PASS$", name):
        return "password", True
    for role, words in _ROLES.items():
        if found := list(words.finditer(parts)):
            rest = parts[found[-1].end() :]
            if re.search(r"\bpub(?:lic|lishable)? ?key", parts):
                return None
            if _ABOUT.search(rest):  # typing into a password's field is a way of logging in
                return ("login", False) if role == "password" and re.search(" (?:field|input)", rest) else None
            return role, bool(_VARIANT.fullmatch(rest)) or name.isupper()
    return None
