"""What an anonymized entry may say in place of a name: "the lock file", "a function for loading settings"."""

import re
from itertools import takewhile
from typing import NamedTuple

from goodcall.moments.wording.reading.lexicon import look_up
from goodcall.privacy.leaks import LeakContext, find_leak
from goodcall.privacy.names import name_parts
from goodcall.privacy.vocabulary import product_kinds
from goodcall.privacy.vocabulary.inflection import gerund

_LONGEST_SEARCH = 20_000  # characters
_VERSION = re.compile(r"v?\d{1,4}\.(?:\d{1,4}|x)(?:\.(?:\d{1,4}|x))?")
_FILE = re.compile(r"(?:.*/)?[.@]?([\w.-]*?)\.(?:[a-z]{1,5})", re.IGNORECASE)
_CALL = re.compile(
    r"(?:\w+\.)?(?i:(get|load|create|parse|fetch|build|handle|validate|update|read|write|save|resolve|format|find|extract"
    r"|delete|remove|render|send|generate|compute|calculate|convert|detect|normalize))([A-Z_]\w+)(?:\(.*\))?"
)
_WELL_KNOWN = tuple(
    (re.compile(rf"(?:.*/)?@?(?:{written})", re.IGNORECASE), said)
    for written, said in (
        (r"(?:claude|agents|gemini)\.md", "the agent instruction file"),
        (r"readme(?:\.\w+)?", "the README"),
        (r"changelog\.\w+", "the changelog"),
        (r"\.(?:git|docker)ignore", "the ignore file"),
        (r"\.env(?:\.\w+)?", "the environment file"),
        (r"[\w-]+[.-]lock(?:\.\w+)?|go\.sum", "the lock file"),
        (r"package\.json|cargo\.toml|pyproject\.toml|go\.mod", "the package manifest"),
        (r"dockerfile", "the container build file"),
        (r"localstorage", "browser storage"),
        (r"git", "version control"),
        (r"ctrl[-+]c", "an interrupt"),
    )
)
_SHAPES = tuple(
    (re.compile(shape), kind)
    for shape, kind in (
        (r"--?[a-z][\w= -]*", "a flag"),
        (r"[\w.]+\(.*\)|(?:set|is|has)[A-Z_]\w+", "a function"),
        (r"[a-z][\w-]* [\w./<-].*(?<![;{)])", "a command"),
        (r"[A-Z][A-Z0-9]*_[A-Z0-9_]+", "a setting"),
        (r"[\w.@~/-]+/", "a folder"),
    )
)


class Name(NamedTuple):
    """What may be said for a name."""

    alone: str = ""  # where it is a whole noun phrase; empty if nothing true is known
    modifier: str = ""  # where it describes a noun; empty to leave it out
    vague: bool = False
    pointed_at: bool = False  # it stands for a pronoun, so it hides nothing that the user said
    plural: bool = False
    product: bool = False
    unsure: bool = False  # it may as well be a typing slip


def times_said(word: str, context: LeakContext) -> int:
    return sum(source.count(f" {word} ", 0, _LONGEST_SEARCH) for source in context.sources)


def for_place(written: str, context: LeakContext) -> Name:
    if not context.anonymized:
        return Name(written, written)
    return Name("the project" if written.lower() == (context.repo or "").rpartition("/")[2].lower() else "", vague=True)


def for_code(written: str, context: LeakContext, *, quoted: bool = False) -> Name:
    if not quoted and not context.anonymized and " " not in written and not find_leak(written, context):
        return Name(written, written)
    if "://" in written or len(written) > 120:
        return Name()
    if said := next((said for shape, said in _WELL_KNOWN if shape.fullmatch(written)), ""):
        return Name(said, "version-control" if said == "version control" else "")
    if kind := product_kinds().get(written.lower().replace(".", "").replace("windows", "linux")):
        is_one_of_several = kind.endswith(("system", "language", "browser", "tool")) or _has_rivals(kind, context)
        if is_one_of_several:
            return Name(
                f"a particular {kind}", f"particular {kind}" if kind == "operating system" else "", product=True
            )
        return Name(f"the {kind}", kind if kind.count(" ") < 2 else "", product=True)
    if _VERSION.fullmatch(written):
        return Name("a particular version", vague=True)
    return Name() if quoted else _from_its_words(written, context)


def joined(first: Name, second: Name, context: LeakContext) -> Name:
    """For a name of two words."""
    if not context.anonymized and first.alone == first.modifier and second.alone == second.modifier:
        return Name(f"{first.alone} {second.alone}", f"{first.alone} {second.alone}") if first.alone else Name()
    if first.product and second.alone == "a particular version":
        kind = first.alone.split(" ", 1)[1].removeprefix("particular ")
        return Name(f"a particular {kind} version")
    return Name()


def _has_rivals(kind: str, context: LeakContext) -> bool:
    said = context.sources[0][:_LONGEST_SEARCH] if context.sources else ""
    return sum(f" {name} " in said for name, its_kind in product_kinds().items() if its_kind == kind) > 1


def _from_its_words(code: str, context: LeakContext) -> Name:
    """Code is named after what it is: max_cache_size is a cache size."""
    kind = next((kind for shape, kind in _SHAPES if shape.fullmatch(code)), "")
    if file := _FILE.fullmatch(code):
        subject = _subject(file[1], context)
        return Name(f"the {subject} file") if subject else Name("a file", vague=True)
    if call := _CALL.fullmatch(code):
        subject = _subject(call[2], context)
        article = "" if look_up(subject.rpartition(" ")[2].lower()).plural else "the "
        doing = f"a function for {gerund(call[1].lower())} {article}{subject}"
        return Name(doing) if subject else Name("a function", vague=True)
    if kind == "a flag" and re.fullmatch(r"--[a-z]+", code) and _is_plain(code[2:], context):
        return Name(f"the {code[2:]} flag")
    if kind == "a command" and _is_plain(verb := code.split()[1], context) and "base" in look_up(verb).forms:
        return Name(f"the {verb} command")
    if kind in ("a setting", "") and "/" not in code and (subject := _subject(code, context)):
        plural = look_up(subject.rpartition(" ")[2].lower()).plural
        return Name(f"the {subject}", "" if plural else subject, plural=plural)
    return Name(kind, vague=True)


def _is_plain(word: str, context: LeakContext) -> bool:
    return word.isalpha() and look_up(word).is_known and not look_up(word).guessed and not context.is_name(word)


def _subject(identifier: str, context: LeakContext) -> str:
    """The last one or two words of an identifier, if they make a noun phrase."""
    parts = name_parts(identifier)
    plain = [look_up(part) for part in takewhile(lambda part: _is_plain(part, context), reversed(parts[-2:]))]
    opens_with_verb = len(parts) > 1 and "base" in look_up(parts[0]).forms and not look_up(parts[0]).noun
    if not plain or not plain[0].noun or opens_with_verb or len(plain) < min(2, len(parts)):
        return ""
    if plain[1:] and not (plain[1].adjective or (plain[1].noun and not plain[1].plural)):
        return ""
    return " ".join(readings.spelling for readings in reversed(plain))
