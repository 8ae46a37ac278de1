"""From an indexed turn to a moment: the screen, the judge and the sweep."""
