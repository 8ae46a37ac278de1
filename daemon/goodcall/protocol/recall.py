"""What an agent is reminded of in a project: the kept calls, and the promoted rules."""

import msgspec

from goodcall.protocol.agent_view import agent_sees
from goodcall.protocol.method import Method, Params, ReadingMethod


class ProjectParams(Params):
    folder: str


@agent_sees("rule date")
class PromotedRule(msgspec.Struct):
    rule: str
    date: str


@agent_sees("rules withheld")
class PromotedRules(msgspec.Struct):
    rules: list[PromotedRule]
    withheld: int  # said in sessions that the agent may not see


RECALL = Method("recall", ProjectParams, str)
PROMOTED_RULES = ReadingMethod("promoted_rules", ProjectParams, PromotedRules)
