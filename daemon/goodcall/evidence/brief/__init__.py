"""The brief: which calls go in it, and how each is told, with a model or without."""
