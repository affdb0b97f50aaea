"""Some sentences of a tagged batch, as a batch of their own that holds on to nothing else."""

from dataclasses import replace

import numpy as np

from tagger.formats import conllu
from tagger.formats.batch import Batch, Column, Records, Tagged
from tagger.formats.columns import concatenated
from tagger.formats.layout import BLANK_LINE
from tagger.formats.source import Block
from tagger.runtime.arrays import Ints, offsets, owners, ranges
from tagger.text.tokens import Tokens


def only(tagged: Tagged, sentences: Ints) -> Tagged:
    """`sentences` index `bounds`, and none is empty. Any markup is left behind."""
    batch = tagged.batch
    sizes = np.diff(batch.bounds)[sentences]
    words = ranges(batch.bounds[sentences], sizes)
    if batch.misc is None:
        chosen = _chosen(batch, sentences, words, offsets(sizes))
    else:
        chosen = conllu.read_block(Block(_lines_of(batch, sentences), batch.block.source))
    layers = {
        layer: Column(concatenated([own.values[own.choices[words]]]), np.arange(len(words)))
        for layer, own in tagged.layers.items()
    }
    return Tagged(
        replace(chosen, places=(batch.starts[words], batch.ends[words])),
        layers,
        tagged.tagset,
        tagged.guessed[words],
        None if tagged.confidence is None else tagged.confidence[words],
    )


def _chosen(batch: Batch, sentences: Ints, words: Ints, bounds: Ints) -> Batch:
    own, spans = (concatenated([strings[words]]) for strings in (batch.words, batch.spans))
    tokens, records = batch.tokens, batch.records
    if tokens:
        no_paragraphs = np.zeros(len(sentences), bool)
        tokens = Tokens(
            own, bounds, spans, tokens.joined[words], tokens.spaced[words], no_paragraphs, own
        )
    if records:
        fields = [records.fields[number] for number in owners(records.bounds)[sentences]]
        records = Records(np.arange(len(sentences) + 1), fields, records.names)
    no_line = np.zeros(1, np.int64)
    block = Block("", batch.block.source, pieces=(no_line, no_line))
    return Batch(block, own, bounds, tokens=tokens, written=spans, records=records)


def _lines_of(batch: Batch, sentences: Ints) -> str:
    """Each sentence of CoNLL-U with its comments, and a blank line."""
    text = batch.block.text
    edges = [0, *(found.end() for found in BLANK_LINE.finditer(text)), len(text)]
    places = np.searchsorted(edges, batch.words.starts[batch.bounds[sentences]], "right")
    return "".join(text[edges[n - 1] : edges[n]].strip("\r\n") + "\n\n" for n in places)
