"""Words, and how they stand in running text."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagger.runtime.arrays import Chars, Flags, Ints, frozen, offsets
from tagger.runtime.kernels import kernel
from tagger.text.characters import code_points
from tagger.text.strings import Strings, interleave


@dataclass(frozen=True)
class Tokens:
    """A *token* is a stretch of text. Most are one word, but French *du* is *de* and *le*."""

    words: Strings
    bounds: Ints  # Sentence `i` is `words[bounds[i]:bounds[i + 1]]`.
    spans: Strings  # [word] The token that it is, or is part of, where it is written.
    joined: Flags  # [word] It is in the same token as the word before.
    spaced: Flags  # [word] White space, or the end of the text, follows its token.
    paragraphs: Flags  # [sentence] It begins one.
    spelt: Strings  # [word] For a model: with the way that each straight quote faces.

    @cached_property
    def pieces(self) -> Strings:
        """[word] Its own part of a token that is just its words, as *don't* is; else its token."""
        if not self.joined.any():
            return self.spans
        pieces = Strings(self.spans.chars, self.spans.starts.copy(), self.spans.ends.copy())
        words = frozen(self.words.chars), frozen(self.words.starts), frozen(self.words.ends)
        _narrow(*words, frozen(self.joined), frozen(pieces.chars), pieces.starts, pieces.ends)
        return pieces

    @classmethod
    def written_out(
        cls, words: Strings, bounds: Ints, joined: Flags, spaced: Flags, paragraphs: Flags
    ) -> Tokens:
        """Where each token is just its words end to end. It is spaced if its last word is."""
        firsts, owners = np.flatnonzero(~joined), np.cumsum(~joined) - 1
        lasts, places = np.append(firsts[1:], len(joined)) - 1, offsets(words.lengths)
        spans = Strings(code_points(interleave([words])), places[firsts], places[lasts + 1])
        return cls(words, bounds, spans[owners], joined, spaced[lasts][owners], paragraphs, words)


@kernel
def _narrow(
    chars: Chars, starts: Ints, ends: Ints, joined: Flags, text: Chars, lefts: Ints, rights: Ints
) -> None:
    """Narrow the spans `lefts:rights` of the text to the words, wherever those spell a token."""
    for first in range(len(joined) - 1):
        if joined[first] or not joined[first + 1]:
            continue
        end, place, is_same = first, lefts[first], True
        while end == first or (end < len(joined) and joined[end]):
            for char in chars[starts[end] : ends[end]]:
                is_same, place = (
                    is_same and place < rights[first] and text[place] == char,
                    place + 1,
                )
            end += 1
        if is_same and place == rights[first]:
            for word in range(first, end):
                lefts[word] = rights[word - 1] if word > first else lefts[word]
                rights[word] = lefts[word] + ends[word] - starts[word]
