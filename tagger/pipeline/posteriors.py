"""What else one sentence could be: the probabilities of its tags, and of whole taggings.

Where the tag set is a second stage's, a tagging's probability is that of its coarse tags times
that of its fine tags given those.
"""

import numpy as np

from tagger.decode.columns import Constraints
from tagger.decode.n_best import Tagging, in_order, n_best
from tagger.pipeline.annotator import Annotator
from tagger.pipeline.stages import Demands, NamedStage
from tagger.runtime.arrays import Array, Ints
from tagger.text.normalising import join_tokens


class SentencePosteriors:
    def __init__(self, annotator: Annotator, words: list[str], fixed: Demands | None) -> None:
        self._annotator, self._stages, self._words = annotator, annotator.stages, words
        self._text, self._bounds = join_tokens(words), np.array([0, len(words)])
        self._demands = annotator.with_lexicon(self._text, fixed)
        self._constraints = self._stages.first_constraints(self._demands)
        self._has_two_stages = annotator.stage is not annotator.stages.first

    def log_probability(self) -> float:
        decoder = self._stages.first.decoder
        analysis = decoder.analyse(self._text, self._bounds, self._constraints, tempered=False)
        return float(analysis.log_weights.sum())

    def posteriors(self) -> list[dict[str, float]]:
        analysis = self._stages.first.decoder.analyse(self._text, self._bounds, self._constraints)
        rows = (
            self._finer(analysis.tags, analysis.posteriors)
            if self._has_two_stages
            else analysis.posteriors
        )
        shares: list[dict[str, float]] = [{} for _ in self._words]
        for token, tag, share in rows.tolist():
            name = self._annotator.names[tag]
            shares[token][name] = min(shares[token].get(name, 0.0) + share, 1.0)
        return [dict(sorted(own.items(), key=lambda pair: -pair[1])) for own in shares]

    def n_best(self, n: int) -> list[Tagging]:
        coarse = self._n_best(self._stages.first, self._constraints, n)
        if not self._has_two_stages:
            return coarse
        stage, found = self._stages.second, dict[bytes, Tagging]()
        for tagging in coarse:
            for fine in self._n_best(
                stage, self._stages.second_constraints(self._demands, tagging.tags), n
            ):
                shown = stage.labels[self._annotator.tagset][fine.tags].tobytes()
                known = found.get(shown) or fine._replace(probability=0.0)
                total = known.probability + tagging.probability * fine.probability
                found[shown] = known._replace(probability=total)
        return in_order(list(found.values()))[:n]

    def _n_best(self, stage: NamedStage, constraints: Constraints, n: int) -> list[Tagging]:
        labels = stage.labels_in(self._annotator.tagset)
        with stage.decoder.lattice(self._text, self._bounds, constraints) as (analysis, lattice):
            return n_best(analysis, lattice, labels, stage.decoder.power, n)

    def _finer(self, best: Ints, coarse: Array) -> Array:
        """Each coarse tag's share, divided among its fine tags: in context for the best one, and
        for the others by the word alone."""
        stages, decoder, demands = self._stages, self._stages.second.decoder, self._demands
        is_best = coarse["tag"] == best[coarse["token"]]
        rows = decoder.analyse(
            self._text, self._bounds, stages.second_constraints(demands, best)
        ).posteriors
        rows["probability"] *= np.bincount(coarse["token"], coarse["probability"] * is_best)[
            rows["token"]
        ]
        others = coarse[~is_best]
        if not len(others):
            return rows
        text = join_tokens([self._words[token] for token in others["token"].tolist()])
        demands = demands and demands._replace(choices=demands.choices[others["token"]])
        alone = np.arange(len(others) + 1)
        more = decoder.analyse(
            text, alone, stages.second_constraints(demands, others["tag"])
        ).posteriors
        more["probability"] *= others["probability"][more["token"]]
        more["token"] = others["token"][more["token"]]
        return np.concatenate([rows, more])
