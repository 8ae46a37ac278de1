"""The shareable "Your Working Style" card."""
