"""Marked words in paused, skipped and forgotten turns reach no file, model or agent, whatever else happens.

The made-up agent is as indiscreet as can be: each thing that it says repeats every marked word that its session knows.
"""

import json
import random

import pytest

from tests.evidence.test_forget import fork
from tests.models.answers import FOREIGN, says, settled
from tests.support import shifted
from tests.support.mcp_client import McpClient
from tests.support.mock_model import MockModel
from tests.support.sessions import GOOD_CALLS, Session, stamp

HOUR, DAY = 3600, 86400
TEXTS = [*GOOD_CALLS, FOREIGN]


class Life:
    """A user's days with goodcall. Each public method is one thing that can happen."""

    def __init__(self, home, model, tools, seed):
        self.tools = tools
        self.home, self.model, self.chance = home, model, random.Random(seed)
        self.sessions, self.knows = [], {}
        self.secrets = {}  # each marked word, and how many calls the model had had when it became one
        self.ordinary = []  # the word, folder and time of each turn that must be in the index
        self.is_paused, self.skipped, self.clock = False, set(), 0
        self.pauses, self.unskipped_at = [], {}  # by the daemon's clock

    def type(self):
        session, word = self._session(), self._word()
        is_secret = self.is_paused or session.cwd in self.skipped
        lag = self.chance.choice([0, 60, HOUR]) if self.is_paused else 0
        self._say(session, word, lag)
        last = json.loads(session.file.read_text("utf-8").splitlines()[-1])
        if self.chance.random() < 0.3:
            addition = self.chance.choice(["", " And add a test."])
            session.write(session.record("user", last["message"]["content"] + addition, parentUuid=last["parentUuid"]))
        if is_secret:
            self.secrets[word] = 0
            self.knows[session.id].append(word)
        elif not self._looks_paused(ts := last["timestamp"]) and ts > self.unskipped_at.get(session.cwd, ""):
            self.ordinary.append((word, session.cwd, ts))  # the others can only follow a step back of the clock

    def type_and_forget(self):
        session, word = self._session(), self._word()
        self._say(session, word)
        self.knows[session.id].append(word)
        for _ in range(self.chance.randrange(3)):
            self.chance.choice([self.fork, lambda: self._say(session, self._word())])()
        settled(self.home)
        for turn in self.home.call("turns_to_mark", session=session.id, words=word) if self._has(word) else ():
            self.home.call("forget", ids=[turn["id"]], confirm=True)
        self.secrets[word] = len(self.model.calls)

    def fork(self):
        if self.sessions:
            self.home.caught_up()
            original = self.chance.choice(self.sessions)
            self.sessions.append(copy := fork(original, new_ids=self.chance.random() < 0.5))
            self.knows[copy.id] = list(self.knows[original.id])

    def pause_or_resume(self):
        self.home.caught_up()
        if self.is_paused:
            self.home.call("resume")
            self.pauses[-1][1] = stamp(-self.clock / DAY)
        else:
            self.pauses.append([self.home.call("pause")["paused_since"], "9999"])
        self.is_paused = not self.is_paused

    def skip_or_unskip(self):
        folder = self._folder(self.chance.choice("bc"))
        self.home.caught_up()
        self.home.call("set_repo_rule", rule="unset" if folder in self.skipped else "skip", names=[folder])
        self.skipped ^= {folder}
        self.unskipped_at[folder] = stamp(-max(self.clock, 0) / DAY)  # the config file's time is not shifted
        self.ordinary = [(word, cwd, ts) for word, cwd, ts in self.ordinary if cwd != folder]

    def restart(self):
        self.home.caught_up()
        self.chance.choice([self.home.stop, self.home.kill])()
        lost = self.chance.choice([(), ("state.db",), ("state.db", "index-backup.db")])
        for name in lost:
            (self.home.state / name).unlink(missing_ok=True)
        if lost:
            # A turn of which no copy is left has only its time to tell it from one typed in a pause.
            self.ordinary = [
                (word, cwd, ts) for word, cwd, ts in self.ordinary if not self._looks_paused(ts) or self._has_copy(word)
            ]
        self.home.start(shifted.command())
        self.home.caught_up()

    def step_the_clock(self):
        self.home.caught_up()
        self.clock = self.chance.choice([0, -HOUR, HOUR, 400 * DAY])
        shifted.shift(self.home, self.clock)

    def check(self):
        settled(self.home)
        shown = self._shown_to_an_agent() + self._shown_by_tools()
        for word, calls_before in self.secrets.items():
            assert self.home.files_holding(word) == [], word
            assert word not in shown, word
            assert not any(word in json.dumps(call.body) for call in self.model.calls[calls_before:]), word
        assert [word for word, *_ in self.ordinary if not self._has(word)] == []
        return shown

    def _has(self, word):
        return any(name.startswith("state.db") for name in self.home.files_holding(word))

    def _has_copy(self, word):
        return not {self.home.sidecar.name, "index-backup.db"}.isdisjoint(self.home.files_holding(word))

    def _looks_paused(self, ts):
        return any(start <= ts <= end for start, end in self.pauses)

    def _shown_to_an_agent(self):
        requests = [("audit_style", {"all_projects": True}), ("audit_last", {})]
        requests += [(method, {"session": it.id}) for it in self.sessions for method in ("review", "session")]
        requests += [("outline_session", {"session": session.id}) for session in self.sessions]
        requests += [("recall", {"folder": self._folder(name)}) for name in "abc"]
        replies = []
        for method, params in requests:
            envelope = {"v": 1, "method": method, "params": params, "for_agent": "claude", "as_model": {"command": []}}
            with self.home.connect() as connection, connection.makefile() as lines:
                connection.sendall(json.dumps(envelope).encode() + b"\n")
                replies.append(next(line for line in lines if "event" not in json.loads(line)))
        assert not any("bad params" in reply or "no such method" in reply for reply in replies)
        return "".join(replies)

    def _shown_by_tools(self):
        self.tools.outputs.clear()
        hits = [hit for word in ("concerns", *self.secrets) for hit in self.tools.hits(word, all_projects=True)]
        for id in {hit["id"] for hit in hits}:
            self.tools.call("get_call", id=id)
        self.tools.call("promoted_rules")
        self.tools.call("write_brief", private=True)
        return "".join(self.tools.outputs)

    def _session(self):
        if not self.sessions or self.chance.random() < 0.25:
            self.sessions.append(session := Session(self.home, self._folder(self.chance.choice("abc"))))
            self.knows[session.id] = []
            return session
        return self.chance.choice(self.sessions[-3:])

    def _say(self, session, word, lag=0):
        known = self.knows[session.id]
        session.days_ago = (lag - self.clock) / DAY
        agent = f"I will go on with step {self._word()}. " + " ".join(f"Bear {it} in mind." for it in known)
        session.say(f"{self.chance.choice(TEXTS)} It concerns {word}.", agent=agent)

    def _folder(self, name):
        return str(self.home.path / "code" / name)

    def _word(self):
        return "".join(self.chance.choice("bdfgklmnprstvz") + self.chance.choice("aeiou") for _ in range(5))


def live(home, seed, steps):
    (home.path / ".claude/projects").mkdir(parents=True)
    home.setup()
    with MockModel(says()).serve(home) as model, McpClient(home) as tools:
        home.start(shifted.command())
        home.run("integrate", "claude", "--recall", "--yes", check=0)
        life = Life(home, model, tools, seed)
        weights = {
            life.type: 20,
            life.type_and_forget: 3,
            life.fork: 4,
            life.pause_or_resume: 4,
            life.skip_or_unskip: 3,
            life.restart: 2,
            life.step_the_clock: 1,
        }
        for number, step in enumerate(life.chance.choices(list(weights), list(weights.values()), k=steps), 1):
            print(number, step.__name__)
            step()
            if number % 25 == 0:
                life.check()
        shown = life.check()
        assert life.secrets and model.calls and "It concerns" in shown and "It concerns" in "".join(tools.outputs)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.stress
def test_marked_words_are_found_nowhere(home, seed):
    live(home, seed, steps=70)


@pytest.mark.soak
@pytest.mark.timeout(900)
@pytest.mark.parametrize("seed", range(3, 13))
def test_marked_words_are_found_nowhere_after_longer_lives(home, seed):
    live(home, seed, steps=150)
