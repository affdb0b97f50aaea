"""A kernel that makes Python objects, through Python's stable API. It must hold the GIL.

An object is passed as its `id`. A call that fails returns 0.
"""

import numpy as np
from numba.types import ExternalFunction, intc, intp, void, voidptr
from numpy.typing import NDArray

_item = ExternalFunction("PyList_GetItem", intp(voidptr, intp))
_new_list = ExternalFunction("PyList_New", intp(intp))
_new_tuple = ExternalFunction("PyTuple_New", intp(intp))
_hold = ExternalFunction("Py_IncRef", void(voidptr))
# These two take over the caller's hold on the item.
_give_to_list = ExternalFunction("PyList_SetItem", intc(voidptr, intp, voidptr))
_give_to_tuple = ExternalFunction("PyTuple_SetItem", intc(voidptr, intp, voidptr))
_hide_from_collector = ExternalFunction("PyObject_GC_UnTrack", void(voidptr))
_clear_error = ExternalFunction("PyErr_Clear", void())


def fill_with_pairs(
    results: int, sentences: int, bounds: NDArray[np.int64], names: int, tags: NDArray[np.int64]
) -> bool:
    """Give each place in `results` a sentence's list of (word, name of its tag).

    False if memory ran out or a sentence has shrunk. Then `results` must be dropped unread.
    """
    for sentence in range(len(bounds) - 1):
        first, length = bounds[sentence], bounds[sentence + 1] - bounds[sentence]
        pairs = _new_list(length)
        if not pairs:
            _clear_error()
            return False
        _give_to_list(results, sentence, pairs)
        words = _item(sentences, sentence)
        for place in range(length):
            pair = _new_tuple(2)
            _give_to_list(pairs, place, pair)
            word, name = _item(words, place), _item(names, tags[first + place])
            if not (pair and word and name):
                _clear_error()
                return False
            _hold(word)
            _hold(name)
            _give_to_tuple(pair, 0, word)
            _give_to_tuple(pair, 1, name)
            _hide_from_collector(pair)
    return True
