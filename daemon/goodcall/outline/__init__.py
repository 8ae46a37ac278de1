"""Outlines in the structured-gist format. Nothing here needs the daemon.

prose, summary, findings -> tree -> repair -> render        text -> reading -> rules -> lint
"""
