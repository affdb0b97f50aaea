"""Interning and the cache of words, against plain dictionaries."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tagger import Tagger
from tagger.text import word_cache
from tagger.text.normalising import standard_characters
from tagger.text.strings import Strings
from tagger.text.word_types import intern, intern_sentences, spellings

WORDS = st.sampled_from(
    ["a", "A", "", "é", "e\u0301", "ﬃ", "it’s", "12", "a b", "\ud800"]
) | st.text(st.characters(exclude_characters='\0"–'), max_size=4)


@given(st.lists(st.lists(WORDS, max_size=30), max_size=4))
def test_each_distinct_word_is_one_type(sentences):
    words = [word for sentence in sentences for word in sentence]
    forms, listed = [*dict.fromkeys(words)], intern_sentences(sentences)
    for interned in (listed, intern(Strings.of(words), listed.bounds)):
        assert interned.forms() == forms
        assert interned.ids.tolist() == [*map(forms.index, words)]
        assert interned.strings("standard").tolist() == [*map(standard_characters, forms)]
        assert interned.spellings().tolist() == [spellings([word])[0] for word in words]


def test_a_mark_is_a_type_for_each_of_its_uses():
    interned = intern_sentences([['"', "1", "–", "a", "–", '"'], ['"']])
    assert interned.spellings().tolist() == ["“", "1", "-", "a", "—", "”", "”"]
    assert interned.forms() == ['"', "1", "–", "a", "–", '"']


def test_a_full_cache_changes_no_result(english):
    """There are more distinct words than it has slots."""
    letters = np.random.default_rng(0).integers(ord("a"), ord("z"), (word_cache.SLOTS + 9999, 7))
    words = letters.astype(np.uint32).view("U7").ravel().tolist()
    sentences = [["The", *words[start : start + 20], "ran"] for start in range(0, len(words), 20)]
    used, fresh = (Tagger(english.model.replacing({}, {})) for _ in range(2))
    assert used.tag_sents(sentences)[::100] == fresh.tag_sents(sentences[::100])
    texts = [*map(" ".join, sentences)]
    assert used.tag_texts(texts, lemmas=True)[::100] == fresh.tag_texts(texts[::100], lemmas=True)
