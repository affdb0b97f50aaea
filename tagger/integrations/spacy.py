"""The spaCy component `hmm_tagger`. spaCy finds it through an entry point."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from spacy.attrs import IS_SPACE, ORTH, SENT_START, SPACY
from spacy.language import Language
from spacy.parts_of_speech import IDS
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.util import minibatch

from tagger.api import languages
from tagger.api.training import load
from tagger.layers import LAYERS, TAGSETS, asked_for
from tagger.pipeline.annotator import Annotator
from tagger.runtime.arrays import Array, Ints, offsets
from tagger.storage.file import from_bytes, open_model, save_model
from tagger.text.strings import SEPARATOR, Strings, interleave
from tagger.text.tokens import Tokens

FILE_NAME = "tagger.model"
SPACE_VALUES = {"tag": "_SP", "pos": "SPACE"}  # For a token of white space. It is its lemma too.
ATTRIBUTES = [layer.spacy_attribute for layer in LAYERS.values()]
GAPS = Strings.of(["", " ", "\n\n"])  # After a token; the last is between Docs.


class HMMTagger:
    """Sets `tag_`; and `pos_`, `morph` and `lemma_` if the model has them. Tokens stay spaCy's."""

    def __init__(self, path: str | None, lang: str | None, extra_layers: tuple[str, ...]) -> None:
        self._path, self._lang, self._wanted = path, lang, (*TAGSETS, *extra_layers)

    @cached_property
    def annotator(self) -> Annotator:
        """Opened late: a saved pipeline holds a copy, and the original may be gone."""
        return load(self._path, lang=self._lang).annotator

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({*self.annotator.names, SPACE_VALUES["tag"]}))

    @property
    def hide_labels(self) -> bool:
        """spaCy asks for the labels while it loads a pipeline, before it gives us our copy."""
        if "annotator" in vars(self):
            return False
        if self._path:
            return not Path(self._path).exists()
        return self._lang is not None and not languages.is_here(self._lang)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            self._annotate(batch)
            yield from batch

    def score(self, examples: Iterable[Any], **options: Any) -> dict[str, Any]:
        """For `nlp.evaluate`, as spaCy's components score."""
        examples, scores = list(examples), dict[str, Any]()
        for attribute in self._layers():
            getter = (lambda token, _: token.morph.key) if attribute == "morph" else getattr
            scores |= Scorer.score_token_attr(examples, attribute, getter=getter, **options)
        return scores

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        save_model(self.annotator.model, Path(path) / FILE_NAME)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> HMMTagger:
        self.annotator = Annotator(open_model(Path(path) / FILE_NAME))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.annotator.model.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> HMMTagger:
        self.annotator = Annotator(from_bytes(data, "the pipeline's model"))
        return self

    def _layers(self) -> dict[str, str]:
        """The layer for each attribute that is set. The default tag set is always `tag`."""
        layers = (name for name in self._wanted if name in self.annotator.layers)
        return {LAYERS[name].spacy_attribute: name for name in layers} | {
            "tag": self.annotator.tagset
        }

    def _annotate(self, docs: list[Doc]) -> None:
        if not (docs := [doc for doc in docs if len(doc)]):
            return
        vocab, attributes = docs[0].vocab, self._layers()
        doc_bounds = offsets([*map(len, docs)])
        table = np.concatenate([doc.to_array([ORTH, IS_SPACE, SPACY, SENT_START]) for doc in docs])
        batch, heads = self._batch(vocab, table, doc_bounds)
        self.annotator.annotate(batch, attributes.values())
        values, is_word = np.empty((len(table), len(attributes)), np.uint64), table[:, 1] == 0
        for place, (attribute, layer) in enumerate(attributes.items()):
            names, ids = batch.layers[layer]
            used, choices = np.unique(ids[heads], return_inverse=True)
            numbers = [_number(vocab, attribute, names[number]) for number in used.tolist()]
            of_space = _number(vocab, attribute, SPACE_VALUES.get(attribute, ""))
            values[:, place] = table[:, 0] if attribute == "lemma" else of_space
            values[is_word, place] = np.array(numbers, np.uint64)[choices]
        for doc, start in zip(docs, doc_bounds.tolist(), strict=False):
            doc.from_array([*map(str.upper, attributes)], values[start : start + len(doc)])

    def _batch(self, vocab: Any, table: Array, doc_bounds: Ints) -> tuple[Tokens, Ints]:
        """The tokens that are not white space; and for each, its first word in the batch."""
        orths, (is_space, gaps, marks) = table[:, 0], table[:, 1:].astype(np.int64).T
        distinct, kinds = np.unique(orths, return_inverse=True)
        texts = [vocab.strings[orth].replace(SEPARATOR, " ") for orth in distinct.tolist()]
        gaps[doc_bounds[1:] - 1], marks[doc_bounds[:-1]] = len(GAPS) - 1, 1
        tokens, gaps = Strings.of(texts)[kinds], GAPS[gaps]
        starts, text = offsets(tokens.lengths + gaps.lengths)[:-1], interleave([tokens, gaps])
        ours = self.annotator.tokeniser.tokenise(text)
        # Sentences are the pipeline's where it has decided them, and elsewhere our tokeniser's.
        is_ours = np.isin(starts, ours.spans.starts[np.unique(ours.bounds)[:-1]])
        openers = np.flatnonzero(np.where(marks == 0, is_ours, marks == 1))
        kept = np.flatnonzero(is_space == 0)
        words, word_bounds = _expanded(tokens[kept], starts[kept], ours)
        bounds = np.unique(np.searchsorted(kept, np.append(openers, len(table))))
        return Tokens.of_words(words, word_bounds[bounds]), word_bounds[:-1]


def _expanded(tokens: Strings, starts: Ints, ours: Tokens) -> tuple[Strings, Ints]:
    """The words of each token, and their bounds. A model knows French *de le*, and not *du*."""
    parts = np.flatnonzero(ours.joined | np.roll(ours.joined, -1))
    spans, owners = (
        ours.surface[parts],
        np.searchsorted(starts, ours.surface.starts[parts], "right") - 1,
    )
    is_whole = (starts[owners] == spans.starts) & (tokens.lengths[owners] == spans.lengths)
    counts = np.bincount(owners[is_whole], minlength=len(tokens))
    sources = np.repeat(np.arange(len(tokens)), np.maximum(counts, 1))
    words = tokens[sources].replacing(
        np.flatnonzero(counts[sources]), ours.words[parts[is_whole]].tolist()
    )
    return words, offsets(np.maximum(counts, 1))


def _number(vocab: Any, attribute: str, name: str) -> int:
    if attribute == "pos":
        return int(IDS.get(name, IDS["X"]))
    return int(vocab.morphology.add(name) if attribute == "morph" else vocab.strings.add(name))


@Language.factory(  # type: ignore[untyped-decorator]
    "hmm_tagger",
    assigns=[f"token.{attribute}" for attribute in ATTRIBUTES],
    default_config={"model": None, "lang": None, "lemmas": True, "feats": True},
    default_score_weights={f"{name}_acc": float(name == "tag") for name in ATTRIBUTES},
)
def make_component(
    nlp: Language, name: str, model: str | None, lang: str | None, lemmas: bool, feats: bool
) -> HMMTagger:
    """The settings of `nlp.add_pipe("hmm_tagger", config={...})`.

    Args:
        model: The path of a model file. The default is the built-in English one.
        lang: In place of that, a language, as in `tagger.load`.
        lemmas: Whether to set `lemma_`, if the model has lemmas.
        feats: Whether to set `morph`, if it has features.
    """
    return HMMTagger(model, lang, asked_for(lemmas=lemmas, feats=feats))
