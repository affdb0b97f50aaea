"""The first pass over a text: pre-tokens, rules and the boundary classifier, in one kernel."""

import numpy as np

from tagger.runtime.arrays import ByteMatrix, Bytes, Chars, Float32Matrix, IntMatrix, Ints
from tagger.runtime.kernels import helper, kernel
from tagger.tokenise import kinds
from tagger.tokenise.boundary_classifier import Predictions, classify, splits_clitics
from tagger.tokenise.constraints import NO_WORDS, WholeWords, constrain
from tagger.tokenise.lines import drop_breaks, mark_dropped, mark_layout
from tagger.tokenise.model import Tables, TokeniserModel
from tagger.tokenise.pretokens import Pretokens, char_at, scan
from tagger.tokenise.punctuation import assign_roles

# A kernel cannot allocate, so it is given these rows, each as long as the text.
_STARTS, _ENDS, _KEYS, _AMBIGUOUS = range(4)
_KINDS, _GAPS, _LABELS, _ALLOWED, _DROPPED = range(5)
# What is dropped from a text, in this order.
_ESCAPES, _BREAKS = 1, 2
LONGEST_ESCAPE = 64  # Characters of parameters.
_ESCAPE, _BRACKET, _PARENTHESIS, _B, _ZERO, _AT, _TILDE = map(ord, "\x1b[(B0@~")


def first_pass(
    chars: Chars, model: TokeniserModel, by_line: bool, whole_words: WholeWords = NO_WORDS
) -> tuple[Pretokens, Predictions, Ints | None]:
    """The pre-tokens of a text, and the classifier's predictions for the boundaries after them.

    With `by_line`, each line is a paragraph. None of `whole_words` is split.

    If colour codes or the breaks in words were dropped, `Pretokens.chars` is what is left, and the
    last result [character] is where each of those was in `chars`. Otherwise it is None.
    """
    size, places, dropped = len(chars) + 1, None, 0
    ints, codes = np.empty((4, size), np.int64), np.empty((5, size), np.uint8)
    shares = np.empty((size, kinds.LABELS), np.float32)
    while True:
        result = _first_pass(
            chars, model.tables, whole_words, by_line, dropped, ints, codes, shares
        )
        if result >= 0:
            break
        kept, dropped = np.flatnonzero(codes[_DROPPED, : len(chars)] == 0), -result
        chars, places = chars[kept], kept if places is None else places[kept]
    ambiguous, count = divmod(result, size)
    rows = slice(count)
    pretokens = Pretokens(
        chars,
        ints[_STARTS, rows],
        ints[_ENDS, rows],
        ints[_KEYS, rows],
        codes[_KINDS, rows],
        codes[_GAPS, rows],
    )
    predictions = Predictions(
        codes[_LABELS, rows], ints[_AMBIGUOUS, :ambiguous], shares[:ambiguous]
    )
    return pretokens, predictions, places


@kernel
def _first_pass(
    chars: Chars,
    tables: Tables,
    whole_words: WholeWords,
    by_line: bool,
    dropped: int,
    ints: IntMatrix,
    codes: ByteMatrix,
    shares: Float32Matrix,
) -> int:
    """Returns the count of ambiguous boundaries times the rows' length, plus that of pre-tokens.

    If there is something to drop that comes later than `dropped`, it marks the characters instead,
    and returns minus what they are.
    """
    statistics, classifier, listed, contractions = tables
    if dropped < _ESCAPES and _drop_escapes(chars, codes[_DROPPED]):
        return -_ESCAPES
    starts, ends, keys = ints[_STARTS], ints[_ENDS], ints[_KEYS]
    count = scan(Pretokens(chars, starts, ends, keys, codes[_KINDS], codes[_GAPS]))
    gaps, allowed = codes[_GAPS][:count], codes[_ALLOWED][:count]
    pretokens = Pretokens(
        chars, starts[:count], ends[:count], keys[:count], codes[_KINDS][:count], gaps
    )
    if by_line:
        for place in range(count):
            gaps[place] += gaps[place] == kinds.LINE
    elif dropped < _BREAKS and drop_breaks(pretokens, statistics, codes[_DROPPED]):
        return -_BREAKS
    mark_layout(pretokens, statistics)
    assign_roles(pretokens, listed)
    has_clitics = splits_clitics(classifier)
    constrain(pretokens, statistics, listed, has_clitics, contractions, whole_words, allowed)
    predictions = Predictions(codes[_LABELS], ints[_AMBIGUOUS], shares)
    return classify(pretokens, classifier, statistics, allowed, predictions) * len(shares) + count


@helper
def _drop_escapes(chars: Chars, dropped: Bytes) -> bool:
    """Whether there is a terminal's escape sequence. If so, `dropped` [character] marks them."""
    is_present, count = False, 0
    for position in range(len(chars)):  # With no branch, this loop is vectorised.
        is_present |= chars[position] == _ESCAPE
    for position in range(len(chars) if is_present else 0):
        if chars[position] == _ESCAPE:
            count = mark_dropped(dropped, position, _escape_end(chars, position), count)
    return count > 0


@helper
def _escape_end(chars: Chars, start: int) -> int:
    """Past a control sequence of ECMA-48, or the return to ASCII. It is `start` if neither."""
    opener, end = char_at(chars, start + 1), start + 2
    if opener == _PARENTHESIS and char_at(chars, end) == _B:
        return end + 1
    while end < start + 2 + LONGEST_ESCAPE and _ZERO <= char_at(chars, end) < _AT:
        end += 1
    return end + 1 if opener == _BRACKET and _AT <= char_at(chars, end) <= _TILDE else start
