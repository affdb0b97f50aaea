"""Tagging a stream: read a block, tokenise, decode, write, on as many threads as there are."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from tagger.arrays import Flags
from tagger.errors import TaggerError
from tagger.formats import plain
from tagger.formats.batch import Batch, Tagged
from tagger.formats.registry import WRITERS, open_source
from tagger.formats.source import BLOCK_BYTES, Block, Source, blocks
from tagger.model.decoder import Decoder
from tagger.model.lookup import FREE, Constraints
from tagger.model.stored import StoredModel
from tagger.text.strings import SEPARATOR
from tagger.text.tokeniser import Tokeniser
from tagger.threads import run_in_order


@dataclass(frozen=True)
class Job:
    model: StoredModel
    tagset: str | None = None
    lexicon: Mapping[str, list[str]] | None = None
    input_format: str | None = None
    output_format: str = "slash"
    confidence: bool = False
    keep_tags: bool = False

    def decoder(self) -> Decoder:
        return self.model.decoder(self.tagset, self.lexicon)


class Output(NamedTuple):
    """One block's. After a source's last block comes one more, with no data."""

    source: int
    data: bytes | Exception | None
    characters: int = 0  # Of input.


def tag_sources(
    job: Job, sources: Iterable[Source], consume: Callable[[Output], object], jobs: int | None
) -> None:
    """The threads work across sources too, so many small files are as quick as one large one."""
    decoder = job.decoder()

    def tasks() -> Iterator[Callable[[], Output]]:
        for number, source in enumerate(sources):
            try:
                own, read = open_source(source, job.input_format, job.model.tokeniser)
                yield from (partial(work, number, block, read) for block in own)
            except (TaggerError, OSError) as error:
                yield partial(Output, number, error)
            yield partial(Output, number, None)

    def work(number: int, block: Block, read: Callable[[Block], Batch]) -> Output:
        try:
            tagged = tag_batch(decoder, read(block), job.confidence, job.keep_tags)
            return Output(number, WRITERS[job.output_format](tagged).encode(), len(block.text))
        except TaggerError as error:
            return Output(number, error)

    run_in_order(operator.call, tasks(), consume, jobs)


def tag_string(
    decoder: Decoder,
    tokeniser: Tokeniser,
    text: str,
    confidence: bool,
    consume: Callable[[Tagged], object],
    jobs: int | None,
) -> None:
    text = text.replace(SEPARATOR, " ")
    own: Iterable[Block] = [Block(text, "the text")]
    if len(text) > BLOCK_BYTES:
        pieces = (text[start : start + BLOCK_BYTES] for start in range(0, len(text), BLOCK_BYTES))
        own = blocks(pieces, "the text", partial(plain.cut_text, tokeniser=tokeniser))

    def work(block: Block) -> Tagged:
        return tag_batch(decoder, plain.read_text(block, tokeniser), confidence)

    run_in_order(work, own, consume, jobs if len(text) > BLOCK_BYTES else 1)


def tag_batch(decoder: Decoder, batch: Batch, confidence: bool, keep_tags: bool = False) -> Tagged:
    text = batch.look_up_words().terminated()
    names = decoder.columns
    fixed, given = _given_tags(decoder, batch) if keep_tags else (None, [])
    tags, guessed, shares = decoder.tag(text, batch.bounds, fixed, confidence)
    for row, pair in enumerate(given):
        # The model may never have seen the two tags together, but both must stay.
        if len(pair) > 1 and tuple(pair.values()) not in decoder.header.tags:
            assert fixed is not None
            tags[fixed.choices == row] = len(names["xpos"])
            names = {tagset: [*names[tagset], pair[tagset]] for tagset in names}
    return Tagged(batch, tags, names, decoder.tagset, guessed, shares)


def _given_tags(decoder: Decoder, batch: Batch) -> tuple[Constraints | None, list[dict[str, str]]]:
    """The input's own tags as constraints, and what each row of them says, by tag set."""
    if not batch.tags:
        cause = "--keep-tags needs input with tags: add --from slash, tsv, conllu or mrg"
        raise TaggerError(f"{batch.block.source}: {cause}")
    if "tag" in batch.tags:
        columns = {decoder.tagset: batch.tags["tag"]}
    else:
        columns = {tagset: batch.tags[tagset] for tagset in decoder.columns}
    codes = np.zeros(len(batch.words), np.int64)
    for column in columns.values():
        distinct, inverse = column.distinct()
        codes = codes * len(distinct) + inverse
    _, firsts, inverse = np.unique(codes, return_index=True, return_inverse=True)
    rows, masks, given = np.full(len(firsts), FREE), list[Flags](), []
    for code in np.argsort(firsts):
        word = int(firsts[code])
        cells = {tagset: column.item(word) for tagset, column in columns.items()}
        if pair := {tagset: name for tagset, name in cells.items() if name not in ("", "_")}:
            who = f"{batch.words.item(word)!r} has"
            try:
                own = [decoder.mask([name], who, tagset) for tagset, name in pair.items()]
            except TaggerError as error:
                raise batch.error(word, str(error)) from None
            rows[code] = len(masks)
            masks.append(own[0] & own[-1] if (own[0] & own[-1]).any() else own[0])
            given.append(pair)
    return Constraints(rows[inverse], np.array(masks)) if masks else None, given
