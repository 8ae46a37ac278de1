"""Terminal sessions, logs, stack traces, diffs and code that were pasted with no fence around them."""

import re
from collections.abc import Iterator

from goodcall.transcripts.pastes.lines import Line, Paragraph, is_personal, is_sentence, is_wordy
from goodcall.turn import Span

_PROMPT = r"[\w.-]{1,30}@[\w.-]{1,40}(?::[~/]\S{0,200} ?[$#]| \S{1,80} [%$]) "
_SURELY = re.compile(
    rf"[❯➜⏺●⎿✔✓✗✘✖⚠ℹ\u2500-\u259f]|\$ \S|{_PROMPT}|PS [A-Z]:\\|\S{{1,80}} on [\ue0a0 ]\s*+\S{{1,100}} (?:\[|via )"
    r"|[\[(]?(?:time=)?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d|\[?\d\d:\d\d:\d\d|[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d"
    r"|\[?(?:DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|TRACE)\]?[ :]|npm (?:ERR|warn|error)"
    r"|Traceback\b|File \"[^\"]{1,300}\", line \d|at [^\s(]{1,200}+ ?(?:\[as \w{1,40}\] )?\(|at \S{1,300}:\d+"
    r"|={3,}+ |goroutine \d+ \[|(?:--- (?:FAIL|PASS|SKIP)|FAIL(?:ED)?|PASS(?:ED)?)(?:[\s:]|$)|exit (?:status|code) \d"
    r"|diff --git |index [0-9a-f]{7,}+\.\.|@@ -\d|(?:\+\+\+|---) [ab/]|commit [0-9a-f]{40}"
    r"|[\w./\\-]{1,300}+\(\d+,\d+\): |[\w./\\-]{1,300}+:\d+:\d+:? |[\[{]\s*+\"[^\"]{1,80}\" ?:|\"[^\"]{1,80}\" ?: "
    r"|[\[\]{}()]++[,;]?$|\d{1,5} ?[|│] |\|.{1,400}\|$"
    r"|[0-9a-f]{8,20}  \d{4}-\d\d-\d\d\b|(?:You said|The agent [a-z ]{4,8}) \(private\)$"  # our log and show
)
_LIKELY = re.compile(
    r"(?i:(?:uncaught |unhandled )?(?:error|warning|fatal|panic|hint|remote|usage|caused by))(?:\[\w{1,20}\])?: "
    r"|[\w.]{1,80}(?:Error|Exception)\b[:( ]|\[(?!Image|Pasted)[\w:./ -]{1,40}\](?: |$)|[\w./\\-]{1,300}+:\d+: "
    r"|(?:def|class|func|function|const|let|var|import|from|return|if|for)\b.{0,200}(?:[{;]|\):)$"
    r"|(?:GET|POST|PUT|DELETE|PATCH) (?:/|http)|</?[a-zA-Z][^<>]{0,200}>"
)
_LAYOUT = re.compile(r"[\u2500-\u259f\x1b]|\S {5,}+\S|\S\t++\S|\S {6}\s*+$|(?:\b\w{1,40}=\S{1,200}+ ){3}")
_HANDOVER = re.compile(rf"[:?.] ?(?=\S)|\s(?={_PROMPT}|{{\"\w)")
_SENTENCE_END = re.compile(r"[.?!:](?:\s++|$)|(?<=\S) {6}\s*+$")
_REQUEST = re.compile(
    r"(?i)(?<=[.\d\])] )(?:investigate|analy[sz]e|fix|can you|could you|why|what|how|i think|i want|don't|let's)\b"
)
_LIST_ITEM = re.compile(r"\s*+(?:[-*•]|\w{1,2}[.)]) ")
_LOOKED_AT = 500


def program_output(paragraphs: list[Paragraph]) -> Iterator[Span]:
    firsts = [_first_output(paragraph, alone=len(paragraphs) == len(paragraph) == 1) for paragraph in paragraphs]
    last = max((number for number, first in enumerate(firsts) if first), default=-1)
    inside = False
    for number, (paragraph, first) in enumerate(zip(paragraphs, firsts, strict=True)):
        if inside and not _is_remark(paragraph[0].text, between_output=number <= last):
            first = (0, paragraph[0].start)
        inside = False
        for line in paragraph[first[0] :] if first else ():
            inside = bool(first and line.start <= first[1]) or not _is_aside(line, line is paragraph[-1])
            if first and inside:
                is_last = line is paragraphs[-1][-1]
                yield max(line.start, first[1]), line.start + _before_request(line.text) if is_last else line.end


def _first_output(paragraph: Paragraph, alone: bool) -> tuple[int, int] | None:
    """The index of the line where output begins, and its offset."""
    indented = all(line.text.startswith(("  ", "\t")) and not _LIST_ITEM.match(line.text) for line in paragraph)
    if indented and not alone and not (len(paragraph) == 1 and is_personal(paragraph[0].text.strip())):
        return 0, paragraph[0].start
    for index, line in enumerate(paragraph):
        if (start := _output_after_words(line.text, alone)) is not None:
            return index, line.start + start
        if _is_output(line.text, alone) or _repeats(paragraph[index : index + 4]):
            if (start := _after_opening_sentences(line.text)) == len(line.text):
                continue
            if start:
                return index, line.start + start
            while index and _belongs_before(paragraph[index - 1].text):
                index -= 1
            return index, paragraph[index].start
    return None


def _belongs_before(text: str) -> bool:
    """Whether the line above some output is part of it."""
    if text[0].isspace():
        return not _LIST_ITEM.match(text)
    return not (is_wordy(text) or text.rstrip().endswith(":") or _after_opening_sentences(text))


def _is_output(text: str, alone: bool = False) -> bool:
    """A turn of one line may well open like a log and go on in the user's words, so it needs more to count."""
    bare = text.strip()[:_LOOKED_AT]
    if _SURELY.match(bare):
        return not (alone and (is_personal(bare) or is_sentence(bare)))
    if alone:
        return False
    return bool(_LIKELY.match(bare) or _LAYOUT.search(text[:_LOOKED_AT])) and not (
        is_personal(text) and is_sentence(text) and not text.endswith("      ")
    )


def _output_after_words(text: str, alone: bool) -> int | None:
    """Where output starts in a line such as `it still fails: TypeError: …`."""
    if _SURELY.match(text.lstrip()[:_LOOKED_AT]) or _LIKELY.match(text[:_LOOKED_AT]) or text[:1].isspace():
        return None
    for handover in _HANDOVER.finditer(text, 0, _LOOKED_AT):
        rest = text[handover.end() : handover.end() + _LOOKED_AT]
        looks_like_output = _SURELY.match(rest) or (handover[0][0] == ":" and _LIKELY.match(rest))
        if looks_like_output and len(rest) > 12 and is_wordy(words := text[: handover.start()]) and " " in words:
            return None if alone and (is_personal(rest) or " because " in rest) else handover.end()
    return None


def _after_opening_sentences(text: str) -> int:
    """The length of the sentences that the user typed before pasting on the same line."""
    if not text[0].isalpha() or _SURELY.match(text[:_LOOKED_AT]) or _LIKELY.match(text[:_LOOKED_AT]):
        return 0
    position = 0
    for stop in _SENTENCE_END.finditer(text, 0, 4 * _LOOKED_AT):
        sentence = text[position : stop.start()]
        if not (is_wordy(sentence) and (position or is_sentence(sentence))) or _is_output(sentence):
            break
        position = stop.end()
        if stop[0].startswith(":"):
            break
    return position


def _before_request(text: str) -> int:
    """Where output ends on a turn's last line, which may go on with `Find the cause and fix it.`"""
    request = _REQUEST.search(text, max(len(text) - _LOOKED_AT, 0))
    return request.start() if request and is_wordy(rest := text[request.start() :]) and is_sentence(rest) else len(text)


def _repeats(lines: list[Line]) -> bool:
    """Four lines that open alike, and are neither sentences nor a list."""
    if len(lines) < 4 or len({line.text[:10] for line in lines}) > 1:
        return False
    return not is_sentence(lines[0].text) and not _LIST_ITEM.match(lines[0].text)


def _is_remark(text: str, between_output: bool) -> bool:
    """Whether a paragraph after output opens in the user's words."""
    if text[0].isspace() or text[0] == "+" or _is_output(text) or not is_wordy(text):
        return False
    if not between_output or is_personal(text):
        return True
    return is_sentence(text) and (text[0].islower() or text.rstrip().endswith(":") or " because " in text)


def _is_aside(line: Line, is_last: bool) -> bool:
    """Whether the user typed a line with no blank one between it and the output."""
    text = line.text
    if not text[0].isalpha() or _is_output(text):
        return False
    if is_personal(text):
        return is_last or is_sentence(text)
    return is_last and is_sentence(text) and is_wordy(text) and (": " not in text or " because " in text)
