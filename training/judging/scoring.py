"""Compares what the daemon holds with a corpus's labels."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from goodcall.moments.gates import FIELD_LIMITS
from goodcall.terminal import one_line
from goodcall.transcripts.read import read_turns
from training.judging.homes import Person
from training.labels import Labels

Json = dict[str, Any]

# Independent of the gates, and a floor: it cannot see a name in lower case.
_LEAK = re.compile(r"https?://|[`@]|\w/\w+/\w|\w\.[a-z]{2,4}\b|\w_\w|[a-z][A-Z]|(?<=[a-z,] )[A-Z][a-z]+")
_QUOTED_WORDS = 6


def score(corpus: Path, people: list[Person], *, show: bool) -> Json:
    """Returns the figures of all the people together, and of each."""
    labels = Labels(corpus)
    counts = {person.name: _count(person, labels, show) for person in people}
    each = {name: _figures(count) for name, count in counts.items()}
    return _figures(sum(counts.values(), Counter())) | {"people": each}


def _count(person: Person, labels: Labels, show: bool) -> Counter[str]:
    items = {item["id"]: item for item in person.json("review", "--top", "100000")["items"]}
    verdicts = {line["id"]: line["verdict"] for line in _lines(person.state / "model-verdicts.jsonl")}
    count: Counter[str] = Counter(judged=len(verdicts))
    found: dict[str, list[tuple[Json, str]]] = {}
    roots = [str(root) for root in person.home.iterdir() if not root.name.startswith(".agents")]
    for turn in read_turns(roots, lambda damage: None):
        label = labels.of(turn, person.name, person.home)
        found.setdefault(label["key"], []).append((items.get(turn.id, {}), turn.text))
        labels.by_key.setdefault((person.name, label["key"]), label)
    for (name, key), label in labels.by_key.items():
        if name != person.name:
            continue
        item, text = min(found.get(key, [({}, label.get("text", ""))]), key=lambda it: _standing(it[0]))
        is_captured, is_moment = _standing(item) == 0, set(label["judgment"]) == {"confirmed"}
        is_leak = _leaks(item, text)
        count.update(turns=1, moments=is_moment, moments_captured=is_moment and is_captured, leaks=is_leak)
        count.update(moments_surfaced=is_moment and bool(item), surfaced=bool(item))
        count.update(surfaced_right=bool(item) and set(label["judgment"]) != {"none"})
        if is_captured:
            count.update(captured=1, right="confirmed" in label["judgment"], worded=bool(item["summary"]))
            count.update(junk=set(label["judgment"]) == {"none"})
        if show and (is_captured or is_moment or is_leak):
            _show(person, item, text, f"{'ENTRY' if is_captured else 'MISSED'}{' LEAK' * is_leak}", label)
    return count + _count_refusals(person, show)


def _standing(item: Json) -> int:
    return 2 if not item else int(item["state"] == "candidate")


def _count_refusals(person: Person, show: bool) -> Counter[str]:
    """The daemon logs the kind of each refusal. Only an agent's conversation has the words."""
    checks = [line for line in _lines(person.state / "daemon.log") if line.get("event") == "entry_checked"]
    first = [line for line in checks if line["first_try"]]
    count = Counter(
        entries_tried=len(first),
        refused=sum(line["lost"] for line in first),
        fields_dropped=sum(bool(line["refused"]) and not line["lost"] for line in first),
    )
    if show:
        print(f"{person.name} REFUSALS", dict(Counter(kind for line in first for kind in line["refused"])))
        said = person.conversation.read_text("utf-8") if person.conversation.exists() else ""
        for refusal in re.findall(r'"refused":(\{.*?"\})', said):
            print(f"{person.name} REFUSED {refusal}")
    return count


def _leaks(item: Json, source: str) -> bool:
    fields = [item.get(name) or "" for name in FIELD_LIMITS]
    return any(_LEAK.search(field) or _runs(field) & _runs(source) for field in fields)


def _runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[start : start + _QUOTED_WORDS]) for start in range(len(words) - _QUOTED_WORDS + 1)}


def _show(person: Person, item: Json, text: str, heading: str, label: Json) -> None:
    print(f"{person.name} {heading} (labelled {'/'.join(label['judgment'])}; {item.get('state', 'not surfaced')})")
    shown = {"agent": item.get("agent_words", "")[-400:], "user": item.get("user_words") or text}
    for name, value in (shown | {name: item.get(name) for name in ("title", "category", *FIELD_LIMITS)}).items():
        if value:
            print(f"  {name}: {one_line(value, 1500)}")


def _figures(count: Counter[str]) -> Json:
    def share(part: str, whole: str) -> float | None:
        return round(count[part] / count[whole], 3) if count[whole] else None

    return {name: count[name] for name in ("turns", "judged", "moments", "captured", "leaks")} | {
        "precision": share("right", "captured"),
        "recall": share("moments_captured", "moments"),
        "junk": share("junk", "captured"),
        "worded": share("worded", "captured"),
        "surfaced_precision": share("surfaced_right", "surfaced"),
        "surfaced_recall": share("moments_surfaced", "moments"),
        "refused_at_first_try": share("refused", "entries_tried"),
        "optional_field_dropped": share("fields_dropped", "entries_tried"),
    }


def _lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line[:1] == b"{"] if path.exists() else []
