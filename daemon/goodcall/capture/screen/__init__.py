"""The built-in detector: decides, with no language model, which turns are moments of good judgment."""
