"""Making models: from tagged text, from raw text, or from a model and raw text."""
