"""The labels of the items of a list: bullets, numbers and letters."""

from tagger.runtime.kernels import helper
from tagger.text.characters import lower_case
from tagger.tokenise import kinds
from tagger.tokenise.kinds import is_letters, is_upper
from tagger.tokenise.pretokens import Pretokens, first_character, is_among, keys_of, length_of
from tagger.tokenise.word_statistics import LEADS_ON, WordStatistics, usage_of

# The place of a label in its list. Letters count on from FIRST_LETTER.
NO_LABEL, FIRST_NUMBER, ROMAN, FIRST_LETTER = 0, 1, 500, 1_000

_ROMAN_NUMERALS = keys_of("ii iii iv vi vii viii ix II III IV VI VII VIII IX")
_STOP, _OPEN, _CLOSE, _STAR, _PLUS, _ZERO, _A = map(ord, ".()*+0a")


@helper
def is_bullet(pretokens: Pretokens, pretoken: int) -> bool:
    if pretokens.kinds[pretoken] == kinds.BULLET:
        return bool(pretokens.gaps[pretoken] < kinds.LINE)
    is_sign = pretokens.kinds[pretoken] == kinds.DASH or first_character(pretokens, pretoken) in (
        _STAR,
        _PLUS,
    )
    return bool(
        is_sign and length_of(pretokens, pretoken) == 1 and pretokens.gaps[pretoken] == kinds.SPACE
    )


@helper
def label_at(pretokens: Pretokens, pretoken: int) -> tuple[int, int]:
    """The place of a label such as 2. or (b), or NO_LABEL; and the pre-token after it."""
    pretoken += (
        first_character(pretokens, pretoken) == _OPEN and pretokens.gaps[pretoken] == kinds.NO_GAP
    )
    kind, place, end = pretokens.kinds[pretoken], NO_LABEL, pretoken + 1
    if kind == kinds.SMALL_NUMBER:
        for char in pretokens.chars[pretokens.starts[pretoken] : pretokens.ends[pretoken]]:
            place = 10 * place + (char - _ZERO) % 16
    elif kind in (kinds.SMALL_LETTER, kinds.INITIAL):
        place = FIRST_LETTER + lower_case(first_character(pretokens, pretoken)) - _A
    elif is_among(pretokens.keys[pretoken], _ROMAN_NUMERALS):
        place = ROMAN
    for char in (_STOP, _CLOSE):
        touches = pretokens.gaps[end - 1] == kinds.NO_GAP
        end += (
            touches and length_of(pretokens, end) == 1 and first_character(pretokens, end) == char
        )
    return (
        place if end > pretoken + 1 and pretokens.gaps[end - 1] == kinds.SPACE else NO_LABEL
    ), end


@helper
def mark_items(pretokens: Pretokens, first: int, last: int, statistics: WordStatistics) -> bool:
    """Whether these pre-tokens begin with a label. Any further items among them are parted."""
    place, end = label_at(pretokens, first)
    if place == NO_LABEL:
        return False
    _mark_stop(pretokens, end)
    closing = pretokens.keys[end - 1]
    for pretoken in range(end + 1, last if is_upper(pretokens.kinds[end]) else 0):
        if pretokens.gaps[pretoken - 1] != kinds.SPACE:
            continue
        other, end = label_at(pretokens, pretoken)
        is_next = other == place + 1 or (other == ROMAN and place >= ROMAN)
        is_alike = is_next and pretokens.keys[end - 1] == closing and is_upper(pretokens.kinds[end])
        if is_alike and usage_of(statistics, pretokens.keys[pretoken - 1]) != LEADS_ON:
            pretokens.gaps[pretoken - 1], place = kinds.PARAGRAPH, other
            _mark_stop(pretokens, end)
    return True


@helper
def _mark_stop(pretokens: Pretokens, end: int) -> None:
    """Of the label before `end`. A letter keeps its stop, since it may be someone's initial."""
    for pretoken in range(max(end - 2, 1), end):
        if pretokens.kinds[pretoken] == kinds.STOP:
            is_letter = (
                is_letters(pretokens.kinds[pretoken - 1])
                and length_of(pretokens, pretoken - 1) == 1
            )
            pretokens.kinds[pretoken] = kinds.TITLE_STOP if is_letter else kinds.LABEL
