"""Messages that an app or a wrapper sends in the user's name, to make an interrupted agent go on."""

import re

_HANDOVER = re.compile(
    r"Resume (?:from (?:the )?(?:checkpoint|handoff|summary|previous session)|session|context)[^\n:]{0,40}:"
)
_SENTENCE_END = re.compile(r"(?<=[.。।])")
# Claude Desktop sends its notice in the language of its interface.
_CAUSE = re.compile(
    r"(?i)while you were working|(?:previous|last) (?:attempt|session|turn|run|response)|was (?:restarted|interrupted)"
    r"|(?:server|session) restarted|limit has (?:been )?reset"
    r"|während du|pendant que (?:vous|tu)|mientras (?:estabas )?trabaj|enquanto (?:você )?(?:estava )?trabalh"
    r"|mentre (?:stavi )?lavor|saat (?:anda|kamu)|作業中|작업|工作(?:时|時|期间|期間)|काम कर रहे"
)
_GO_ON = re.compile(
    r"(?i)(?:continue|resume|pick up)\b.{0,30}(?:where you (?:left off|stopped)|your previous task)\.|\bwo du\b"
    r"|continue the task you were working on|\bcontinúa donde\b"
    r"|\boù (?:vous|tu)\b|\b(?:desde|de|da) (?:d?onde|dove)\b|\blanjutkan\b|続[けき]|再開|계속|이어서|继续|繼續|जारी"
)
_LONGEST = 300


def is_resume_prompt(text: str) -> bool:
    """A notice is finished sentences that give the cause and ask to go on, and no more.

    People ask for the same in looser words, or add something of their own, and that is a turn.
    """
    if _HANDOVER.match(text) or (text.startswith("[System") and text.endswith("]") and _GO_ON.search(text)):
        return True
    if len(text) > _LONGEST or text[0].islower() or not _CAUSE.search(text):
        return False
    *sentences, unfinished = _SENTENCE_END.split(text)
    return not unfinished and len(sentences) in (2, 3) and bool(_GO_ON.search(sentences[-1]))
