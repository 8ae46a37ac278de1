"""The language model's part in capture: it judges the turns that the screen passes on, and words their entries.

worklist -> batches -> prompt -> the model -> checks -> outcomes. `judge.Judge` drives them.
"""
