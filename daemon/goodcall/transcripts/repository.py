"""The branch, commits and pull requests that a session left."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from goodcall.transcripts.activity import Activity, PullRequest, ToolCall
from goodcall.transcripts.shell import commands, option, split_heredocs
from goodcall.turn import Turn

_COMMITTED = re.compile(r"(?:\[([^\s\[\]]{1,200})(?: \(root-commit\))?|\] \S{0,200}) ([0-9a-f]{7,12})\] (.{1,300})")
_FILES_CHANGED = re.compile(r"\d files? changed")
_NOT_COMMITTED = re.compile(
    r"nothing (?:added )?to commit|no changes added to commit|^fatal: |hook.{0,20} failed", re.M
)
_NOT_PUSHED = re.compile(r"\[rejected\]|failed to push|^fatal: ", re.MULTILINE)
_SWITCHED = re.compile(r"Switched to (?:a new )?branch '([^'\n]{1,200})'|^On branch (\S{1,200})$", re.MULTILINE)
_COMMITS_BACK = re.compile(r"HEAD(?:\^|~([1-9]\d?)?)")
# git shows a message's first paragraph as one line, so trailers with no blank line before them are part of it.
_TRAILERS = re.compile(r"(?i)(?:^co-authored-by:| (?:[a-z-]{1,20}-by:|change-id:|(?:🤖 )?generated with \[)).*")
_CUT = re.compile(r" ?(?:\[…\]|(?:…|\.\.\. ?)\[?\d{1,9} \w{1,12} truncated)")
_PULL_REQUEST_ENDINGS = {"merge": "merged", "close": "closed"}


@dataclass
class Commit:
    at: int  # its place in the session
    first_line: str  # as the transcript shows it
    hash: str = ""
    paths: tuple[str, ...] = ()  # those named to `git add`
    pushed: bool = False
    earlier: tuple[int, ...] = ()  # the places of the commits that it amends
    branch: str = ""

    @property
    def subject(self) -> str:
        """The first line without trailers, and only as far as the last whole word before a cut."""
        start, *cut = _CUT.split(_TRAILERS.sub("", self.first_line), maxsplit=1)
        return f"{start.rsplit(' ', 1)[0].rstrip()}…" if cut or not start else start.strip()


@dataclass
class PullRequestState:
    title: str = ""
    status: str = ""


class Repository:
    def __init__(self, items: Sequence[Activity]) -> None:
        self.branch = ""
        self.commits: list[Commit] = []
        self.requests: dict[str, PullRequestState] = {}  # by address, or by number where none is known
        self.unsettled = ""  # the subject of a last commit whose result the transcript does not show
        self._staged: list[str] = []
        self._opening: PullRequestState | None = None
        recorded = None
        for at, item in enumerate(items):
            if isinstance(item, Turn) and item.branch != recorded:  # some hosts repeat the first branch for ever
                recorded = item.branch
                self.branch = item.branch if item.branch and item.branch != "HEAD" else self.branch
            elif isinstance(item, PullRequest):
                self.requests.setdefault(item.url, self._opening or PullRequestState())
                self._opening = None
            elif isinstance(item, ToolCall):
                self._take(item, at)

    def _take(self, call: ToolCall, at: int) -> None:
        ran = list(commands(call))
        git = [words[1:] for words in ran if words[0] == "git" and words[1:]]
        if any(words[0] in ("checkout", "switch", "status") for words in git):
            for switched in _SWITCHED.finditer(call.output):
                self.branch = switched[1] or switched[2]
        self._staged += (word for words in git if words[0] == "add" for word in words[1:] if _is_file(word))
        for words in git if call.ok else ():
            if words[0] == "reset" and (back := _COMMITS_BACK.fullmatch(words[-1])):
                del self.commits[-int(back[1] or 1) :]
        if committing := [words for words in git if words[0] == "commit" and "--dry-run" not in words]:
            self._commit(call, committing, at)
        if call.ok and any(words[0] == "push" for words in git) and not _NOT_PUSHED.search(call.output):
            for commit in self.commits:
                commit.pushed = True
        for words in ran:
            if words[:2] in (["gh", "pr"], ["glab", "mr"]) and words[2:] and call.ok is not False:
                self._pull_request(words[2], words[3:], finished=bool(call.ok))

    def _commit(self, call: ToolCall, committing: list[list[str]], at: int) -> None:
        subjects = list(_subjects(call, committing))
        lines = reversed(_COMMITTED.findall(call.output))
        shown = list({line[1]: line for line in lines}.values())[::-1]  # an output can name one commit twice
        made = [Commit(at, _as_written(line.strip(), subjects), short_hash) for _, short_hash, line in shown]
        succeeded = call.ok or _FILES_CHANGED.search(call.output)
        if not made and succeeded and not _NOT_COMMITTED.search(call.output):
            made = [Commit(at, subject) for subject in subjects]
        # An amend on another branch, or of a commit from before the session, leaves the last one as it is.
        amends = any("--amend" in words for words in committing)
        branch = next((branch for branch, _, _ in reversed(shown) if branch), self.branch)
        last = self.commits[-1] if self.commits and self.commits[-1].branch in ("", branch) else None
        if not made and succeeded and amends and last and not _NOT_COMMITTED.search(call.output):
            made = [Commit(at, last.first_line)]  # a quiet amend: only the hash has changed, and is not shown
        self.unsettled = "".join(subjects[-1:]) if not made and call.ok is None else ""
        if not made:
            return
        self.branch = branch
        for commit in made:
            commit.branch = branch if any(name for name, _, _ in shown) else ""
        # A hook can refuse a commit unseen, behind a pipe. The same subject again is then its second try.
        if last and (amends or (not last.hash and last.subject == made[0].subject)):
            made[0].earlier = (*last.earlier, last.at)
            self._staged += self.commits.pop().paths
        made[0].paths, self._staged = tuple(self._staged), []
        self.commits += made

    def _pull_request(self, action: str, arguments: list[str], *, finished: bool) -> None:
        if action == "create":
            status = "opened as draft" if "--draft" in arguments else "opened"
            self._opening = PullRequestState(title=option(arguments, "--title", "-t").partition("\n")[0], status=status)
        elif finished and action in ("edit", "update", *_PULL_REQUEST_ENDINGS):
            named = arguments[0].rpartition("/")[2] if arguments and arguments[0][:1] != "-" else None
            known = [key for key in self.requests if named in (None, key.rpartition("/")[2])]
            if key := known[-1] if known else named if named and named.isdigit() else None:
                request = self.requests.setdefault(key, PullRequestState())
                if action in _PULL_REQUEST_ENDINGS:
                    request.status = "set to auto-merge" if "--auto" in arguments else _PULL_REQUEST_ENDINGS[action]
                else:
                    request.title = option(arguments, "--title", "-t").partition("\n")[0] or request.title


def _as_written(shown: str, subjects: list[str]) -> str:
    """The subject in the command that git's line stands for, unless the transcript has cut that one shorter."""
    written = max(subjects, key=lambda subject: _shared_start(subject, shown), default="")
    legible, (start, *cut) = _CUT.split(shown)[0], _CUT.split(written)
    return written if written and start.startswith(legible if cut else legible[:12]) else shown


def _shared_start(one: str, other: str) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, one, other)))


def _is_file(word: str) -> bool:
    return bool(re.fullmatch(r"\w[\w./@+-]{0,300}\.[a-z]\w{0,7}", word))


def _subjects(call: ToolCall, committing: list[list[str]]) -> Iterator[str]:
    documents = (body for opening, body in split_heredocs(call.command)[1] if "commit" in opening)
    for words in committing:
        message = option(words, "-m", "-am", "-qm", "-sm", "--message")
        if not message or message.startswith("$("):
            message = "\n".join(next(documents, []))
        if subject := message.strip().removeprefix("$'").partition("\n")[0].partition("\\n")[0]:
            yield subject
