"""The language model's part in capture: it judges the turns that the screen passes on, and words their entries.

worklist -> batches -> prompt -> the model -> settling (checks, effects). `judge` drives them in the background, and
`conversation` for the agent that the user is talking to.
"""
