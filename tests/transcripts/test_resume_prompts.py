import pytest

from goodcall.transcripts.wrappers import typed_text


@pytest.mark.parametrize(
    "notice",
    [
        "I hit my usage limit while you were working, but it has reset now. Please continue from where you left off.",
        "The app was quit while you were working. Please continue from where you left off.",
        "My computer went to sleep while you were working. Please continue from where you left off.",
        "The previous attempt timed out. Continue where you left off.",
        "[System: the host was restarted. Please continue with your previous task. It was: sort the jars]",
        "Die App wurde beendet, während du gearbeitet hast. Bitte mach dort weiter, wo du aufgehört hast.",
        "Alcancé mi límite mientras trabajabas, pero ya se restableció. Continúa desde donde lo dejaste.",
        "作業中に使用制限に達しましたが、現在はリセットされています。中断したところから続けてください。",
        "Alcancé mi límite mientras trabajabas, pero ya se restableció. Continúa donde lo dejaste.",
        "Your claude.ai usage limit has reset. Continue the task you were working on when the limit was reached.",
        "Resume from checkpoint 4: sort the jars",
    ],
)
def test_a_tools_resume_prompt_is_no_turn(notice):
    assert typed_text(notice) is None


@pytest.mark.parametrize(
    "text",
    [
        "quota is back, carry on where you left off",
        "I changed the schema while you were working. Don't overwrite it, because it is already deployed.",
        "The app was quit while you were working. Please continue from where you left off. Skip the cache this time.",
        "The last run failed. Continue where you left off, but leave the cache out.",
    ],
)
def test_a_persons_own_request_to_go_on_is_a_turn(text):
    assert typed_text(text).text == text
