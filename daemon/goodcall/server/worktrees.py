"""Filing the turns from deleted worktrees under their repository, whichever of the two was read first."""

from goodcall.moments.workspace import Workspace
from goodcall.privacy.places import Place
from goodcall.privacy.worktrees import regrouped
from goodcall.server.upkeep import apply_rules
from goodcall.store.turn_places import checkouts_seen, move_turns, places_after


class Worktrees:
    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._next_row = 0
        self._settled: set[Place] = set()

    def regroup(self) -> bool:
        """A step of the pipeline that never leaves work over. It costs one small query unless a place is new."""
        space = self._space
        places, last_row = places_after(space.db, self._next_row)
        if not places <= self._settled:
            branches = {item.place: item.turn.branch for item in space.turns.last_at_each_place()}
            if moves := regrouped(branches, checkouts_seen(space.db)):
                move_turns(space.db, moves)
                apply_rules(space, space.config.current())  # the repository may be skipped
            self._settled = {moves.get(place, place) for place in branches}
        self._next_row = last_row
        return False
