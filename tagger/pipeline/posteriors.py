"""What else one sentence could be: the posteriors of its tags, and its best taggings.

Where the tag set is a second stage's, a tagging's probability is that of its coarse tags times
that of its fine tags given those.
"""

import numpy as np

from tagger.decode.columns import Masks
from tagger.decode.decoder import Analysis
from tagger.decode.n_best import Tagging, in_order, n_best
from tagger.pipeline.annotator import Annotator
from tagger.pipeline.stages import Constraints, NamedStage
from tagger.runtime.arrays import Array
from tagger.text.word_types import Sentences


class SentencePosteriors:
    def __init__(
        self, annotator: Annotator, sentence: Sentences, fixed: Constraints | None
    ) -> None:
        self._annotator, self._stages, self._sentence = annotator, annotator.stages, sentence
        self._constraints = annotator.with_lexicon(sentence, fixed)

    def log_probability(self) -> float:
        decoder, masks = self._stages.first.decoder, self._stages.masks(self._constraints)
        return float(decoder.analyse(self._sentence, masks, tempered=False).log_weights.sum())

    def posteriors(self) -> list[dict[str, float]]:
        stages, last = self._stages, self._annotator.stage
        coarse, *fine = stages.decode(self._sentence, self._constraints, last, (stages.first, last))
        rows = self._divided(coarse, *fine) if fine else coarse.posteriors
        shares: list[dict[str, float]] = [{} for _ in self._sentence.ids]
        for token, tag, share in rows.tolist():
            name = self._annotator.names[tag]
            shares[token][name] = min(shares[token].get(name, 0.0) + share, 1.0)
        return [dict(sorted(row.items(), key=lambda pair: -pair[1])) for row in shares]

    def n_best(self, n: int) -> list[Tagging]:
        stages, last = self._stages, self._annotator.stage
        coarse = self._n_best(stages.first, stages.masks(self._constraints), n)
        if last is stages.first:
            return coarse
        labels, found = last.labels_in(self._annotator.tagset), dict[bytes, Tagging]()
        for tagging in coarse:
            for fine in self._n_best(last, stages.masks(self._constraints, tagging.tags), n):
                shown = labels[fine.tags].tobytes()
                known = found.get(shown) or fine._replace(probability=0.0)
                total = known.probability + tagging.probability * fine.probability
                found[shown] = known._replace(probability=total)
        return in_order(list(found.values()))[:n]

    def _n_best(self, stage: NamedStage, masks: Masks, n: int) -> list[Tagging]:
        labels = stage.labels_in(self._annotator.tagset)
        with stage.decoder.lattice(self._sentence, masks) as (analysis, lattice):
            return n_best(analysis, lattice, labels, stage.decoder.power, n)

    def _divided(self, coarse: Analysis, fine: Analysis) -> Array:
        """Each coarse tag's posterior, divided among its fine tags: in context for the best one,
        and for the others by the word alone."""
        shares, rows, constraints = coarse.posteriors, fine.posteriors, self._constraints
        is_best = shares["tag"] == coarse.tags[shares["token"]]
        best_shares = np.bincount(shares["token"], shares["probability"] * is_best)
        rows["probability"] *= best_shares[rows["token"]]
        others = shares[~is_best]
        ids, bounds = self._sentence.ids[others["token"]], np.arange(len(others) + 1)
        if constraints:
            constraints = constraints._replace(choices=constraints.choices[others["token"]])
        alone = self._sentence._replace(ids=ids, bounds=bounds)
        masks = self._stages.masks(constraints, others["tag"])
        more = self._stages.second.decoder.analyse(alone, masks).posteriors
        more["probability"] *= others["probability"][more["token"]]
        more["token"] = others["token"][more["token"]]
        return np.concatenate([rows, more])
