"""What users call from Python. It checks and converts, and leaves the work to the layers below."""
