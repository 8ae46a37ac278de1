"""goodcall captures moments of good judgment from coding-agent transcripts."""

__version__ = "1.1.0"
