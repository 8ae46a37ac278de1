"""The mark on goodcall's own requests to a model and on their answers, which may land in an agent's transcript."""

import re

# A request's name is in every part of it, and in the command or tool call that answers it.
_MARKED = re.compile(r"goodcall-job-[0-9a-f]{8}|goodcall relay [\w-]{1,30} --as-model")
_OLD_JUDGE_PROMPT = '"turns": [\n  {\n   "id": "1",\n   "anonymize":'


def request_name(digest: str) -> str:
    """Returns the name of a request, given at least ten hex digits."""
    return f"goodcall-job-{digest[:10]}"


def is_job_traffic(text: str) -> bool:
    """Tells whether a message, a command or a tool's input belongs to one of goodcall's model jobs."""
    return ("goodcall" in text and _MARKED.search(text) is not None) or _OLD_JUDGE_PROMPT in text[:100]
