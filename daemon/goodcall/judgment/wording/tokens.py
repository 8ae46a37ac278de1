"""Splitting a sentence into words, numbers, marks and names, and deciding what may be said for each name."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from goodcall.judgment.wording.lexicon import Readings, corrected, look_up
from goodcall.judgment.wording.word_classes import AUXILIARIES, words
from goodcall.privacy.leaks import LeakContext, find_leak
from goodcall.privacy.names import name_parts
from goodcall.privacy.vocabulary import is_everyday, is_generic, product_kinds, word_list
from goodcall.turn import Span

_TOKEN = re.compile(
    r"""(?P<code>`[^`\n]{1,120}`) | (?P<order>\bO\((?:1|n|n\^2)\))
    | (?P<quote>"[^"\n]{1,80}"|“[^”\n]{1,80}”|(?<!\w)'[^'\n]{1,60}'(?!\w))
    | (?P<aside>(?<!\w)\([^()\n]{1,160}\)) | (?P<url>https?://\S*[\w/])
    | (?P<word>(?:--?|[@$~./]{1,3})?\w(?:\w|[-./:'’+@](?=\w)|,(?=\d{3}\b))*+(?:\(\)|[%/]|(?<=s)['’](?= ))?)
    | (?P<mark>\.{2,}|--|\S)""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"\d{1,3}(?:,\d{3}){0,2}|\d{4,6}|\d{1,4}(?:\.\d)?(?:[kmgt]b|[kmxs%]|ms|xx)", re.IGNORECASE)
_SPELT_OUT = {
    "won't": "will not", "can't": "can not", "cannot": "can not", "let's": "let us", "lets": "let us",
    "cant": "can not", "wont": "will not", "im": "i am", "thats": "that is", "theres": "there is",
    "theyre": "they are", "youre": "you are", "whats": "what is", "cuz": "because", "bc": "because",
    "coz": "because", "'cause": "because", "u": "you", "pls": "please", "plz": "please", "w/o": "without",
    "w/": "with", "&": "and", "gonna": "going to", "wanna": "want to", "tho": "though",
}  # fmt: skip
_ENDINGS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'m": "am"}
_TAKE_IS = words("it that there what this here who")
_CHANGES_MEANING = re.compile(r"^\((?:but )?(?:unless|except|only|if|when|or not|not\)|just kidding)", re.IGNORECASE)
_FILE = re.compile(r"(?:.*/)?[.@]?([\w.-]*?)\.(?:[a-z]{1,5})", re.IGNORECASE)


class Name(NamedTuple):
    """What may be said for a name."""

    alone: str = ""  # where it is a whole noun phrase; empty if nothing true is known
    modifier: str = ""  # where it describes a noun; empty to leave it out
    vague: bool = False
    plural: bool = False
    product: bool = False
    unsure: bool = False  # it may as well be a typing slip


class Token(NamedTuple):
    kind: Literal["word", "number", "name", "mark"]
    text: str  # in lower case; empty for a name
    span: Span
    readings: Readings = Readings("")
    name: Name = Name()


def tokenize(text: str, sentence: Span, context: LeakContext) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text, *sentence):
        for token in _tokens(match, context):
            if (
                tokens
                and tokens[-1].kind == "name"
                and token.kind == "word"
                and token.readings.noun
                and match[0].istitle()
            ):
                token = Token("name", "", token.span, name=Name(match[0], match[0]))  # the "Code" of "Acme Code"
            if token.kind == "name" and tokens and tokens[-1].kind == "name":  # a name of several words
                first = tokens.pop()
                token = token._replace(
                    span=(first.span[0], token.span[1]), name=_joined(first.name, token.name, context)
                )
            elif tokens and (verb := f"{tokens[-1].text}-{token.text}") in ("force-push", "hard-code", "cherry-pick"):
                token = Token("word", verb, (tokens.pop().span[0], token.span[1]), look_up(verb))
            tokens.append(token)
    return [_mended(tokens, at) for at in range(len(tokens))]


def _mended(tokens: list[Token], at: int) -> Token:
    """Words that their neighbours show to be others: "it's been", "more then", "to slow"."""
    token, before = tokens[at], tokens[at - 1].text if at else ""
    after = tokens[at + 1] if at + 1 < len(tokens) else token
    if token.text == "is" and after.text in ("been", "got"):
        return token._replace(text="has", readings=look_up("has"))
    if token.text == "then" and before in ("more", "less", "rather", "better", "worse", "longer"):
        return token._replace(text="than")
    if token.text == "to" and (
        after.text in ("much", "many") or (before == "is" and after.readings.adjective and not after.readings.verb)
    ):
        return token._replace(text="too")
    return token


def _joined(first: Name, second: Name, context: LeakContext) -> Name:
    if not context.anonymized and first.alone == first.modifier and second.alone == second.modifier:
        return Name(f"{first.alone} {second.alone}", f"{first.alone} {second.alone}") if first.alone else Name()
    if first.product and second.alone == "a particular version":
        kind = first.alone.split(" ", 1)[1].removeprefix("particular ")
        return Name(f"a particular {kind} version")
    return Name()


def _tokens(match: re.Match[str], context: LeakContext) -> Iterator[Token]:
    written, span = match[0].replace("’", "'"), match.span()
    if match.lastgroup == "aside":
        if _CHANGES_MEANING.search(written):
            yield Token("mark", "(", span)
    elif match.lastgroup == "order":
        quality = {"O(1)": "constant-time", "O(n)": "linear"}.get(written, "quadratic")
        yield Token("word", quality, span, Readings(quality, adjective=True))
    elif match.lastgroup in ("code", "quote", "url"):
        yield Token(
            "name", "", span, name=_for_code(written.strip("`\"'“”"), context, quoted=match.lastgroup == "quote")
        )
    elif match.lastgroup == "mark" and written != "&":
        if written not in "*+":
            yield Token(
                "mark", {"—": "-", "–": "-", "--": "-"}.get(written, "-" if written.startswith("..") else written), span
            )
    else:
        for part in _uncontracted(written):
            yield _word(part, span, context)


def _uncontracted(written: str) -> list[str]:
    lower = written.lower()
    left, _, right = written.partition("/")
    if (
        left.isalpha()
        and right.isalpha()
        and left not in word_list("folders")
        and is_everyday(left)
        and is_everyday(right)
    ):
        return ["or"] if left == "and" else [left, "or", right]
    if lower in _SPELT_OUT:
        return _SPELT_OUT[lower].split()
    if lower.endswith("nt") and lower[:-2] in AUXILIARIES:
        return [lower[:-2], "not"]
    for ending, word in _ENDINGS.items():
        if lower.endswith(ending):
            return [lower.removesuffix(ending), word]
    if lower.endswith("'s"):
        return [lower[:-2], "is"] if lower[:-2] in _TAKE_IS else [written[:-2], "'s"]
    return [written[:-1], "'s"] if lower.endswith("s'") else [written]


def _word(written: str, span: Span, context: LeakContext) -> Token:
    lower = written.lower()
    if written in ("GET", "POST", "PUT", "PATCH", "DELETE") and context.anonymized:
        return Token("name", "", span, name=Name("the request"))
    if _NUMBER.fullmatch(written):
        return Token("number", re.sub(r"[kmgt]b", lambda unit: unit[0].upper(), lower), span)
    if lower == "'s" or (lower in word_list("function_words") and lower not in context.place_names):
        return Token("word", lower, span, look_up(lower))
    if lower in (name.lower() for name in context.place_names) and not is_everyday(lower):
        return Token("name", "", span, name=_for_place(written, context))
    is_plain = lower.replace("-", "").isalnum() and written[0] != "-" and not re.search(r"[a-z][A-Z]", written)
    if (context.is_name(lower) and not (written.isupper() and is_everyday(lower))) or not is_plain:
        return Token("name", "", span, name=_for_code(written, context))
    if look_up(lower).is_known or lower in word_list("adverbs") or ("-" not in lower and is_generic(lower)):
        return Token("word", lower, span, look_up(lower))
    if written == lower and (meant := corrected(lower)):
        return Token("word", meant, span, look_up(meant))
    return Token(
        "name", "", span, name=_for_code(written, context) if "-" in lower or written != lower else Name(unsure=True)
    )


def _for_place(written: str, context: LeakContext) -> Name:
    if not context.anonymized:
        return Name(written, written)
    is_repo = written.lower() == (context.repo or "").rpartition("/")[2].lower()
    return Name("the project" if is_repo else "", vague=True)


def _for_code(written: str, context: LeakContext, *, quoted: bool = False) -> Name:
    if not quoted and not context.anonymized and " " not in written and not find_leak(written, context):
        return Name(written, written)
    if kind := product_kinds().get(written.lower().replace(".", "").replace("windows", "linux")):
        is_one_of_several = kind.endswith(("system", "language", "browser")) or _has_rivals(kind, context)
        return Name(f"a particular {kind}" if is_one_of_several else f"the {kind}", product=True)
    if file := _FILE.fullmatch(written):
        subject = _described(file[1], context) if file[1] else ""
        return Name(f"the {subject} file") if subject and not look_up(subject).plural else Name("a file", vague=True)
    if quoted or re.search(r"[ /]", written) or written.startswith("-"):
        return Name(_kind_of(written) if not quoted else "", vague=True)
    if _kind_of(written) != "a function" and (subject := _described(written, context)):
        plural = look_up(subject.split()[-1].lower()).plural
        return Name(f"the {subject}", "" if plural else subject, plural=plural)
    return Name(_kind_of(written), vague=True)


def _has_rivals(kind: str, context: LeakContext) -> bool:
    said = context.sources[0][:20_000] if context.sources else ""
    return sum(f" {name} " in said for name, its_kind in product_kinds().items() if its_kind == kind) > 1


def _described(identifier: str, context: LeakContext) -> str:
    """The thing that an identifier is named after, if that is plain: max_cache_size is about a cache size."""
    parts = name_parts(identifier)
    if not parts or identifier.endswith(")") or any(context.is_name(part) for part in parts[-2:]):
        return ""
    readings = [look_up(part) for part in parts[-2:]]
    is_a_call = len(parts) > 1 and "base" in look_up(parts[0]).forms and not look_up(parts[0]).noun
    fits = readings[-1].noun and all((r.noun and not r.plural) or r.adjective for r in readings[:-1])
    if is_a_call or not fits or any(reading.guessed for reading in readings) or not is_everyday(parts[0]):
        return ""
    return " ".join(reading.spelling for reading in readings)


def _kind_of(code: str) -> str:
    """What the shape of a piece of code shows it to be."""
    shapes = (
        (r"--?[a-z][\w= -]*", "a flag"),
        (
            r"[\w.]+\(.*\)|(?:get|set|is|has|load|create|parse|fetch|build|handle|validate|update)[A-Z_]\w+",
            "a function",
        ),
        (r"[a-z][\w-]* [\w./<-].*(?<![;{)])", "a command"),
        (r"[A-Z][A-Z0-9]*_[A-Z0-9_]+", "a setting"),
        (r"[\w.@~/-]+/", "a folder"),
        (r"v?\d+\.\d+(?:\.\d+)?", "a particular version"),
        (r"[A-Za-z]\w*(?:[_:.][A-Za-z]|[a-z][A-Z])\w*", "one part of the code"),
    )
    return next((kind for shape, kind in shapes if re.fullmatch(shape, code[:120])), "")
