"""Sizes past which input is refused. Each is far above what real text needs."""

TOKEN_CHARACTERS = 100_000
LINE_CHARACTERS = 10_000_000  # A line or sentence of a format that cannot be cut inside it.
TAGS = 16_000  # Czech, among the richest, has about 3,000 combinations of tags and features.
DEPTH = 1_000  # Of brackets or elements.
JSON_DEPTH = 100
ENTITY_CHARACTERS = 1_000_000  # What XML entities may expand to, beyond the size of the file.
NESTED_ENTITIES = 100  # Declarations that refer to other entities.
N_BEST = 1_000
MODEL_BYTES = 2_000_000_000
INDUCED_STATES = 500
DICTIONARY_ROWS = 20_000_000  # Swahili's, the largest ready-made one, has 4.9 million.
DICTIONARY_COLUMNS = 100
FORM_CHARACTERS = 1_000  # A dictionary's form or lemma.
