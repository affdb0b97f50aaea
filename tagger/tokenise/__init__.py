"""Tokenisation and sentence segmentation: running text to sentences, tokens and words."""
