"""Stories made by code: what the entries hold, ranked and grouped, with no sentence added."""

from collections import defaultdict
from collections.abc import Sequence

from goodcall.evidence.brief.calls import Call
from goodcall.evidence.labels import CATEGORY_LABELS
from goodcall.protocol.brief import Story, Theme

_LONGEST_QUOTE = 420
_MOST_COMMITS = 3


def plain_themes(calls: Sequence[Call]) -> list[Theme]:
    """A theme for each category, in the order of their best calls."""
    stories: dict[str, list[Story]] = defaultdict(list)
    for call in calls:
        stories[CATEGORY_LABELS.get(call.category, CATEGORY_LABELS["other"]).name].append(plain_story(call))
    return [Theme(*theme) for theme in stories.items()]


def plain_story(call: Call) -> Story:
    wording, context = call.wording, call.context
    if wording:
        story = story_of([call], wording.summary.removesuffix("."))
        story.situation, story.reason = wording.agent_context or "", wording.why_it_was_good
        story.call = wording.user_signal or ""
    else:
        story = story_of([call], context.title if context else "")
    if len(story.quote) <= len(story.title) + 20 and story.title.strip("…") in story.quote:
        story.quote = ""  # the title is those same words
    return story


def story_of(calls: Sequence[Call], title: str) -> Story:
    """A story with the parts that only code may fill in: its date, ids, project, quote, commits and pull requests."""
    first = min(calls, key=lambda call: call.date)
    projects = dict.fromkeys(call.project for call in calls if call.project)
    story = Story(
        title=title, date=first.date, entries=[call.id for call in calls], project=", ".join(projects) or None
    )
    if contexts := [call.context for call in calls if call.context]:
        outcomes = [context.outcome for context in contexts if context.outcome]
        story.reviewed = all(context.reviewed for context in contexts)
        story.quote = cut_around(contexts[0].words, _LONGEST_QUOTE, around=contexts[0].title)
        story.commits = tuple(dict.fromkeys(each for outcome in outcomes for each in outcome.commits))[:_MOST_COMMITS]
        story.pull_requests = tuple({each.url: each for it in outcomes for each in it.pull_requests}.values())
    return story


def cut_around(text: str, limit: int, *, around: str = "") -> str:
    """`text` on one line, cut at words. If the start would not reach `around`, it starts at that sentence."""
    line = " ".join(text.split())
    if len(line) > limit and (found := line.find(around.strip("…")[:40])) > limit // 2:
        stop = line.rfind(". ", found - limit // 2, found)
        line = "[…] " + line[stop + 2 if stop >= 0 else found :]
    return line if len(line) <= limit else f"{line[:limit].rpartition(' ')[0] or line[:limit]} […]"
