"""Every regular expression in the package, and the texts on which each would be slowest."""

import ast
import contextlib
import functools
import importlib
import re
import warnings
from pathlib import Path
from re import _compiler, _parser
from typing import NamedTuple

import goodcall
from goodcall.privacy.secret_patterns import PATTERNS

PACKAGE = Path(goodcall.__file__).parent

_ANCHORED = {"match", "fullmatch"}
_FLAGS_AT = {"compile": 1, "search": 2, "match": 2, "fullmatch": 2, "findall": 2, "finditer": 2, "split": 3, "sub": 4}
_COMMON = " a\n0A._-/\t!é"
_SINGLE = ("LITERAL", "NOT_LITERAL", "IN", "ANY")
_SHORT_REPEAT = 100
_LONG_REPEAT = re.compile(r"[\])wsdWS][+*]")


class Regex(NamedTuple):
    where: str  # the module, and the pattern's name if it has one
    pattern: re.Pattern
    method: str = "finditer"

    def run(self, text):
        text = text.encode() if isinstance(self.pattern.pattern, bytes) else text
        found = getattr(self.pattern, self.method)(text)
        return list(found) if self.method == "finditer" else found


def regexes_in_package():
    trees = {path: ast.parse(path.read_text("utf-8")) for path in sorted(PACKAGE.rglob("*.py"))}
    found = [Regex(f"privacy.secret_patterns {secret.name}", re.compile(secret.regex, re.ASCII)) for secret in PATTERNS]
    for path, tree in trees.items():
        if any(isinstance(node, ast.Name) and node.id == "re" for node in ast.walk(tree)):
            name = ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__")
            found += regexes_in_module(name, tree, vars(importlib.import_module(f"goodcall.{name}")))
    return list({(regex.pattern, regex.method): regex for regex in found}.values())


def regexes_in_module(module, tree, names):
    attributes = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    for name, value in list(names.items()):
        uses = {use.attr for use in attributes if isinstance(use.value, ast.Name) and use.value.id == name}
        anchored = isinstance(value, re.Pattern) and uses and uses <= _ANCHORED
        for pattern in _patterns_in(value) if name != "__builtins__" else ():
            yield Regex(f"{module} {name}", pattern, min(uses) if anchored else "finditer")
    kept = {pattern.pattern for value in names.values() for pattern in _patterns_in(value)}
    callees = {use for use in attributes if getattr(use.value, "id", None) == "re" and use.attr in _FLAGS_AT}
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.func in callees]
    passed = {call.args[0] for call in calls}
    texts = [str(node.value) for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in passed]
    parts = [text for text in texts if _LONG_REPEAT.search(text)]
    for call in calls:
        function = call.func.attr
        for pattern in _patterns_of_call(call, parts, names):
            if function != "compile" or not any(str(pattern.pattern) in str(whole) for whole in kept):
                yield Regex(module, pattern, function if function in _ANCHORED else "finditer")


def _patterns_in(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _patterns_in(item)


def _patterns_of_call(call, parts, names):
    def value_of(node, **unknown):
        return eval(ast.unparse(node), {**unknown, **names})

    flags_at = _FLAGS_AT[call.func.attr]
    flags = sum(map(value_of, [*call.args[flags_at:], *(it.value for it in call.keywords if it.arg == "flags")]))
    try:
        sources = [value_of(call.args[0])]
    except NameError:
        # Built at run time: try it around a plain word, and try whatever else in the module could be a part of it.
        sources = [*parts]
        unknown = {node.id: "word" for node in ast.walk(call.args[0]) if isinstance(node, ast.Name)}
        with contextlib.suppress(AttributeError, TypeError):
            sources.append(value_of(call.args[0], **unknown))
    for source in sources:
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(re.error):  # a part may not stand alone
            yield re.compile(source, flags)


def hostile_texts(pattern, variety):
    """Functions from a length to a text. Each reaches one long repeat and stays in it, or enters it over and over.

    `variety` is how many different characters or alternatives are tried in each place.
    """
    tree = _parser.parse(pattern.pattern, pattern.flags)
    shapes = {}
    for lead, unit in _Walk(tree, variety).repeats(tree, [""]):
        for start, run in ((lead, unit), ("", lead + unit), ("", f"{lead}{unit} "), ("", lead)):
            shapes[start, run] = None
    return [
        lambda length, start=start, run=run, end=end: start + run * (length // len(run)) + end
        for start, run in shapes
        for end in ("\0", "\n\0\n")
        if run
    ]


class _Walk:
    def __init__(self, tree, variety):
        self._state, self._variety = tree.state, variety

    def repeats(self, sequence, leads):
        """For each long repeat: a text that leads up to it, and one that it repeats."""
        for item in sequence:
            kind, value = item
            if kind.name.endswith("_REPEAT") and value[1] > _SHORT_REPEAT:
                yield from ((lead, unit) for lead in leads for unit in self._samples(value[2], shortest=False))
            for part in self._parts(item):
                yield from self.repeats(part, leads)
            leads = self._extended(leads, self._samples_of(item))[:2]

    def _samples(self, sequence, shortest=True):
        texts = [""]
        for item in sequence:
            texts = self._extended(texts, self._samples_of(item, shortest))
        return texts

    def _extended(self, texts, endings):
        pairs = range(max(len(texts), len(endings)))
        return [texts[n % len(texts)] + endings[n % len(endings)] for n in pairs][: self._variety]

    def _samples_of(self, item, shortest=True):
        kind, value = item
        if kind.name == "LITERAL":
            return [chr(value)]
        if kind.name in _SINGLE:
            return _members(kind, tuple(value) if kind.name == "IN" else value)[: self._variety] or [""]
        if kind.name.endswith("_REPEAT"):
            return [text * (value[0] if shortest else max(value[0], 1)) for text in self._samples(value[2])]
        if kind.name == "ASSERT_NOT" or (kind.name == "ASSERT" and value[0] > 0):
            return [""]
        return [text for part in self._parts(item) for text in self._samples(part, shortest)] or [""]

    @staticmethod
    def _parts(item):
        kind, value = item
        if kind.name == "BRANCH":
            return value[1]
        values = value if isinstance(value, tuple) else [value]
        return [part for part in values if isinstance(part, _parser.SubPattern)]


@functools.cache
def _members(kind, value):
    """Characters that one class accepts, the commonest first."""
    state = _parser.State()
    accepts = _compiler.compile(_parser.SubPattern(state, [(kind, value)]), re.UNICODE).match
    own = (
        [it[0] if op.name == "RANGE" else it for op, it in value if op.name != "CATEGORY"] if kind.name == "IN" else []
    )
    return [letter for letter in dict.fromkeys([*_COMMON, *(chr(it) for it in own if it)]) if accepts(letter)]
