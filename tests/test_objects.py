import pickle
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.api.objects import Token, as_pairs
from tagger.text.word_types import intern_sentences

NAMES = ["noun", "verb"]


class Word(str):
    pass


@given(st.lists(st.lists(st.tuples(st.text().map(Word), st.sampled_from(NAMES)))))
def test_each_word_comes_back_itself_with_its_name(expected):
    sentences = [[word for word, _ in pairs] for pairs in expected]
    tags = np.array([NAMES.index(name) for pairs in expected for _, name in pairs], np.int64)
    paired = as_pairs(sentences, intern_sentences(sentences), NAMES, tags)
    assert paired == expected
    assert [[id(word) for word, _ in pairs] for pairs in paired] == [
        [*map(id, s)] for s in sentences
    ]


def test_no_reference_is_lost_or_kept():
    word, name = Word("fly"), Word("verb")
    nine = intern_sentences([["fly"] * 9])
    before = sys.getrefcount(word), sys.getrefcount(name)
    assert as_pairs([[word] * 9], nine, [name], np.zeros(9, np.int64)) == [[("fly", "verb")] * 9]
    with pytest.raises(IndexError):  # Another thread may shorten a sentence meanwhile.
        as_pairs([[word] * 8], nine, [name], np.zeros(9, np.int64))
    assert (sys.getrefcount(word), sys.getrefcount(name)) == before


@given(st.lists(st.tuples(st.sampled_from(["a", "a b", "a\0b", Word("a")]), st.integers(0, 1))))
def test_only_equal_plain_words_share_a_pair(expected):
    words, tags = [word for word, _ in expected], np.array([tag for _, tag in expected], np.int64)
    paired, _ = as_pairs([words, []], intern_sentences([words, []]), NAMES, tags)
    assert paired == [(word, NAMES[tag]) for word, tag in expected]
    assert [type(word) for word, _ in paired] == [*map(type, words)]


def test_tokens_are_ordinary_tuples(english):
    (tokens,) = english.tag_text("So it goes", lemmas=True, confidence=True)
    copies = pickle.loads(pickle.dumps(tokens))
    assert len({*tokens, *copies, *map(tuple, tokens)}) == 3
    before = sys.getrefcount(Token), sys.getrefcount(tokens[0].tag)
    english.tag_text("So it goes")
    assert (sys.getrefcount(Token), sys.getrefcount(tokens[0].tag)) == before
