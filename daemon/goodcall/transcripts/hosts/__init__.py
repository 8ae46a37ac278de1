"""One file for each host in the table of goodcall/hosts.py."""
