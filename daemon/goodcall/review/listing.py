"""What a review shows: the sessions that wait, and their items."""

from collections import defaultdict
from collections.abc import Sequence

from goodcall import clock
from goodcall.errors import UsageError
from goodcall.moments.drafting import is_anonymized
from goodcall.moments.entries import as_stored
from goodcall.moments.episodes import Episodes, restates
from goodcall.moments.judgment import Category
from goodcall.moments.lookup import Folder
from goodcall.moments.moment import Moment
from goodcall.moments.spans import gives_a_reason
from goodcall.moments.workspace import Workspace
from goodcall.privacy.repo_rules import policy_for
from goodcall.protocol.review import Item, Period, SessionSummary
from goodcall.review.repos import name_of
from goodcall.store.jsonl import Record
from goodcall.turn import Turn

_LONGEST_WORDS = 4000
_END_OF_TIME = "9999-99"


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


def last_finished(space: Workspace) -> str | None:
    return max((finish.ts for finish in space.decisions.finishes if finish.sessions), default=None)


def in_period(space: Workspace, period: Period) -> list[Moment]:
    """Returns the period's moments that are in their review window, kept ones too."""
    if period.since and period.until and period.since > period.until:
        raise UsageError("the period ends before it starts")
    return space.moments.unfinished_between(
        clock.stamp(period.since) if period.since else "",
        clock.stamp(period.until) if period.until else _END_OF_TIME,
        (last_finished(space) or "") if period.new else "",
    )


def ranked_episodes(space: Workspace, moments: Sequence[Moment]) -> list[list[Moment]]:
    """Returns the moments by episode, the best episode first, and in each the best moment first."""
    episodes, grouped = Episodes(space), defaultdict(list)
    for moment in sorted(moments, key=lambda moment: moment.rank):
        grouped[episodes.of(moment.id, moment.turn.session)].append(moment)
    return list(grouped.values())


def best(space: Workspace, moments: Sequence[Moment], count: int | None) -> list[Moment]:
    """Returns the moments of the best `count` episodes, best first."""
    return [moment for episode in ranked_episodes(space, moments)[:count] for moment in episode]


def items(space: Workspace, moments: Sequence[Moment]) -> list[Item]:
    """Lists confirmed moments before candidates, and an episode's moments together, with its leader first."""
    episodes = Episodes(space)
    follows = _leaders(moments, episodes)
    grouped = defaultdict(list)
    for moment in sorted(moments, key=lambda moment: moment.state == "candidate"):
        grouped[episodes.of(moment.id, moment.turn.session)].append(moment)
    ordered = [moment for group in grouped.values() for moment in sorted(group, key=lambda it: it.id in follows)]
    lines = space.stores.main.entries_for(moment.id for moment in moments)
    return [_item(space, moment, lines.get(moment.id), follows.get(moment.id), episodes) for moment in ordered]


def leaders_of(space: Workspace, moments: Sequence[Moment]) -> dict[str, str]:
    """For each undecided moment that has a better one of its episode among `moments`, that one's id."""
    return _leaders(moments, Episodes(space))


def _leaders(moments: Sequence[Moment], episodes: Episodes) -> dict[str, str]:
    """What is in the stores already never follows another, nor does a confirmed moment that says something new."""
    episode = {moment.id: episodes.of(moment.id, moment.turn.session) for moment in moments}
    leading: dict[str, Moment] = {}
    for moment in sorted(moments, key=lambda moment: (not moment.is_captured, moment.rank)):
        leading.setdefault(episode[moment.id], moment)
    pairs = ((it, leader) for it in moments if not it.is_captured and (leader := leading[episode[it.id]]) is not it)
    return {it.id: leader.id for it, leader in pairs if it.state == "candidate" or restates(it, leader)}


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
        title=moment.title,
    )
