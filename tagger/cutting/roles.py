"""The part that each mark plays, as far as the atoms round it show."""

from tagger.cutting import kinds
from tagger.cutting.atoms import (
    Atoms,
    first_character,
    is_among,
    kind_after,
    kind_before,
    length_of,
    next_kind,
)
from tagger.cutting.clitics import FUSED_KEYS, begins_clitic
from tagger.cutting.kinds import (
    is_alphanumeric,
    is_letters,
    is_lower,
    is_mark,
    is_number,
    is_stop,
    is_upper,
    plain,
)
from tagger.cutting.stops import mark_trailers, stop_role
from tagger.runtime.kernels import helper, kernel
from tagger.text.characters import code_points

_OPENING_QUOTES, _JOINERS = map(code_points, ["«‹“‘`", "_·"])
_APOSTROPHE, _DOUBLE_QUOTE, _CURLED, _HYPHEN, _SLASH, _AMPERSAND = map(ord, "'\"’-/&")


@kernel
def assign_roles(atoms: Atoms) -> None:
    """Refine the kinds of marks, in place. Nothing carries over from one paragraph to the next."""
    begins, uses_capitals = True, True  # Does the writer begin sentences with capitals?
    single_is_open, double_is_open = False, False
    for atom in range(len(atoms.kinds)):
        kind = int(atoms.kinds[atom])
        if is_letters(kind):
            if begins:
                begins, uses_capitals = False, not is_lower(kind)
            if is_among(atoms.keys[atom], FUSED_KEYS):
                atoms.kinds[atom] = kinds.FUSED
        elif is_mark(kind) and kind <= kinds.FINAL:
            if kind == kinds.QUOTE and _is_single(atoms, atom):
                kind = _single_quote_role(atoms, atom, single_is_open)
                single_is_open = kind == kinds.OPENER or (single_is_open and kind != kinds.CLOSER)
            elif kind == kinds.QUOTE:
                kind = _quote_role(atoms, atom, double_is_open)
                double_is_open = kind == kinds.OPENER
            elif kind == kinds.STOP:
                kind = stop_role(atoms, atom, uses_capitals)
            else:
                kind = _joining_role(atoms, atom, kind)
            if kind in (kinds.EXCLAMATION, kinds.ELLIPSIS) and _goes_on(atoms, atom, uses_capitals):
                kind = kinds.PAUSE
            atoms.kinds[atom], begins = kind, begins or is_stop(kind)
            mark_trailers(atoms, atom)
        if atoms.gaps[atom] == kinds.PARAGRAPH:
            begins, uses_capitals, single_is_open, double_is_open = True, True, False, False


@helper
def _goes_on(atoms: Atoms, atom: int, uses_capitals: bool) -> bool:
    """As in "Oh! he said", or after [...] or (?)."""
    is_aside = kind_before(atoms, atom) == kinds.OPENER and kind_after(atoms, atom) == kinds.CLOSER
    return is_aside or (uses_capitals and is_lower(next_kind(atoms, atom)))


@helper
def _is_single(atoms: Atoms, atom: int) -> bool:
    return length_of(atoms, atom) == 1 and plain(first_character(atoms, atom)) == _APOSTROPHE


@helper
def _ends_word(kind: int) -> bool:
    return is_alphanumeric(kind) or kind in (kinds.CLITIC, kinds.ABBREVIATION_STOP)


@helper
def _single_quote_role(atoms: Atoms, atom: int, is_open: bool) -> int:
    before, after = kind_before(atoms, atom), kind_after(atoms, atom)
    if begins_clitic(atoms, atom):
        atoms.kinds[atom + 1] = kinds.CLITIC
        return kinds.INNER_APOSTROPHE
    if (_ends_word(before) or before == kinds.ADDRESS) and is_alphanumeric(after):
        return kinds.INNER_APOSTROPHE
    if is_letters(before) and not is_open:
        return kinds.LAST_APOSTROPHE
    is_curled = first_character(atoms, atom) == _CURLED
    if after == kinds.SMALL_NUMBER or (is_curled and is_letters(after)):
        return kinds.PREFIX
    return _quote_role(atoms, atom, is_open)


@helper
def _quote_role(atoms: Atoms, atom: int, is_open: bool) -> int:
    """Languages differ in which way a quotation mark faces, but not in the side that it touches."""
    before, after = kind_before(atoms, atom), kind_after(atoms, atom)
    may_open = before in (kinds.BLANK, kinds.OPENER, kinds.DASH)
    may_close = after in (kinds.BLANK, kinds.CLOSER, kinds.COMMA) or is_stop(after)
    if may_open != may_close:
        return kinds.OPENER if may_open else kinds.CLOSER
    char = first_character(atoms, atom)
    if length_of(atoms, atom) == 1 and char in (_DOUBLE_QUOTE, _APOSTROPHE):
        return kinds.CLOSER if is_open else kinds.OPENER
    return kinds.OPENER if is_among(char, _OPENING_QUOTES) else kinds.CLOSER


@helper
def _joining_role(atoms: Atoms, atom: int, kind: int) -> int:
    before, after = kind_before(atoms, atom), kind_after(atoms, atom)
    if not (_ends_word(before) and is_alphanumeric(after)) or length_of(atoms, atom) > 1:
        return kind
    char = plain(first_character(atoms, atom))
    if char == _HYPHEN:
        return kinds.INNER_HYPHEN
    joins_numbers = (
        (char == _SLASH or kind == kinds.COLON) and is_number(before) and is_number(after)
    )
    joins_capitals = char == _AMPERSAND and is_upper(before) and is_upper(after)
    return kinds.INNER_MARK if joins_numbers or joins_capitals or is_among(char, _JOINERS) else kind
