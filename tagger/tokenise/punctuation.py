"""The part that each mark plays, as far as the pre-tokens round it show."""

from tagger.runtime.hashing import SEED
from tagger.runtime.kernels import helper
from tagger.text.characters import code_points, lower_case
from tagger.tokenise import kinds
from tagger.tokenise.kinds import (
    is_alphanumeric,
    is_letters,
    is_lower,
    is_mark,
    is_number,
    is_stop,
    is_upper,
    plain,
)
from tagger.tokenise.pretokens import (
    Pretokens,
    first_character,
    is_among,
    is_sign,
    is_superscript,
    kind_after,
    kind_before,
    length_of,
    letter_before,
    next_kind,
)
from tagger.tokenise.word_lists import (
    ABBREVIATION,
    CLITIC,
    JOURNAL,
    RANK,
    STARTER,
    TITLE,
    ListedWords,
    is_listed,
)

_OPENING_QUOTES, _JOINERS = map(code_points, ["«‹“‘`", "_·"])
_APOSTROPHE, _DOUBLE_QUOTE, _CURLED, _HYPHEN, _SLASH, _AMPERSAND = map(ord, "'\"’-/&")
_GERESH, _GERSHAYIM = map(ord, "׳״")
LONGEST_ABBREVIATION, LONGEST_IN_SERIES = 6, 9
LONGEST_NUMBERING = 4  # As in "para. 4".
LONGEST_UNIT = 3  # As in "6 in. long".
LONGEST_FOOTNOTE = 10  # Pre-tokens, from one bracket to the other.

_LATIN = code_points("ei")  # The first letters of e.g. and i.e.
_EMPHASIS = code_points("*_~†‡")
_OPEN, _CLOSE, _I, _ONE, _ZERO, _N, _T = map(ord, "[]I10nt")
_NO_HOST = (kinds.OPENER, kinds.DASH, kinds.COMMA, kinds.COLON)


@helper
def assign_roles(pretokens: Pretokens, listed: ListedWords) -> None:
    """Refine the kinds of marks, in place. Nothing carries over from one paragraph to the next."""
    begins, uses_capitals = True, True  # Does the writer begin sentences with capitals?
    single_is_open, double_is_open = False, False
    for place in range(len(pretokens.kinds)):
        kind = int(pretokens.kinds[place])
        if begins and is_letters(kind):
            begins, uses_capitals = False, not is_lower(kind)
        elif is_mark(kind) and kind <= kinds.FINAL:
            if kind == kinds.QUOTE and is_sign(pretokens, place, _APOSTROPHE):
                kind = _single_quote_role(pretokens, listed, place, single_is_open)
                single_is_open = kind == kinds.OPENER or (single_is_open and kind != kinds.CLOSER)
            elif kind == kinds.QUOTE:
                kind = _quote_role(pretokens, place, double_is_open)
                double_is_open = kind == kinds.OPENER
            elif kind == kinds.STOP:
                kind = _stop_role(pretokens, listed, place, uses_capitals)
            else:
                kind = _joining_role(pretokens, place, kind)
            may_pause = kind in (kinds.EXCLAMATION, kinds.ELLIPSIS)
            if may_pause and _goes_on(pretokens, place, uses_capitals):
                kind = kinds.PAUSE
            pretokens.kinds[place], begins = kind, begins or is_stop(kind)
            _mark_trailers(pretokens, place)
        if pretokens.gaps[place] == kinds.PARAGRAPH:
            begins, uses_capitals, single_is_open, double_is_open = True, True, False, False


@helper
def _goes_on(pretokens: Pretokens, mark: int, uses_capitals: bool) -> bool:
    """As in "Oh! he said", or after [...] or (?)."""
    is_aside = (
        kind_before(pretokens, mark) == kinds.OPENER and kind_after(pretokens, mark) == kinds.CLOSER
    )
    return is_aside or (uses_capitals and is_lower(next_kind(pretokens, mark)))


@helper
def _ends_word(kind: int) -> bool:
    return is_alphanumeric(kind) or kind in (kinds.CLITIC, kinds.ABBREVIATION_STOP)


@helper
def _single_quote_role(pretokens: Pretokens, listed: ListedWords, mark: int, is_open: bool) -> int:
    before, after = kind_before(pretokens, mark), kind_after(pretokens, mark)
    if _begins_clitic(pretokens, listed, mark):
        pretokens.kinds[mark + 1] = kinds.CLITIC
        return kinds.INNER_APOSTROPHE
    if (_ends_word(before) or before == kinds.ADDRESS) and is_alphanumeric(after):
        return kinds.INNER_APOSTROPHE
    if is_letters(before) and not is_open:
        return kinds.LAST_APOSTROPHE
    is_curled = first_character(pretokens, mark) == _CURLED
    if after == kinds.SMALL_NUMBER or (is_curled and is_letters(after)):
        return kinds.PREFIX
    return _quote_role(pretokens, mark, is_open)


@helper
def _begins_clitic(pretokens: Pretokens, listed: ListedWords, apostrophe: int) -> bool:
    """Whether the letters that touch this apostrophe are spelt and placed as a clitic is."""
    letters, before = apostrophe + 1, kind_before(pretokens, apostrophe)
    if pretokens.gaps[apostrophe] != kinds.NO_GAP:
        return False
    if not is_listed(listed, pretokens.keys[letters], CLITIC):
        return False
    last = 0 if before == kinds.BLANK else letter_before(pretokens, apostrophe)
    if lower_case(first_character(pretokens, letters)) == _T:
        return last == _N
    if is_number(before):
        return last != _ZERO  # A decade, such as the 1980's, is a plural.
    if is_letters(before) or before in (kinds.CLITIC, kinds.ABBREVIATION_STOP, kinds.ADDRESS):
        return True
    # After a space or a mark, the apostrophe may instead open a quotation: the letter 's'.
    is_quoted = kind_after(pretokens, letters) in (kinds.QUOTE, kinds.DASH)
    return is_lower(pretokens.kinds[letters]) and not is_quoted and before not in _NO_HOST


@helper
def _quote_role(pretokens: Pretokens, mark: int, is_open: bool) -> int:
    """Languages differ in which way a quotation mark faces, but not in the side that it touches."""
    before, after = kind_before(pretokens, mark), kind_after(pretokens, mark)
    may_open = before in (kinds.BLANK, kinds.OPENER, kinds.DASH)
    may_close = after in (kinds.BLANK, kinds.CLOSER, kinds.COMMA) or is_stop(after)
    if may_open != may_close:
        return kinds.OPENER if may_open else kinds.CLOSER
    char = first_character(pretokens, mark)
    if length_of(pretokens, mark) == 1 and char in (
        _DOUBLE_QUOTE,
        _APOSTROPHE,
        _GERSHAYIM,
        _GERESH,
    ):
        return kinds.CLOSER if is_open else kinds.OPENER
    return kinds.OPENER if is_among(char, _OPENING_QUOTES) else kinds.CLOSER


@helper
def _joining_role(pretokens: Pretokens, mark: int, kind: int) -> int:
    before, after = kind_before(pretokens, mark), kind_after(pretokens, mark)
    if not (_ends_word(before) and is_alphanumeric(after)) or length_of(pretokens, mark) > 1:
        return kind
    char = plain(first_character(pretokens, mark))
    if char == _HYPHEN:
        return kinds.INNER_HYPHEN
    joins_numbers = (
        (char == _SLASH or kind == kinds.COLON) and is_number(before) and is_number(after)
    )
    joins_capitals = char == _AMPERSAND and is_upper(before) and is_upper(after)
    return kinds.INNER_MARK if joins_numbers or joins_capitals or is_among(char, _JOINERS) else kind


@helper
def _stop_role(pretokens: Pretokens, listed: ListedWords, stop: int, uses_capitals: bool) -> int:
    """`uses_capitals` says that the sentence so far began with one."""
    before, after = kind_before(pretokens, stop), kind_after(pretokens, stop)
    following = next_kind(pretokens, stop)
    if following == kinds.STOP and not is_alphanumeric(kind_after(pretokens, stop + 1)):
        return kinds.SPACED_DOT
    if stop and pretokens.kinds[stop - 1] == kinds.SPACED_DOT:
        is_fourth = (
            stop > 2 and pretokens.kinds[stop - 2] == pretokens.kinds[stop - 3] == kinds.SPACED_DOT
        )
        ellipsis = kinds.PAUSE if following == kinds.INITIAL else kinds.ELLIPSIS  # . . . I said
        return kinds.STOP if is_fourth else ellipsis
    if not is_alphanumeric(before):
        return kinds.PREFIX if before == kinds.BLANK and is_number(after) else kinds.STOP
    if _follows_title(pretokens, listed, stop):
        is_alone = is_listed(listed, pretokens.keys[stop - 1], RANK) and _precedes_starter(
            pretokens, listed, stop
        )
        return kinds.ABBREVIATION_STOP if is_alone else kinds.TITLE_STOP
    if is_alphanumeric(after):
        return _touching_role(pretokens, listed, stop)
    goes_on = after in (kinds.COMMA, kinds.COLON) or (uses_capitals and is_lower(following))
    if _follows_abbreviation(pretokens, listed, stop):
        is_name = (
            stop > 1 and pretokens.kinds[stop - 2] == kinds.TITLE_STOP and before == kinds.INITIAL
        )
        is_title = goes_on or is_name or following in (kinds.SMALL_NUMBER, kinds.OPENER)
        return kinds.TITLE_STOP if is_title else kinds.ABBREVIATION_STOP
    if _follows_item_number(pretokens, stop):
        return kinds.LABEL
    length = length_of(pretokens, stop - 1)
    if goes_on and length <= LONGEST_ABBREVIATION:
        follows_number = stop > 1 and is_number(pretokens.kinds[stop - 2])
        is_unit = follows_number and before == kinds.LOWER and length <= LONGEST_UNIT
        return kinds.TITLE_STOP if is_unit else kinds.WEAK_STOP
    if before == following == kinds.CAPITALISED and _is_in_series(pretokens, listed, stop):
        return kinds.SERIES_STOP
    is_numbering = is_letters(before) and length <= LONGEST_NUMBERING and is_number(following)
    return kinds.NUMBERING_STOP if is_numbering else kinds.STOP


@helper
def _touching_role(pretokens: Pretokens, listed: ListedWords, stop: int) -> int:
    """For a stop with letters or digits on both sides."""
    before, after = pretokens.kinds[stop - 1], pretokens.kinds[stop + 1]
    if after == kinds.CAPITALISED or (after == kinds.INITIAL and before == kinds.LOWER):
        return (
            kinds.ABBREVIATION_STOP
            if _follows_abbreviation(pretokens, listed, stop)
            else kinds.TIGHT_STOP
        )
    if is_listed(listed, pretokens.keys[stop - 1], ABBREVIATION):
        return kinds.TITLE_STOP
    following = next_kind(pretokens, stop + 1)
    is_last = pretokens.gaps[stop + 1] != kinds.NO_GAP and (
        following == kinds.BLANK or is_upper(following)
    )
    follows_word = before == kinds.LOWER and length_of(pretokens, stop - 1) > LONGEST_NUMBERING
    return kinds.STOP if follows_word and is_number(after) and is_last else kinds.INNER_STOP


@helper
def _follows_title(pretokens: Pretokens, listed: ListedWords, stop: int) -> bool:
    if kind_before(pretokens, stop - 1) != kinds.INNER_STOP:
        is_version = (
            length_of(pretokens, stop - 1) == 1 and kind_after(pretokens, stop) != kinds.BLANK
        )
        return is_listed(listed, pretokens.keys[stop - 1], TITLE | RANK) and not is_version
    is_dotted = pretokens.kinds[stop - 3] == pretokens.kinds[stop - 1] == kinds.SMALL_LETTER
    return is_dotted and is_among(first_character(pretokens, stop - 3), _LATIN)


@helper
def _precedes_starter(pretokens: Pretokens, listed: ListedWords, stop: int) -> bool:
    """As in Punkt (Kiss and Strunk, 2006), a frequent sentence starter shows a boundary."""
    if not is_upper(next_kind(pretokens, stop)) or kind_after(pretokens, stop + 1) == kinds.STOP:
        return False
    return is_listed(listed, pretokens.keys[stop + 1], STARTER)


@helper
def _follows_abbreviation(pretokens: Pretokens, listed: ListedWords, stop: int) -> bool:
    word = stop - 1
    if not is_letters(pretokens.kinds[word]) or pretokens.kinds[word] == kinds.UNCASED:
        return False
    before = kind_before(pretokens, word)
    if before == kinds.INNER_STOP:
        return length_of(pretokens, word) <= 2
    if is_number(before) or before in (kinds.SYMBOL, kinds.INNER_APOSTROPHE):  # 1980s  w/o
        return False
    if first_character(pretokens, word) == _I and word and is_lower(pretokens.kinds[word - 1]):
        return is_listed(listed, pretokens.keys[word], ABBREVIATION)  # So did I.
    return length_of(pretokens, word) == 1 or is_listed(listed, pretokens.keys[word], ABBREVIATION)


@helper
def _is_in_series(pretokens: Pretokens, listed: ListedWords, stop: int) -> bool:
    """Whether more short words with stops follow: two of them, or one that ends no sentence."""
    word, earlier = stop + 1, stop > 1 and pretokens.kinds[stop - 2] == kinds.SERIES_STOP
    if length_of(pretokens, stop - 1) > LONGEST_IN_SERIES:
        return False
    if earlier or not _may_be_in_series(pretokens, listed, word):
        return bool(earlier)
    after = next_kind(pretokens, word + 1)
    if is_upper(after):
        return _may_be_in_series(pretokens, listed, word + 2)
    return is_lower(after) or is_number(after) or after == kinds.COMMA


@helper
def _may_be_in_series(pretokens: Pretokens, listed: ListedWords, word: int) -> bool:
    is_short = (
        pretokens.kinds[word] == kinds.CAPITALISED
        and length_of(pretokens, word) <= LONGEST_IN_SERIES
    )
    key = pretokens.keys[word]
    is_title = is_listed(listed, key, TITLE | RANK) and not is_listed(listed, key, JOURNAL)
    return is_short and kind_after(pretokens, word) == kinds.STOP and not is_title


@helper
def _follows_item_number(pretokens: Pretokens, stop: int) -> bool:
    """In the middle of a line: a small number after a sentence or a bullet, or 1 after a colon."""
    number = stop - 1
    is_apart = number > 0 and kind_before(pretokens, number) == kinds.BLANK
    if not is_apart or pretokens.kinds[number] != kinds.SMALL_NUMBER:
        return False
    is_one = length_of(pretokens, number) == 1 and first_character(pretokens, number) == _ONE
    previous = pretokens.kinds[number - 1]
    return is_stop(previous) or previous == kinds.BULLET or (is_one and previous == kinds.COLON)


@helper
def _mark_trailers(pretokens: Pretokens, mark: int) -> None:
    """If a closing mark or a footnote's number begins here, just after a stop, give it its kind."""
    if not mark or pretokens.gaps[mark - 1] == kinds.PARAGRAPH:
        return
    first, end, previous = mark, mark, pretokens.kinds[mark - 1]
    trailer = (
        kinds.FINAL_TRAILER if previous in (kinds.FINAL, kinds.FINAL_TRAILER) else kinds.TRAILER
    )
    if pretokens.kinds[mark] == kinds.STOP and is_letters(previous):
        first = mark + 1
        end = first + is_number(kind_after(pretokens, mark))  # It fell.12 Then
    elif is_stop(previous) or previous in (trailer, kinds.ELLIPSIS, kinds.ABBREVIATION_STOP):
        end = _trailer_end(pretokens, mark)
    for place in range(first, end):
        pretokens.kinds[place], pretokens.keys[place] = trailer, SEED


@helper
def _trailer_end(pretokens: Pretokens, mark: int) -> int:
    char = first_character(pretokens, mark)
    if pretokens.kinds[mark] == kinds.CLOSER:
        return mark + 1
    touches = pretokens.gaps[mark - 1] == kinds.NO_GAP
    is_number_near = pretokens.gaps[mark - 1] == kinds.SPACE and not is_letters(
        kind_after(pretokens, mark)
    )
    if char == _OPEN and (touches or is_number_near):
        return _footnote_end(pretokens, mark)
    if not touches:
        return mark
    if pretokens.kinds[mark] == kinds.COMMA and pretokens.gaps[mark] == kinds.NO_GAP:
        char = first_character(pretokens, mark + 1)  # Between two footnotes.
    return mark + (is_superscript(char) or is_among(char, _EMPHASIS))


@helper
def _footnote_end(pretokens: Pretokens, mark: int) -> int:
    """Past [12] or [3, 4] or [note 1], or else `mark`."""
    for place in range(mark + 1, min(mark + LONGEST_FOOTNOTE, len(pretokens.kinds))):
        if pretokens.gaps[place - 1] == kinds.PARAGRAPH or is_upper(pretokens.kinds[place]):
            break
        if first_character(pretokens, place) == _CLOSE:
            return place + 1
    return mark
