"""Replays a corpus as live turns, at their own pace, and counts the tokens that background judging would take.

The screen, the queue, the batches and the prompts are the daemon's. The clock is simulated, and the model's part is
played by the labels, with entries of a typical length.
"""

import json
import os
import tempfile
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import structlog

from goodcall import clock
from goodcall.capture.capture import Capture
from goodcall.capture.judge.intake import Intake
from goodcall.capture.judge.judge import Judge
from goodcall.capture.judge.prompt import Judgment, shown_words
from goodcall.capture.screen.pool import ScreenPool
from goodcall.capture.screen.screen import Screen
from goodcall.capture.screening import Screening
from goodcall.capture.sweep import end_quiet_sessions
from goodcall.config import LiveConfig
from goodcall.locations import locate
from goodcall.models.jobs.desk import Desk
from goodcall.models.language import gateway
from goodcall.models.language.exchange import ModelReply, ModelRequest, count_tokens
from goodcall.privacy.places import Place
from goodcall.privacy.redaction import redact_turn
from goodcall.server.recovery import open_workspace
from goodcall.store.turn_index import IndexedTurn
from goodcall.transcripts.read import read_turns
from goodcall.turn import Turn
from training.corpus import homes_of
from training.labels import Labels

_CONFIG = 'model = {backend = "openai", url = "http://127.0.0.1:1/v1", daily_calls = 9999, daily_tokens = 99999999}\n'
_TITLE = "Keep the tokens out of the cache, which can evict them"
_ENTRY = {
    "strength": 2,
    "summary": "Objected to sending a failed payment request a second time without a way to detect the repeat",
    "why_it_was_good": "A second attempt could have billed the customer again, since the provider treats each as new.",
    "user_signal": "Said that the request cannot safely be repeated.",
    "agent_context": "The agent had proposed three attempts for each payment.",
}


def live_cost(corpus: Path, people: list[str]) -> dict[str, object]:
    """Returns the figures for each 100 live turns, of these people together and of each."""
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    labels, counts = Labels(corpus), {}
    encoder = os.environ.get("HF_HOME") or str(Path.home() / ".cache/huggingface")
    with homes_of(corpus) as homes:
        for home in sorted(home for home in homes.iterdir() if home.name in people or not people):
            turns = {turn.id: turn for turn in read_turns(map(str, home.iterdir()), lambda damage: None)}
            verdicts = {id: labels.of(turn, home.name, home)["judgment"][0] for id, turn in turns.items()}
            with tempfile.TemporaryDirectory() as scratch:
                clean = {"HOME": scratch, "PATH": os.environ["PATH"], "HF_HOME": encoder}
                with patch.dict(os.environ, clean, clear=True):
                    counts[home.name] = _Replay(list(map(redact_turn, turns.values())), verdicts).run()
    each = {name: _per_hundred(count)["tokens"] for name, count in counts.items()}
    total = sum(counts.values(), Counter())
    return {"turns": total["turns"], "per_100_turns": _per_hundred(total), "tokens_by_person": each}


def _per_hundred(count: Counter[str]) -> dict[str, int]:
    return {name: round(100 * number / count["turns"]) for name, number in count.items() if name != "turns"}


class _Replay:
    def __init__(self, turns: list[Turn], verdicts: dict[str, str]) -> None:
        self._turns = sorted(turns, key=lambda turn: turn.ts)
        self._verdicts = {shown_words(turn): verdicts[turn.id] for turn in turns}
        self._now = datetime.fromisoformat(self._turns[0].ts)
        self._count: Counter[str] = Counter(tokens=0)

    def run(self) -> Counter[str]:
        locations = locate()
        locations.state_dir.mkdir(parents=True)
        (locations.state_dir / "config.toml").write_text(_CONFIG)
        with (
            patch.object(clock, "now", lambda: self._now),
            patch.object(gateway, "send", self._answer),
            Screen() as screen,
        ):
            space = open_workspace(locations, LiveConfig(locations), check=False)
            model = gateway.Gateway(locations, space.config)
            intake = Intake(space, model)
            capture = Capture(space, lambda notice: None)
            screening = Screening(space, screen, ScreenPool(use_encoder=True, on_done=lambda: None), intake)
            judge = Judge(space, model, intake, capture, Desk(space.db))

            def live_until(end: datetime) -> None:
                """Nothing happens once every session has ended and no turn waits."""
                while self._now < end and (space.sessions.quiet("9999") or intake.worklist.counts()):
                    self._now = min(self._now + timedelta(minutes=1), end)
                    for session in end_quiet_sessions(space):
                        judge.look_again(session)
                    while judge.step():
                        pass
                self._now = end

            for turn in self._turns:
                live_until(datetime.fromisoformat(turn.ts))
                self._count["turns"] += space.turns.add(
                    IndexedTurn(turn, Place(turn.cwd, turn.cwd, turn.cwd), live=True)
                )
                screening.screen_live()
            live_until(self._now + timedelta(days=1))
            space.db.close()
        return self._count

    def _answer(self, _model: object, request: ModelRequest, _patience: object) -> ModelReply:
        asked = json.loads(request.prompt)["turns"]
        judgments, dismissed = [], []
        for turn in asked:
            verdict = self._verdicts[turn["user"]]
            fields = dict.fromkeys(Judgment.__struct_fields__) | {"id": turn["id"], "verdict": verdict, "title": _TITLE}
            entry = _ENTRY | {"evidence": turn["user"][:150]} if verdict == "confirmed" else {}
            if verdict == "none":
                dismissed.append(turn["id"])
            else:
                judgments.append(fields | entry | {"category": "course-correction"})
        text = json.dumps({"judgments": judgments, "none": dismissed}, ensure_ascii=False)
        parts = {"instructions": request.system + json.dumps(request.schema), "input": request.prompt, "answers": text}
        tokens = {name: count_tokens(part) for name, part in parts.items()}
        self._count.update(tokens, tokens=sum(tokens.values()), calls=1, turns_sent=len(asked))
        return ModelReply(text)
