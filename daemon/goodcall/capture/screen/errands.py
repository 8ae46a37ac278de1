"""Patterns for sentences that have the shape of reasoning but decide nothing about the work."""

# ruff: noqa: E501

_ENDS = r"(?= ?[,;:(—]|\.(?!\w)| (?:- |(?:because|cause|cuz|coz|bc|since|as(?= it| we| they)|otherwise|yet|just yet|now|right now|for now|today|tonight)\b))"
_PAPERWORK = r"(?:prs?|pull request|issue|ticket|branch|release|release notes|changelog|readme|version|tests?|suite|linter|lint|build|ci|(?:dev )?server|main|master|commits?|changes)"
_TALK = r"(?:summary|recap|explanation|question|details|intro|apology|apologies|plan|pleasantries)"

_IDLE_ACTS = {
    "not_an_order": r"know|think|understand|follow(?=,| because| you)|see|get|care|mind|remember|recall|forget|have|seen|heard|been|had|knew|thought|tried|me",
    "reassurance": r"worry\w*|panic\w*|apologi[sz]\w+|stress|sweat|fret|hesitate|feel|rush|hurry|thank|overthink\w*|(?:\w+ ){1,4}yourself|take (?:it|this|that) (?:personally|badly|the wrong)|be (?:so |too )?(?:sorry|afraid|shy|alarmed|surprised|worried|discouraged|nervous|scared|formal|polite)|spend (?:too )?(?:long|much time|ages)",
    "conversation": rf"(?:explain|reply|answer|respond|wait|ask|stop|continue|summari[sz]e|recap)(?:ing)?(?: (?:it|this|that))?{_ENDS}|\w+ (?:for |to )?me|go (?:any )?further|(?:ping|tell|bug) (?:the (?:channel|team)|him|her|anyone)|(?:write|say|talk|reply) (?:in )?so much|(?:the|this|that|an?) {_TALK}{_ENDS}",
    "chore": rf"(?:commit|push|merge|rebase|squash|amend|tag|bump|update|release|publish|deploy|open|close|create|start|restart|re-?run|run|rebuild)(?:\w?ing)?(?: (?:it|this|that|them|anything)| (?:to |the |an? |my |this |that )?{_PAPERWORK})?(?: again)?{_ENDS}|the {_PAPERWORK}{_ENDS}",
}  # fmt: skip
_IDLE_REASONS = {
    "a_person": r"(?:he|she|it's mine)|i\b(?!(?:'ve| have)? (?:seen|saw|measured|profiled|benchmarked|tested|tried|found|noticed|hit|been bitten|think|believe|suspect|know|(?:don't |do not )?(?:want|need) (?:it|th\w+|users?|people|every\w*)\b))",
    "own_day": r"my (?:battery|laptop|wifi|train|flight|meeting|shift|day)|(?:you|we)(?:'re| are) (?:done|out of time)|it(?:'s| is) (?:getting )?(?:late|lunch\w*|(?:mon|tues|wednes|thurs|fri|satur|sun)day)",
    "taste": r"(?:[\w']+ ){0,3}?(?:looks?|feels?|sounds?|reads?|is|are|it's|that's|they're) (?:(?:a bit|a little|kind of|kinda|so|too|really|much|way|just) )?(?:ugly|weird|odd|bad|nice|nicer|better|cleaner|prettier|dated|boring|silly|cramped|annoying|tacky|bright|dull|bland)(?: to me)?(?=[,;.!\n]|$)",
}  # fmt: skip

IDLE_ACT = rf"(?:(?:ever|just|even|really|quite|bother|with) ){{0,2}}(?:{'|'.join(_IDLE_ACTS.values())})\b"
"""What follows "don't" or "skip" in a chore, a reassurance or a remark on the conversation."""

IDLE_REASON = rf"(?:{'|'.join(_IDLE_REASONS.values())})\b"
"""A reason that is only a matter of taste, or about somebody's day."""

ERRAND = (
    r"\b(?:commit|push|merge|deploy|start|run|do|fix|change|edit)(?: (?:it|this|that|them|anything))? (?:just )?yet\b"
    r"|\b(?:fix|change|edit|do|touch) anything\b|(?:'s|is|'re|are) (?:already )?(?:done|fine|ok)\b"
)
"""Words that make an errand of the frame that holds them."""
