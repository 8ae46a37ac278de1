"""Putting back lines that have gone from the stores without the user's say, as when a sync client loses them."""

import msgspec

from goodcall.protocol.method import Method, Params


class MissingParams(Params):
    restore: bool = False


class Missing(msgspec.Struct):
    ids: list[str]


MISSING_LINES = Method("missing_lines", MissingParams, Missing)
