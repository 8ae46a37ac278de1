"""Fits and measures the built-in style miner."""
