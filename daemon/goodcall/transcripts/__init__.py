"""Reading the hosts' transcripts: where they are, what the human typed, and what is new."""
