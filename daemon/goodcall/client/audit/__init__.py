"""The style audit and its rules, as the user sees and answers them."""

from goodcall.protocol.audit_report import Decision

PER_RULE: dict[Decision, str] = {
    "keep": "stage rule N in the backlog",
    "promote": "put rule N where your agents load it",
    "reject": "take rule N out of everywhere, and never propose it again",
    "skip": "do nothing with rule N this time",
}
