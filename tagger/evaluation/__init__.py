"""Scoring a tagger on held-out text."""
