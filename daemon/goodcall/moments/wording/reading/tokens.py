"""Splitting a sentence into words, numbers, marks and names, and deciding what may be said for each name."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from goodcall.moments.wording.reading.lexicon import Readings, corrected, look_up
from goodcall.moments.wording.reading.stand_ins import Name, for_code, for_place, joined, times_said
from goodcall.moments.wording.word_classes import AUXILIARIES, BE, MODALS, PREPOSITIONS, words
from goodcall.privacy.leaks import LeakContext
from goodcall.privacy.vocabulary import is_everyday, is_generic, word_list
from goodcall.turn import Span

_TOKEN = re.compile(
    r"""(?P<code>`[^`\n]{1,120}`) | (?P<alias>\baka\ [\w-]{1,30}) | (?P<order>\bO\((?:1|n|n\^2)\))
    | (?P<quote>"[^"\n]{1,80}"|“[^”\n]{1,80}”|(?<!\w)'[^'\n]{1,60}'(?!\w))
    | (?P<aside>(?:(?<!\w)|(?=\(/))\([^()\n]{1,160}\)) | (?P<url>https?://\S*[\w/])
    | (?P<word>(?:--?|[@$~./]{1,3})?\w(?>\w|[-./:'’+@](?=\w)|,(?=\d{3}\b))*+(?:\(\)|[%/]|(?<=s)['’](?= ))?)
    | (?P<mark>\.{2,}|-{1,2}>?|=>|\S)""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"\d{1,3}(?:,\d{3}){0,2}|\d{4,6}|\d{1,4}(?:\.\d)?(?:[kmgt]b|[kmxs%]|ms|xx)", re.IGNORECASE)
_SPELT_OUT = {
    "won't": "will not", "can't": "can not", "cannot": "can not", "let's": "let us", "lets": "let us",
    "cant": "can not", "wont": "will not", "im": "i am", "thats": "that is", "theres": "there is",
    "theyre": "they are", "youre": "you are", "whats": "what is", "cuz": "because", "bc": "because",
    "coz": "because", "'cause": "because", "u": "you", "pls": "please", "plz": "please", "w/o": "without",
    "w/": "with", "&": "and", "gonna": "going to", "wanna": "want to", "tho": "though", "ur": "your",
    "b/c": "because", "becuase": "because", "ive": "i have", "weve": "we have", "dunno": "not sure",
    "and/or": "or", "try/catch": "exception handler", "try/except": "exception handler", "eol": "unsupported",
    "erm": "well", "uh": "well", "uhh": "well", "um": "well", "umm": "well", "yup": "yes", "q": "question",
    "hm": "well", "hmm": "well", "ahh": "oh", "ah": "oh", "imo": "honestly", "fyi": "also",
    "n+1": "extra query per row", "shall": "should", "ppl": "people", "thru": "through", "theyll": "they will",
    "theyd": "they would", "itll": "it will", "noone": "nobody", "lol": "",
}  # fmt: skip
_ENDINGS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'m": "am"}
_MARKS = {"—": "-", "–": "-", "--": "-", "->": "-", "-->": "-", "=>": "-", "…": "-"}
_JOINED_VERBS = {"setup": "set up", "fallback": "fall back", "cleanup": "clean up", "rollback": "roll back",
                 "lookup": "look up", "checkout": "check out", "login": "log in"}  # fmt: skip
_SPLIT_WORDS = words(
    "force-push hard-code cherry-pick trade-off top-level built-in no-op hard-coded over-engineered locked-down"
)
_FINE_WITH = (["am", "fine"], ["am", "ok"], ["am", "okay"])  # the parser needs the "with" that people leave out
_MONTHS = words("january february march april june july august september october november december")  # not "may"
_TAKE_IS = words("it that there what this here who")
_CHANGES_MEANING = re.compile(r"^\((?:but )?(?:unless|except|only|if|when|or |not\)|just kidding)", re.IGNORECASE)
_AFTER_I_WOULD = re.compile(r" (?:want|rather|like|prefer|say|just|keep|leave|go|skip|drop|use|put)\b")
_AFTER_IT_IS = re.compile(
    r" (?:an?|the|not|just|too|more|already|only|still|very|fine|ok|going|in|been|way|really|all|\w+er(?= and| to"
    r"| than|[,.])|clear)\b"
)


class Token(NamedTuple):
    kind: Literal["word", "number", "name", "mark"]
    text: str  # in lower case; empty for a name
    span: Span
    readings: Readings = Readings("")
    name: Name = Name()


def tokenize(text: str, sentence: Span, context: LeakContext) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text, *sentence):
        for token in _tokens(match, tokens[-1].text if tokens else "", context):
            if (
                tokens
                and tokens[-1].kind == "name"
                and token.kind == "word"
                and token.readings.noun
                and (match[0].istitle() or (token.text == "code" and tokens[-1].name.product))
            ):
                token = Token("name", "", token.span, name=Name(match[0], match[0]))  # the "Code" of "Acme Code"
            if token.kind == "name" and tokens and tokens[-1].kind == "name":  # a name of several words
                first = tokens.pop()
                token = token._replace(
                    span=(first.span[0], token.span[1]), name=joined(first.name, token.name, context)
                )
            elif [part.text for part in (*tokens[-2:], token)] == ["as", "soon", "as"]:
                token = Token("word", "once", (tokens[-2].span[0], token.span[1]), look_up("once"))
                del tokens[-2:]
            elif tokens and (whole := _as_one_word([*tokens[-2:], token])):
                token = Token("word", whole, (tokens.pop().span[0], token.span[1]), look_up(whole))
            elif "gerund" in token.readings.forms and [part.text for part in tokens[-2:]] in _FINE_WITH:
                tokens.append(Token("word", "with", tokens[-1].span, look_up("with")))
            tokens.append(token)
    return [_mended(tokens, at) for at in range(len(tokens))]


def _as_one_word(last: list[Token]) -> str:
    """The last two tokens with the hyphen that they lack, if they lack one."""
    whole = f"{last[-2].text}-{last[-1].text}"
    if whole == "no-one" or (whole == "may-be" and len(last) == 2):
        return {"no-one": "nobody", "may-be": "maybe"}[whole]
    return whole if whole in _SPLIT_WORDS or (whole == "read-only" and last[0].text in BE) else ""


def _mended(tokens: list[Token], at: int) -> Token:
    """Words that their neighbours show to be others: "it's been", "more then", "to slow"."""
    token, before = tokens[at], tokens[at - 1].text if at else ""
    after = tokens[at + 1] if at + 1 < len(tokens) else token
    if (token.text, after.text) == ("be", "not") and before in MODALS:  # "will be not available"
        return token._replace(text="not")
    if (before, token.text) == ("be", "not") and tokens[at - 2].text in MODALS:
        return token._replace(text="be")
    if token.text == "like" and after.kind == "number" and before in BE:
        return token._replace(text="about", readings=look_up("about"))
    if token.text == "is" and after.text in ("been", "got"):
        return token._replace(text="has", readings=look_up("has"))
    if token.text == "then" and before in words("more less rather better worse longer faster slower bigger smaller"):
        return token._replace(text="than", readings=look_up("than"))
    if token.text == "to" and (
        after.text in ("much", "many")
        or (before in ("is", "probably", "way") and after.readings.adjective and not after.readings.verb)
    ):
        return token._replace(text="too", readings=look_up("too"))
    return token


def _tokens(match: re.Match[str], before: str, context: LeakContext) -> Iterator[Token]:
    written, span = match[0].replace("’", "'"), match.span()
    if match.lastgroup == "aside":
        if before in PREPOSITIONS:
            yield Token("name", "", span)
        elif _CHANGES_MEANING.search(written):
            yield Token("mark", "(", span)
    elif match.lastgroup == "alias":
        return
    elif match.lastgroup == "order":
        quality = {"O(1)": "constant-time", "O(n)": "linear"}.get(written, "quadratic")
        yield Token("word", quality, span, Readings(quality, adjective=True))
    elif match.lastgroup in ("quote", "word") and (stressed := _stressed_words(written)):
        yield from (_word(word, span, context) for word in stressed)
    elif match.lastgroup in ("code", "quote", "url"):
        yield Token(
            "name", "", span, name=for_code(written.strip("`\"'“”"), context, quoted=match.lastgroup == "quote")
        )
    elif match.lastgroup == "mark" and written != "&":
        if written not in "*+" and unicodedata.category(written[0]) not in ("So", "Mn", "Sk"):  # emoji say nothing
            yield Token("mark", _MARKS.get(written, "-" if written.startswith("..") else written), span)
    else:
        yield from (_word(part, span, context) for part in _meant(written, before, match))


def _meant(written: str, before: str, match: re.Match[str]) -> list[str]:
    if written in _JOINED_VERBS and before in MODALS | {"not", "just", "we", "us", "to"}:
        return _JOINED_VERBS[written].split()
    if written.lower() == "its" and _AFTER_IT_IS.match(match.string, match.end()):
        return ["it", "is"]
    if written == "id" and _AFTER_I_WOULD.match(match.string, match.end()):
        return ["i", "would"]
    return _uncontracted(written)


def _stressed_words(written: str) -> list[str]:
    """The everyday words inside _emphasis_ or 'scare quotes'."""
    inside = written[1:-1].split() if re.fullmatch(r"""_[a-z]+_|["'“][a-z]+(?: [a-z]+)?["'”]""", written) else []
    is_emphasis = written.startswith("_")
    return (
        inside
        if all(is_everyday(word) and (is_emphasis or look_up(word).noun or look_up(word).adjective) for word in inside)
        else []
    )


def _are_alike(first: Readings, second: Readings) -> bool:
    are_nouns = first.noun and second.noun and first.plural == second.plural
    return not (first.guessed or second.guessed) and bool(are_nouns or first.forms & second.forms)


def _uncontracted(written: str) -> list[str]:
    lower = written.lower()
    left, _, right = written.partition("/")
    if lower in _SPELT_OUT:
        return _SPELT_OUT[lower].split()
    if right.isalpha() and left not in word_list("folders") and _are_alike(look_up(left), look_up(right)):
        return [left, "or", right]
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
        return Token("name", "", span, name=Name(f"a {'read' if written == 'GET' else 'write'} request"))
    if lower in _MONTHS and lower not in context.named_months and (written.istitle() or not is_everyday(lower)):
        return Token("word", lower, span, Readings(lower.capitalize(), noun=lower, mass=True))
    if _NUMBER.fullmatch(written):
        return Token("number", re.sub(r"[kmgt]b", lambda unit: unit[0].upper(), lower), span)
    if lower == "'s" or (lower in word_list("function_words") and lower not in context.place_names):
        return Token("word", lower, span, look_up(lower))
    if lower in (name.lower() for name in context.place_names) and not is_everyday(lower):
        return Token("name", "", span, name=for_place(written, context))
    is_plain = lower.replace("-", "").isalnum() and written[0] != "-" and not re.search(r"[a-z][A-Z]", written)
    if (context.is_name(lower) and not (written.isupper() and is_everyday(lower))) or not is_plain:
        return Token("name", "", span, name=for_code(written, context))
    if look_up(lower).is_known or lower in word_list("adverbs") or ("-" not in lower and is_generic(lower)):
        return Token("word", lower, span, look_up(lower))
    recurs = times_said(lower, context) > 1
    if written.isupper() and len(written) < 6 and not recurs:
        return Token("name", "", span)  # an abbreviation, which may stand for anything
    if written == lower and not recurs and (meant := corrected(lower)):
        return Token("word", meant, span, look_up(meant))
    is_name = recurs or "-" in lower or written != lower
    return Token("name", "", span, name=for_code(written, context) if is_name else Name(unsure=True))


def parser_words(tokens: list[Token]) -> list[str]:
    """The sentence as the parser reads it, with no name or number in it."""
    shown = [f"<{token.kind}>" if token.kind in ("name", "number") else token.text for token in tokens]
    for at, (before, token) in enumerate(pairwise(tokens), 1):
        if token.span == before.span:  # two halves of one contraction
            shown[at] = {"not": "n't", "us": "'s"}.get(token.text, shown[at])
    return shown
