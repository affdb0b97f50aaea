"""Settling the boundaries that are in doubt, by decoding the pre-tokens round them with the HMM."""

import numpy as np

from tagger.decode.decoder import Decoder, constrained
from tagger.model.stage import Stage
from tagger.runtime.arrays import Bytes, FloatMatrix, Ints, sum_by_index
from tagger.runtime.kernels import kernel
from tagger.tokenise import kinds
from tagger.tokenise.boundary_classifier import Predictions
from tagger.tokenise.kinds import SPACINGS, labels_of
from tagger.tokenise.pretokens import Pretokens, spell

BEFORE, AFTER = 1, 2  # Pretokens decoded round one whose label is in doubt. More gain nothing.
# These bound the memory. A long stretch ends at the next boundary that is sure.
AMBIGUOUS_AT_ONCE, LONG_STRETCH, LONGEST_STRETCH = 10_000, 100, 400
# A label's score is the HMM's probability, times the root of the first look's. That keeps the
# HMM from what the corpus never does between such pre-tokens, and it sees features that the HMM cannot.
PRUNED_SHARE = 0.001  # For a label that decoding left out.


class Rescorer:
    def __init__(self, stage: Stage) -> None:
        self._decoder, self._labels = Decoder(stage), labels_of(stage.tags)
        # [gap] A corpus may have no touching pre-tokens, or no spaced ones.
        touching, spaced = (stage.coarse_tags.get((name,), 0) for name in SPACINGS)
        self._coarse_tags = np.array([touching, spaced, spaced, spaced])

    def settle(self, pretokens: Pretokens, predictions: Predictions) -> None:
        """Change the labels of the predictions' ambiguous boundaries, in place."""
        for start in range(0, len(predictions.ambiguous), AMBIGUOUS_AT_ONCE):
            part = slice(start, start + AMBIGUOUS_AT_ONCE)
            ambiguous = predictions.ambiguous[part]
            scores = (self._shares(pretokens, ambiguous) + PRUNED_SHARE) * np.sqrt(
                predictions.shares[part]
            )
            predictions.labels[ambiguous] = scores.argmax(axis=1)

    def _shares(self, pretokens: Pretokens, ambiguous: Ints) -> FloatMatrix:
        """[doubt, label] Its probability by forward-backward."""
        chosen = np.empty(len(ambiguous) * (BEFORE + 1 + AFTER), np.int64)
        bounds, places = np.empty((2, len(ambiguous) + 1), np.int64)
        bounds = bounds[: _find_stretches(pretokens.gaps, ambiguous, chosen, bounds, places) + 1]
        chosen = chosen[: bounds[-1]]
        coarse_tags = constrained(self._coarse_tags[pretokens.gaps[chosen]])
        rows = self._decoder.analyse(spell(pretokens, chosen), bounds, coarse_tags).posteriors
        cells = rows["token"] * kinds.LABELS + self._labels[rows["tag"]]
        shares = sum_by_index(cells, rows["probability"], len(chosen) * kinds.LABELS)
        return shares.reshape(-1, kinds.LABELS)[places[:-1]]


@kernel
def _find_stretches(gaps: Bytes, ambiguous: Ints, chosen: Ints, bounds: Ints, places: Ints) -> int:
    """Choose the pre-tokens near ambiguous boundaries, in stretches that keep within a paragraph. Returns how many.

    `places` is where each doubt is among the chosen.
    """
    count, size, end = 0, 0, -1
    for number, doubt in enumerate(ambiguous):
        start = doubt
        while start > max(doubt - BEFORE, 0) and gaps[start - 1] != kinds.PARAGRAPH:
            start -= 1
        is_apart = start > end or (start == end and gaps[start - 1] == kinds.PARAGRAPH)
        follows_sure = number > 0 and ambiguous[number - 1] < doubt - 1
        if is_apart or size - bounds[count - 1] > (
            LONG_STRETCH if follows_sure else LONGEST_STRETCH
        ):
            bounds[count], count, end = size, count + 1, start
        while end <= doubt or (end <= doubt + AFTER and gaps[end - 1] != kinds.PARAGRAPH):
            chosen[size], size, end = end, size + 1, end + 1
        places[number] = size - (end - doubt)
    bounds[count] = size
    return count
