"""The parts of the gist command."""
