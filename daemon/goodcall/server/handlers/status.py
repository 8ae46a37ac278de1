"""What the daemon is doing, and what is in its way."""

import os

import msgspec

from goodcall import __version__, clock
from goodcall.models.language.choice import describe_model, is_agreed
from goodcall.moments.judgment import DETECTOR_FAILED
from goodcall.privacy.rule_warnings import unmatched_rules, unreadable_warning
from goodcall.protocol.status import (
    STATUS,
    Budget,
    Counts,
    DamagedInput,
    LastCapture,
    ModelStatus,
    Problem,
    RedactedAgain,
    Status,
    StatusParams,
)
from goodcall.review.repos import known_places
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import handles
from goodcall.server.redact_again import last_redaction
from goodcall.settings import HOSTS, RULE_KEYS
from goodcall.store.drift import drifting_hosts
from goodcall.terminal import counted

_MAX_LISTED_DAMAGE = 100
_REDACTION_NOTED_DAYS = 30


@handles(STATUS)
def status(app: App, params: StatusParams, caller: Caller) -> Status:
    space, pipeline = app.space, app.pipeline
    with app.problems.watching("config"):
        space.config.current()
    backlog, caught_up = pipeline.progress(fresh_look=params.get("fresh_look", True))
    damage, redacted = _damage(app), last_redaction(space)
    return {
        "pid": os.getpid(),
        "version": __version__,
        "started": app.started,
        "caught_up": caught_up,
        "searchable": _is_searchable(app),
        "lag_seconds": 0.0 if caught_up else round(pipeline.lag_seconds, 3),
        "backlog": backlog,
        "paused_since": space.consent.paused_since,
        "roots": [
            {"host": root.host, "path": root.path, "unwatched": pipeline.watcher.unwatched.get(root.path)}
            for root in pipeline.roots
            if os.path.isdir(root.path)
        ],
        "waiting_hosts": pipeline.waiting_hosts(),
        "hosts_without_turns": [{"host": host, "file": file} for host, file in drifting_hosts(space.db).items()],
        "detector": app.screen.mode,
        "model": _model(app),
        "last_capture": _last_capture(app),
        "counts": _counts(app),
        "queue": space.moments.count_awaiting_review(),
        "history_held_back": space.moments.count_held_back(),
        "damaged_files": len({item["file"] for item in damage}),
        "damage": damage[:_MAX_LISTED_DAMAGE],
        "problems": [*app.problems.listed(), *_unreadable_repos(app)],
        "warnings": [*space.config.last_good.warnings, *_unmatched_rules(app), *_redaction_notes(redacted)],
        "redacted_again": redacted,
        "store": str(space.locations.store),
        "sidecar": str(space.locations.sidecar),
    }


def _is_searchable(app: App) -> bool:
    with app.problems.watching("stores"):
        return app.search_worker.vectors.is_done
    return False


def _model(app: App) -> ModelStatus:
    """Describes the background model and its work, which never holds up `caught_up`."""
    model = app.space.config.last_good.settings.model
    waiting = app.judge.worklist.counts()
    result: ModelStatus = {"backend": model.backend, "waiting": sum(waiting.values())}
    if model.backend == "none":
        return result
    result |= {"description": describe_model(model), "waiting_by_task": waiting, "budget": None, "stuck": None}
    with app.problems.watching("model budget"):
        failure = app.model.usage.failure(model)
        result["budget"] = msgspec.convert(app.model.usage.budget(model), Budget)
        result["budget_note"] = app.model.usage.today().note
        result["stuck"] = app.judge.why_stuck() or (failure.message if failure else None)
        result["retry_in_seconds"] = max(round(-clock.seconds_since(failure.retry_at)), 0) if failure else None
    result["hosts_not_sent"] = sorted(
        {root.host for root in app.pipeline.roots if root.host in HOSTS and os.path.isdir(root.path)}
        - {host for host in HOSTS if is_agreed(model, host)}
    )
    return result


def _unreadable_repos(app: App) -> list[Problem]:
    places = app.space.turns.places() if app.space.places.has_unreadable else []
    message = unreadable_warning(app.space.config.last_good.settings, places)
    return [{"area": "repo rules", "message": message}] if message else []


def _unmatched_rules(app: App) -> list[str]:
    settings = app.space.config.last_good.settings
    if app.pipeline.has_backlog or not any(getattr(settings, key) for key in RULE_KEYS):
        return []  # with a backlog, the repo may be among the transcripts not yet read
    return list(unmatched_rules(settings, known_places(app.space)))


def _redaction_notes(done: RedactedAgain | None) -> list[str]:
    if not done or done["at"] < clock.ago(days=_REDACTION_NOTED_DAYS):
        return []
    notes = [
        f"the upgrade removed secrets from {counted(done['turns'], 'turn')}, {counted(done['captures'], 'capture')},"
        f" {counted(done['entries'], 'shareable entry', 'shareable entries')}"
        f" and {counted(done['files'], 'other file')}"
    ]
    if done["entries"]:
        notes.append("a git history or a copy of the shareable store still holds what was removed from it")
    return [*notes, *(f"{file} held one of those secrets too; it is yours, so check it" for file in done["left_in"])]


def _last_capture(app: App) -> LastCapture | None:
    at = app.space.db.fact("last_capture")
    return {"at": at, "seconds_ago": round(clock.seconds_since(at))} if at else None


def _counts(app: App) -> Counts:
    captures = entries = None
    with app.problems.watching("stores"):
        captures, entries = len(app.space.stores.sidecar), len(app.space.stores.main)
    indexed = app.space.turns.counts()
    return {
        "transcripts": app.pipeline.backlog.file_count,
        "sessions": indexed["sessions"],
        "turns": indexed["turns"],
        "unsupported_language": indexed["unsupported_language"],
        "detector_failures": indexed["detector_failures"],
        "captures": captures,
        "entries": entries,
    }


def _damage(app: App) -> list[DamagedInput]:
    unreadable = app.pipeline.backlog.unreadable.copy().items()
    found = [(os.fsencode(file).decode(errors="replace"), None, why) for file, why in unreadable]
    damaged = [(item.file, item.line, item.reason) for item in app.space.checkpoints.damage()]
    damaged += [(item.turn.file, item.turn.line, DETECTOR_FAILED) for item in app.space.turns.failed()]
    return [{"file": file, "line": line, "reason": reason} for file, line, reason in (*found, *damaged)]
