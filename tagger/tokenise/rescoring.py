"""Rescoring the ambiguous boundaries, by decoding the pre-tokens round them with the HMM."""

from typing import NamedTuple

import numpy as np

from tagger.decode.coarse_pass import Protected
from tagger.decode.decoder import Decoder, masked
from tagger.decode.forward_backward import Posteriors
from tagger.model.stage import Stage
from tagger.runtime.arrays import Bytes, Chars, Float32Matrix, FloatMatrix, Ints
from tagger.runtime.kernels import kernel
from tagger.text.word_types import intern_terminated
from tagger.tokenise import kinds
from tagger.tokenise.boundary_classifier import Predictions
from tagger.tokenise.kinds import SPACINGS, has_phases, labels_of
from tagger.tokenise.pretokens import Pretokens, spell_into

# Pre-tokens decoded before and after an ambiguous one. More gain nothing, unless the tags have to
# follow a sentence from its start.
CONTEXT, WIDE_CONTEXT = (1, 2), (10, 10)
# These bound the memory. A long stretch ends at the next boundary that is sure.
AMBIGUOUS_AT_ONCE, LONG_STRETCH, LONGEST_STRETCH = 10_000, 100, 400
# The coarse pass may not prune away a label that the classifier gives this much. A first-order
# model often misses a sentence's end that the words round it make plain.
PLAUSIBLE_SHARE = 0.05
PRUNED_SHARE = 0.001  # For a label that decoding left out.


class _Stretches(NamedTuple):
    """What the HMM decodes: runs of pre-tokens, as its sentences. The arrays have room to spare."""

    chosen: Ints  # [word] Its pre-token.
    bounds: Ints
    coarse_tags: Ints  # [word] Whether a space follows it.
    plausible: Bytes  # [word] A bit for each plausible label, if it is ambiguous.
    text: Chars  # The words, with NUL after each.
    sizes: Ints


_STRETCHES, _CHARACTERS = range(2)  # Of the `sizes`.


class Rescorer:
    def __init__(self, stage: Stage) -> None:
        self._decoder, self._labels = Decoder(stage), labels_of(stage.tags)
        self._context = WIDE_CONTEXT if has_phases(stage.tags) else CONTEXT
        # [gap] A corpus may have no touching pre-tokens, or no spaced ones.
        touching, spaced = (stage.coarse_tags.get((name,), 0) for name in SPACINGS)
        self._coarse_tags = np.array([touching, spaced, spaced, spaced])

    def rescore(self, pretokens: Pretokens, predictions: Predictions, count: int) -> None:
        """Change the labels of the `count` ambiguous boundaries, in place."""
        for start in range(0, count, AMBIGUOUS_AT_ONCE):
            part = slice(start, min(start + AMBIGUOUS_AT_ONCE, count))
            ambiguous, shares = predictions.ambiguous[part], predictions.shares[part]
            stretches, places = self._stretches(pretokens, ambiguous, shares)
            protected = Protected(self._labels, stretches.plausible)
            bounds = stretches.bounds[: stretches.sizes.item(_STRETCHES) + 1]
            words = intern_terminated(stretches.text[: stretches.sizes.item(_CHARACTERS)], bounds)
            posteriors = self._decoder.posteriors(words, masked(stretches.coarse_tags), protected)
            totals, labels = np.zeros((len(words.ids), kinds.LABELS)), predictions.labels
            _choose_labels(posteriors, self._labels, totals, places, shares, ambiguous, labels)

    def _stretches(
        self, pretokens: Pretokens, ambiguous: Ints, shares: Float32Matrix
    ) -> tuple[_Stretches, Ints]:
        before, after = self._context
        size = len(ambiguous) * (before + 1 + after)
        # A pre-token is chosen at most once for each of the boundaries that it is near.
        characters = (before + 1 + after) * len(pretokens.chars) + 2 * size
        stretches = _Stretches(
            np.empty(size, np.int64),
            np.empty(size, np.int64),
            np.empty(size, np.int64),
            np.zeros(size, np.uint8),
            np.empty(characters, np.uint32),
            np.empty(2, np.int64),
        )
        places = np.empty(len(ambiguous), np.int64)
        _find_stretches(
            pretokens, ambiguous, shares, before, after, self._coarse_tags, stretches, places
        )
        return stretches, places


@kernel
def _find_stretches(
    pretokens: Pretokens,
    ambiguous: Ints,
    shares: Float32Matrix,
    before: int,
    after: int,
    gap_tags: Ints,
    stretches: _Stretches,
    places: Ints,
) -> None:
    """Choose the pre-tokens near the ambiguous ones, in stretches that keep within a paragraph.

    `places` is where each ambiguous pre-token is among the chosen.
    """
    (chosen, bounds, coarse_tags, plausible, text, sizes), gaps = stretches, pretokens.gaps
    count, size, end = 0, 0, -1
    for number, centre in enumerate(ambiguous):
        start = centre
        while start > max(centre - before, 0) and gaps[start - 1] != kinds.PARAGRAPH:
            start -= 1
        is_apart = start > end or (start == end and gaps[start - 1] == kinds.PARAGRAPH)
        follows_sure = number > 0 and ambiguous[number - 1] < centre - 1
        longest = LONG_STRETCH if follows_sure else LONGEST_STRETCH
        if is_apart or size - bounds[count - 1] > longest:
            bounds[count], count, end = size, count + 1, start
        while end <= centre or (end <= centre + after and gaps[end - 1] != kinds.PARAGRAPH):
            chosen[size], size, end = end, size + 1, end + 1
        places[number] = size - (end - centre)
        for label in range(kinds.LABELS):
            plausible[places[number]] |= (shares[number, label] > PLAUSIBLE_SHARE) << label
    for word in range(size):
        coarse_tags[word] = gap_tags[gaps[chosen[word]]]
    bounds[count], sizes[_STRETCHES] = size, count
    sizes[_CHARACTERS] = spell_into(pretokens, chosen[:size], text)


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
