"""Making results as Python objects. In Python itself, that takes as long as finding the tags."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from tagger.layers import FEATS, LEMMA
from tagger.runtime.arrays import Flags, Ints
from tagger.runtime.kernels import CFunction, helper, kernel
from tagger.text.tokens import Column, Tokens
from tagger.text.word_types import Sentences

TIDY_OBJECTS = 1_000

# Python's stable interface. An object is its address, and a call that fails gives 0.
_item = CFunction("PyList_GetItem", 2)
_item_of_tuple = CFunction("PyTuple_GetItem", 2)
_new_list = CFunction("PyList_New", 1)
_new_tuple = CFunction("PyTuple_New", 1)
_new_instance = CFunction("PyType_GenericAlloc", 2)
_new_int = CFunction("PyLong_FromSsize_t", 1)
_hold = CFunction("Py_IncRef", 1)
_give_to_list = CFunction("PyList_SetItem", 3)  # These two take over the hold on the item.
_give_to_tuple = CFunction("PyTuple_SetItem", 3)
_untrack = CFunction("PyObject_GC_UnTrack", 1)  # For a tuple that can be in no cycle.
_type_of = CFunction("Py_TYPE", 1)
_are_equal = CFunction("PyUnicode_Equal", 2)  # Only the lowest bits of its answer are set.


class Token(NamedTuple):
    """One word. Those of a multiword token, as *de* and *le* of *du*, share its span."""

    text: str
    tag: str
    start: int  # In characters: `text[start:end]` is the token. In `analyse`, in tokens.
    end: int
    guessed: bool  # The model has never seen this word.
    confidence: float | None  # The probability of its tag, if that was asked for.
    lemma: str | None = None
    feats: str | None = None

    def __hash__(self) -> int:
        """A tuple caches its hash in a field that only its constructor prepares."""
        return hash((*self,))


class _Field(NamedTuple):
    """A `Column` as kernels take it. With no ids, every word has the first name."""

    names: object
    ids: Ints


_NO_INTS = np.zeros(0, np.int64)
_NO_FIELD, _TRUTHS = Column([None], _NO_INTS), [False, True]  # type: ignore[list-item]


def as_tokens(table: Tokens, words: Column, starts: Ints, ends: Ints) -> list[list[Token]]:
    """Each sentence of an annotated table."""
    layers, bounds, confidence = table.layers, table.sentences.bounds, _NO_FIELD
    if table.confidence is not None:
        confidence = Column(table.confidence.tolist(), np.arange(len(table)))
    details = confidence, layers.get(LEMMA, _NO_FIELD), layers.get(FEATS, _NO_FIELD)
    sentences: list[Any] = [None] * (len(bounds) - 1)
    fields: Any = words, layers[table.tagset], starts, ends, table.guessed, *details
    _fill_with_tokens(sentences, bounds, Token, _TRUTHS, *fields)
    return sentences


@kernel
def _fill_with_tokens(
    results: object,
    bounds: Ints,
    token_type: object,
    truths: object,
    words: _Field,
    tags: _Field,
    starts: Ints,
    ends: Ints,
    guessed: Flags,
    confidence: _Field,
    lemmas: _Field,
    feats: _Field,
) -> None:
    """If memory runs out, Python's error is raised on return."""
    fields = words, tags, confidence, lemmas, feats
    for sentence in range(len(bounds) - 1):
        first, tokens = bounds[sentence], _new_list(bounds[sentence + 1] - bounds[sentence])
        if not tokens:
            return
        _give_to_list(results, sentence, tokens)
        for word in range(first, bounds[sentence + 1]):
            token = _new_instance(token_type, 8)
            if not token:
                return
            _untrack(token)
            _give_to_list(tokens, word - first, token)
            _give_to_tuple(token, 2, _new_int(starts[word]))
            _give_to_tuple(token, 3, _new_int(ends[word]))
            _put(token, 4, _item(truths, guessed[word]))
            for number in range(5):
                names, ids = fields[number]
                place = number if number < 2 else number + 3
                _put(token, place, _item(names, ids[word] if len(ids) else 0))


def as_pairs(
    words: list[list[str]], sentences: Sentences, names: list[str], tags: Ints
) -> list[list[tuple[str, str]]]:
    """Each of the `words`, which were interned as `sentences`, with the name of its tag."""
    results: list[Any] = [None] * len(words)
    last_pairs = np.zeros(len(sentences.types), np.int64) if len(words) > 1 else _NO_INTS
    _fill_with_pairs(results, words, sentences.bounds, sentences.ids, names, tags, str, last_pairs)
    return results


@kernel
def _fill_with_pairs(
    results: object,
    sentences: object,
    bounds: Ints,
    ids: Ints,
    names: object,
    tags: Ints,
    plain_string: object,
    last_pairs: Ints,
) -> None:
    """A word shares the last pair that was made for its type, if that is just what it needs.
    With no `last_pairs`, none does.

    If memory runs out or a sentence has shrunk, Python's error is raised on return.
    """
    for sentence in range(len(bounds) - 1):
        first, length = bounds[sentence], bounds[sentence + 1] - bounds[sentence]
        pairs = _new_list(length)
        if not pairs:
            return
        _give_to_list(results, sentence, pairs)
        words = _item(sentences, sentence)
        for place in range(length):
            word, name = _item(words, place), _item(names, tags[first + place])
            if not (word and name):
                return
            may_share = len(last_pairs) > 0 and _type_of(word) == plain_string
            pair = last_pairs[ids[first + place]] if may_share else 0
            is_alike = pair != 0 and _item_of_tuple(pair, 1) == name
            if is_alike and _are_equal(_item_of_tuple(pair, 0), word) & 1:
                _hold(pair)
            else:
                pair = _new_tuple(2)
                if not pair:
                    return
                _put(pair, 0, word)
                _put(pair, 1, name)
                _untrack(pair)
                if may_share:
                    last_pairs[ids[first + place]] = pair
            _give_to_list(pairs, place, pair)


@helper
def _put(new_tuple: Any, place: int, item: Any) -> None:
    _hold(item)
    _give_to_tuple(new_tuple, place, item)


@contextmanager
def collector_paused() -> Iterator[Callable[[], None]]:
    """Results hold no cycles, yet searching them again and again for some doubles their cost.

    Yields a function that looks at the newest objects once, while they are still in the cache.
    """
    was_enabled = gc.isenabled()

    def tidy() -> None:
        if was_enabled and gc.get_count()[0] > TIDY_OBJECTS:
            gc.collect(0)

    gc.disable()
    try:
        yield tidy
    finally:
        if was_enabled:
            gc.enable()
