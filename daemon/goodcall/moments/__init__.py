"""A moment's life: its states, its wording, the user's decisions and its lines in both stores."""
