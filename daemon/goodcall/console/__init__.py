"""Printing to a terminal, and asking at one."""
