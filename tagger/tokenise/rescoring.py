"""Rescoring the ambiguous boundaries, by decoding the pre-tokens round them with the HMM."""

import numpy as np

from tagger.decode.decoder import Decoder, masked
from tagger.decode.forward_backward import Posteriors
from tagger.decode.pruning import Protected
from tagger.model.stage import Stage
from tagger.runtime.arrays import Bytes, Float32Matrix, FloatMatrix, Ints
from tagger.runtime.kernels import kernel
from tagger.text.word_types import intern_joined
from tagger.tokenise import kinds
from tagger.tokenise.boundary_classifier import Predictions
from tagger.tokenise.kinds import SPACINGS, labels_of
from tagger.tokenise.pretokens import Pretokens, spell

BEFORE, AFTER = 1, 2  # Pre-tokens decoded round an ambiguous one. More gain nothing.
# These bound the memory. A long stretch ends at the next boundary that is sure.
AMBIGUOUS_AT_ONCE, LONG_STRETCH, LONGEST_STRETCH = 10_000, 100, 400
# The coarse pass may not prune away a label that the classifier gives this much. A first-order
# model often misses a sentence's end that the words round it make plain.
PLAUSIBLE_SHARE = 0.05
PRUNED_SHARE = 0.001  # For a label that decoding left out.


class Rescorer:
    def __init__(self, stage: Stage) -> None:
        self._decoder, self._labels = Decoder(stage), labels_of(stage.tags)
        # [gap] A corpus may have no touching pre-tokens, or no spaced ones.
        touching, spaced = (stage.coarse_tags.get((name,), 0) for name in SPACINGS)
        self._coarse_tags = np.array([touching, spaced, spaced, spaced])

    def settle(self, pretokens: Pretokens, predictions: Predictions) -> None:
        """Change the labels of the ambiguous boundaries, in place."""
        for start in range(0, len(predictions.ambiguous), AMBIGUOUS_AT_ONCE):
            part = slice(start, start + AMBIGUOUS_AT_ONCE)
            ambiguous, shares = predictions.ambiguous[part], predictions.shares[part]
            size = len(ambiguous) * (BEFORE + 1 + AFTER)
            chosen, bounds, places = (np.empty(size, np.int64) for _ in range(3))
            plausible = np.zeros(size, np.uint8)
            count = _find_stretches(
                pretokens.gaps, ambiguous, shares, chosen, bounds, places, plausible
            )
            bounds, chosen = bounds[: count + 1], chosen[: bounds.item(count)]
            stretches = intern_joined(spell(pretokens, chosen), bounds)
            masks = masked(self._coarse_tags.take(pretokens.gaps.take(chosen)))
            posteriors = self._decoder.posteriors(
                stretches, masks, Protected(self._labels, plausible)
            )
            totals, labels = np.zeros((len(chosen), kinds.LABELS)), predictions.labels
            _choose_labels(posteriors, self._labels, totals, places, shares, ambiguous, labels)


@kernel
def _find_stretches(
    gaps: Bytes,
    ambiguous: Ints,
    shares: Float32Matrix,
    chosen: Ints,
    bounds: Ints,
    places: Ints,
    plausible: Bytes,
) -> int:
    """Choose the pre-tokens near the ambiguous ones, in stretches that keep within a paragraph.

    Returns how many stretches. `places` is where each ambiguous pre-token is among the chosen,
    and there `plausible` has a bit for each of its plausible labels.
    """
    count, size, end = 0, 0, -1
    for number, centre in enumerate(ambiguous):
        start = centre
        while start > max(centre - BEFORE, 0) and gaps[start - 1] != kinds.PARAGRAPH:
            start -= 1
        is_apart = start > end or (start == end and gaps[start - 1] == kinds.PARAGRAPH)
        follows_sure = number > 0 and ambiguous[number - 1] < centre - 1
        longest = LONG_STRETCH if follows_sure else LONGEST_STRETCH
        if is_apart or size - bounds[count - 1] > longest:
            bounds[count], count, end = size, count + 1, start
        while end <= centre or (end <= centre + AFTER and gaps[end - 1] != kinds.PARAGRAPH):
            chosen[size], size, end = end, size + 1, end + 1
        places[number] = size - (end - centre)
        for label in range(kinds.LABELS):
            plausible[places[number]] |= (shares[number, label] > PLAUSIBLE_SHARE) << label
    bounds[count] = size
    return count


@kernel
def _choose_labels(
    posteriors: Posteriors,
    tag_labels: Bytes,
    totals: FloatMatrix,
    places: Ints,
    shares: Float32Matrix,
    ambiguous: Ints,
    labels: Bytes,
) -> None:
    """A label's score is its posterior by the HMM, times the root of the classifier's share.

    The classifier sees features that the HMM cannot, and knows which labels the rules allow.
    """
    for row in posteriors:
        totals[row["token"], tag_labels[row["tag"]]] += row["probability"]
    for number, pretoken in enumerate(ambiguous):
        best = 0.0
        for label in range(kinds.LABELS):
            square = (totals[places[number], label] + PRUNED_SHARE) ** 2 * shares[number, label]
            if square > best:
                best, labels[pretoken] = square, label
