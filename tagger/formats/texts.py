"""Many short texts as one batch, so that each costs no more than its words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tagger.formats.batch import Batch, Records
from tagger.formats.plain import read_text
from tagger.formats.source import Block
from tagger.runtime.arrays import offsets, owners
from tagger.text.strings import SEPARATOR
from tagger.text.tokens import Tokeniser

BETWEEN = "\n\n"  # No sentence runs across it.


def read_texts(
    texts: Sequence[str],
    tokeniser: Tokeniser,
    source: str = "the texts",
    lines: Sequence[int] | None = None,
) -> Batch:
    """`source` and each text's line in it are for messages."""
    starts = offsets(np.fromiter(map(len, texts), np.int64, len(texts)) + len(BETWEEN))
    pieces = (starts[:-1], np.array(lines or [0] * len(texts)))
    block = Block(BETWEEN.join(texts).replace(SEPARATOR, " "), source, pieces=pieces)
    batch = read_text(block, tokeniser)
    first_words = np.searchsorted(batch.spans.starts, starts)
    before = starts[owners(first_words)]
    return replace(
        batch,
        places=(batch.spans.starts - before, batch.spans.ends - before),
        records=Records(np.searchsorted(batch.bounds, first_words)),
    )
