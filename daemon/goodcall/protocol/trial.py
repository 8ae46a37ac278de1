"""A test of the language model, made where its calls are really made."""

import msgspec

from goodcall.protocol.method import Method, Params


class Trial(msgspec.Struct):
    model: str
    seconds: float
    judged_well: bool
    summary: str | None  # its wording of the good call, if the gates let it through


MODEL_TEST = Method("model_test", Params, Trial)
