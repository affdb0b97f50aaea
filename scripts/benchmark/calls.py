"""Time one use of the Python interface, and print its seconds: calls.py CALL INPUT [MODEL]

This runs inside any revision's package, so it imports no other script and uses only public names.
"""

import json
import sys
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import tagger

WARM_UP = 200  # Sentences or characters.


def one_by_one(call: Callable[[Any], object], sentences: list[Any]) -> None:
    """Each result is dropped, as in a loop that uses it and goes on."""
    deque(map(call, sentences), maxlen=0)


CALLS: dict[str, Callable[[tagger.Tagger, Any], object]] = {
    "tag_sents": lambda model, sentences: model.tag_sents(sentences),
    "tag": lambda model, sentences: one_by_one(model.tag, sentences),
    "tag, kept": lambda model, sentences: list(map(model.tag, sentences)),
    "lemmatise": lambda model, sentences: one_by_one(model.lemmatise, sentences),
    "tag_text": lambda model, texts: one_by_one(model.tag_text, texts),
    "tag_text, lemmas": lambda model, texts: one_by_one(
        partial(model.tag_text, lemmas=True), texts
    ),
    "tag_text, whole": lambda model, text: model.tag_text(text),
}


def prepared(call: str, given: Any, *model_path: str) -> Callable[[], object]:
    """The work to time. Kernels and the model's parts are loaded first, on a little of it."""
    if call == "fit":
        hmm = tagger.HMM.random(given["states"], given["symbols"])
        fit = partial(hmm.fit, list(np.array(given["sequences"])), 1)
        fit()
        return fit
    model = tagger.load(*model_path)
    CALLS[call](model, given[:WARM_UP])
    return partial(CALLS[call], model, given)


if __name__ == "__main__":
    work = prepared(sys.argv[1], json.loads(Path(sys.argv[2]).read_bytes()), *sys.argv[3:])
    start = time.perf_counter()
    result = work()  # Freeing it is not part of the job.
    print(time.perf_counter() - start)
