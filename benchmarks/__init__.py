"""Measures goodcall's speed and footprint: python -m benchmarks --help"""
