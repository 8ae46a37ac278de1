"""What a model's answer does to a moment. The caller holds the stores' lock."""

from dataclasses import replace

from goodcall.moments.entries import as_stored
from goodcall.moments.moment import Moment
from goodcall.moments.publish import publish
from goodcall.moments.workspace import Workspace


def requeue(space: Workspace, id: str, new: Moment | None) -> None:
    """Puts the model's view of a turn in place of the screen's. None takes the turn out of the queue."""
    if new is None:
        space.moments.remove(id)
    else:
        space.moments.save(replace(new, found_at=(space.moments.get(id) or new).found_at))


def revise(space: Workspace, old: Moment, new: Moment) -> bool:
    """Replaces a moment, unless its main line was edited by hand or worded on another machine. Says whether it did."""
    line = space.stores.main.entries_for([old.id]).get(old.id)
    if line and (stored := as_stored(old, line)) != old:
        space.moments.save(replace(stored, writer=None))
        return False
    if line and new.is_captured:
        publish(space, [new], reworded=[new.id])
    else:
        space.moments.save(new.made_due())  # so that a first main line is announced
    return True
