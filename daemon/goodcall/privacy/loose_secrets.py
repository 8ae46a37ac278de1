"""Secrets that no syntax marks: strings that can be nothing else, and likely ones with a secret's name near them."""

import re
import string
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from goodcall.privacy import secret_values as values
from goodcall.privacy.secret_names import Role, SecretName
from goodcall.turn import Span

# Text is searched through a mask, in which every letter is "a", a digit or a sign is "0", a joint is "-" and all else
# is a space. A search for a literal there is many times faster than one for a class of characters.
_CLASSES = {"a": string.ascii_letters, "0": string.digits + "!@#$%^&*+", "-": "_/~.-"}
_MASK = bytes(ord(next((mark for mark, among in _CLASSES.items() if chr(byte) in among), " ")) for byte in range(256))
_TO_WORD_END = (re.compile(rb"0[^ ]*+"), re.compile(b"a" * 16 + rb"[^ ]*+"))
_PUBLIC_BLOCKS = (
    re.compile(r"-----BEGIN (?:CERTIFICATE|[A-Z ]{0,8}PUBLIC KEY)[A-Z ]{0,8}-----[\w+/=\s]*+"),
    re.compile(r";base64,[\w+/=]*+"),
    re.compile(r"\[REDACTED-[A-Z0-9-]*+"),
)
_PADDING = re.compile(r"(?:={1,2}+(?!\w))?")
# What stands before a random string that identifies something, and unlocks nothing.
_IDENTIFIES = re.compile(
    r"(?i:(?<![a-z])(?:u?u?id|guid|sha\d{0,3}(?:sum)?|md5(?:sum)?|h1|hash|commit|digest|checksum|integrity|etag|rev|revision|session"
    r"|checkpoint|trace|request|fingerprint|nonce|cursor|address|branch|ssh-[a-z0-9]{3,7}|nistp\d{3})s?|(?-i:[a-z]I[dD]))"
    r"(?: is)?[\s\"'`:=*\\(]{1,8}$"
)
_PUBLIC_ID = re.compile(
    r"(?:sha\d{1,3}|msg|toolu|srvtoolu|call|req|resp|rs|fc|run|thread|asst|file|chatcmpl|ses|prt|dpl|prj|team|org|user"
    r"|cus|price|prod|sub|pi|ch|evt|acct|pk|PRR?[A-Z]{0,2}|IC?)[_-]|0x[0-9a-fA-F]{40}$"
)
_LEADS_TO_PASSWORD = re.compile(r"(?:^ |[(,] ?b?[\"']|(?:with|using|and|are|is) [`\"']?|[/:|]\s?[`\"']?)$")
_ARGUMENT = re.compile(r"(?:[(,] ?b?|value[= ]|-string )[\"'](?:\{noop\})?([^\s\"']{5,60}+)[\"'](?! ?[:=])")
_AFTER_A_USER = re.compile(r"(?<=[\w\]])(?::| / | and password )([^\s\"'`,;/]{6,60}+)(?<!\.)(?![/\w])")
_NAMED_AFTERWARDS = re.compile(
    r"(?:([\"'`“])|\b)([A-Za-z-]{5,40}+)[\"'`”]? (?:as|for|is) (?:the|my|our|your) (?:\w+ )?$"
)
_ACCOUNT_NAMES = ("creds", "credential", "credentials", "auth")
_REACH_BEFORE = 100  # characters from a name to the value after it
_REACH_AFTER = 50
_SHORTEST_PASSWORD = 6
_SHORTEST_KEY = 16


def find_loose(text: str, names: Sequence[SecretName]) -> Iterator[Span]:
    """Where `text` holds a key or a password, going by its looks and by the sorted `names` near it."""
    starts = [name.start for name in names]
    yield from _words_near(text, names)
    for start, end in _candidates(text):
        word = text[start:end].rstrip(".")
        if word.startswith("**") and word.endswith("**"):
            start, word = start + 2, word[2:-2]
        roles = _roles_near(text, names, bisect_left(starts, start), (start, start + len(word))) if names else set()
        for offset, piece in _pieces(word):
            is_whole = len(piece) == len(word)
            at = start + offset
            before, is_called = text[max(0, at - 24) : at], text.startswith("(", end)
            is_secret = _is_secret(
                piece[: values.SAMPLE_LENGTH], roles if is_whole and not is_called else set(), is_whole
            )
            if (is_secret or _is_hexadecimal_key(piece, before)) and not _IDENTIFIES.search(before):
                yield at, at + len(piece)


def _is_hexadecimal_key(word: str, before: str) -> bool:
    """Hexadecimal of a key's length, and not of a commit's, that is assigned to something."""
    is_keys_length = len(word) >= 32 and re.fullmatch(r"(?:0x)?(?:[0-9a-fA-F]{16}){2,8}", word) and len(set(word)) > 6
    return bool(is_keys_length and re.search(r"(?:= ?[\"']?|: ?\[?[\"']|\([\"']|[A-Z]: | -u )$", before))


def _words_near(text: str, names: Sequence[SecretName]) -> Iterator[Span]:
    """Mere words that stand where a password would: quoted in a call, after a user's name, or named as one."""
    done = 0
    for name in names:
        if name.role in ("key", "pin") or name.start < done:
            continue
        rest = text[name.end : name.end + _REACH_BEFORE].partition("\n")[0]
        if len(rest) == _REACH_BEFORE:
            rest = rest.rpartition(" ")[0]  # its last word may be cut short
        is_account = text[name.start : name.end].lower().endswith(_ACCOUNT_NAMES)
        found = [*_ARGUMENT.finditer(rest)] if name.role != "secret" or is_account or "-" in rest else []
        found += _AFTER_A_USER.finditer(rest) if is_account or name.role == "login" else ()
        for word in found:
            is_strong = name.role == "password" and word.re is _ARGUMENT and values.could_be_a_password(word[1])
            is_likely = is_strong or values.is_made_up(word[1]) or values.is_password_like(word[1])
            if is_likely and values.is_literal(word[1]) and not values.is_code(word[1]):
                yield name.end + word.start(1), name.end + word.end(1)
        start = max(0, name.start - _REACH_AFTER)
        named = _NAMED_AFTERWARDS.search(text[start : name.start]) if name.role == "password" else None
        if named and (values.could_be_a_password(named[2]) if named[1] else values.is_made_up(named[2])):
            yield start + named.start(2), start + named.end(2)
        done = name.end + len(rest) if found else done


def _candidates(text: str) -> set[Span]:
    """The words that hold a digit, a sign or a long run of letters."""
    for block in _PUBLIC_BLOCKS:
        text = block.sub(lambda found: " " * len(found[0]), text)
    mask = text.encode("ascii", "replace").translate(_MASK)
    ends = [found.span() for pattern in _TO_WORD_END for found in pattern.finditer(mask)]
    words = ((mask.rfind(b" ", 0, inside) + 1, end) for inside, end in ends)
    return {(start, end + _padding_at(text, end)) for start, end in words if end - start >= _SHORTEST_PASSWORD}


def _padding_at(text: str, position: int) -> int:
    padding = _PADDING.match(text, position)
    return len(padding[0]) if padding else 0


def _pieces(word: str) -> Iterator[tuple[int, str]]:
    """The whole word, unless it is a path or an address, whose parts are judged one by one."""
    if "/" not in word or values.is_base64(word):
        yield 0, word
    else:
        yield from ((part.start(), part[0]) for part in re.finditer(r"[\w+-]{20,}+", word))


def _roles_near(text: str, names: Sequence[SecretName], index: int, word: Span) -> set[Role]:
    """The roles of the names in the word's sentence, or in the line that leads up to it."""
    roles: set[Role] = set()
    for name in names[max(0, index - 3) : index + 2]:
        if name.end <= word[0] <= name.end + _REACH_BEFORE:
            between = text[name.end : word[0]]
            is_near = "\n" not in between or bool(re.fullmatch(r"[^\n]*+[\s`\"'*>-]*+(?:\w{1,20}: ?)?", between))
            if name.role == "login":
                is_near = "\n" not in between and bool(_LEADS_TO_PASSWORD.search(between))
        elif word[1] <= name.start <= word[1] + _REACH_AFTER:
            is_near = name.role != "login" and not re.search(r"\n|[.!?] ", text[word[1] : name.start])
        else:
            continue
        if is_near and name.is_exact:
            roles.add(name.role)
            is_account = text[name.start : name.end].lower().endswith(_ACCOUNT_NAMES)
            if is_account and name.end <= word[0] and _LEADS_TO_PASSWORD.search(text[name.end : word[0]]):
                roles.add("login")
    return roles


def _is_secret(word: str, roles: set[Role], stands_alone: bool) -> bool:
    if len(word) >= _SHORTEST_KEY and values.is_unmistakable_key(word, stands_alone):
        return not _PUBLIC_ID.match(word)
    if stands_alone and values.is_unmistakable_password(word):
        return True
    if not roles or not values.is_literal(word) or values.is_code(word):
        return False
    if not roles.isdisjoint(("password", "login")) and values.is_password_like(word):
        return True
    return len(word) >= _SHORTEST_KEY and values.is_random(word) and not _PUBLIC_ID.match(word)
