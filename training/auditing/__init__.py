"""Measures a language model's style audits on a labelled corpus."""
