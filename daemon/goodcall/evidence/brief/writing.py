"""Putting a brief together."""

from goodcall.evidence.brief.calls import Call, best_calls
from goodcall.evidence.brief.drafting import BriefJob
from goodcall.evidence.brief.stories import plain_themes
from goodcall.models.jobs.model import Model
from goodcall.models.jobs.sight import Sight
from goodcall.models.language.failures import ModelError
from goodcall.models.language.viewers import may_see
from goodcall.moments.workspace import Workspace
from goodcall.privacy.places import Place
from goodcall.protocol.brief import Brief, BriefParams, Theme
from goodcall.terminal import counted

_CHOICES_PER_STORY = 2


def write_brief(space: Workspace, params: BriefParams, model: Model | None, reader: Sight | None) -> Brief:
    """Writes the brief. `reader` is the sight of the agent that it goes to, or None for the user."""

    def may_show(call: Call) -> bool:
        return reader is None or _is_seen(space, reader, call)

    most = params.limit * (_CHOICES_PER_STORY if model else 1)
    found = best_calls(space, params, private=params.private, most=most, may_show=may_show)
    notes = [f"left out {counted(found.unseen, 'call')} that this agent may not see"] if found.unseen else []
    if found.unshareable:
        notes.append(f"left out {counted(found.unshareable, 'entry', 'entries')} that today's rules forbid sharing")
    themes = _with_model(space, params, found.calls, model, notes) if model and found.calls else None
    themes = themes or plain_themes(found.calls[: params.limit])
    return Brief(private=params.private, themes=themes, total=found.total, notes=notes, damage=found.damage)


def _with_model(
    space: Workspace, params: BriefParams, calls: list[Call], model: Model, notes: list[str]
) -> list[Theme]:
    """Returns the model's themes, if it is of use, and then the best calls that it may not see, as they stand."""
    seen = [call for call in calls if _is_seen(space, model.sight, call)]
    unseen = [call for call in calls[: params.limit] if call not in seen]
    if unseen:
        notes.append(f"{model.describe()} may not see {counted(len(unseen), 'call')}, told here without it")
    if not seen or len(unseen) == params.limit:
        return []
    # The agent's own session goes on being captured while it answers, which must not change the question.
    ids = model.remember(f"brief {params}", list[str], lambda: [call.id for call in seen])
    seen = sorted((call for call in seen if call.id in ids), key=lambda call: ids.index(call.id))
    never_mention = None if params.private else space.config.current().never_mention
    indexed = [call.id for call in seen if space.turns.get(call.id)]
    job = BriefJob(seen, params.limit - len(unseen), indexed, never_mention)
    try:
        themes = job.themes(model.ask(job.question))
    except ModelError as error:
        notes.append(f"{error}. This brief is made without a model")
        return []
    if job.refused:
        notes.append(f"refused {counted(job.refused, 'story', 'stories')} of the model's, told from the entry instead")
    if not themes:
        notes.append("the model gave no story. This brief is made without it")
    return themes and [*themes, *plain_themes(unseen)]


def _is_seen(space: Workspace, sight: Sight, call: Call) -> bool:
    if indexed := space.turns.get(call.id):
        return sight.sees_session(indexed.turn.session)
    # Its turn has left the index, or is on another machine. With no place, any offline rule withholds it.
    place, host = (call.context.place, call.context.host) if call.context else (Place(), None)
    return may_see(sight.viewer, space.config.current(), place, host)
