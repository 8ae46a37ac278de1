"""Secrets that the syntax ties to a secret's name: a setting, an argument, an element, a column or a sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from goodcall.privacy import secret_values as values
from goodcall.privacy.columns import cells_under
from goodcall.privacy.names import name_parts
from goodcall.privacy.secret_names import SecretName
from goodcall.privacy.vocabulary import is_everyday, word_list
from goodcall.turn import Span

# How firmly the syntax says that what follows is the name's value.
Tie = Literal["set", "label", "argument", "stated", "beside"]

_GAP = r"[ \t]{0,40}+"
_QUOTE = r"\\{0,3}[\"'`]"
_CLOSE = rf"(?:{_QUOTE}[\])]?|\*\*|\]|\[\d{{0,4}}\])?"
_TYPE = rf"(?:\??:{_GAP}[&A-Za-z][\w\[\]<>|.?&' ]{{0,40}}?| (?:string|str|text|n?varchar\(\w{{1,5}}\)|As String))"
_FALLBACK = r"(?:[\w.]{1,60}+(?>[(\[][^\n)\]]{0,60}+[)\]])?+ (?:\|\||\?\?|\?:|or) )?"
_NEXT_LINE = rf"(?:[|>][+-]?|\\)?{_GAP}(?>\r?\n{_GAP}){{1,2}}+(?:```\w{{0,10}}+\n)?"
_OF_WHAT = (
    r"(?: (?:for|of|on|to|in|at|from|I|we|you|that|del?|do|für|du|для|от)(?: [^\s:=]{1,60}+){1,8}?| number| code"
    r"| \([^\n)]{1,40}+\))"
)
_VALUE_KEY = r"(?i:(?:parameter|default_?|string)?value|default|content|data)"
_ATTRIBUTES = r"[\"']?(?: \w{1,20}+=\"[^\"\n]{0,160}+\"){0,3}"
_ELEMENT_TEXT = r"\s{0,40}+(?=[^<]{0,400}+<[/!])(?:<!\[CDATA\[)?"
_BEFORE_A_LITERAL = rf"(?:===?|!==?|\|\|=?|\?\?=?|or){_GAP}(?=[\"'])"
_IS = "is|was|are|to|as|(?:should |will )?be|(?i:by)|es|é|è|est|ist|lautet|[-–—]"
_STILL = "now|still|just|always|actually|currently|set to|changed to"
_LINKS: tuple[tuple[Tie, str], ...] = (
    # A name and its value as two fields: Kubernetes, Terraform, JSON and XML.
    ("set", rf"{_CLOSE}[,;]?\s{{1,40}}+(?:\{{[^{{}}]{{0,160}}?)?(?:{_QUOTE})?{_VALUE_KEY}{_CLOSE}{_GAP}[:=]{_GAP}"),
    ("set", rf"{_CLOSE},(?:{_QUOTE})?{_VALUE_KEY}{_CLOSE}[:=]{_GAP}"),
    ("set", rf"(?:</\w{{1,20}}+>\s{{0,40}}+<(?:string|value)|{_ATTRIBUTES})>{_ELEMENT_TEXT}"),
    ("set", r"=(?=[=>~][^\s\"']{11})(?!==[\w.]++(?!\S))"),  # a generated value may itself start with the sign
    ("set", rf"{_CLOSE}{_TYPE}?{_GAP}(?:[:?+]?=(?![=>~])|=>|<-|{_BEFORE_A_LITERAL}){_GAP}{_FALLBACK}"),
    ("set", r":-(?=[^\s}]{1,200}+\})"),
    # An argument: setPassword("…"), getenv("PASSWORD", "…"), IDENTIFIED BY '…'.
    ("set", r"(?:\(|(?i:(?: with \w{1,30}+)? (?:by|as)) )(?=@?[\"'])"),
    ("argument", rf"{_QUOTE}\)?(?:,|\.\w{{1,20}}+\()\s{{0,40}}+(?:default=)?(?=[\"'][^\n\"']{{1,200}}+.(?!:| =>))"),
    ("label", rf"{_CLOSE}{_OF_WHAT}?{_GAP}(?:[:：](?!:|//)|->|→)(?:\*\*)?{_GAP}(?:{_NEXT_LINE}|{_FALLBACK})"),
    ("label", rf"{_CLOSE}(?:\t{_GAP}| {{2,40}}+|{_GAP}\|{_GAP}(?=\S{{1,200}}+{_GAP}\|))"),
    ("stated", rf"{_CLOSE}(?:{_OF_WHAT}?? (?:{_IS})|'s)(?: (?:{_STILL}))?[:,]?(?:{_NEXT_LINE}| )"),
    ("stated", r" ?[は是为為는은] ?[:：]?"),
    ("beside", rf"{_CLOSE}(?:{_NEXT_LINE}| (?:[057] )?\(?)"),
)  # fmt: skip
_LINK = re.compile("|".join(f"({link})" for _, link in _LINKS))
# Up to two calls or string prefixes may wrap a literal: SecretStr("…"), []byte("…"), b'…'.
_QUOTED = re.compile(
    r"(?:(?:new )?[\w.:\[\]!]{1,40}+\(){0,2}(?:[bruN@]|[(\[]\s{0,40}+)?"
    r"(?:(?P<quote>\"{3}|\\{0,3}[\"'`]|\*\*)(?P<plain>(?>(?!(?P=quote))(?:\\.|[^\n])){1,400}+)(?P=quote)"
    r"|[“‘«„「](?P<curly>[^\n”’»“」]{1,400}+)[”’»“」])"
)
_BARE = re.compile(r"[\"'`]?+([!-~\xa1-\u052f]{1,400}+)")
_UP_TO_SEMICOLON = re.compile(r"(?<==)[^;\n\"'=]{3,100}+(?=;)")
_REST = re.compile(r"[!#-&(-_a-~]*+")
_VALUE_END = re.compile(r"\\?[\"'`](?![A-Za-z0-9])|\\[nr]|</|\]\]>|(?P<joint>[;&,])(?P<next>[A-Za-z][\w ]{1,30}+)=")
_WORDS = re.compile(r"[a-z]{2,12}+(?> [a-z]{2,12}+){2,23}+(?=[.,;]?[ \t]{0,8}(?:[\r\n]|$)|[.,;] )")
_PHRASE = re.compile(r"[A-Za-z]{2,20}+(?>[ .][A-Za-z0-9]{1,20}+){1,5}+!?(?=[\r\n]|$)")
_DIGITS = re.compile(
    r"\d{3,12}+(?>[ -]\d{2,6}+){0,4}+(?!\w|[.,:]\d|%)"
    r"|(?>(?=[A-Za-z-]{0,10}\d)\w{4,6}+-\w{4,6}+(?>[,\s]{1,3}+(?=[A-Za-z-]{0,10}\d\w*+-?\w))?){1,12}+"
)
_DIRECTIVES = ("requirepass", "masterauth", "rootpw", "bindpw")
_CHAIN = 5


class _Value(NamedTuple):
    start: int
    end: int
    is_quoted: bool


def find_named(text: str, names: Sequence[SecretName]) -> Iterator[Span]:
    """Where the values of `names` lie, if they are secrets."""
    done = columns_done = 0
    for index, name in enumerate(names):
        if name.start < done or name.role == "login" or _is_chain(text, names[index : index + _CHAIN]):
            continue
        if name.start >= columns_done and name.is_exact and (cells := cells_under(text, name.start, name.end)):
            columns_done = cells[-1][1]
            yield from (cell for cell in cells if _is_secret(text, name, _Value(*cell, False), "label"))
        elif (link := _LINK.match(text, name.end)) and (span := _tied_value(text, name, link)):
            done = span[1]
            yield span


def _is_chain(text: str, names: Sequence[SecretName]) -> bool:
    """Whether each is set to the next, as in `key=key=key=…`. Only a chain's last names can have a value."""
    return len(names) == _CHAIN and all(text[a.end] in "=:" and a.end + 1 == b.start for a, b in pairwise(names))


def _tied_value(text: str, name: SecretName, link: re.Match[str]) -> Span | None:
    tie = _LINKS[(link.lastindex or 1) - 1][0]
    if tie == "beside" and link[0] == " " and _is_directive(text, name):
        tie = "label"
    if name.role == "pin" and (digits := _DIGITS.match(text, link.end())):
        return digits.span() if name.is_exact else None
    words = _WORDS.match(text, link.end()) if name.role == "password" and name.is_exact and tie != "beside" else None
    is_phrase = bool(re.search("(?i)phrase|mnemonic", text[name.start : name.end]))
    is_before_command = link[0] == "=" and text[name.start : name.end].isupper() and not is_phrase
    if words and not is_before_command and _is_passphrase(words[0], is_phrase):
        return words.span()
    if tie in ("set", "label") and (phrase := _phrase_in_a_setting(text, name, link.end())):
        return phrase
    value = _value_at(text, name, link.end())
    if value and tie == "argument":  # as likely the next of a list of names, so its quotes prove nothing
        value, tie = value._replace(is_quoted=False), "label"
    return value[:2] if value and _is_secret(text, name, value, tie) else None


def _phrase_in_a_setting(text: str, name: SecretName, position: int) -> Span | None:
    """A value with spaces or dots that fills the rest of a config file's line, though it reads like prose or code."""
    phrase = _PHRASE.match(text, position) if name.is_exact and name.role in ("password", "secret") else None
    if not phrase or not re.search(r"(?:^|\n)[ \t]*$", _before(text, name.start)) or "\n" in text[name.end : position]:
        return None
    words = re.split("[ .]", phrase[0])
    if " " not in phrase[0]:
        is_secret = text[name.end : position] == "=" and any(map(values.could_be_a_password, words[1:]))
    elif text[name.end : position] == "=":  # a variable, and then the command that it is set for
        is_secret = False
    elif "_" in (written := text[name.start : name.end]) and written.isupper():
        is_secret = words[0] == "my" or word_list("function_words").isdisjoint(words)
        is_secret = is_secret and values.is_literal(words[0].lower())
    else:
        is_secret = phrase[0].istitle() and any(map(values.could_be_a_password, words))
    return phrase.span() if is_secret else None


def _is_directive(text: str, name: SecretName) -> bool:
    """Whether a space is as good as a sign: `--password x`, `ENV DB_PASSWORD x`, `requirepass x`, a .netrc line."""
    written = text[name.start : name.end]
    if written.startswith("-") or ("_" in written and written.isupper()) or written in _DIRECTIVES:
        return True
    return bool(re.search(r"(?:\n[ \t]{0,8}|\b(?:login|user(?:name)?) \S{1,60} )$", _before(text, name.start)))


def _before(text: str, position: int) -> str:
    return text[max(0, position - 80) : position]


def _is_passphrase(words: str, is_expected: bool) -> bool:
    """Words drawn at random have no grammar, and are not all about software."""
    drawn = words.split()
    if len(drawn) == 4 and set(map(len, drawn)) == {4}:  # an app password
        return sum(map(is_everyday, drawn)) <= 1
    if len(drawn) >= 12:
        return sum(word in word_list("function_words") for word in drawn) <= len(drawn) // 4
    return (
        word_list("function_words").isdisjoint(drawn) and sum(map(values.could_be_a_password, drawn)) >= 2 - is_expected
    )


def _value_at(text: str, name: SecretName, position: int) -> _Value | None:
    if quoted := _QUOTED.match(text, position):
        is_wrapped = "(" in text[position : quoted.start(quoted.lastgroup or 0)]
        inner = quoted["plain"] or quoted["curly"]
        # getenv("NAME") and input("Password: ") wrap something else.
        if is_wrapped and (re.search(r"(?i)pass|secret|token|key", inner) and not values.is_password_like(inner)):
            return None
        return _Value(*quoted.span("plain" if quoted["plain"] else "curly"), not is_wrapped)
    if text[name.start - 1 : name.start] == ";" and (listed := _UP_TO_SEMICOLON.match(text, position)):
        return _Value(*listed.span(), True)  # in a connection string, spaces and all
    bare = _BARE.match(text, position)
    if not bare:
        return None
    start, run = bare.start(1), bare[1]
    for stop in _VALUE_END.finditer(run):
        is_listed = text[name.start - 1 : name.start] in (stop["joint"], "?")
        if not stop["joint"] or is_listed or _is_a_name(stop["next"]):
            return _Value(start, start + len(values.without_closing_marks(run[: stop.start()])), False)
    if len(run) == 400 and values.is_random(run) and (rest := _REST.match(text, bare.end())):
        return _Value(start, rest.end(), False)
    return _Value(start, start + len(values.without_closing_marks(run)), False)


def _is_a_name(text: str) -> bool:
    first = name_parts(text)[0]
    return is_everyday(first) and (len(first) > 2 or first == text)


def _is_secret(text: str, name: SecretName, found: _Value, tie: Tie) -> bool:
    value = text[found.start : min(found.end, found.start + values.SAMPLE_LENGTH)]
    if len(value) < 3 or "[REDACTED" in value or not value[0].isprintable():
        return False
    if tie in ("set", "label") and name.role in ("password", "secret") and values.is_jumble(value):
        return True
    if not values.is_literal(value) or (not found.is_quoted and values.is_code(value)):
        return False
    if name.role == "pin":
        return name.is_exact and bool(re.fullmatch(r"[\d -]{3,20}", value) or values.is_random(value))
    is_string = found.is_quoted and " " not in value and text[found.start - 1] in "\"'"
    is_quoted_pass = is_string and tie in ("set", "label") and text[name.start : name.end].lower() == "pass"
    if (name.role == "password" and name.is_exact) or is_quoted_pass:
        return _is_password(text, name, found, tie)
    if " " in value and not (found.is_quoted and tie != "beside" and _is_surely_secret(text, name)):
        return False
    if name.role == "key" or not name.is_exact:
        is_long_enough = len(value) >= (16 if tie == "beside" else 10)
        if name.is_exact and re.search(r"(?i)(?:pragma|-server) $", _before(text, name.start)):
            return True
        return (is_long_enough and values.is_random(value)) or (
            name.role == "password" and values.is_password_like(value)
        )
    if tie in ("stated", "beside"):
        is_said = tie == "stated" and (values.is_made_up(value) or (found.is_quoted and " " in value))
        return is_said or values.is_password_like(value) or (len(value) >= 12 and values.is_random(value))
    return _is_set_secret(text, name, found, tie)


def _is_set_secret(text: str, name: SecretName, found: _Value, tie: Tie) -> bool:
    value = text[found.start : min(found.end, found.start + values.SAMPLE_LENGTH)]
    if len(value) < 6:
        return False
    if values.is_random(value) or values.mixes_characters(value) or re.fullmatch(r"\d{8,}", value):
        return True
    is_whole = found.is_quoted or tie == "set" or _ends_line(text, found.end)
    if values.is_made_up(value) or (re.fullmatch("[a-z]{12,}", value) and values.could_be_a_password(value)):
        return is_whole
    # Tokens and keys are also things in parsers and maps, so mere words count only where a secret is surely meant.
    is_setting = found.is_quoted or text[name.end : found.start] == "=" or (is_whole and _is_unusual(value))
    return (
        is_setting and _is_surely_secret(text, name) and not re.search("^(?:[A-Za-z_]*(?:_key|Key|KEY)|apikey)$", value)
    )


def _is_unusual(value: str) -> bool:
    return ("-" in value and value.islower()) or values.could_be_a_password(value)


def _is_surely_secret(text: str, name: SecretName) -> bool:
    written = text[name.start : name.end]
    return bool(
        re.search("(?i)secret(?!s)|credential|(?:api|encryption|signing|master).?key|(?-i:[A-Z]_[A-Z])", written)
    )


def _is_password(text: str, name: SecretName, found: _Value, tie: Tie) -> bool:
    value, written = text[found.start : min(found.end, found.start + values.SAMPLE_LENGTH)], text[name.start : name.end]
    is_sql = written.isupper() and text[found.start - 1] == "'"
    if written.lower() == "identified" and not re.search(r"(?i)\b(?:user|to) \S+ $", _before(text, name.start)):
        return (text[found.start - 1] == "'" and tie == "set") or values.is_password_like(value)
    if found.is_quoted:
        is_message = " " in value and re.search(r"(?i)\bpassword|required|invalid|\b(?:must|enter)\b", value)
        return (
            not is_message
            and (tie != "beside" or is_sql or " " not in value)
            and (tie in ("set", "label") or not values.is_term(value))
        )
    if values.is_password_like(value) or re.fullmatch(r"\d{4,}", value):
        return True
    if written.lower() == "identified" or values.is_made_up(value):
        return not values.is_term(value) and value.lower() not in ("with", "externally", "globally", "password")
    if tie in ("set", "label") and values.mixes_characters(value):
        return tie == "set" or not values.is_term(value)
    if tie == "set":
        is_variable = re.search("(?i)pass(?:word|wd)?$|pwd?$", value) or not value.replace("-", "").isalpha()
        is_tight = text[name.end : found.start] in ("=", ":-", ">")
        return (
            (is_tight and (written.isupper() or not is_variable))
            or (not is_variable and _is_unusual(value))
            or (not is_variable and value.islower() and _ends_line(text, found.end) and not is_everyday(value))
        )
    if tie == "label":
        is_alone = _ends_line(text, found.end) and text[name.end] != " " and "\n" not in text[name.end : found.start]
        return values.could_be_a_password(value) or (is_alone and value.replace("-", "").isalpha())
    ends_clause = _ends_line(text, found.end) or re.match(
        r"[.,;)]| (?:and|but|for|if|so|on)\b", text[found.end : found.end + 6]
    )
    return bool(ends_clause) and values.could_be_a_password(value) and (tie == "stated" or len(value) >= 6)


def _ends_line(text: str, position: int) -> bool:
    return text[position : position + 1] in ("", "\n", "\r")
