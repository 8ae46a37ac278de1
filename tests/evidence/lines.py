"""Store lines as another run, or another machine, would have left them."""

import hashlib
import json

HOSTILE = (
    "<script>document.title='pwned'</script><img src=x onerror=\"document.title='pwned'\"> </style><h1>big</h1> "
    "[link](https://example.invalid) ![img](x.png) **bold** `code` | cell | www.example.invalid &amp; {{ 7*7 }} "
    "[red]rich[/red] \x1b[31m\x1b]0;title\x07 \u202e\n# heading\n---"
)


def id_of(name):
    return hashlib.sha256(name.encode()).hexdigest()[:20]


def entry(name, date="2026-03-10", **fields):
    return {
        "v": 1,
        "id": id_of(name),
        "rev": 1,
        "date": date,
        "category": "course-correction",
        "summary": f"Summary of {name}.",
        "why_it_was_good": f"Reason for {name}.",
        "anonymized": True,
    } | fields


def capture(name, date="2026-03-10", **fields):
    return {
        "v": 1,
        "id": id_of(name),
        "ts": f"{date}T09:30:00.000Z",
        "session": {"id": f"session-{name}", "host": "claude-code", "file": f"/gone/{name}.jsonl", "line": 7},
        "cwd": "/code/shop",
        "branch": "fix/retry",
        "repo": "acme/shop",
        "category": "course-correction",
        "user_verbatim": f"verbatim words of {name}",
        "agent_verbatim": f"agent words of {name}",
        "source": "live",
    } | fields


def append(path, *lines):
    """Each line is a record, or text to be written as it is."""
    with path.open("a", encoding="utf-8") as file:
        file.writelines((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)
