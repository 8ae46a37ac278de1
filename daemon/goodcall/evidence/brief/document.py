"""A brief as a document: Markdown, JSON or one self-contained HTML page."""

import json

import msgspec

from goodcall import clock
from goodcall.evidence.labels import date_span, long_date
from goodcall.markup import templates
from goodcall.protocol.brief import Brief
from goodcall.terminal import counted

BRIEF_VERSION = 1
_TEMPLATES = {"markdown": "brief.md", "html": "brief.html"}


def render(brief: Brief, format: str) -> str:
    today = clock.now().date()
    if format == "json":
        head = {"v": BRIEF_VERSION, "written": today.isoformat(), "private": brief.private, "total": brief.total}
        return json.dumps(head | {"themes": msgspec.to_builtins(brief.themes)}, indent=2) + "\n"
    days = [story.date for theme in brief.themes for story in theme.stories]
    span = date_span(days) if days else ""
    environment = templates("goodcall.evidence")
    environment.filters |= {"counted": counted, "long_date": long_date}
    template = environment.get_template(_TEMPLATES[format])
    return template.render(brief=brief, private=brief.private, told=len(days), span=span, today=today)
