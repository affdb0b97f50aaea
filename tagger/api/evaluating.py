"""Measuring a tagger."""

from collections.abc import Iterable, Sequence
from typing import Any

from tagger.api.tagger import Tagger
from tagger.evaluation.figures import Evaluation
from tagger.evaluation.gold import Gold
from tagger.evaluation.scoring import score, score_folds
from tagger.evaluation.untokenised import RawEvaluation, score_raw
from tagger.formats.registry import ReadOptions
from tagger.runtime.files import PathLike
from tagger.training.sentences import batches_from

type Corpus = PathLike | Iterable[Any]


def evaluate(
    model: Tagger,
    gold: Corpus,
    *,
    tagset: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    columns: str | Sequence[str] | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Evaluation:
    """Score a model's tags on gold words; and its features and lemmas, if both sides have them.

    Args:
        model: The tagger.
        gold: A file, a folder or a name such as "ewt:test"; or a list of those, or of sentences.
        tagset: "xpos" or "upos". The default is the model's, unless the gold tags are of its other.
        format: That of the files, if their names and contents do not show it.
        encoding: That of the files.
        columns: Theirs, if they have no heading, as in "word,lemma,tag".
        seed: For the bootstrap interval.
        progress: Whether to show a bar on a terminal.
    """
    reading = ReadOptions(format, encoding, columns)
    batches = batches_from(gold, tagset=tagset, reading=reading)
    return score(Gold.of(batches, model.annotator, tagset), seed, progress)


def cross_validate(
    gold: Corpus,
    folds: int = 10,
    *,
    tagset: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    columns: str | Sequence[str] | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Evaluation:
    """Score each of `folds` runs of the sentences with a model trained on the others.

    The other arguments are as in `evaluate`.
    """
    reading = ReadOptions(format, encoding, columns)
    batches = batches_from(gold, tagset=tagset, reading=reading)
    return score_folds(batches, folds, tagset, seed, progress)


def evaluate_raw(
    model: Tagger,
    *corpora: PathLike,
    tagset: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    columns: str | Sequence[str] | None = None,
) -> RawEvaluation:
    """Score tokenisation and every layer from the text of CoNLL-U `corpora`, as `udeval` does.

    The other arguments are as in `evaluate`.
    """
    reading = ReadOptions(format, encoding, columns)
    batches = batches_from(*corpora, tagset=tagset, reading=reading)
    return score_raw(Gold.of(batches, model.annotator, tagset))
