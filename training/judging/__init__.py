"""Measures a language model's judging on a labelled corpus, through the real daemon. See `__main__`."""
