"""Some sentences of a tagged batch, as a batch that holds on to nothing else."""

from dataclasses import replace

import numpy as np

from tagger.formats import conllu
from tagger.formats.batch import Batch, Records
from tagger.formats.fields import BLANK_LINE
from tagger.formats.source import Block
from tagger.runtime.arrays import Ints, offsets, owners, ranges
from tagger.text.strings import Strings
from tagger.text.tokens import OPENS_PARAGRAPH, Column


def only(batch: Batch, sentences: Ints) -> Batch:
    """`sentences` index `bounds`, and none is empty. Any markup is left behind."""
    sizes = np.diff(batch.bounds)[sentences]
    words = ranges(batch.bounds[sentences], sizes)
    if batch.misc is None:
        chosen = _chosen(batch, sentences, words, offsets(sizes))
    else:
        chosen = conllu.read_block(Block(_lines_of(batch, sentences), batch.block.source))
    layers = {
        layer: Column(Column(names, ids[words]).tolist(), np.arange(len(words)))
        for layer, (names, ids) in batch.layers.items()
    }
    return replace(
        chosen,
        places=(batch.starts[words], batch.ends[words]),
        layers=layers,
        tagset=batch.tagset,
        guessed=batch.guessed[words],
        confidence=None if batch.confidence is None else batch.confidence[words],
    )


def _chosen(batch: Batch, sentences: Ints, words: Ints, bounds: Ints) -> Batch:
    forms, surface = (Strings.of(column[words].tolist()) for column in (batch.words, batch.surface))
    flags = None if batch.flags is None else batch.flags[words] & ~np.uint8(OPENS_PARAGRAPH)
    if records := batch.records:
        fields = [records.fields[number] for number in owners(records.bounds)[sentences]]
        records = Records(np.arange(len(sentences) + 1), fields, records.names)
    no_line = np.zeros(1, np.int64)
    block = Block("", batch.block.source, pieces=(no_line, no_line))
    return Batch.of_words(
        forms, bounds, flags=flags, token_forms=surface, block=block, records=records
    )


def _lines_of(batch: Batch, sentences: Ints) -> str:
    """Each sentence of CoNLL-U with its comments, and a blank line."""
    text = batch.block.text
    edges = [0, *(found.end() for found in BLANK_LINE.finditer(text)), len(text)]
    places = np.searchsorted(edges, batch.spans.starts[batch.bounds[sentences]], "right")
    return "".join(text[edges[n - 1] : edges[n]].strip("\r\n") + "\n\n" for n in places)
