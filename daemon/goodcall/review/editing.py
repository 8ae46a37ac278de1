"""Wording by hand, through the same gates as any other writer's."""

from collections.abc import Mapping

import msgspec

from goodcall.errors import UsageError
from goodcall.moments.decisions import RefusedError
from goodcall.moments.gates import FIELD_LIMITS, gate_wording
from goodcall.moments.judgment import Wording
from goodcall.moments.moment import Moment
from goodcall.moments.workspace import Workspace
from goodcall.protocol.review import RefusedEdit
from goodcall.terminal import one_line

_REQUIRED = ("summary", "why_it_was_good")


def edited(space: Workspace, moment: Moment, prose: Mapping[str, str]) -> Wording:
    """The moment's wording with these fields replaced. An empty text removes an optional field."""
    if unknown := next((name for name in prose if name not in FIELD_LIMITS), None):
        raise UsageError(f"“{one_line(unknown, 40)}” cannot be edited. These can: category, {', '.join(FIELD_LIMITS)}")
    wording = msgspec.structs.replace(moment.wording or Wording("", ""), **prose)
    gated = gate_wording(wording, space.leak_context(moment))
    for name in (*prose, *_REQUIRED):
        if leak := gated.refusals.get(name):
            is_missing = name not in prose and moment.wording is None
            reason = "It is needed too, since this capture is unworded." if is_missing else leak.message
            error = RefusedError(f"the {name} of {moment.id[:8]} is {'missing' if is_missing else 'refused'}. {reason}")
            error.details = RefusedEdit(moment.id, name, reason)
            raise error
    assert gated.wording is not None
    return gated.wording
