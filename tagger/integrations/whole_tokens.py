"""One tag for each token, where a tokeniser other than ours has left multiword tokens whole."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tagger.api.tagger import Tagger
from tagger.layers import UPOS
from tagger.runtime.arrays import sum_by_index
from tagger.text.batching import as_list
from tagger.text.strings import SEPARATOR
from tagger.text.word_types import join_tokens
from tagger.tokenise.multiword import folded

LEAST_ODDS = 9  # Against its being one word. French "des" often is, so it is left as one.
CONTENT = ("ADJ", "NOUN", "NUM", "PROPN", "VERB")


class _Multiword(NamedTuple):
    words: list[str]
    head: int  # The first content word, or else the first word.


class WholeTokens:
    """A model knows French *à le*, and not *au*. So it tags the words, and the token gets the tag
    of their head."""

    def __init__(self, model: Tagger) -> None:
        self._model, self._multiwords = model, _multiwords(model)

    def tag(self, tokens: Iterable[str]) -> list[tuple[str, str]]:
        return self.tag_sents([tokens])[0]

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[list[tuple[str, str]]]:
        given = [*map(as_list, sentences)]
        expanded = [*map(self._expanded, given)]
        tagged = self._model.tag_sents(words for words, _ in expanded)
        return [
            [(token, pairs[head][1]) for token, head in zip(tokens, heads, strict=True)]
            for tokens, (_, heads), pairs in zip(given, expanded, tagged, strict=True)
        ]

    def _expanded(self, tokens: list[str]) -> tuple[list[str], list[int]]:
        """The sentence's words, and where among them each token's head is."""
        words, heads = list[str](), list[int]()
        for token, key in zip(tokens, folded(join_tokens(tokens)).split(SEPARATOR), strict=False):
            parts, head = self._multiwords.get(key) or ([token], 0)
            heads.append(len(words) + head)
            words += parts
        return words, heads


def _multiwords(model: Tagger) -> dict[str, _Multiword]:
    counts, as_one_word = model.model.first.counts(), Counter[str]()
    seen = sum_by_index(counts.entry_words, counts.seen(), len(counts.words) + 1)
    for word, count in zip(counts.words, seen.tolist(), strict=False):
        as_one_word[folded(word)] += count
    expansions = model.annotator.tokeniser.model.expander.counts
    words_of = {
        token: words
        for (token, *words), count in sorted(expansions.items(), key=lambda item: item[1])
        if count >= LEAST_ODDS * as_one_word[token]
    }
    tagged = model.with_tagset(UPOS).tag_sents(words_of.values())
    return {
        token: _Multiword(words, next((n for n, (_, tag) in enumerate(pairs) if tag in CONTENT), 0))
        for (token, words), pairs in zip(words_of.items(), tagged, strict=True)
    }
