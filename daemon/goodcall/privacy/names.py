"""Finding names in text, however they are written, and learning a turn's names from the turn."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from goodcall.privacy.vocabulary import is_everyday, is_generic, word_list
from goodcall.turn import Turn

_LOOK_ALIKES = str.maketrans(
    "аеорсухіјѕԁһӏԛԝкмтвнАВЕКМНОРСТХУІЈЅοανρτυικΑΒΕΖΗΙΚΜΝΟΡΤΥΧıɑɡłøđ’‘ʼ‐‑∕⁄",
    "aeopcyxijsdhlqwkmtbhABEKMHOPCTXYIJSoavptuikABEZHIKMNOPTYXiaglod'''--//",
)
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"
_PART = re.compile(r"[A-Z]++(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+|[^\W\d_]+")
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{1,30}\b")
_LABEL = re.compile(r" [A-Z][a-z]{1,30}(?: [A-Z0-9]\b|:$)", re.MULTILINE)  # "Option B", or a list's heading
_CODE = re.compile(r"`[^`\n]{1,80}`|(?<![\w./@-])[\w.-]{0,80}+[/@][\w./@-]{1,200}")
_USED_AS_NAME = re.compile(
    r"\b(use[sd]?|using|via|called|named|in|on|with|from|than|of) ([a-z]{2,30})"
    r"(?=[,;:!?)]|\.(?!\w)|$| (?:for|and|or|but|so|to|because|since|instead|here|now|as|over|rather)\b)",
    re.MULTILINE,
)
_NAMING_VERBS = ("use", "uses", "used", "using", "via", "called", "named")
# Capitalised in code, but the same in every project.
_TYPE_NAMES = {"array", "date", "decimal", "error", "exception", "list", "map", "object", "promise", "set", "string"}
_DERIVED = re.compile(
    r"[a-z]{3,}(?:[st]ion|ment|[ae]nc[ey]|ity|ness|ship|tory|[st]ry|sis|ator|i[sz]er?|ify|ide|ive|[ai]ble|ing|ed)s?"
)
_LONGEST_WORD = 30
_HOME = re.compile(r"/(?:home|Users)/([^/\s]{1,60})")


def unmask(text: str) -> str:
    """`text` without accents, invisible characters and letters that only look Latin."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text).translate(_LOOK_ALIKES)
    unseen = [ord(c) for c in set(letters) if unicodedata.category(c) in ("Mn", "Me", "Cf") or c in _BLANK_LETTERS]
    return letters.translate(dict.fromkeys(unseen)) if unseen else letters


def name_parts(name: str) -> list[str]:
    """'acme-PayAPI' gives acme, pay, api."""
    return [part.casefold() for part in _PART.findall(re.sub(r"(?<=[A-Z])(?=[A-Z][a-z])", " ", unmask(name)))]


def mentions(text: str, words: Iterable[str]) -> str | None:
    """The first of `words` that `text` holds: in any case, plural, possessive, disguised, or inside an identifier."""
    wanted = [word for word in words if word.strip()]
    if not wanted:
        return None
    plain = unmask(text)
    readings = (plain.casefold(), " ".join(name_parts(plain)))
    for word in wanted:
        pattern = _pattern(word)
        if any(re.search(pattern, reading) for reading in readings):
            return word
    return None


def _pattern(word: str) -> str:
    folded = unmask(word).casefold().strip()
    letters = re.findall(r"[^\W_]", folded)
    if len(letters) < 3:  # "C#" must not match every lone c
        body = re.escape(folded)
    else:
        last = "(?:y|ie(?=s))" if letters[-1] == "y" else letters[-1]
        gaps = r"[\W_]{0,3}"
        body = gaps.join([*letters[:-1], last])
    if not folded.isascii():  # scripts without spaces have no word edges to look for
        return body
    return rf"(?<![a-z]){body}(?:e?s)?(?![a-z])"


def used_as_names(text: str) -> Iterator[str]:
    """Lower-case words that stand where a name would: "written in go", "we use harvest for billing"."""
    for before, word in _USED_AS_NAME.findall(text):
        if word in word_list("two_faced") or (before in _NAMING_VERBS and not is_everyday(word)):
            yield word


def _describes(word: str) -> bool:
    """Whether a word says what code does, as "trajectory" does, unlike a project's name such as "orchard"."""
    return len(word) < _LONGEST_WORD and bool(_DERIVED.fullmatch(word)) and is_generic(word)


def names_in_turn(turn: Turn) -> frozenset[str]:
    """The lower-case words that the turn itself shows to be names."""
    own = unmask(turn.own_words)
    everything = unmask("\n".join((turn.text, turn.agent.words, *turn.agent.actions)))
    in_code = {part for code in set(_CODE.findall(everything)) for part in name_parts(code)}
    in_prose = set(re.findall(r"(?<![\w`./@-])[a-z]++(?![\w`/@]|\.\w)", everything))
    marked = {word.lower() for word in _CAPITALISED.findall(everything)}
    marked -= {word for word in marked & in_prose if _describes(word)}  # a heading's word, as the prose shows
    marked.update(word for word in in_code if not _describes(word))
    names = {word for word in marked if len(word) > 2 and not is_everyday(word)}
    # Headings and logs capitalise anything, but a person who always capitalises an everyday word is naming something.
    lower_case = set(re.findall(r"\b[a-z]+\b", own))
    capitalised = {word.lower() for word in _CAPITALISED.findall(_LABEL.sub(" ", own))} - word_list("function_words")
    names |= capitalised - lower_case - word_list("folders") - _TYPE_NAMES
    names |= {word.lower() for word in _CAPITALISED.findall(everything)} & word_list("two_faced") - lower_case
    return frozenset(names.union(used_as_names(own)))


def _rare_parts(label: str) -> list[str]:
    return [part for part in name_parts(label) if len(part) > 2 and not part.isdigit() and not is_everyday(part)]


def names_of_place(turn: Turn, repo: str | None) -> tuple[str, ...]:
    """The names of the repo, its owner, the branch, the folders and the user, less those that any project has."""
    folders = PurePosixPath((turn.cwd or "").replace("\\", "/")).parts
    remote = re.split(r"[/:]", (turn.remote or "").rstrip("/").removesuffix(".git"))[-2:]
    project = [*(repo or "").split("/"), *remote, *_HOME.findall(f"{turn.cwd} {turn.file}")]
    if not repo and not turn.remote:
        project += folders[-1:]
    names = [name for name in project if not set(name_parts(name)) <= word_list("folders")]
    names += [part for label in (*project, *folders) for part in _rare_parts(label)]
    names += [part for part in _rare_parts(turn.branch or "") if not _describes(part)]  # a branch is named for its work
    return tuple(dict.fromkeys(name for name in names if len(name) > 1))
