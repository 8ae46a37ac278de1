"""Before Python 3.11.5, a possessive repeat of a plain group keeps what its failed last round consumed.

Debian 12 has such a Python. An atomic group, `(?>...)*+`, means the same and is right everywhere.
"""

import re
from re import _parser

import pytest

from tests.faults.regexes import regexes_in_package

SAFE_BODIES = (["LITERAL"], ["NOT_LITERAL"], ["IN"], ["ANY"], ["ATOMIC_GROUP"])


def has_unsafe_repeat(part):
    if not isinstance(part, _parser.SubPattern | list | tuple):
        return False
    is_possessive = isinstance(part, tuple) and part[0] is _parser.POSSESSIVE_REPEAT
    if is_possessive and [kind.name for kind, _ in part[1][2]] not in SAFE_BODIES:
        return True
    return any(map(has_unsafe_repeat, part))


def is_portable(pattern):
    return not has_unsafe_repeat(_parser.parse(pattern.pattern, pattern.flags))


def test_no_regex_repeats_a_plain_group_possessively():
    assert [regex.where for regex in regexes_in_package() if not is_portable(regex.pattern)] == []


@pytest.mark.parametrize(
    ("source", "expected"), [(r"x|(y(?:ab?c)*+)", False), (r"(?:ab)?+", False), (r"(?>ab?c)*+\w++", True)]
)
def test_the_search_tells_the_two_forms_apart(source, expected):
    assert is_portable(re.compile(source)) is expected
