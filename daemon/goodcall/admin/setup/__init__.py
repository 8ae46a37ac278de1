"""The steps of `goodcall setup`."""
