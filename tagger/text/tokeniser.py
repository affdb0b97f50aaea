"""Running text to tokens and sentences, with exact character offsets."""

import threading
from array import array
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from tagger import limits
from tagger.arrays import Chars, Ints, frozen, offsets
from tagger.errors import InputError
from tagger.text.characters import code_points, is_space
from tagger.text.chunks import ChunkRules, Role
from tagger.text.conventions import Conventions
from tagger.text.sentences import assemble
from tagger.text.spelling import CLOSING_QUOTE, OPENING_QUOTE
from tagger.text.strings import Strings, runs

CACHED_CHUNKS = 400_000  # About 45 MB. Twenty megabytes of varied English have half as many.
CACHED_LENGTH = 40  # Longer chunks seldom come again.
PIECE_BYTES = 12
LONGEST_TURN = 0.2  # Seconds. The lock is only for speed, and a fork may have left it taken.


@dataclass(frozen=True)
class Tokens:
    words: Strings
    bounds: Ints  # Sentence `i` is `words[bounds[i]:bounds[i + 1]]`.
    roles: Ints

    def with_directed_quotes(self) -> Strings:
        """The words, with the way that each straight quote faces, which only spacing shows."""
        chars = self.words.chars.copy()
        for role, straight, directed in [
            (Role.OPENER, '"', OPENING_QUOTE),
            (Role.CLOSER, '"', CLOSING_QUOTE),
            (Role.OPENER, "'", "`"),
        ]:
            starts = self.words.starts[self.roles == role]
            chars[starts[chars[starts] == ord(straight)]] = ord(directed)
        return Strings(chars, self.words.starts, self.words.ends)


class OverlongChunkError(InputError):
    def __init__(self, start: int) -> None:
        super().__init__(
            f"more than {limits.TOKEN_CHARACTERS:,} characters without white space; is this text?"
        )
        self.start = start


class _PieceCache(dict[object, bytes]):
    """The pieces of each chunk and each pattern, packed so that a join makes an array of them."""

    def __init__(self, rules: ChunkRules) -> None:
        self.rules = rules

    def __missing__(self, chunk: Any) -> bytes:
        pattern = self.rules.pattern(chunk)
        packed = self.get(pattern)
        if packed is None:
            packed = array("i", chain.from_iterable(self.rules.pieces(chunk))).tobytes()
        if len(self) >= CACHED_CHUNKS:
            for _ in range(CACHED_CHUNKS // 3):
                self.popitem()  # The latest, since common chunks come early.
        if len(chunk) <= CACHED_LENGTH:
            self[chunk] = self[pattern] = packed
        return packed


class Tokeniser:
    """Safe to share between threads: the cache only ever holds what the rules would say."""

    def __init__(self, conventions: Conventions) -> None:
        self._cache = _PieceCache(ChunkRules(conventions))
        self._turn = threading.Lock()

    def tokenise(self, text: str | Chars, *, by_line: bool = False) -> Tokens:
        chars = code_points(text) if isinstance(text, str) else text
        chunks = runs(chars, is_space(chars))
        overlong = chunks.starts[chunks.lengths > limits.TOKEN_CHARACTERS]
        if len(overlong):
            raise OverlongChunkError(int(overlong[0]))
        distinct, chunk_types = chunks.distinct()
        # Threads that took turns here word by word would all finish late, and leave cores idle.
        is_locked = self._turn.acquire(timeout=LONGEST_TURN)
        try:
            packed = list(map(self._cache.__getitem__, distinct.tolist()))
        finally:
            if is_locked:
                self._turn.release()
        piece_bounds = offsets(np.fromiter(map(len, packed), np.int64, len(packed)) // PIECE_BYTES)
        pieces = np.frombuffer(b"".join(packed), np.int32).reshape(-1, 3)
        starts, ends, roles, bounds = assemble.sized(5 * len(chunks))(
            frozen(chars), chunks.starts, chunk_types, piece_bounds, pieces, by_line
        )
        return Tokens(Strings(chars, starts, ends), bounds, roles)
