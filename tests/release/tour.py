"""A tour of every command and socket method of the first release, and the shape of what each gives.

A record is made by that release's own code. Copy this file into its checkout, and there run:

    python -m tests.release.tour > VERSION.json
"""

import argparse
import json
import tempfile
from pathlib import Path

import msgspec

from goodcall.client.parser import build_parser
from goodcall.server import handlers
from goodcall.settings import Settings
from tests.models.answers import FOREIGN, OTHER_FOREIGN, says, settled
from tests.support.home import Home, json_lines
from tests.support.mock_model import MockModel
from tests.support.sessions import CHORE, GOOD_CALL, GOOD_CALLS, PROPOSAL, Session

HABITS = ("update the docs too", "run the tests before you commit")
PROSE = "The cache is stale because the key omits the locale. Add the locale to the key, and then flush the cache.\n"


def options(parser, command="goodcall"):
    """Each flag and choice that the parser takes, as it would be typed."""
    for action in parser._actions:
        names = [f"{command} {flag}" for flag in action.option_strings]
        yield from names
        yield from (f"{name} {choice}" for name in names or [command] for choice in action.choices or ())
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from options(inner, f"{command} {name}")


def settings(model=Settings, table=""):
    for name, field in model.model_fields.items():
        is_table = hasattr(field.annotation, "model_fields")
        yield from settings(field.annotation, f"{name}.") if is_table else [table + name]


def parameters():
    handlers.load_handlers()
    if hasattr(handlers, "methods"):
        kinds = {name: method.params for name, method in handlers.methods.items()}
    else:  # as 1.0 kept them
        kinds = {name: kind for name, (kind, _) in handlers._methods.items()}
    for method, kind in kinds.items():
        yield f"{method}({', '.join(field.name for field in msgspec.inspect.type_info(kind).fields if field.required)})"
        yield from (f"{method}: {field.name}" for field in msgspec.inspect.type_info(kind).fields)


def declared():
    return {"options": sorted(options(build_parser())), "settings": sorted(settings()), "params": sorted(parameters())}


def shape(value, path=""):
    """The path of every field, and again with its type unless it is null."""
    if value is not None:
        yield f"{path}:{'number' if type(value) in (int, float) else type(value).__name__}"
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from shape(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from shape(item, f"{path}[]")


class Tour:
    """`seen` holds how each step ended, and its shape. In a step, `{name}` stands for an id or a path."""

    def __init__(self, home):
        self.home, self.seen, self.names = home, {}, {"home": home.path}
        self.shop = home.repo("shop", "git@example.invalid:acme/shop.git")

    def note(self, step, outcome, values):
        while step in self.seen:
            step += " (again)"
        self.seen[step] = {outcome} | {field for value in values for field in shape(value)}

    def run(self, line, input=""):
        words = [word.format_map(self.names) for word in line.split()]
        done = self.home.run(*words, cwd=self.shop, input=input)
        values = []
        if "json" in line:
            values = [json.loads(done.stdout)] if words[0] == "export" else json_lines(done.stdout)
        self.note(line, f"exit={done.returncode}", values[:1] if words[0] == "logs" else values)

    def ask(self, method, for_agent=None, **params):
        step = " ".join(["socket", method, *params, *["for an agent"] * bool(for_agent)])
        request = {"v": 1, "method": method, "params": params} | ({"for_agent": for_agent} if for_agent else {})
        replies = []
        with self.home.connect() as connection, connection.makefile("rb") as lines:
            connection.sendall(json.dumps(request).encode() + b"\n")
            while not replies or "event" in replies[-1]:
                replies.append(json.loads(lines.readline()))
        error = replies[-1].get("error")
        self.note(step, f"{error['code']}={error['exit_status']}" if error else "ok", replies)
        return replies[-1].get("result")

    def each(self, lines):
        for line in lines.strip().splitlines():
            self.run(line.strip())

    def say(self, *texts, days_ago=0):
        session = Session(self.home, self.shop, days_ago)
        for text in texts:
            session.say(text, PROPOSAL)
        return session

    def id_of(self, session, text):
        return next(turn["id"] for turn in self.home.json("turns", session.file) if turn["text"] == text)


def before_setup(tour):
    old = tour.say(GOOD_CALLS[3], CHORE, days_ago=9)
    for days_ago in (3, 4, 5, 6):
        tour.say(*HABITS, days_ago=days_ago)
    (tour.shop / "prose.txt").write_text(PROSE)
    (tour.shop / "torn.jsonl").write_bytes(old.file.read_bytes() + b"{oops\n" + old.exchange(CHORE))
    tour.names |= {"old": old.file, "old_session": old.id}
    tour.each("""
        --version
        status --json
        log --json
        turns {old} --context --json
        turns torn.jsonl --json
        turns missing.jsonl
        scan {old} --json
        gist prose.txt --json
        gist prose.txt --mode responsive --no-model --surface pr
        gist summary {old} block width 80
        gist session-summary {old} --json
        gist findings prose.txt --json
        gist lint prose.txt --advisory --json
        completion bash
        completion zsh
        completion fish
        doctor --json
        model --json
        setup
        setup --yes --no-service --json
        integrate claude --yes --checks --share codex --json
        integrate codex -y --json
    """)


def capturing(tour):
    home = tour.home
    home.start()
    with home.connect() as connection, connection.makefile("rb") as lines:
        connection.sendall(b'{"v": 1, "method": "watch"}\n')
        events = [json.loads(lines.readline())]
        live = tour.say(*GOOD_CALLS[:3], "call the new flag verbose", "name the other one quiet")
        tour.note("socket watch", "ok", [*events, json.loads(lines.readline())])
    home.caught_up()
    ids = [tour.id_of(live, text) for text in GOOD_CALLS[:3]]
    tour.names |= {"live": live.id} | dict(zip(("first", "second", "third"), ids, strict=True))
    tour.ask("take_notices", session=live.id)
    for event in ("Stop", "SessionEnd"):
        tour.run("hook claude --checks", json.dumps({"session_id": live.id, "hook_event_name": event}))
    tour.run("hook codex", "not json")
    home.caught_up()
    for method in ("ping", "status", "queue", "pause", "resume", "repos", "review_sessions", "missing_lines", "nope"):
        tour.ask(method)
    tour.ask("status", fresh_look=False)
    tour.ask("status", unknown=1)
    tour.ask("end_session", session=live.id)
    tour.ask("session", session=live.id)
    tour.ask("session", "claude", folder=str(tour.shop))
    tour.ask("status", "claude")
    tour.each("""
        status --json
        queue --json
        pause --json
        resume --json
        doctor --repair --json
        logs -n 1000 --json
        sweep {old_session} --json
        gist summary --json
    """)


def reviewing(tour):
    tour.ask("review", "claude", session=tour.names["live"])
    tour.ask("review", top=5, only=[tour.names["first"]])
    tour.ask("review", edit={tour.names["first"]: {"summary": GOOD_CALL}})
    tour.ask("sweep", folder=str(tour.shop))
    [turn] = tour.ask("turns_to_mark", session=tour.names["live"], words="verbose")
    tour.ask("mark", id=turn["id"])
    tour.each("""
        review --list
        review --json
        review --top 2 --json
        review --top 0
        relay claude review {live}
        review {live} --keep {first} --drop {second} --json
        review {live} --edit {first} summary=Declined why_it_was_good=Safer --json
        review --keep ffffffff
        mark quiet --session {live} --category bug-catch --json
        mark nothing-like-this
        review {old_session} --keep-confirmed --drop-candidates --finish --json
        repos --json
        repos anonymize acme/other --json
        repos unset acme/other --json
    """)


def reading(tour):
    tour.ask("log", limit=5, categories=["course-correction"], since="2000-01-01", until="2999-01-01")
    tour.ask("export", private=True)
    tour.ask("show", id=tour.names["first"])
    tour.ask("forget", ids=[tour.names["third"]])
    tour.each("""
        log --json
        log -n 1 --since 2000 --until today --repo shop --category course-correction declined --json
        log --during 1999
        log --category nonsense
        show {first} --json
        show ffffffff
        export --json
        export --private --format json
        export --format md
        export -o out.html
        forget
        forget --session {live} --dry-run --json
        forget {third} -y --json
    """)


def auditing(tour):
    tour.ask("audit_last")
    tour.ask("audit_plan", all_projects=True)
    tour.ask("audit_style", all_projects=True, use_model=True)
    tour.ask("audit_style", "claude", project=str(tour.shop), window_days=30)
    tour.names["run"] = tour.ask("audit_style", all_projects=True, choice="all", again=True)["run"]
    tour.ask("audit_last", "claude")
    tour.each("""
        audit show --json
        relay claude audit show
        gist report --json
        audit dispose {run} --skip 99
        audit dispose {run} keep --json
    """)
    tour.names["rule"], tour.names["other_rule"] = [rule["id"] for rule in tour.ask("rules_list")][:2]
    tour.ask("rules_export", file=str(tour.shop / "RULES.md"), with_backlog=True)
    tour.each("""
        rules --json
        rules promote {rule} --to user-rules --json
        rules edit {other_rule} Test. --json
        rules list --json
        rules export RULES.md --with-backlog --yes --json
        rules reject {other_rule} --json
        rules restore {other_rule} --json
        rules reject ffffffff
        audit style --json
        audit style all --all-projects --again --no-model --disposition cancel --json
    """)


def with_a_model(tour):
    tour.say(FOREIGN, OTHER_FOREIGN, days_ago=2)
    tour.home.caught_up()
    tour.run("word --json")
    with MockModel(says()) as model:
        tour.names["url"] = model.url
        tour.each("""
            model use
            model use openai --url {url} --name mock --hosts claude-code codex --review-first --json
            model hosts all --json
            model test --json
            model preview {first} --json
            model history --days 30 --limit 5 --json
            word --dry-run --json
            word --yes --json
            model history --yes --json
        """)
        settled(tour.home)
        tour.ask("word", ids=[tour.names["first"]])
        tour.ask("model_retry")
        tour.each("""
            status --json
            model sent --last 5 --json
            model history --cancel --json
            model use none --json
        """)


def leaving(tour):
    tour.run("review {live} --repo acme/shop plain --finish --json")
    tour.ask("set_repo_rule", rule="offline", names=["acme/shop"])
    tour.ask("review", "claude", session=tour.names["live"])
    tour.ask("shutdown")
    tour.home.daemon.wait(30)
    try:
        tour.each("""
            queue
            start --json
            restart --json
            stop --json
            service uninstall --json
            integrate codex --remove --yes --json
            uninstall --json
        """)
    finally:
        tour.home.run("stop")


def take(tour):
    tour.home.env["PATH"] = str(tour.home.path / "no programs")  # so that no service manager can be reached
    for part in (before_setup, capturing, reviewing, reading, auditing, with_a_model, leaving):
        part(tour)
    return tour.seen


def as_recorded(fields):
    typed = {field.partition(":")[0] for field in fields if ":" in field}
    return " ".join(sorted(fields - typed))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        steps = {step: as_recorded(seen) for step, seen in take(Tour(Home(Path(folder).resolve()))).items()}
    print(json.dumps({"declared": declared(), "steps": steps}, indent=1))
