"""What a full stop may be doing, and which marks after one stay with its sentence."""

from tagger.cutting import kinds
from tagger.cutting.atoms import (
    Atoms,
    first_character,
    is_among,
    is_superscript,
    keys_of,
    kind_after,
    kind_before,
    length_of,
    next_kind,
)
from tagger.cutting.kinds import is_alphanumeric, is_letters, is_lower, is_number, is_stop, is_upper
from tagger.runtime.hashing import SEED
from tagger.runtime.kernels import helper
from tagger.text.characters import code_points

# These come before what they belong to. A rank may also stand alone, as in "Ask the Dr."
_RANKS = "Dr Drs Prof Rev Pres Gov Sen Rep Gen Col Maj Capt Lt Sgt Cpl Pvt Adm Cmdr Supt DR"
RANKS = keys_of(_RANKS)
TITLES = keys_of(
    f"{_RANKS} Mr Mrs Ms Mx Messrs Mme Mlle Hon Sens Reps Mt MR MRS v vs cf viz approx incl"
)
# Function words that begin sentences, and are no one's surname.
SENTENCE_STARTERS = keys_of(
    """I He She It We You They His Her Its My Our Your Their The This That These Those There Then
    And But If When What Why How In On At As After"""
)
# For corpora too small to hold them. A corpus that uses one as a word overrules this.
ABBREVIATIONS = keys_of(
    """St Jr Sr Esq Inc Corp Co Cos Ltd Bros Dept Univ Assn Assoc Ave Blvd Rd Hwy Ft etc Feb Apr Aug
    Sep Sept Oct Nov Dec Ariz Calif Colo Conn Fla Ky Md Mich Minn Nev Okla Tenn Va Vt Wis Wyo dept
    govt misc ibid"""
)
LONGEST_ABBREVIATION, LONGEST_IN_SERIES = 6, 9
LONGEST_NUMBERING = 4  # As in "para. 4".
LONGEST_UNIT = 3  # As in "6 in. long".
LONGEST_FOOTNOTE = 10  # Atoms, from one bracket to the other.

_LATIN = code_points("ei")  # The first letters of e.g. and i.e.
_JOURNALS = keys_of("Rev Gen Rep")  # Titles that are also in the names of journals.
_EMPHASIS = code_points("*_~†‡")
_OPEN, _CLOSE, _I, _ONE = map(ord, "[]I1")


@helper
def stop_role(atoms: Atoms, atom: int, uses_capitals: bool) -> int:
    """`uses_capitals` says that the sentence so far began with one."""
    before, after = kind_before(atoms, atom), kind_after(atoms, atom)
    following = next_kind(atoms, atom)
    if following == kinds.STOP and not is_alphanumeric(kind_after(atoms, atom + 1)):
        return kinds.SPACED_DOT
    if atom and atoms.kinds[atom - 1] == kinds.SPACED_DOT:
        is_fourth = atom > 2 and atoms.kinds[atom - 2] == atoms.kinds[atom - 3] == kinds.SPACED_DOT
        # The pronoun I has its capital anyway.
        return (
            kinds.STOP
            if is_fourth
            else kinds.PAUSE
            if following == kinds.INITIAL
            else kinds.ELLIPSIS
        )
    if not is_alphanumeric(before):
        return kinds.PREFIX if before == kinds.BLANK and is_number(after) else kinds.STOP
    if _follows_title(atoms, atom):
        is_alone = is_among(atoms.keys[atom - 1], RANKS) and _precedes_starter(atoms, atom)
        return kinds.ABBREVIATION_STOP if is_alone else kinds.TITLE_STOP
    if is_alphanumeric(after):
        return _touching_role(atoms, atom)
    goes_on = after in (kinds.COMMA, kinds.COLON) or (uses_capitals and is_lower(following))
    if _follows_abbreviation(atoms, atom):
        is_name = atom > 1 and atoms.kinds[atom - 2] == kinds.TITLE_STOP and before == kinds.INITIAL
        is_title = goes_on or is_name or following in (kinds.SMALL_NUMBER, kinds.OPENER)
        return kinds.TITLE_STOP if is_title else kinds.ABBREVIATION_STOP
    if _follows_item_number(atoms, atom):
        return kinds.LABEL
    length = length_of(atoms, atom - 1)
    if goes_on and length <= LONGEST_ABBREVIATION:
        follows_number = atom > 1 and is_number(atoms.kinds[atom - 2])
        is_unit = follows_number and before == kinds.LOWER and length <= LONGEST_UNIT
        return kinds.TITLE_STOP if is_unit else kinds.WEAK_STOP
    if before == following == kinds.CAPITALISED and _is_in_series(atoms, atom):
        return kinds.SERIES_STOP
    is_numbering = is_letters(before) and length <= LONGEST_NUMBERING and is_number(following)
    return kinds.NUMBERING_STOP if is_numbering else kinds.STOP


@helper
def _touching_role(atoms: Atoms, atom: int) -> int:
    """For a stop with letters or digits on both sides."""
    before, after = atoms.kinds[atom - 1], atoms.kinds[atom + 1]
    if after == kinds.CAPITALISED or (after == kinds.INITIAL and before == kinds.LOWER):
        return kinds.ABBREVIATION_STOP if _follows_abbreviation(atoms, atom) else kinds.TIGHT_STOP
    if is_among(atoms.keys[atom - 1], ABBREVIATIONS):
        return kinds.TITLE_STOP
    following = next_kind(atoms, atom + 1)
    is_last = atoms.gaps[atom + 1] != kinds.NO_GAP and (
        following == kinds.BLANK or is_upper(following)
    )
    follows_word = before == kinds.LOWER and length_of(atoms, atom - 1) > LONGEST_NUMBERING
    return kinds.STOP if follows_word and is_number(after) and is_last else kinds.INNER_STOP


@helper
def _follows_title(atoms: Atoms, atom: int) -> bool:
    if kind_before(atoms, atom - 1) != kinds.INNER_STOP:
        is_version = length_of(atoms, atom - 1) == 1 and kind_after(atoms, atom) != kinds.BLANK
        return is_among(atoms.keys[atom - 1], TITLES) and not is_version
    is_dotted = atoms.kinds[atom - 3] == atoms.kinds[atom - 1] == kinds.SMALL_LETTER
    return is_dotted and is_among(first_character(atoms, atom - 3), _LATIN)


@helper
def _precedes_starter(atoms: Atoms, atom: int) -> bool:
    if not is_upper(next_kind(atoms, atom)) or kind_after(atoms, atom + 1) == kinds.STOP:
        return False
    return is_among(atoms.keys[atom + 1], SENTENCE_STARTERS)


@helper
def _follows_abbreviation(atoms: Atoms, atom: int) -> bool:
    word = atom - 1
    if not is_letters(atoms.kinds[word]) or atoms.kinds[word] == kinds.UNCASED:
        return False
    before = kind_before(atoms, word)
    if before == kinds.INNER_STOP:
        return length_of(atoms, word) <= 2
    if is_number(before) or before in (kinds.SYMBOL, kinds.INNER_APOSTROPHE):  # 1980s  w/o
        return False
    if first_character(atoms, word) == _I and word and is_lower(atoms.kinds[word - 1]):
        return is_among(atoms.keys[word], ABBREVIATIONS)  # So did I.
    return length_of(atoms, word) == 1 or is_among(atoms.keys[word], ABBREVIATIONS)


@helper
def _is_in_series(atoms: Atoms, atom: int) -> bool:
    """Whether more short words with stops follow: two of them, or one that ends no sentence."""
    word, earlier = atom + 1, atom > 1 and atoms.kinds[atom - 2] == kinds.SERIES_STOP
    if length_of(atoms, atom - 1) > LONGEST_IN_SERIES:
        return False
    if earlier or not _may_be_in_series(atoms, word):
        return bool(earlier)
    after = next_kind(atoms, word + 1)
    if is_upper(after):
        return _may_be_in_series(atoms, word + 2)
    return is_lower(after) or is_number(after) or after == kinds.COMMA


@helper
def _may_be_in_series(atoms: Atoms, word: int) -> bool:
    is_short = (
        atoms.kinds[word] == kinds.CAPITALISED and length_of(atoms, word) <= LONGEST_IN_SERIES
    )
    is_title = is_among(atoms.keys[word], TITLES) and not is_among(atoms.keys[word], _JOURNALS)
    return is_short and kind_after(atoms, word) == kinds.STOP and not is_title


@helper
def _follows_item_number(atoms: Atoms, atom: int) -> bool:
    """In the middle of a line: a small number after a sentence or a bullet, or 1 after a colon."""
    number = atom - 1
    if (
        atoms.kinds[number] != kinds.SMALL_NUMBER
        or not number
        or kind_before(atoms, number) != kinds.BLANK
    ):
        return False
    is_one = length_of(atoms, number) == 1 and first_character(atoms, number) == _ONE
    previous = atoms.kinds[number - 1]
    return is_stop(previous) or previous == kinds.BULLET or (is_one and previous == kinds.COLON)


@helper
def mark_trailers(atoms: Atoms, atom: int) -> None:
    """If a closing mark or a footnote's number begins here, just after a stop, give it its kind."""
    if not atom or atoms.gaps[atom - 1] == kinds.PARAGRAPH:
        return
    first, end, previous = atom, atom, atoms.kinds[atom - 1]
    trailer = (
        kinds.FINAL_TRAILER if previous in (kinds.FINAL, kinds.FINAL_TRAILER) else kinds.TRAILER
    )
    if atoms.kinds[atom] == kinds.STOP and is_letters(previous):
        first, end = atom + 1, atom + 1 + is_number(kind_after(atoms, atom))  # It fell.12 Then
    elif is_stop(previous) or previous in (trailer, kinds.ELLIPSIS, kinds.ABBREVIATION_STOP):
        end = _trailer_end(atoms, atom)
    for place in range(first, end):
        atoms.kinds[place], atoms.keys[place] = trailer, SEED


@helper
def _trailer_end(atoms: Atoms, atom: int) -> int:
    char = first_character(atoms, atom)
    if atoms.kinds[atom] == kinds.CLOSER:
        return atom + 1
    touches = atoms.gaps[atom - 1] == kinds.NO_GAP
    is_number_near = atoms.gaps[atom - 1] == kinds.SPACE and not is_letters(kind_after(atoms, atom))
    if char == _OPEN and (touches or is_number_near):
        return _footnote_end(atoms, atom)
    if not touches:
        return atom
    if atoms.kinds[atom] == kinds.COMMA and atoms.gaps[atom] == kinds.NO_GAP:
        char = first_character(atoms, atom + 1)  # Between two footnotes.
    return atom + (is_superscript(char) or is_among(char, _EMPHASIS))


@helper
def _footnote_end(atoms: Atoms, atom: int) -> int:
    """Past [12] or [3, 4] or [note 1], or else `atom`."""
    for place in range(atom + 1, min(atom + LONGEST_FOOTNOTE, len(atoms.kinds))):
        if atoms.gaps[place - 1] == kinds.PARAGRAPH or is_upper(atoms.kinds[place]):
            break
        if first_character(atoms, place) == _CLOSE:
            return place + 1
    return atom
