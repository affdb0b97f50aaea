"""The part that each mark plays, as far as the pre-tokens round it show."""

from tagger.runtime.kernels import helper
from tagger.text.characters import code_points
from tagger.tokenise import kinds
from tagger.tokenise.clitics import FUSED_KEYS, begins_clitic
from tagger.tokenise.full_stops import mark_trailers, stop_role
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
    kind_after,
    kind_before,
    length_of,
    next_kind,
)

_OPENING_QUOTES, _JOINERS = map(code_points, ["«‹“‘`", "_·"])
_APOSTROPHE, _DOUBLE_QUOTE, _CURLED, _HYPHEN, _SLASH, _AMPERSAND = map(ord, "'\"’-/&")


@helper
def assign_roles(pretokens: Pretokens) -> None:
    """Refine the kinds of marks, in place. Nothing carries over from one paragraph to the next."""
    begins, uses_capitals = True, True  # Does the writer begin sentences with capitals?
    single_is_open, double_is_open = False, False
    for pretoken in range(len(pretokens.kinds)):
        kind = int(pretokens.kinds[pretoken])
        if is_letters(kind):
            if begins:
                begins, uses_capitals = False, not is_lower(kind)
            if is_among(pretokens.keys[pretoken], FUSED_KEYS):
                pretokens.kinds[pretoken] = kinds.FUSED
        elif is_mark(kind) and kind <= kinds.FINAL:
            if kind == kinds.QUOTE and _is_single(pretokens, pretoken):
                kind = _single_quote_role(pretokens, pretoken, single_is_open)
                single_is_open = kind == kinds.OPENER or (single_is_open and kind != kinds.CLOSER)
            elif kind == kinds.QUOTE:
                kind = _quote_role(pretokens, pretoken, double_is_open)
                double_is_open = kind == kinds.OPENER
            elif kind == kinds.STOP:
                kind = stop_role(pretokens, pretoken, uses_capitals)
            else:
                kind = _joining_role(pretokens, pretoken, kind)
            if kind in (kinds.EXCLAMATION, kinds.ELLIPSIS) and _goes_on(
                pretokens, pretoken, uses_capitals
            ):
                kind = kinds.PAUSE
            pretokens.kinds[pretoken], begins = kind, begins or is_stop(kind)
            mark_trailers(pretokens, pretoken)
        if pretokens.gaps[pretoken] == kinds.PARAGRAPH:
            begins, uses_capitals, single_is_open, double_is_open = True, True, False, False


@helper
def _goes_on(pretokens: Pretokens, pretoken: int, uses_capitals: bool) -> bool:
    """As in "Oh! he said", or after [...] or (?)."""
    is_aside = (
        kind_before(pretokens, pretoken) == kinds.OPENER
        and kind_after(pretokens, pretoken) == kinds.CLOSER
    )
    return is_aside or (uses_capitals and is_lower(next_kind(pretokens, pretoken)))


@helper
def _is_single(pretokens: Pretokens, pretoken: int) -> bool:
    return (
        length_of(pretokens, pretoken) == 1
        and plain(first_character(pretokens, pretoken)) == _APOSTROPHE
    )


@helper
def _ends_word(kind: int) -> bool:
    return is_alphanumeric(kind) or kind in (kinds.CLITIC, kinds.ABBREVIATION_STOP)


@helper
def _single_quote_role(pretokens: Pretokens, pretoken: int, is_open: bool) -> int:
    before, after = kind_before(pretokens, pretoken), kind_after(pretokens, pretoken)
    if begins_clitic(pretokens, pretoken):
        pretokens.kinds[pretoken + 1] = kinds.CLITIC
        return kinds.INNER_APOSTROPHE
    if (_ends_word(before) or before == kinds.ADDRESS) and is_alphanumeric(after):
        return kinds.INNER_APOSTROPHE
    if is_letters(before) and not is_open:
        return kinds.LAST_APOSTROPHE
    is_curled = first_character(pretokens, pretoken) == _CURLED
    if after == kinds.SMALL_NUMBER or (is_curled and is_letters(after)):
        return kinds.PREFIX
    return _quote_role(pretokens, pretoken, is_open)


@helper
def _quote_role(pretokens: Pretokens, pretoken: int, is_open: bool) -> int:
    """Languages differ in which way a quotation mark faces, but not in the side that it touches."""
    before, after = kind_before(pretokens, pretoken), kind_after(pretokens, pretoken)
    may_open = before in (kinds.BLANK, kinds.OPENER, kinds.DASH)
    may_close = after in (kinds.BLANK, kinds.CLOSER, kinds.COMMA) or is_stop(after)
    if may_open != may_close:
        return kinds.OPENER if may_open else kinds.CLOSER
    char = first_character(pretokens, pretoken)
    if length_of(pretokens, pretoken) == 1 and char in (_DOUBLE_QUOTE, _APOSTROPHE):
        return kinds.CLOSER if is_open else kinds.OPENER
    return kinds.OPENER if is_among(char, _OPENING_QUOTES) else kinds.CLOSER


@helper
def _joining_role(pretokens: Pretokens, pretoken: int, kind: int) -> int:
    before, after = kind_before(pretokens, pretoken), kind_after(pretokens, pretoken)
    if not (_ends_word(before) and is_alphanumeric(after)) or length_of(pretokens, pretoken) > 1:
        return kind
    char = plain(first_character(pretokens, pretoken))
    if char == _HYPHEN:
        return kinds.INNER_HYPHEN
    joins_numbers = (
        (char == _SLASH or kind == kinds.COLON) and is_number(before) and is_number(after)
    )
    joins_capitals = char == _AMPERSAND and is_upper(before) and is_upper(after)
    return kinds.INNER_MARK if joins_numbers or joins_capitals or is_among(char, _JOINERS) else kind
