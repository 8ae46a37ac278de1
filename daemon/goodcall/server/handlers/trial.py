"""Testing the language model with the daemon's own environment."""

from goodcall.capture.judge.trial import run_trial
from goodcall.protocol.method import Params
from goodcall.protocol.trial import MODEL_TEST, Trial
from goodcall.server.app import App
from goodcall.server.caller import Caller, CallerGoneError
from goodcall.server.handlers import handles


@handles(MODEL_TEST)
def model_test(app: App, params: Params, caller: Caller) -> Trial:
    def has_left() -> bool:
        try:
            caller.check_present()
        except CallerGoneError:
            return True
        return False

    trial = run_trial(app.model, cancelled=has_left)
    # Whatever held the queue up has evidently passed.
    app.judge.worklist.forget_failures()
    app.judge.hurry()
    return trial
