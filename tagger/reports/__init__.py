"""Evaluations and models, laid out for people."""
