"""None of these turns is among the training examples."""

import shutil
import subprocess
import sys
import time

import numpy as np
import pytest

from goodcall.capture.screen.model import WEIGHTS
from goodcall.capture.screen.screen import Screen
from goodcall.models.child import Child, ChildError
from goodcall.turn import AgentMove, Turn

REASONED = {
    "don't retry there, the call isn't idempotent so we'd charge twice": "course-correction",
    "keep the parser pure and inject the clock, then we can replay old logs in tests": "proactive-design",
    "won't that skip the last page when the count is an exact multiple of 50?": "bug-catch",
    "leave the migration out, nobody has data in the old format yet": "scope-discipline",
    "the bank only posts settlements on weekdays, so Monday's file holds three days": "domain-insight",
    "don't retry there, the Stripe call isn't idempotent so we'd charge twice": "course-correction",
    "Don’t use SQLite here, because the workers run on different machines.": "course-correction",
    "No, do not touch src/billing.py because finance audits every change to it": "course-correction",
    "thanks, but please don't store meeting notes in localStorage because it survives logout": "course-correction",
    "I don't want a global here because tests run in parallel": "course-correction",
    "yeah don't log that, because PII": "course-correction",
    "don't inline it, because it's recursive": "course-correction",
    "Looks close.\nDon't compress the thumbnails. Because they are jpegs already": "course-correction",
    "Since the feed is unordered, don't stop at the first old item": "course-correction",
    "use a monotonic clock instead of wall time, because NTP can step it backwards": "course-correction",
    "don't use that library because I've seen it corrupt files on NFS": "course-correction",
}
NOT_MOMENTS = [
    "no",
    "No.",
    "no no, it's fine",
    "yes please go ahead with that",
    "lgtm, ship it",
    "don't worry, because I already have a copy of it",
    "don't worry about the warning, it's harmless",
    "No need to apologise, it was my typo",
    "no problem, that's fine because we have time",
    "never mind, it is working again",
    "I don't know, because I haven't looked at it",
    "don't wait for me because I'm heading out",
    "don't merge yet because I want to read it",
    "don't forget to push, because Sam needs the branch",
    "skip that one, it's done already",
    "commit this and open a pull request",
    "run the tests again because I changed a file",
    "bump the version and update the changelog, then push",
    "it still fails with the same error",
    "can you explain what this function does?",
    "make the heading bold and the footer grey",
    "let's go with the first option, thanks",
    "/review the last commit please",
]
FOREIGN = [
    "そこでリトライしないでください。その呼び出しは冪等ではないので二重に課金されます",
    "retry は PaymentClient に入れないで。idempotent じゃないから二重課金になる",
    "不要在那里重试，因为这个调用不是幂等的，会重复扣款",
    "거기서 재시도하지 마세요. 호출이 멱등하지 않아서 두 번 청구됩니다",
    "не повторяй запрос, он не идемпотентный и мы спишем деньги дважды",
    "Bitte dort kein Retry, weil der Call nicht idempotent ist und wir sonst doppelt abbuchen",
    "no reintentes ahí, porque la llamada no es idempotente y cobraríamos dos veces",
    "ne réessaie pas ici, l'appel n'est pas idempotent et on facturerait deux fois",
    "não tente de novo aí, porque a chamada não é idempotente e cobraríamos duas vezes",
    "non riprovare lì, perché la chiamata non è idempotente",
    "doe daar geen retry, omdat de call niet idempotent is",
    "nie ponawiaj tego wywołania, bo klient zapłaci dwa razy",
    "jangan coba ulang di situ, karena panggilan itu tidak idempoten",
]


def turn(text, **fields):
    return Turn(id="t", host="codex", session="s", file="/t.jsonl", line=1, ts="2026-03-01", text=text, **fields)


def verdicts(screen, texts):
    return {text: found.verdict for text, found in zip(texts, screen.assess([*map(turn, texts)]), strict=True)}


@pytest.mark.parametrize("agent", [AgentMove(), AgentMove("I'll add a retry around the call. OK?", ("Edit pay.py",))])
def test_plain_reasoning_is_captured_in_its_category(screen, agent):
    found = dict(zip(REASONED, screen.assess([turn(text, agent=agent) for text in REASONED]), strict=True))
    assert {text: (each.verdict, each.category, each.worth_asking) for text, each in found.items()} == {
        text: ("capture", category, True) for text, category in REASONED.items()
    }


def test_reassurances_approvals_and_chores_are_never_captured(screen):
    found = verdicts(screen, NOT_MOMENTS)
    assert [text for text in found if found[text] not in ("none", "review")] == []
    assert list(found.values()).count("review") <= len(found) / 4


def test_reasoning_that_fits_no_frame_is_still_surfaced(screen):
    texts = [
        "hmm but if two workers pick up the same job, wouldn't they both send the email? nothing marks it as taken",
        "I think we should keep the ids opaque instead, otherwise clients will start parsing them and we're stuck",
    ]
    # The lexical model finds the second only once the agent has agreed with it.
    reply = "" if screen.mode == "encoder" else "Good point."
    assert {found.verdict for found in screen.assess([turn(texts[0]), turn(texts[1], reply=reply)])} <= {
        "capture",
        "review",
    }


def test_other_languages_are_unsupported_and_left_to_a_model(screen):
    found = screen.assess([*map(turn, FOREIGN)])
    assert [(each.verdict, each.worth_asking) for each in found] == [("unsupported", True)] * len(FOREIGN)
    assert not screen.assess([turn("はい")])[0].worth_asking


def test_english_with_some_foreign_words_is_judged(screen):
    texts = [
        "don't hardcode 保存 on the button, because the label comes from the locale file",
        'don\'t translate "die Datei ist nicht mehr da" literally, because it reads as blame',
        "don't strip the accents from café or São Paulo, because the search is exact",
    ]
    assert set(verdicts(screen, texts).values()) == {"capture"}


def test_pasted_words_count_for_nothing(screen):
    paste = "don't retry there, because the call isn't idempotent"
    turns = [turn(text, pastes=((0, len(paste)),)) for text in (paste, f"{paste}\nplease take a look at this")]
    assert [found.verdict for found in screen.assess(turns)] == ["none", "none"]


def test_a_reply_never_lowers_a_score_and_a_concession_raises_it(screen):
    texts = ["should the cache live next to the parser instead?", *NOT_MOMENTS[3:]]

    def scores(reply):
        return np.array([each.score for each in screen.assess([turn(text, reply=reply) for text in texts])])

    alone = scores("")
    for reply in ("Done.", "I'll commit and push now.", "No, that is wrong.", "語" * 500):
        assert (scores(reply) >= alone).all()
    assert scores("You're right, good catch.")[0] > alone[0]


def test_a_conceded_objection_is_offered_though_it_gives_no_reason(screen):
    (found,) = screen.assess([turn("don't use a regex there", reply="Good catch, I'll leave that alone.")])
    assert (found.verdict, found.worth_asking) == ("review", True)


def test_a_result_does_not_depend_on_its_batch(screen):
    turns = [turn(text) for text in (*REASONED, *FOREIGN, *NOT_MOMENTS, *REASONED)]
    assert screen.assess(turns) == [screen.assess([each])[0] for each in turns]


@pytest.mark.parametrize(
    "unit", ["a", "don't ", "a, ", "a.b ", "`", "\n x", "語", "x\ud800 ", "? ", "keep it . ", "\0 y"]
)
def test_a_huge_odd_turn_takes_bounded_work(screen, unit):
    screen.assess([turn("warm the process up first")])
    text = "we think that it is " + unit * (1_000_000 // len(unit))
    started = time.monotonic()
    assert screen.assess([turn(text, agent=AgentMove(text))])[0].verdict != "capture"
    assert time.monotonic() - started < 3


def test_a_broken_encoder_falls_back_to_the_lexical_model(cache_files):
    text = next(iter(REASONED))
    with Screen() as screen:
        assert screen.mode == "lexical"
        for path in cache_files.values():
            path.write_text("not a model")
        assert screen.mode == "encoder"
        assert verdicts(screen, [text]) == {text: "capture"}
        assert screen.mode == "lexical"


def test_a_turn_that_only_the_encoder_fails_on_does_not_turn_it_off(real_encoder, monkeypatch):
    def call(child, request, real=Child.call):
        if request.use_encoder and "Stripe" in repr(request):
            raise ChildError("it died")
        return real(child, request)

    monkeypatch.setattr(Child, "call", call)
    with Screen() as screen:
        assert set(verdicts(screen, list(REASONED)).values()) == {"capture"}
        assert screen.mode == "encoder"


def test_an_encoder_fetched_later_is_used(real_encoder, cache_files):
    turns = [turn("should the cache live next to the parser instead?")]
    with Screen() as screen:
        before = screen.assess(turns)
        for name, path in cache_files.items():
            shutil.copy(real_encoder / name, path)
        assert screen.assess(turns) != before
        assert screen.mode == "encoder"


def test_the_calling_process_loads_nothing_heavy():
    code = """
import sys
from goodcall.capture.screen.screen import Screen
from goodcall.turn import Turn
with Screen() as screen:
    screen.assess([Turn(id="", host="", session="", file="", line=1, ts="", text="why not reuse the old parser?")])
print(*sorted({"numpy", "onnxruntime", "tokenizers", "huggingface_hub"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.parametrize("name", ["lexical", "encoder"])
def test_shipped_weights_are_small_and_hold_only_short_plain_phrases(name):
    path = WEIGHTS / f"{name}.npz"
    assert path.stat().st_size < 1_000_000
    with np.load(path, allow_pickle=False) as arrays:
        grams = [str(each)[5:].split() for each in arrays["names"] if each.startswith("gram:")]
    assert max(map(len, grams)) == 2
    assert {"claude", "codex", "github"}.isdisjoint(word for gram in grams for word in gram)
