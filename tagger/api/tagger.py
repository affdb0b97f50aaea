"""`Tagger`: it checks and converts what users pass, and leaves the work to the layers below."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from tagger.api import texts as running
from tagger.api.objects import Token, as_pairs, as_tokens, collector_paused
from tagger.decode.columns import FREE
from tagger.errors import TaggerError
from tagger.formats.registry import ReadOptions
from tagger.layers import FEATS, LEMMA, asked_for
from tagger.model.settings import Settings
from tagger.pipeline.annotator import Annotator
from tagger.pipeline.stages import Constraint, Constraints
from tagger.runtime.arrays import Ints
from tagger.runtime.files import PathLike
from tagger.runtime.threads import run_in_order
from tagger.storage.file import VERSION, Model, save_model
from tagger.text.batching import as_list, batched
from tagger.text.tokens import Column, Tokens
from tagger.text.word_types import Sentences, intern_sentence, intern_sentences, one_sentence
lazy from tagger.corpora.dictionaries import Dictionaries
lazy from tagger.drawing.trellis import Trellis
lazy from tagger.pipeline.lexicon import Lexicon
lazy from tagger.pipeline.posteriors import SentencePosteriors
lazy from tagger.training.raw import Report

BATCH_TOKENS = 20_000
# Tags that the user fixes: {position: tag}, or a tag or None for each token.
type Fixed = Mapping[int, str] | Sequence[str | None] | None
type TaggedSentences = Iterable[Iterable[tuple[str, Any]]]


class _MakesNewModel:
    """Called on a tagger, `train` would look like more training, and forget all that it knew."""

    def __init__(self, method: Any) -> None:
        self.method = method

    def __get__(self, tagger: object, owner: type) -> Any:
        return self.method.__get__(None, owner) if tagger is None else self.refuse

    @staticmethod
    def refuse(*_: Any, **__: Any) -> None:
        raise TaggerError(
            "train would make a model of these sentences alone. To add them to this model, use "
            "model.extend(sentences); for a new one, Tagger.train(sentences)"
        )


class Tagger:
    """A part-of-speech tagger. It never changes, so threads can share it, and it can be pickled.

    Get one from `tagger.load`, `tagger.train`, `Tagger.train` or `tagger.induce`.

    The methods for one sentence take these:
        tokens: Its words, as strings.
        fixed: Tags to keep, which steer their neighbours: `{position: tag}`, or a tag or None for
            each token.
    """

    def __init__(
        self, model: Model, tagset: str | None = None, lexicon: Lexicon | None = None
    ) -> None:
        self.model, self.annotator = model, Annotator(model, tagset, lexicon)

    @classmethod
    def train(
        cls,
        tagged_sentences: TaggedSentences,
        *,
        tagset: str | None = None,
        dictionary: Dictionaries | None = None,
        settings: Settings | None = None,
        progress: bool = False,
    ) -> Tagger:
        """A new tagger, from sentences in memory. For files, see `tagger.train`.

        Args:
            tagged_sentences: Lists of (word, tag). A tag may be an (XPOS, UPOS) pair.
            tagset: Which CoNLL-U column single tags belong in, if their names do not show it.
            dictionary: Words from outside the corpus, as for `tagger.train`.
            settings: Smoothing and pruning, if not the defaults.
            progress: Whether to show a bar on a terminal.
        """
        from tagger.training.sentences import batches_of
        from tagger.training.supervised import train

        return cls(train(batches_of(tagged_sentences), tagset, settings, progress, dictionary))

    if not TYPE_CHECKING:
        train = _MakesNewModel(train)

    @property
    def tags(self) -> list[str]:
        return sorted(set(self.annotator.names))

    @property
    def tagset(self) -> str:
        return self.annotator.tagset

    @property
    def tagsets(self) -> tuple[str, ...]:
        return self.model.header.tagsets

    @property
    def layers(self) -> tuple[str, ...]:
        """Which of "xpos", "upos", "feats" and "lemma" it can give."""
        return self.model.header.layers

    def info(self) -> dict[str, Any]:
        """What the model is, and what it was made from."""
        stages = self.annotator.stages
        facts = {
            "format_version": VERSION,
            "layers": list(self.layers),
            "tagsets": {
                name: sorted(set(stages.having(name).names[name])) for name in self.tagsets
            },
            "tags": self.tags,
            "lemmas": LEMMA in self.layers,
            "feats": FEATS in self.layers,
        }
        return facts | self.model.header.about

    def with_tagset(self, tagset: str) -> Tagger:
        """The same model, giving "xpos" or "upos" tags."""
        return Tagger(self.model, tagset, self.annotator.lexicon)

    def with_lexicon(self, lexicon: Lexicon) -> Tagger:
        """The same model, with some words held to certain tags.

        Args:
            lexicon: `{word: tags}`, or `{word: {tag: lemma}}` to give their lemmas too. The tags
                may be of either tag set. A word also stands for its other spellings.
        """
        return Tagger(self.model, self.tagset, lexicon)

    # Tagging

    def tag(self, tokens: Iterable[str], *, fixed: Fixed = None) -> list[tuple[str, str]]:
        """The best tagging of one sentence, as (word, tag) pairs."""
        words = tokens if type(tokens) is list else as_list(tokens)
        sentence, annotator = intern_sentence(words), self.annotator
        constraints = None if fixed is None else self._constraints(fixed, len(words))
        tags = annotator.best_tags(sentence, constraints)
        return as_pairs([words], sentence, annotator.names, tags)[0]

    def tag_sents(
        self, sentences: Iterable[Iterable[str]], *, jobs: int | None = 1
    ) -> list[list[tuple[str, str]]]:
        """As `tag` for each sentence, but faster.

        Args:
            sentences: Each one's tokens.
            jobs: Threads, or None for one a core.
        """
        tagged: list[list[tuple[str, str]]] = []

        def decode(batch: list[list[str]]) -> tuple[list[list[str]], Sentences, Ints]:
            interned = intern_sentences(batch)
            return batch, interned, self.annotator.best_tags(interned)

        def collect(decoded: tuple[list[list[str]], Sentences, Ints]) -> None:
            batch, interned, tags = decoded
            tagged.extend(as_pairs(batch, interned, self.annotator.names, tags))
            tidy()

        with collector_paused() as tidy:
            run_in_order(decode, batched(sentences, BATCH_TOKENS), collect, jobs)
        return tagged

    def tag_text(
        self,
        text: str,
        *,
        confidence: bool = False,
        lemmas: bool = False,
        feats: bool = False,
        jobs: int | None = 1,
    ) -> list[list[Token]]:
        """Cut running text into sentences and words, and tag them.

        Args:
            text: Any amount of it.
            confidence: Whether to give each tag's probability.
            lemmas: Whether to give each word's lemma.
            feats: Whether to give its morphological features, as "Case=Nom|Number=Sing" or "_".
            jobs: Threads, or None for one a core.
        """
        return running.tag_text(self.annotator, text, self._layers(lemmas, feats), confidence, jobs)

    def tag_texts(
        self,
        texts: Iterable[Any],
        *,
        confidence: bool = False,
        lemmas: bool = False,
        feats: bool = False,
        jobs: int | None = 1,
    ) -> list[list[list[Token]]]:
        """As `tag_text` for each of many texts, with its options, but faster.

        Args:
            texts: Strings, such as a column of pandas or polars. None or NaN gives no sentences.
        """
        return running.tag_texts(
            self.annotator, texts, self._layers(lemmas, feats), confidence, jobs
        )

    def tag_table(
        self,
        texts: Iterable[Any],
        *,
        confidence: bool = False,
        lemmas: bool = False,
        feats: bool = False,
        jobs: int | None = 1,
    ) -> dict[str, Any]:
        """As `tag_texts`, but as `{column: array}` with a row for each word, for a data frame."""
        return running.tag_table(
            self.annotator, texts, self._layers(lemmas, feats), confidence, jobs
        )

    def lemmatise(self, tokens: Iterable[str], *, fixed: Fixed = None) -> list[str]:
        """The lemma of each word of one sentence."""
        return self._annotated(as_list(tokens), [LEMMA], fixed).layers[LEMMA].tolist()

    # Probabilities

    def analyse(
        self,
        tokens: Iterable[str],
        *,
        fixed: Fixed = None,
        lemmas: bool = False,
        feats: bool = False,
    ) -> list[Token]:
        """As `tag`, but with each tag's probability. `lemmas` and `feats` are as in `tag_text`."""
        words = as_list(tokens)
        table = self._annotated(words, self._layers(lemmas, feats), fixed, confidence=True)
        places = np.arange(len(words))
        return as_tokens(table, Column(words, places), places, places + 1)[0]

    def posteriors(self, tokens: Iterable[str], *, fixed: Fixed = None) -> list[dict[str, float]]:
        """For each token, P(tag | all the words), likeliest first. Tags left out have none."""
        return self._posteriors(intern_sentence(as_list(tokens)), fixed).posteriors()

    def n_best(
        self, tokens: Iterable[str], n: int, *, fixed: Fixed = None
    ) -> list[tuple[list[str], float]]:
        """Up to `n` taggings, each with its probability given the words. The first is `tag`'s."""
        taggings = self._posteriors(intern_sentence(as_list(tokens)), fixed).n_best(n)
        names = self.annotator.names
        return [([names[tag] for tag in tagging.tags], tagging.probability) for tagging in taggings]

    def log_probability(self, tokens: Iterable[str], *, fixed: Fixed = None) -> float:
        """log P(words), over all taggings. docs/model.md says exactly what that measures."""
        return self._posteriors(intern_sentence(as_list(tokens)), fixed).log_probability()

    def explain(
        self, sentence: str | Iterable[str], best: int = 5, *, fixed: Fixed = None
    ) -> Trellis:
        """The competing readings of a sentence. It prints as a table, and displays in Jupyter.

        Args:
            sentence: Its text, or its tokens.
            best: How many readings.
        """
        from tagger.drawing.trellis import Reading, Step, Trellis
        from tagger.tagsets import PENN, UPOS

        if isinstance(sentence, str):
            tokens = self.annotator.tokeniser.tokenise(sentence)
            words, interned = tokens.forms.tolist(), tokens.sentences
            interned = interned._replace(bounds=one_sentence(len(words)))
        else:
            interned = intern_sentence(words := list(sentence))
        posteriors, names = self._posteriors(interned, fixed), self.annotator.names
        readings = [
            Reading([*map(Step, (names[tag] for tag in tags), moves, emitted, strict=True)], share)
            for tags, share, moves, emitted in posteriors.n_best(best)
        ]
        is_penn = 2 * len(PENN.keys() & names) > len(self.tags)
        return Trellis(words, posteriors.posteriors(), readings, PENN if is_penn else UPOS)

    # New models from this one

    def extend(
        self,
        tagged_sentences: TaggedSentences | PathLike | Iterable[PathLike] = (),
        *,
        dictionary: Dictionaries | None = None,
        weight: float | None = None,
        new_tags: bool = False,
        tagset: str | None = None,
        format: str | None = None,
        encoding: str | None = None,
        columns: str | Sequence[str] | None = None,
        progress: bool = False,
    ) -> Tagger:
        """A new tagger that has also learnt these sentences. It keeps every layer of this one.

        Args:
            tagged_sentences: Lists of (word, tag) or of `Token`; or a file, a folder or a name.
                They may have only one of the model's tag sets.
            dictionary: Words to add to its dictionary, as for `tagger.train`. There may then be no
                sentences.
            weight: What each counts for, against one that the model was trained on. By default a
                few sentences count for 4 each, and many for 1.
            new_tags: Whether they may bring tags that the model lacks. Otherwise that is an error.
            tagset: Which tag set single tags are in, if their names do not show it.
            format: That of the files, if their names and contents do not show it.
            encoding: That of the files.
            columns: Theirs, if they have no heading, as in "word,lemma,tag".
            progress: Whether to show a bar on a terminal.
        """
        from tagger.training.extend import extend
        from tagger.training.sentences import batches_from

        reading = ReadOptions(format, encoding, columns)
        batches = batches_from(tagged_sentences, tagset=tagset, reading=reading)
        extended = extend(
            self.model, batches, dictionary, encoding, weight, tagset, new_tags, progress
        )
        return Tagger(extended, self.tagset, self.annotator.lexicon)

    def adapt(
        self,
        raw_sentences: Iterable[Iterable[str]],
        *,
        dev: TaggedSentences | None = None,
        seed: int = 0,
        report: Report | None = None,
        jobs: int | None = 1,
        scheduler: Any = None,
    ) -> Tagger:
        """A new tagger that has also learnt the new words of untagged sentences.

        Args:
            raw_sentences: Each one's tokens.
            dev: Tagged sentences. The result is then whichever iteration scores best on them, or
                this model.
            seed: For the word classes.
            report: A function to tell of each iteration.
            jobs: Threads, or None for one a core.
            scheduler: A Dask cluster to work on: its address, or a `Client`.
        """
        from tagger.evaluation.scoring import accuracy_judge
        from tagger.training.adapt import adapt

        judge = None if dev is None else accuracy_judge(dev, self.tagset)
        adapted = adapt(self.model, raw_sentences, judge, seed, report, jobs, scheduler)
        return Tagger(adapted, self.tagset, self.annotator.lexicon)

    def save(self, path: PathLike) -> None:
        """Write the whole model, atomically. A choice of tag set or lexicon is not part of it."""
        save_model(self.model, path)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger, (self.model, self.tagset, self.annotator.lexicon)

    def __repr__(self) -> str:
        words = self.model.header.about.get("words")
        return f"<Tagger: {len(self.tags)} {self.tagset} tags, {words} words>"

    def _layers(self, lemmas: bool, feats: bool) -> Sequence[str]:
        if not (lemmas or feats):
            return ()
        layers = asked_for(lemmas=bool(lemmas), feats=bool(feats))
        self.annotator.require(layers)
        return layers

    def _constraints(self, fixed: Fixed, length: int) -> Constraints | None:
        if fixed is None:
            return None
        if not isinstance(fixed, Mapping) and len(fixed) != length:
            raise TaggerError(f"{length} tokens, but {len(fixed)} fixed tags; None leaves one free")
        choices, rows = np.full(length, FREE), list[Constraint]()
        for position, tag in fixed.items() if isinstance(fixed, Mapping) else enumerate(fixed):
            if not isinstance(position, int | np.integer) or not -length <= position < length:
                raise TaggerError(f"cannot fix position {position!r} among {length} tokens")
            if tag is not None:
                choices[position] = len(rows)
                rows.append(
                    self.annotator.stages.constraint(
                        [tag], self.tagset, f"position {position} is fixed to"
                    )
                )
        return Constraints(choices, rows)

    def _annotated(
        self, words: list[str], layers: Sequence[str], fixed: Fixed, confidence: bool = False
    ) -> Tokens:
        table, constraints = Tokens(intern_sentence(words)), self._constraints(fixed, len(words))
        return self.annotator.annotate(table, layers, confidence=confidence, fixed=constraints)

    def _posteriors(self, sentence: Sentences, fixed: Fixed) -> SentencePosteriors:
        constraints = self._constraints(fixed, len(sentence.ids))
        return SentencePosteriors(self.annotator, sentence, constraints)
