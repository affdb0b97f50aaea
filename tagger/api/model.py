"""`Tagger`, and the ways to get one."""

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from tagger.api.pairs import pair_up
from tagger.arrays import Flags, Ints, offsets
from tagger.errors import TaggerError
from tagger.files import PathLike
from tagger.model.decoding import Analysis
from tagger.model.file import VERSION
from tagger.model.lookup import FREE, Constraints
from tagger.model.settings import Settings
from tagger.model.stored import StoredModel, built_in, open_model
from tagger.text.batching import as_list, batched
from tagger.text.spelling import join_sentences, join_tokens
from tagger.threads import run_in_order

if TYPE_CHECKING:
    from tagger.drawing.trellis import Trellis
    from tagger.formats.batch import Tagged
    from tagger.training.raw import Report

BATCH_TOKENS = 80_000
TIDY_SENTENCES, TIDY_OBJECTS = 200, 1_000
# Tags that the user fixes: {position: tag}, or a tag or None for each token.
Fixed: TypeAlias = Mapping[int, str] | Sequence[str | None] | None


class Token(NamedTuple):
    text: str
    tag: str
    start: int  # In characters: `text[start:end]` is the token. In `analyse`, in tokens.
    end: int
    guessed: bool  # The model has never seen this word.
    confidence: float | None  # The probability of its tag, if that was asked for.


class Tagger:
    """A part-of-speech tagger. It never changes, so threads can share it, and it can be pickled.

    Get one from `tagger.load`, `Tagger.train` or `tagger.induce`.
    """

    def __init__(
        self,
        stored: StoredModel,
        tagset: str | None = None,
        lexicon: Mapping[str, Iterable[str]] | None = None,
    ) -> None:
        self.stored = stored
        self.decoder = stored.decoder(tagset, lexicon)

    @classmethod
    def train(
        cls,
        tagged_sentences: Iterable[Iterable[tuple[str, Any]]],
        *,
        tagset: str | None = None,
        settings: Settings | None = None,
        progress: bool = False,
    ) -> "Tagger":
        """Learn from sentences of (word, tag). A tag may be an (XPOS, UPOS) pair.

        `tagset` says which CoNLL-U column single tags belong in, if their names do not show it.
        """
        from tagger.training.supervised import train

        return cls(StoredModel(train(tagged_sentences, tagset, settings or Settings(), progress)))

    @property
    def tags(self) -> list[str]:
        return list(self.decoder.labels)

    @property
    def tagset(self) -> str:
        return self.decoder.tagset

    @property
    def tagsets(self) -> tuple[str, ...]:
        return self.stored.header.tagsets

    def info(self) -> dict[str, Any]:
        """What the model is, and what it was made from."""
        columns = {name: sorted(set(tags)) for name, tags in self.decoder.columns.items()}
        return {
            "format_version": VERSION,
            "tagsets": columns,
            "tags": self.tags,
            **self.stored.header.about,
        }

    def with_tagset(self, tagset: str) -> "Tagger":
        """The same model, giving "xpos" or "upos" tags."""
        return Tagger(self.stored, tagset, self.decoder.lexicon)

    def with_lexicon(self, lexicon: Mapping[str, Iterable[str]]) -> "Tagger":
        """The same model, with each of these words held to the tags listed for it."""
        return Tagger(self.stored, self.tagset, lexicon)

    def tag(self, tokens: Iterable[str], *, fixed: Fixed = None) -> list[tuple[str, str]]:
        """The best tagging of one sentence. Fixed tags steer their neighbours."""
        words = tokens if type(tokens) is list else as_list(tokens)
        constraints = None if fixed is None else self._constraints(fixed, len(words))
        bounds, decoder = _one_sentence(len(words)), self.decoder
        tags = decoder.best(join_tokens(words), bounds, constraints)
        return pair_up([words], bounds, decoder.names, tags)[0]

    def tag_sents(
        self, sentences: Iterable[Iterable[str]], *, jobs: int | None = 1
    ) -> list[list[tuple[str, str]]]:
        """As `tag` for each, but faster. `jobs=None` uses every core."""
        tagged: list[list[tuple[str, str]]] = []

        def decode(batch: list[list[str]]) -> tuple[list[list[str]], Ints, Ints]:
            bounds = offsets(np.fromiter(map(len, batch), np.int64, len(batch)))
            return batch, bounds, self.decoder.best(join_sentences(batch, int(bounds[-1])), bounds)

        def collect(decoded: tuple[list[list[str]], Ints, Ints]) -> None:
            batch, bounds, tags = decoded
            for start in range(0, len(batch), TIDY_SENTENCES):
                end = start + TIDY_SENTENCES
                tagged.extend(
                    pair_up(batch[start:end], bounds[start : end + 1], self.decoder.names, tags)
                )
                tidy()

        with _collector_paused() as tidy:
            run_in_order(decode, batched(sentences, BATCH_TOKENS), collect, jobs)
        return tagged

    def tag_text(
        self, text: str, *, confidence: bool = False, jobs: int | None = 1
    ) -> list[list[Token]]:
        """Cut running text into sentences and tokens, and tag them."""
        from tagger.pipeline import tag_string

        if not isinstance(text, str):
            raise TypeError(f"expected a string, not {type(text).__name__}; for tokens, use tag")
        sentences: list[list[Token]] = []

        def collect(tagged: "Tagged") -> None:
            words, offset = tagged.batch.words, tagged.batch.block.offset
            columns = (
                words.tolist(),
                self.decoder.name_array[tagged.tags].tolist(),
                (words.starts + offset).tolist(),
                (words.ends + offset).tolist(),
                tagged.guessed.tolist(),
                repeat(None) if tagged.confidence is None else tagged.confidence.tolist(),
            )
            tokens = list(map(tuple.__new__, repeat(Token), zip(*columns, strict=False)))
            bounds = tagged.batch.bounds.tolist()
            sentences.extend(map(tokens.__getitem__, map(slice, bounds, bounds[1:])))
            tidy()

        with _collector_paused() as tidy:
            tag_string(self.decoder, self.stored.tokeniser, text, confidence, collect, jobs)
        return sentences

    def analyse(self, tokens: Iterable[str], *, fixed: Fixed = None) -> list[Token]:
        """As `tag`, but each token says how sure its tag is and whether it was guessed."""
        words = as_list(tokens)
        constraints = self._constraints(fixed, len(words))
        found = self.decoder.tag(join_tokens(words), _one_sentence(len(words)), constraints, True)
        assert found.confidence is not None
        places = range(len(words)), range(1, len(words) + 1)
        doubts = found.guessed.tolist(), found.confidence.tolist()
        return list(map(Token, words, self.decoder.name_array[found.tags], *places, *doubts))

    def posteriors(self, tokens: Iterable[str], *, fixed: Fixed = None) -> list[dict[str, float]]:
        """For each token, P(tag | all the words), likeliest first. Tags left out have none."""
        return self._posteriors(self._analysis(as_list(tokens), fixed))

    def n_best(
        self, tokens: Iterable[str], n: int, *, fixed: Fixed = None
    ) -> list[tuple[list[str], float]]:
        """Up to `n` taggings, each with its probability given the words. The first is `tag`'s."""
        readings = self._readings(self._analysis(as_list(tokens), fixed), n)
        return [([self.decoder.labels[i] for i in r.labels], r.probability) for r in readings]

    def log_probability(self, tokens: Iterable[str], *, fixed: Fixed = None) -> float:
        """log P(words), over all taggings. docs/model.md says exactly what that measures."""
        return float(self._analysis(as_list(tokens), fixed, tempered=False).log_weights[0])

    def explain(
        self, sentence: str | Iterable[str], best: int = 5, *, fixed: Fixed = None
    ) -> "Trellis":
        """The competing readings of a sentence, as text or tokens. It displays in Jupyter."""
        from tagger.drawing.trellis import Reading, Step, Trellis
        from tagger.tagsets import PENN, UPOS

        if isinstance(sentence, str):
            tokens = self.stored.tokeniser.tokenise(sentence)
            words, spelt = tokens.words.tolist(), tokens.with_directed_quotes().tolist()
        else:
            words = spelt = list(sentence)
        analysis, labels = self._analysis(spelt, fixed), self.decoder.labels
        readings = [
            Reading(
                [*map(Step, (labels[i] for i in own), moves, emitted)],
                share,
            )
            for own, share, moves, emitted in self._readings(analysis, best)
        ]
        is_penn = 2 * len(PENN.keys() & labels) > len(labels)
        return Trellis(words, self._posteriors(analysis), readings, PENN if is_penn else UPOS)

    def adapt(
        self,
        raw_sentences: Iterable[Iterable[str]],
        *,
        dev: Iterable[Iterable[tuple[str, str]]] | None = None,
        seed: int = 0,
        report: "Report | None" = None,
        jobs: int | None = 1,
        scheduler: Any = None,
    ) -> "Tagger":
        """A new tagger that has also learnt the new words of untagged sentences.

        Given tagged `dev` sentences, it is whichever iteration scores best on them, or this one.
        """
        from tagger.evaluation.scoring import accuracy_judge
        from tagger.training.adapt import adapt

        judge = None if dev is None else accuracy_judge(dev, self.tagset)
        adapted = adapt(self.stored, raw_sentences, judge, seed, report, jobs, scheduler)
        return Tagger(adapted, self.tagset, self.decoder.lexicon)

    def save(self, path: PathLike) -> None:
        """Write the whole model, atomically. A choice of tag set or lexicon is not part of it."""
        self.stored.save(path)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger, (self.stored, self.tagset, self.decoder.lexicon)

    def __repr__(self) -> str:
        words = self.stored.header.about.get("words")
        return f"<Tagger: {len(self.decoder.labels)} {self.tagset} tags, {words} words>"

    def _constraints(self, fixed: Fixed, length: int) -> Constraints | None:
        if fixed is None:
            return None
        if not isinstance(fixed, Mapping) and len(fixed) != length:
            raise TaggerError(f"{length} tokens, but {len(fixed)} fixed tags; None leaves one free")
        choices, masks = np.full(length, FREE), list[Flags]()
        for position, tag in fixed.items() if isinstance(fixed, Mapping) else enumerate(fixed):
            if not isinstance(position, int | np.integer) or not -length <= position < length:
                raise TaggerError(f"cannot fix position {position!r} among {length} tokens")
            if tag is not None:
                choices[position] = len(masks)
                masks.append(self.decoder.mask([tag], f"position {position} is fixed to"))
        return Constraints(choices, np.array(masks)) if masks else None

    def _analysis(self, words: list[str], fixed: Fixed, tempered: bool = True) -> Analysis:
        bounds, constraints = _one_sentence(len(words)), self._constraints(fixed, len(words))
        return self.decoder.analyse(join_tokens(words), bounds, constraints, tempered=tempered)

    def _posteriors(self, analysis: Analysis) -> list[dict[str, float]]:
        rows: list[dict[str, float]] = [{} for _ in range(len(analysis.tags))]
        for token, tag, share in analysis.posteriors.tolist():
            if share:
                name = self.decoder.names[tag]
                rows[token][name] = min(rows[token].get(name, 0.0) + share, 1.0)
        return [dict(sorted(row.items(), key=lambda pair: -pair[1])) for row in rows]

    def _readings(self, analysis: Analysis, n: int) -> list[Any]:
        from tagger.model.readings import best_readings

        return best_readings(analysis, self.decoder.label_of, self.decoder.power, n)


def load(path: PathLike | None = None, *, tagset: str | None = None) -> Tagger:
    """A saved model, or with no path the English one inside the package."""
    return Tagger(built_in() if path is None else open_model(path), tagset)


def induce(
    raw_sentences: Iterable[Iterable[str]],
    states: int | None = None,
    *,
    dictionary: Mapping[str, Iterable[str]] | None = None,
    seed: int = 0,
    report: "Report | None" = None,
    jobs: int | None = 1,
    scheduler: Any = None,
) -> Tagger:
    """A tagger from untagged sentences: with `states` numbered tags, or with a dictionary's."""
    from tagger.training.induce import induce

    return Tagger(
        StoredModel(induce(raw_sentences, states, dictionary, seed, report, jobs, scheduler))
    )


@lru_cache(maxsize=256)
def _one_sentence(length: int) -> Ints:
    return np.array([0, length])


@contextmanager
def _collector_paused() -> Iterator[Callable[[], None]]:
    """Results hold no cycles, yet searching them again and again for some doubles their cost.

    Yields a function that looks at the newest objects once, while they are still in the cache.
    """
    was_enabled = gc.isenabled()

    def tidy() -> None:
        if was_enabled and gc.get_count()[0] > TIDY_OBJECTS:
            gc.collect(0)

    gc.disable()
    try:
        yield tidy
    finally:
        if was_enabled:
            gc.enable()
