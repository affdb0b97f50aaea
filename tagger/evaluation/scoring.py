"""Tagging gold sentences and counting the outcome, for a model, for folds or for induced states."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from tagger.errors import TaggerError
from tagger.evaluation.figures import CALIBRATION_BINS, EXAMPLES, Evaluation, Example
from tagger.evaluation.gold import Gold
from tagger.formats.batch import Batch
from tagger.layers import BLANK, LAYERS
from tagger.pipeline.annotator import Annotator
from tagger.runtime.arrays import Array, Ints, owners, sum_by_key
from tagger.runtime.progress import progress_bar
from tagger.storage.file import Model
from tagger.training.sentences import batches_from
from tagger.training.supervised import train

CONTEXT_WORDS = 5


def score(gold: Gold, seed: int = 0, progress: bool = False) -> Evaluation:
    evaluation = Evaluation(gold.annotator.tagset, seed)
    if not gold.annotator.model.header.is_induced:
        _count(evaluation, gold, {}, progress)
        return evaluation
    batches, by_state = list(gold.batches), Evaluation(evaluation.tagset)
    _count(by_state, gold._replace(batches=iter(batches)), {}, progress)
    states = sorted(set(gold.annotator.names))
    tags = sorted({tag for tag, _ in by_state.pairs})
    table = np.array([[by_state.pairs[tag, state] for state in states] for tag in tags])
    renamed = dict(zip(states, (tags[row] for row in table.argmax(axis=0)), strict=True))
    _count(evaluation, gold._replace(batches=iter(batches)), renamed, progress)
    evaluation.many_to_one = many_to_one(table)
    evaluation.one_to_one = one_to_one(table)
    evaluation.v_measure = v_measure(table)
    return evaluation


def score_folds(
    batches: Iterable[Batch], folds: int, tagset: str | None, seed: int = 0, progress: bool = False
) -> Evaluation:
    """Each fold is a run of the corpus: shuffling would put one article on both sides."""
    batches = list(batches)
    sentences = sum(len(batch.firsts) for batch in batches)
    if not 2 <= folds <= sentences:
        raise TaggerError(f"the number of folds must be from 2 to the {sentences} sentences")
    evaluation, run = Evaluation("", seed), partial(_run_of_sentences, batches)
    with progress_bar("Folds", " folds", folds, show=progress) as advance:
        for start, end in pairwise(sentences * fold // folds for fold in range(folds + 1)):
            model = train([*run(0, start), *run(end, sentences)], tagset, None)
            gold = Gold.of(run(start, end), Annotator(model), tagset)
            right, tokens = evaluation.right, evaluation.tokens
            _count(evaluation, gold, {}, False)
            evaluation.tagset = gold.annotator.tagset
            evaluation.fold_accuracies.append(
                (evaluation.right - right) / (evaluation.tokens - tokens)
            )
            advance(1)
    return evaluation


def accuracy_judge(gold: Any, tagset: str) -> Callable[[Model], float]:
    batches = list(batches_from(gold))
    return lambda model: score(Gold.of(batches, Annotator(model, tagset), None)).accuracy


def _run_of_sentences(batches: Sequence[Batch], start: int, end: int) -> Iterator[Batch]:
    for batch in batches:
        bounds = np.unique(batch.bounds)
        if len(edges := bounds[max(start, 0) : max(end + 1, 0)]) > 1:
            words = slice(edges[0], edges[-1])
            given = {layer: column[words] for layer, column in batch.given.items()}
            yield Batch.of_words(
                batch.words[words], edges - edges[0], block=batch.block, given=given
            )
        start, end = start - (len(bounds) - 1), end - (len(bounds) - 1)


def _count(evaluation: Evaluation, gold: Gold, renamed: Mapping[str, str], progress: bool) -> None:
    """`renamed` gives other names to the model's tags."""
    annotator = gold.annotator
    commonest, fallback = _commonest_tags(annotator)
    names = np.array([renamed.get(name, name) for name in annotator.names], object)
    evaluation.model_tags.update(annotator.names)
    with progress_bar("Scoring", " tokens", show=progress) as advance:
        for batch in gold.batches:
            annotator.annotate(batch, gold.extra_layers(batch), confidence=True)
            tags = np.array(gold.tags(batch), object)
            found = np.array([renamed.get(tag, tag) for tag in batch.tags.tolist()], object)
            _count_tags(evaluation, batch, tags, found)
            keys = batch.sentences.types["key"][batch.sentences.ids].tolist()
            baseline = names[[commonest.get(key, fallback) for key in keys]]
            evaluation.baseline_right += int((baseline == tags).sum())
            for layer in gold.extra_layers(batch):
                wanted, predicted = batch.given[layer].tolist(), batch.layers[layer].tolist()
                agreements = map(LAYERS[layer].agrees, wanted, predicted, strict=True)
                evaluation.details_right[layer] += sum(agreements)
                evaluation.detail_words[layer] += len(wanted)
                if set(wanted) != {BLANK}:
                    evaluation.filled_details.add(layer)
            advance(len(batch.words))


def _count_tags(evaluation: Evaluation, batch: Batch, gold: Array, found: Array) -> None:
    confidence, right = batch.confidence, gold == found
    assert confidence is not None
    evaluation.pairs += Counter(zip(gold, found, strict=True))
    sums, lengths = np.add.reduceat(right.astype(int), batch.firsts), batch.lasts + 1 - batch.firsts
    evaluation.sentence_results += Counter(zip(sums.tolist(), lengths.tolist(), strict=True))
    evaluation.unknown_tokens += int(batch.guessed.sum())
    evaluation.unknown_right += int((batch.guessed & right).sum())
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    for place, weights in enumerate((None, confidence, right)):
        evaluation.bins[:, place] += np.bincount(bins, weights, CALIBRATION_BINS)
    words = batch.words.tolist()
    for token in np.flatnonzero(~right).tolist():
        examples = evaluation.examples.setdefault((gold[token], found[token]), [])
        if len(examples) < EXAMPLES:
            examples.append(_example(words, batch.bounds, token))


def _example(words: list[str], bounds: Ints, token: int) -> Example:
    sentence = np.searchsorted(bounds, token, "right")
    before = words[max(bounds[sentence - 1], token - CONTEXT_WORDS) : token]
    after = words[token + 1 : min(bounds[sentence], token + 1 + CONTEXT_WORDS)]
    return Example(" ".join(before), words[token], " ".join(after))


def _commonest_tags(annotator: Annotator) -> tuple[dict[int, int], int]:
    """The most frequent tag for each word's hash, and the most frequent of all."""
    vocabulary, size = annotator.stage.decoder.stage.tables.words.vocabulary, len(annotator.names)
    first_with_name = np.array([*map(annotator.names.index, annotator.names)])
    labels, counts = first_with_name[vocabulary.entry_tags[1:]], vocabulary.entry_counts[1:]
    pairs, totals = sum_by_key(owners(vocabulary.entry_bounds) * size + labels, counts)
    words, best = np.divmod(pairs[np.argsort(totals, kind="stable")], size)
    by_key = dict(zip(vocabulary.words.keys[words].tolist(), best.tolist(), strict=True))
    return by_key, int(np.bincount(labels, counts).argmax())


def many_to_one(table: Array) -> float:
    """Accuracy with each state read as its commonest gold tag. `table` counts [tag, state]."""
    return float(table.max(axis=0).sum() / table.sum())


def one_to_one(table: Array) -> float:
    """Accuracy under the best pairing of states with tags, found by the Hungarian method."""
    gains = table if len(table) <= table.shape[1] else table.T
    rows, columns = gains.shape
    row_prices, column_prices = np.zeros(rows), np.zeros(columns + 1)
    row_of = np.full(columns + 1, -1)  # The last column is where each search starts.
    for row in range(rows):
        row_of[-1], column = row, columns
        slack, came_from = np.full(columns + 1, np.inf), np.zeros(columns + 1, int)
        visited = np.zeros(columns + 1, bool)
        while row_of[column] >= 0:
            visited[column], current = True, row_of[column]
            reduced = np.append(-gains[current], np.inf) - row_prices[current] - column_prices
            nearer = ~visited & (reduced < slack)
            slack[nearer], came_from[nearer] = reduced[nearer], column
            column = int(np.where(visited, np.inf, slack).argmin())
            step = slack[column]
            row_prices[row_of[visited]] += step
            column_prices[visited] -= step
            slack[~visited] -= step
        while column != columns:
            row_of[column], column = row_of[came_from[column]], came_from[column]
    paired = np.flatnonzero(row_of[:-1] >= 0)
    return float(gains[row_of[paired], paired].sum() / table.sum())


def v_measure(table: Array) -> float:
    """The harmonic mean of homogeneity and completeness (Rosenberg and Hirschberg, 2007)."""
    apart = _entropy(table.sum(axis=0)) + _entropy(table.sum(axis=1))
    return max(2 * (apart - _entropy(table)) / apart, 0.0) if apart else 1.0


def _entropy(counts: Array) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())
