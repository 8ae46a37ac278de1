"""What the daemon is doing, and what is in its way."""

import os

from goodcall import __version__, clock
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import Params, method

_MAX_LISTED_DAMAGE = 100


class StatusParams(Params):
    fresh_look: bool = True  # look at every transcript's size, rather than trust what the watcher has said


@method("status", StatusParams)
def status(app: App, params: StatusParams, caller: Caller) -> object:
    space, pipeline = app.space, app.pipeline
    with app.problems.watching("config"):
        space.config.current()
    # In the order that work flows, so that nothing slips between two of the counts.
    backlog = {
        "unread_files": pipeline.unread_files(fresh_look=params.fresh_look),
        "unscreened_turns": space.turns.count_unscreened(),
        "unwritten_captures": space.moments.count_due(),
    }
    caught_up = not any(backlog.values())
    damage = _damage(app)
    return {
        "pid": os.getpid(),
        "version": __version__,
        "started": app.started,
        "caught_up": caught_up,
        "lag_seconds": 0.0 if caught_up else round(pipeline.lag_seconds, 3),
        "backlog": backlog,
        "paused_since": space.consent.paused_since,
        "roots": [
            {"host": root.host, "path": root.path, "unwatched": pipeline.watcher.unwatched.get(root.path)}
            for root in pipeline.roots
            if os.path.isdir(root.path)
        ],
        "detector": app.screen.mode,
        "last_capture": _last_capture(app),
        "counts": {"transcripts": pipeline.backlog.file_count, **space.turns.counts(), **_store_counts(app)},
        "queue": space.moments.count_awaiting_review(),
        "damaged_files": len({item["file"] for item in damage}),
        "damage": damage[:_MAX_LISTED_DAMAGE],
        "problems": app.problems.listed(),
        "warnings": space.config.last_good.warnings,
        "store": str(space.locations.store),
        "sidecar": str(space.locations.sidecar),
    }


def _last_capture(app: App) -> dict[str, object] | None:
    at = app.space.db.fact("last_capture")
    return {"at": at, "seconds_ago": round(clock.seconds_since(at))} if at else None


def _store_counts(app: App) -> dict[str, int | None]:
    """Null where the stores cannot be read, which must not look like an empty store."""
    with app.problems.watching("stores"):
        return {"captures": len(app.space.stores.sidecar), "entries": len(app.space.stores.main)}
    return {"captures": None, "entries": None}


def _damage(app: App) -> list[dict[str, object]]:
    unreadable = app.pipeline.backlog.unreadable.copy().items()
    return [
        *(
            {"file": os.fsencode(file).decode(errors="replace"), "line": None, "reason": why}
            for file, why in unreadable
        ),
        *({"file": item.file, "line": item.line, "reason": item.reason} for item in app.space.checkpoints.damage()),
    ]
