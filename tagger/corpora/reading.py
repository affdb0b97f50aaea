"""Sentences from whatever a user calls a corpus: a file, a folder or a name."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from tagger.corpora import named
from tagger.corpora.folders import files_in
from tagger.errors import InputError, TaggerError
from tagger.formats.batch import Batch
from tagger.formats.fields import rewritten
from tagger.formats.opening import open_corpus
from tagger.formats.registry import BY_RULE, CORPUS_FORMATS, ReadOptions
from tagger.formats.source import Source
from tagger.layers import BLANK, EXTRA_LAYERS, TAG, TAGSETS, UPOS, XPOS
from tagger.runtime.arrays import Flags
from tagger.runtime.files import PathLike
from tagger.text.batching import batched, split
from tagger.text.normalising import USES
from tagger.text.strings import Strings
from tagger.text.tokens import Tokeniser

# A tag is a string, or with tagset="both" an (XPOS, UPOS) pair.
type TaggedSentence = list[tuple[str, Any]]
BATCH_TOKENS = 100_000
LOOK_AHEAD = 40  # Batches, from which it is told which columns a file fills in.
MOSTLY_BLANK = 0.9  # An unused column may still hold a few stray tags.
UNTAGGED_LENGTH = 4  # A sentence of so many words and no XPOS was not tagged with that set.

log = logging.getLogger("tagger")


def read_corpus(
    corpus: PathLike,
    *,
    format: str | None = None,
    tagset: str | None = None,
    encoding: str | None = None,
    columns: str | Sequence[str] | None = None,
) -> list[TaggedSentence]:
    """The sentences of a file, a folder or a named corpus, as lists of (word, tag).

    `format` is one of the command line's; by default a file's name or content tells. `encoding` is
    that of the files, and `columns` are theirs if they have no heading, as in "word,lemma,tag".
    `tagset` picks a CoNLL-U column: "xpos", "upos", or "both" for (XPOS, UPOS) pairs. The default
    is XPOS, or UPOS where XPOS is not filled in.
    """
    return list(tagged_sentences([corpus], tagset, ReadOptions(format, encoding, columns)))


def tagged_sentences(
    corpora: Iterable[PathLike], tagset: str | None = None, reading: ReadOptions = BY_RULE
) -> Iterator[TaggedSentence]:
    """As `read_corpus`, but streamed. The tagset "all" is both columns if both are filled in."""
    for batch in tagged_batches(corpora, tagset, reading):
        tags = [batch.given[layer].tolist() for layer in (*TAGSETS, TAG) if layer in batch.given]
        labels = tags[0] if len(tags) == 1 else zip(*tags, strict=True)
        pairs = list(zip(batch.words.tolist(), labels, strict=True))
        yield from filter(None, split(pairs, batch.bounds))


def tagged_batches(
    corpora: Iterable[PathLike], tagset: str | None, reading: ReadOptions = BY_RULE
) -> Iterator[Batch]:
    """Each has just the wanted tag sets, with no empty cell, and any features and lemmas."""
    if tagset not in (None, *TAGSETS, "both", "all"):
        raise TaggerError(f"the tag set must be xpos, upos or both, not {tagset!r}")
    used: set[str] = set()
    for corpus in corpora:
        is_empty = True
        for batches in _files(corpus, None, reading):
            if not (opening := list(islice(batches, LOOK_AHEAD))):
                continue
            is_empty, tagsets = False, _tagsets(opening, tagset)
            used.update(tagsets)
            if tagset is None and used >= {*TAGSETS}:
                cause = "only some of the files have XPOS tags; choose a --tagset that all have"
                raise InputError(cause, opening[0].block.source)
            yield from (_with_only(batch, tagsets) for batch in chain(opening, batches))
        if is_empty:
            raise InputError("it holds no tagged sentences", os.fspath(corpus))


def raw_sentences(
    corpora: Iterable[PathLike], tokeniser: Tokeniser, reading: ReadOptions = BY_RULE
) -> Iterator[list[str]]:
    """The words of raw text, or of a tagged corpus."""
    for corpus in corpora:
        for batch in corpus_batches(corpus, tokeniser, reading):
            words = batch.words
            if batch.flags is not None:  # The tokeniser knows which way each straight quote faces.
                marks = np.flatnonzero(batch.flags & USES)
                words = words.merged(marks, batch.sentences.spellings()[marks])
            yield from filter(None, split(words.tolist(), batch.bounds))


def corpus_batches(
    corpus: PathLike, tokeniser: Tokeniser | None, reading: ReadOptions = BY_RULE
) -> Iterator[Batch]:
    """With a `tokeniser`, it may be raw text."""
    return chain.from_iterable(_files(corpus, tokeniser, reading))


def _files(
    corpus: PathLike, tokeniser: Tokeniser | None, reading: ReadOptions = BY_RULE
) -> Iterator[Iterator[Batch]]:
    """A file or folder that exists comes before a name. A named corpus ignores `reading`."""
    name = os.fspath(corpus)
    if _is_there(name):
        sources = [Source(path, reading) for path in files_in(Path(name))]
    elif files := named.corpus_files(name):
        sources = [Source(path) for path in files]
    else:
        yield (
            _of_pairs(pairs, name) for pairs in batched(named.nltk_sentences(name), BATCH_TOKENS)
        )
        return
    said: set[str] = set()
    for source in sources:
        batches = (part() for part in open_corpus(source, tokeniser, said))
        yield (batch for batch in batches if len(batch.words))


def _is_there(name: str) -> bool:
    """Any error but its absence, such as a folder that is locked, is for the user to see."""
    with suppress(FileNotFoundError):
        return bool(os.stat(name))
    return False


def _of_pairs(sentences: list[TaggedSentence], name: str) -> Batch:
    batch = Batch.of([[word for word, _ in sentence] for sentence in sentences], name)
    return replace(
        batch, given={TAG: Strings.of([tag for sentence in sentences for _, tag in sentence])}
    )


def _tagsets(opening: Sequence[Batch], wanted: str | None) -> list[str]:
    """Which of a file's columns of tags to read."""
    first = opening[0]
    if TAG in first.given:
        if wanted == "both":
            raise first.error(0, "it has one column of tags, not XPOS and UPOS; leave out --tagset")
        return [TAG]
    blanks = {
        tagset: np.concatenate([_blank(batch, tagset) for batch in opening]).mean()
        for tagset in TAGSETS
        if tagset in first.given
    }
    if not blanks:
        raise first.error(0, f"it has no tags; a corpus is {', '.join(CORPUS_FORMATS)}")
    filled = [tagset for tagset in blanks if blanks[tagset] < MOSTLY_BLANK]
    if not filled:
        raise first.error(0, "no tags: the UPOS and XPOS columns are blank (_)")
    if wanted not in (None, "all"):
        tagsets = list(TAGSETS) if wanted == "both" else [str(wanted)]
        for tagset in set(tagsets) - set(filled):
            raise first.error(
                0, f"the {tagset.upper()} column is blank (_); use --tagset {filled[0]}"
            )
        return tagsets
    whole = [name for name in filled if not any(_untagged(batch, name).any() for batch in opening)]
    if whole and whole != filled:
        lacking, has = ({*filled} - {*whole}).pop().upper(), whole[0].upper()
        log.warning(f"{first.block.source}: some words have no {lacking}, so only {has} is read")
    return (whole or filled)[: None if wanted else 1]


def _with_only(batch: Batch, tagsets: Sequence[str]) -> Batch:
    for tagset in tagsets:
        if (untagged := _untagged(batch, tagset)).any():
            word = int(untagged.argmax())
            advice = (
                "In a corpus each word has one; for untagged text, see `tagger induce`"
                if tagset == TAG
                else f"Fill in its {tagset.upper()} column, or choose another --tagset"
            )
            raise batch.error(word, f"{batch.words.item(word)[:60]!r} has no tag. {advice}")
    given = {
        layer: batch.given[layer] for layer in (*tagsets, *EXTRA_LAYERS) if layer in batch.given
    }
    filled = {
        layer: rewritten(cells, cells.lengths == 0, lambda _: BLANK)
        for layer, cells in given.items()
    }
    return replace(batch, given=filled)


def _blank(batch: Batch, tagset: str) -> Flags:
    if tagset not in batch.given:
        return np.ones(len(batch.words), bool)
    is_empty: Flags = batch.given[tagset].lengths == 0
    return is_empty if tagset == TAG else is_empty | batch.given[tagset].equal_to(BLANK)


def _untagged(batch: Batch, tagset: str) -> Flags:
    """Treebanks leave XPOS blank for words to which their set has nothing to add."""
    blank = _blank(batch, tagset)
    if tagset != XPOS or not blank.any() or _blank(batch, UPOS).all():
        return blank
    sizes = batch.lasts - batch.firsts + 1
    untagged = np.logical_and.reduceat(blank, batch.firsts) & (sizes >= UNTAGGED_LENGTH)
    return np.repeat(untagged, sizes)
