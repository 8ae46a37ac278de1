"""Search by meaning and by words, over entries, suggestions and indexed turns."""
