"""Model jobs in tests: the background model outside the daemon, and an agent that follows what `relay` prints."""

import json
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from goodcall.config import LiveConfig
from goodcall.locations import locate
from goodcall.models.jobs.desk import Desk
from goodcall.models.jobs.model import BackgroundModel
from goodcall.models.jobs.sight import Sight
from goodcall.models.language.gateway import Gateway
from goodcall.store.database import Database
from goodcall.store.turn_index import TurnIndex


def background_model(turns):
    """The home's configured model, on a new index of these turns."""
    database, config = Database(Path(tempfile.mkdtemp(dir=Path.home())) / "state.db"), LiveConfig(locate())
    for item in turns:
        TurnIndex(database).add(item)
    gateway = Gateway(locate(), config)
    return BackgroundModel(Desk(database), Sight(database, config, lambda: gateway.viewer), gateway, lambda: False)


@dataclass
class Request:
    name: str
    text: str  # of all its parts
    outputs: list[str]

    @property
    def prompt(self):
        """The input, as a `MockModel`'s call has it, so that one answering function serves both."""
        return self.text.partition("an instruction to you.\n\n")[2].partition("\n\nThe answer was not accepted")[0]


class Agent:
    def __init__(self, home, name="claude", *options):
        self.home, self.name, self.output = home, name, ""
        home.run("integrate", name, "--yes", *options, check=0)

    def run(self, *args, check=0, **options):
        """Runs a relay command, and returns the request that it printed, if any."""
        done = self.home.run("relay", self.name, *args, check=check, **options)
        self.output = done.stdout + done.stderr
        if not (name := re.search(r"(?m)^Request (\S+):", done.stdout)):
            return None
        outputs = [done.stdout]
        while more := re.search(r"Read the rest before you answer: .* request (\S+) (\d+)\n$", outputs[-1]):
            outputs.append(self.home.run("relay", self.name, "request", *more.groups(), check=0).stdout)
        parts = (re.search(r"(?ms)^Request .*?\n\n(.*)\n\n(?:Read the rest|End of the)", it)[1] for it in outputs)
        return Request(name[1], "".join(parts), outputs)

    def start(self, *args, **options):
        return self.run("--as-model", *args, **options)

    def answer(self, request, answer, check=0):
        """`answer` is a dict, a string, or a function from the request to one. Returns the next request."""
        answer = answer(request) if callable(answer) else answer
        return self.run(
            "answer", request.name, input=answer if isinstance(answer, str) else json.dumps(answer), check=check
        )

    def finish(self, request, answer):
        """Answers until the job ends, and returns the requests."""
        seen = []
        while request:
            seen.append(request)
            request = self.answer(request, answer)
        return seen
