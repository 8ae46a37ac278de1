"""`goodcall doctor`: what is wrong on this machine, and how to mend it. It works with the daemon down."""
