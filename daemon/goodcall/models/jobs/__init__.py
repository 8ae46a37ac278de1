"""Work for a language model, written once and carried either in the background or by the agent in the conversation.

A job is ordinary code in a handler:

    with model_for(app, caller) as model:  # server.jobs; None if this caller has no model
        turns = [item for item in turns if model.may_see(item)]
        drafts = model.ask_all([Question("draft", INSTRUCTIONS, prompt, Drafts, ids) for prompt, ids in chunks])
        return model.ask(Question("merge", MERGING, as_prompt(drafts), Merged, check=what_is_wrong))

In the background, `ask` waits for the model. In the conversation, it ends the handler with the request for the agent,
and the handler is run again from its start once that is answered. Answers are saved until the job ends, so a job
also goes on after a failure or a restart. It must therefore ask the same questions each time it is run (`remember`
pins whatever may change), and write nothing until it has its last answer.

A queue, whose next batch depends on what is waiting, uses `desk.Desk` directly: see `capture.judge.conversation`.
"""
