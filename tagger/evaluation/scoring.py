"""Tagging gold sentences and counting the outcome."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from tagger.errors import TaggerError
from tagger.evaluation import matching
from tagger.evaluation.figures import CALIBRATION_BINS, EXAMPLES, Evaluation, Example
from tagger.evaluation.gold import Gold, agrees
from tagger.formats.batch import Batch
from tagger.layers import BLANK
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
    evaluation.many_to_one = matching.many_to_one(table)
    evaluation.one_to_one = matching.one_to_one(table)
    evaluation.v_measure = matching.v_measure(table)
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
            tagged = annotator.annotate(batch, gold.details(batch), confidence=True)
            tags = np.array(gold.tags(batch), object)
            found = np.array([renamed.get(tag, tag) for tag in tagged.tags.tolist()], object)
            _count_tags(evaluation, tagged, tags, found)
            keys = batch.sentences.types["key"][batch.sentences.ids].tolist()
            baseline = names[[commonest.get(key, fallback) for key in keys]]
            evaluation.baseline_right += int((baseline == tags).sum())
            for layer in gold.details(batch):
                wanted, predicted = batch.given[layer].tolist(), tagged.layers[layer].tolist()
                evaluation.details_right[layer] += sum(
                    map(partial(agrees, layer), wanted, predicted, strict=True)
                )
                evaluation.detail_words[layer] += len(wanted)
                if set(wanted) != {BLANK}:
                    evaluation.filled_details.add(layer)
            advance(len(batch.words))


def _count_tags(evaluation: Evaluation, tagged: Batch, gold: Array, found: Array) -> None:
    batch, confidence, right = tagged, tagged.confidence, gold == found
    assert confidence is not None
    evaluation.pairs += Counter(zip(gold, found, strict=True))
    sums, lengths = np.add.reduceat(right.astype(int), batch.firsts), batch.lasts + 1 - batch.firsts
    evaluation.sentence_results += Counter(zip(sums.tolist(), lengths.tolist(), strict=True))
    evaluation.unknown_tokens += int(tagged.guessed.sum())
    evaluation.unknown_right += int((tagged.guessed & right).sum())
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
