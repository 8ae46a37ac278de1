"""What a review shows: the sessions that wait, and their items."""

from collections import defaultdict
from collections.abc import Sequence

from goodcall.moments.drafting import is_anonymized
from goodcall.moments.entries import as_stored
from goodcall.moments.episodes import Episodes
from goodcall.moments.judgment import Category
from goodcall.moments.lookup import Folder
from goodcall.moments.moment import Moment
from goodcall.moments.spans import gives_a_reason
from goodcall.moments.workspace import Workspace
from goodcall.privacy.repo_rules import policy_for
from goodcall.protocol.review import Item, SessionSummary
from goodcall.review.repos import name_of
from goodcall.store.jsonl import Record
from goodcall.turn import Turn

_LONGEST_WORDS = 4000


def sessions(space: Workspace, folder: str | None) -> list[SessionSummary]:
    """The unfinished reviews: this folder's first, and the latest first."""
    here, summaries = Folder(folder), []
    for id, moments in _by_session(space.moments.under_review()).items():
        last, kept = moments[-1], sum(moment.phase == "kept" for moment in moments)
        is_here = any(here.holds(moment.place) for moment in moments)
        summaries.append(
            SessionSummary(id, name_of(space, last.place), last.turn.ts, is_here, len(moments) - kept, kept)
        )
    return sorted(summaries, key=lambda summary: (summary.here, summary.ts), reverse=True)


def best(space: Workspace, count: int) -> list[Moment]:
    """The best `count` decisions across sessions, with the turns that repeat them."""
    waiting = space.moments.awaiting_review()
    follows = leaders_of(space, waiting)
    chosen = sorted((moment for moment in waiting if moment.id not in follows), key=lambda moment: moment.rank)[:count]
    ids = {moment.id for moment in chosen}
    return chosen + [moment for moment in waiting if follows.get(moment.id) in ids]


def items(space: Workspace, moments: Sequence[Moment]) -> list[Item]:
    """Confirmed moments before candidates, and each repeat after the item that it follows."""
    episodes = Episodes(space)
    follows = _leaders(moments, episodes)
    order = {moment.id: (moment.state == "candidate", place) for place, moment in enumerate(moments)}
    lines = space.stores.main.entries_for(moment.id for moment in moments)
    ordered = sorted(moments, key=lambda moment: (order[follows.get(moment.id, moment.id)], moment.id in follows))
    return [_item(space, moment, lines.get(moment.id), follows.get(moment.id), episodes) for moment in ordered]


def leaders_of(space: Workspace, moments: Sequence[Moment]) -> dict[str, str]:
    """For each undecided moment that has a better one of its episode among `moments`, that one's id."""
    return _leaders(moments, Episodes(space))


def _leaders(moments: Sequence[Moment], episodes: Episodes) -> dict[str, str]:
    """What is in the stores already never follows another."""
    episode = {moment.id: episodes.of(moment.id, moment.turn.session) for moment in moments}
    leading: dict[str, str] = {}
    for moment in sorted(moments, key=lambda moment: (not moment.is_captured, moment.rank)):
        leading.setdefault(episode[moment.id], moment.id)
    return {it.id: leader for it in moments if not it.is_captured and (leader := leading[episode[it.id]]) != it.id}


def nearest_category(space: Workspace, moment: Moment) -> Category | None:
    """The confirmed category that a candidate comes closest to."""
    screened = space.assessment(moment.id)
    nearest = screened.category if screened and moment.category == "other" else moment.category
    return None if nearest == "other" else nearest


def _by_session(moments: Sequence[Moment]) -> dict[str, list[Moment]]:
    grouped = defaultdict(list)
    for moment in moments:
        grouped[moment.turn.session].append(moment)
    return grouped


def _later_reason(space: Workspace, turn: Turn) -> str | None:
    after = space.turns.following(turn)
    return after.turn.own_words[:_LONGEST_WORDS] if after and gives_a_reason(after.turn) else None


def _item(space: Workspace, moment: Moment, line: Record | None, follows: str | None, episodes: Episodes) -> Item:
    moment = as_stored(moment, line)
    turn, wording = moment.turn, moment.wording
    policy = policy_for(moment.place, space.config.last_good.settings)
    anonymized = is_anonymized(policy, promoted=moment.id in space.decisions.plain)
    return Item(
        id=moment.id,
        session=turn.session,
        ts=turn.ts,
        state=moment.state,
        category=moment.category_if_kept,
        promotes_to=nearest_category(space, moment) if moment.state == "candidate" else None,
        kept=not moment.is_open,
        summary=wording.summary if wording else None,
        why_it_was_good=wording.why_it_was_good if wording else None,
        user_signal=wording.user_signal if wording else None,
        agent_context=wording.agent_context if wording else None,
        anonymized=line.get("anonymized") is not False if line else anonymized,
        repo=name_of(space, moment.place),
        branch=turn.branch,
        user_words=turn.own_words[:_LONGEST_WORDS],
        later_reason=_later_reason(space, turn),
        agent_words=turn.agent.words,
        agent_actions=turn.agent.actions,
        follows=follows,
        episode=episodes.of(moment.id, turn.session),
        outcome=turn.outcome,
    )
