"""From counts to the tables that decoding reads."""

import numpy as np

from tagger.model.candidates import (
    CANDIDATE,
    Candidates,
    Scratch,
    WordModel,
    add_candidates,
    new_scratch,
)
from tagger.model.counts import Counts
from tagger.model.dictionary import NO_DICTIONARY, Dictionary, listed_lemmas
from tagger.model.guesser import train_guesser
from tagger.model.settings import Settings
from tagger.model.smoothing import estimate_contexts, state_counts
from tagger.model.states import AUXILIARIES, KEEPS, SETS, VERB_TAGS, effect_of, state_of
from tagger.model.tables import Tables, with_dictionary
from tagger.model.tag_features import tag_set
from tagger.model.vocabulary import Vocabulary, WordKeys, word_keys
from tagger.runtime.arrays import Chars, Flags, Ints, offsets, owners, sum_by_index
from tagger.runtime.hashing import build_index, distinct
from tagger.runtime.kernels import kernel
from tagger.runtime.named_tuples import for_kernels
from tagger.text.alphabet import alphabet_of
from tagger.text.automaton import LONGEST_WORD, build_automaton
from tagger.text.strings import Strings

# A guesser trained on a handful of words must not overrule what was counted.
ENTRIES_PER_GUESS_WEIGHT = 100


def build_tables(
    counts: Counts, settings: Settings, dictionary: Dictionary, earlier: WordModel | None = None
) -> Tables:
    """All that decoding needs. The same counts and settings always give the same tables.

    Training the guesser takes most of the time. An `earlier` model of the same sentences, with
    its tags in the same order, saves that by lending its guesser.
    """
    keys, words, tag_count = word_keys(counts.words), Strings.of(counts.words), len(counts.tags)
    vocabulary = _vocabulary(counts, keys, words, dictionary)
    variant_sets = np.append(owners(vocabulary.variant_bounds), -1)[counts.entry_words]
    firsts, alike = distinct(variant_sets * (tag_count + 1) + counts.entry_tags)
    states = state_of(counts.entry_tags, np.append(keys.capitalised, 0)[counts.entry_words])
    if earlier:
        tags, guesser = earlier.tags, earlier.guesser
    else:
        tags = for_kernels(tag_set(counts.tags, counts.given, np.bincount(counts.entry_tags)[:-1]))
        guesser = train_guesser(counts, vocabulary, dictionary, tags, words, settings)
    model = for_kernels(
        WordModel(
            vocabulary,
            tags,
            guesser,
            state_counts(counts, states),
            *_effects(counts),
            min(settings.guess_weight, len(states) / ENTRIES_PER_GUESS_WEIGHT),
            settings.pruning._replace(most_tags=min(settings.pruning.most_tags, tag_count)),
            NO_DICTIONARY,
        )
    )._replace(dictionary=dictionary)
    contexts = estimate_contexts(counts, tags, states, firsts[alike], settings)
    tables = Tables(model, *_known_candidates(model, counts, words), contexts)
    # `for_kernels` makes a copy, and the dictionary must stay shared.
    return with_dictionary(for_kernels(with_dictionary(tables, NO_DICTIONARY)), dictionary)


def _vocabulary(
    counts: Counts, keys: WordKeys, words: Strings, dictionary: Dictionary
) -> Vocabulary:
    firsts = np.flatnonzero(np.concatenate([[True], keys.folded[1:] != keys.folded[:-1]]))
    entry_counts = counts.seen() + counts.extra
    alphabet = alphabet_of(words, sum_by_index(counts.entry_words, entry_counts)[:-1])
    is_marked = alphabet.rows.take(words.chars, mode="clip") > 0
    marks = np.diff(offsets(is_marked)[np.append(0, words.ends)])
    marked_words = words[(marks > 0) & (words.lengths <= LONGEST_WORD)]
    listed, lemma_keys = listed_lemmas(dictionary, words)
    different, lemmas = distinct(lemma_keys)
    return for_kernels(
        Vocabulary(
            build_index(keys.exact),
            build_index(keys.folded[firsts]),
            np.append(firsts, len(counts.words)),
            1 + offsets(np.bincount(counts.entry_words[1:])),
            counts.entry_tags,
            entry_counts,
            counts.closed,
            alphabet,
            build_automaton(marked_words, np.zeros(len(marked_words), np.int64)),
            build_index(lemma_keys[different]),
            offsets(np.bincount(lemmas)),
            listed[np.argsort(lemmas, kind="stable")],
        )
    )


def _effects(counts: Counts) -> tuple[Ints, Ints]:
    """What each tag, and each entry, does to the bit of memory."""
    if counts.given or not counts.windows.waiting.any():  # It would only widen the lattice.
        return np.full(len(counts.tags), KEEPS), np.full(len(counts.entry_tags), KEEPS)
    # An auxiliary sets the bit if it did so when it was counted, whichever release counted it.
    windows, size = counts.windows, len(counts.entry_tags)
    sets = sum_by_index(windows.previous, windows.counts * (2 * windows.waiting - 1.0), size) > 0
    is_auxiliary = np.array([*(word.lower() in AUXILIARIES for word in counts.words), False])
    is_verb = np.array([*(not VERB_TAGS.isdisjoint(tag) for tag in counts.tags), False])
    by_tag = np.array([*(effect_of("", tag) for tag in counts.tags), KEEPS])
    sets &= is_auxiliary[counts.entry_words] & is_verb[counts.entry_tags]
    return by_tag[:-1], np.where(sets, SETS, by_tag[counts.entry_tags])


def _known_candidates(model: WordModel, counts: Counts, words: Strings) -> tuple[Ints, Candidates]:
    """The bounds [word + 1] and the candidates of each word, in each coarse tag that it had."""
    coarse_tags = owners(model.tags.coarse_bounds)[counts.entry_tags[1:]]
    firsts, _ = distinct(counts.entry_words[1:] * len(model.tags.coarse_bounds) + coarse_tags)
    numbers, coarse_tags = counts.entry_words[1:][firsts], coarse_tags[firsts]
    candidates = np.empty(len(numbers) * model.pruning.most_tags + 1, CANDIDATE)
    widths, spelt = np.empty(len(numbers), np.int64), (words.chars, words.starts, words.ends)
    any_tag = np.zeros(0, bool)
    _add_all(model, new_scratch(model), *spelt, numbers, coarse_tags, any_tag, candidates, widths)
    return offsets(sum_by_index(numbers, widths).astype(np.int64)), candidates[: widths.sum()]


@kernel
def _add_all(
    model: WordModel,
    scratch: Scratch,
    chars: Chars,
    starts: Ints,
    ends: Ints,
    words: Ints,
    coarse_tags: Ints,
    allowed: Flags,
    candidates: Candidates,
    widths: Ints,
) -> None:
    size = 0
    for row, word in enumerate(words):
        spelling, column = chars[starts[word] : ends[word]], candidates[size:]
        widths[row] = add_candidates(
            model, scratch, spelling, word, coarse_tags[row], allowed, column
        )
        size += widths[row]
