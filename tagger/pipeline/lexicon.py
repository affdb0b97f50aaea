"""A user's lexicon: which words of a text it lists, and the tags and lemmas that it gives them."""

from collections.abc import Iterable, Mapping
from itertools import repeat

import numpy as np

from tagger.decode.cases import TRUSTED, case_weight
from tagger.decode.columns import FREE
from tagger.model.spellings import (
    ALIKE,
    Spellings,
    capitals_of,
    find_letters,
    likeness_of,
    new_spellings,
)
from tagger.model.vocabulary import Vocabulary, hash_folded, is_capitalised
from tagger.pipeline.stages import Constraint, Constraints, NamedStage, Stages
from tagger.runtime.arrays import Chars, Ints
from tagger.runtime.hashing import MISSING, SEED, find
from tagger.runtime.kernels import helper, kernel, signed
from tagger.text.alphabet import Alphabet, any_alphabet
from tagger.text.automaton import FIRST_NUMBER, LONGEST_WORD, Automaton, build_automaton, find_words
from tagger.text.characters import LETTER
from tagger.text.normalising import standard_characters
from tagger.text.strings import Strings
from tagger.text.tokens import Column
from tagger.text.word_types import Sentences

# Each word's possible tags; or, as a mapping, each of those with its lemma or None.
type Lexicon = Mapping[str, Iterable[str] | Mapping[str, str | None]]


def with_lemmas(lexicon: Lexicon) -> dict[str, dict[str, str | None]]:
    return {
        word: dict(tags)
        if isinstance(tags, Mapping)
        else dict.fromkeys([tags] if isinstance(tags, str) else tags)
        for word, tags in lexicon.items()
    }


class LexiconIndex:
    """The lexicon may be in either of the model's tag sets, whichever is `shown`."""

    def __init__(
        self, lexicon: Mapping[str, Mapping[str, str | None]], stages: Stages, shown: str
    ) -> None:
        used = {tag for tags in lexicon.values() for tag in tags}
        self._tagset = max(
            (shown, *stages.model.header.tagsets),
            key=lambda tagset: len(used.intersection(stages.having(tagset).names[tagset])),
        )
        numbers: dict[frozenset[str], int] = {}
        self._rows: list[Constraint] = []
        for word, tags in lexicon.items():
            if numbers.setdefault(frozenset(tags), len(numbers)) == len(self._rows):
                who = f"the lexicon gives {word!r}"
                self._rows.append(stages.constraint(tags, self._tagset, who))
        self._entries = [*lexicon.values()]
        self._has_lemmas = any(any(tags.values()) for tags in self._entries)
        self._row_of = np.array([*(numbers[frozenset(tags)] for tags in self._entries), FREE])
        self._numbers = {standard_characters(word): number for number, word in enumerate(lexicon)}
        words = Strings.of([*self._numbers])
        fit = words.lengths <= LONGEST_WORD
        self._words = build_automaton(words[fit], np.array([*self._numbers.values()])[fit])
        self._vocabulary = stages.model.first.tables.words.vocabulary
        habits = self._vocabulary.alphabet
        self._alphabet = any_alphabet()._replace(
            stand_ins=habits.stand_ins, usual_marks=habits.usual_marks
        )

    def constraints(self, sentences: Sentences, fixed: Constraints | None) -> Constraints:
        """A tag that is fixed for one word comes before the lexicon."""
        choices, rows = self._row_of[self._entries_of(sentences)], self._rows
        if fixed is None:
            return Constraints(choices, rows)
        choices = np.where(fixed.choices == FREE, choices, fixed.choices + len(rows))
        return Constraints(choices, [*rows, *fixed.rows])

    def put_lemmas(self, sentences: Sentences, stage: NamedStage, tags: Ints, out: Column) -> None:
        """Replace the lemmas of the words that the lexicon has one for, with their `tags`."""
        if not self._has_lemmas:
            return
        entries, names = self._entries_of(sentences), stage.names[self._tagset]
        words = np.flatnonzero(entries != MISSING)
        pairs, inverse = np.unique_inverse(entries[words] * len(names) + tags[words])
        lemmas = [
            self._entries[pair // len(names)].get(names[pair % len(names)]) or ""
            for pair in pairs.tolist()
        ]
        has_lemma = np.array([*map(bool, lemmas)], bool)[inverse]
        out.ids[words[has_lemma]] = len(out.names) + inverse[has_lemma]
        out.names.extend(lemmas)

    def _entries_of(self, sentences: Sentences) -> Ints:
        """[word] Its place in the lexicon, or MISSING."""
        forms = sentences.strings("standard").tolist()
        as_spelt = np.fromiter(map(self._numbers.get, forms, repeat(MISSING)), np.int64)
        entries, by_type = np.empty(len(sentences.ids), np.int64), as_spelt.copy()
        known = self._words, self._alphabet, self._vocabulary
        _match(*known, sentences, new_spellings(), as_spelt, by_type, entries)
        return entries


@kernel
def _match(
    words: Automaton,
    alphabet: Alphabet,
    vocabulary: Vocabulary,
    sentences: Sentences,
    room: Spellings,
    as_spelt: Ints,
    by_type: Ints,
    entries: Ints,
) -> None:
    """Fill in `entries` [word]. `as_spelt` [type] has the exact matches, and `by_type` a copy.

    Where case can be trusted, a known word with a capital is itself: *Bill* is not *bill*.
    """
    types, ids, bounds = sentences.types, sentences.ids, sentences.bounds
    for number, word_type in enumerate(types):
        typed = sentences.chars[word_type["standard_start"] : word_type["standard_end"]]
        if as_spelt[number] == MISSING:
            by_type[number] = _other_spelling(words, alphabet, vocabulary, typed, room)
    for sentence in range(len(bounds) - 1):
        first, last, has_begun = bounds[sentence], bounds[sentence + 1], False
        is_trusted = case_weight(types, ids[first:last]) == TRUSTED
        for word in range(first, last):
            number = ids[word]
            entries[word] = by_type[number]
            if has_begun and is_trusted and find(vocabulary.words, types[number]["key"]) != MISSING:
                entries[word] = as_spelt[number]
            has_begun |= types[number]["kinds"] & LETTER != 0


@helper
def _other_spelling(
    words: Automaton, alphabet: Alphabet, vocabulary: Vocabulary, typed: Chars, room: Spellings
) -> int:
    """The entry that a word is another spelling of, or MISSING. It may add capitals to the entry,
    but not drop them. A word that the model knows may differ in nothing else."""
    if len(typed) > LONGEST_WORD:
        return MISSING
    matches, key, capitals = room.matches, hash_folded(SEED, typed), capitals_of(typed)
    letters = room.typed.letters[: find_letters(alphabet, typed, room)]
    is_known, best, best_rank = find(vocabulary.variant_sets, key) != MISSING, MISSING, 0
    for match in range(find_words(words, alphabet, letters, matches)):
        listed = matches.words[match, : matches.lengths[match]]
        is_same = hash_folded(SEED, listed) == key
        is_alike = (
            not is_known
            and likeness_of(alphabet, listed, capitals, alphabet.usual_marks, room) == ALIKE
        )
        rank = 1 + 2 * is_same + is_capitalised(listed)
        if (is_same or is_alike) and capitals_of(listed) <= capitals and rank > best_rank:
            last_arc = signed(words[matches.ends[match]]["last"]) - 1
            best, best_rank = signed(words[last_arc]["symbol"]) - FIRST_NUMBER, rank
    return best
