"""Text as *pre-tokens*: pieces that are never split, such as a run of letters or a URL."""

from typing import NamedTuple

import numpy as np

from tagger.runtime.arrays import Array, Bytes, Chars, Ints, frozen
from tagger.runtime.hashing import SEED, mix
from tagger.runtime.kernels import helper, kernel
from tagger.text.addresses import address_at, spells
from tagger.text.characters import NEWLINE, RETURN, lower_case, to_text
from tagger.text.strings import Strings
from tagger.tokenise import kinds
from tagger.tokenise.kinds import is_alphanumeric, is_letters, is_mark, kind_at, plain

LONGEST_MARK = 3  # A longer run of one mark is spelt as this many.
LONGEST_ENTITY = 10
FIRST_KIND_SIGN = 0xE000  # Private-use characters stand for kinds in the spellings of marks.


def _among(text: str) -> Bytes:
    return frozen([chr(code) in text for code in range(128)] + [False])


_REPEATS = _among(".!?-=_*~+#<>$`'")
_IN_ADDRESS = _among(".:@_+-%'")
_EYES, _MOUTHS = _among(":;="), _among("()DPp")
_STOP, _COMMA, _HYPHEN, _AMPERSAND, _HASH, _SEMICOLON, _SLASH, _SPACE, _A, _Z = map(
    ord, ".,-&#;/ az"
)
_LESS, _GREATER, _EQUALS, _THREE, _CARET, _UNDERSCORE, _CLOSE, _AT = map(ord, "<>=3^_)@")
_ESCAPED_LESS = frozen([*map(ord, "&lt;\0")], np.uint32)
_JOINER, _KEYCAP, _PARAGRAPH_SEPARATOR = 0x200D, 0x20E3, 0x2029
_FIRST_FLAG_LETTER, _LAST_FLAG_LETTER = 0x1F1E6, 0x1F1FF


class Pretokens(NamedTuple):
    chars: Chars
    starts: Ints
    ends: Ints
    keys: Ints  # The hash of its plain characters.
    kinds: Bytes
    gaps: Bytes  # The last is PARAGRAPH.


def find_pretokens(chars: Chars) -> Pretokens:
    """With their kinds as they look, before any rule has seen their neighbours."""
    spans, classes = np.empty((3, len(chars)), np.int64), np.empty((2, len(chars)), np.uint8)
    count = _scan(Pretokens(frozen(chars), *spans, *classes))
    return Pretokens(frozen(chars), *spans[:, :count], *classes[:, :count])


@helper
def length_of(pretokens: Pretokens, place: int) -> int:
    return int(pretokens.ends[place] - pretokens.starts[place])


@helper
def first_character(pretokens: Pretokens, place: int) -> int:
    return int(pretokens.chars[pretokens.starts[place]])


@helper
def letter_before(pretokens: Pretokens, place: int) -> int:
    """The character before a pre-token, in lower case."""
    return lower_case(pretokens.chars[pretokens.starts[place] - 1])


@helper
def is_sign(pretokens: Pretokens, place: int, char: int) -> bool:
    """Whether a pre-token is just this character, or a variant of it."""
    return length_of(pretokens, place) == 1 and plain(first_character(pretokens, place)) == char


@helper
def kind_before(pretokens: Pretokens, place: int) -> int:
    """The kind of the pre-token that touches this one on the left, or BLANK."""
    return (
        int(pretokens.kinds[place - 1])
        if place and pretokens.gaps[place - 1] == kinds.NO_GAP
        else kinds.BLANK
    )


@helper
def kind_after(pretokens: Pretokens, place: int) -> int:
    return int(pretokens.kinds[place + 1]) if pretokens.gaps[place] == kinds.NO_GAP else kinds.BLANK


@helper
def next_kind(pretokens: Pretokens, place: int) -> int:
    """The kind of the next pre-token in the paragraph, or BLANK."""
    return (
        kinds.BLANK if pretokens.gaps[place] == kinds.PARAGRAPH else int(pretokens.kinds[place + 1])
    )


@helper
def is_among(value: int, values: Array) -> bool:
    found = False
    for place in range(len(values)):
        found |= values[place] == value
    return found


@kernel
def _scan(pretokens: Pretokens) -> int:
    return scan(pretokens)


@helper
def scan(pretokens: Pretokens) -> int:
    """Fill in the pre-tokens of `pretokens.chars`, and return their number."""
    chars, count, start = pretokens.chars, 0, 0
    while start < len(chars) and kind_at(chars, start) == kinds.BLANK:
        start += 1
    while start < len(chars):
        kind = kind_at(chars, start)
        if is_letters(kind):
            kind, end, key = scan_letters(chars, start)
        else:
            kind, end = _number(chars, start) if kind == kinds.NUMBER else _mark(chars, start, kind)
            end = _past_modifiers(chars, end)
            key = _plain_key(chars, start, _spelt_end(chars, kind, start, end))
        # Most words have just one space after them.
        is_plain = char_at(chars, end) == _SPACE and kind_at(chars, end + 1) != kinds.BLANK
        if not is_plain and is_alphanumeric(kind) and _may_begin_address(chars, start, end):
            is_address, address_end = address_at(chars, start, len(chars))
            if is_address and address_end > end:
                kind, end, key = kinds.ADDRESS, _past_modifiers(chars, address_end), SEED
        place = np.uint64(count)
        pretokens.starts[place], pretokens.ends[place] = start, end
        pretokens.keys[place], pretokens.kinds[place] = key, kind
        pretokens.gaps[place], start = (kinds.SPACE, end + 1) if is_plain else gap_at(chars, end)
        count += 1
    return count


@helper
def _may_begin_address(chars: Chars, start: int, end: int) -> bool:
    """For a run of letters or of digits. This quick test spares most words the search."""
    if is_alphanumeric(kind_at(chars, end)):  # The "jo" of jo42@example.org
        return not is_alphanumeric(kind_at(chars, start - 1))
    return _is(_IN_ADDRESS, chars, end) and kind_at(chars, end + 1) != kinds.BLANK


@helper
def scan_letters(chars: Chars, start: int) -> tuple[int, int, int]:
    """The kind, the end and the key of the run of letters that begins here."""
    first = kind = kind_at(chars, start)
    end, key, has_lower = start, SEED, False
    while is_letters(kind) or kind == kinds.MODIFIER:
        key, has_lower = mix(key, chars[np.uint64(end)]), has_lower | (kind == kinds.LOWER)
        end += 1
        while _A <= char_at(chars, end) <= _Z:  # The commonest letters need no table.
            key, has_lower, end = mix(key, chars[np.uint64(end)]), True, end + 1
        kind = kind_at(chars, end)
    if first == kinds.LOWER:
        return (kinds.LOWER if end - start > 1 else kinds.SMALL_LETTER), end, key
    if first == kinds.UNCASED:
        return kinds.UNCASED, end, key
    return (
        (kinds.CAPITALISED if has_lower else kinds.CAPITALS if end - start > 1 else kinds.INITIAL),
        end,
        key,
    )


@helper
def _number(chars: Chars, start: int) -> tuple[int, int]:
    end = start
    while kind_at(chars, end) == kinds.NUMBER or (
        kind_at(chars, end + 1) == kinds.NUMBER and (chars[end] == _STOP or chars[end] == _COMMA)
    ):
        end += 1
    end = _date_end(chars, end)
    if kind_at(chars, end) == kinds.MODIFIER:
        end = _past_modifiers(chars, end)
        if chars[end - 1] == _KEYCAP:
            return kinds.EMOJI, end
    return (kinds.SMALL_NUMBER if end - start <= 2 else kinds.NUMBER), end


@helper
def _date_end(chars: Chars, start: int) -> int:
    """Past the /12/1999 after a number, or else `start`."""
    end = start
    for _ in range(2):
        if char_at(chars, end) != _SLASH or kind_at(chars, end + 1) != kinds.NUMBER:
            return start
        end += 1
        while kind_at(chars, end) == kinds.NUMBER:
            end += 1
    return end


@helper
def _mark(chars: Chars, start: int, kind: int) -> tuple[int, int]:
    """Anything that does not begin with a letter or a digit."""
    char, end = chars[start], start + 1
    if kind == kinds.EMOJI:
        return kinds.EMOJI, _emoji_end(chars, start)
    if _emoticon_end(chars, start) > start:
        return kinds.EMOJI, _emoticon_end(chars, start)
    if (char == _AT or char == _HASH) and _handle_end(chars, start) > start:
        return kinds.UNCASED, _handle_end(chars, start)
    if char == _AMPERSAND:
        return kinds.SYMBOL, _entity_end(chars, start)
    if kind == kinds.KATAKANA:
        while kind_at(chars, end) == kinds.KATAKANA or kind_at(chars, end) == kinds.MODIFIER:
            end += 1
    elif kind == kinds.STOP or kind == kinds.EXCLAMATION:
        while char_at(chars, end) == char:
            end += 1
        if kind == kinds.STOP and end - start > 1:
            return kinds.ELLIPSIS, end
        while kind_at(chars, end) == kinds.EXCLAMATION:
            kind, end = kinds.EXCLAMATION, end + 1
    elif _is(_REPEATS, chars, start):
        while char_at(chars, end) == char or (char == _LESS and char_at(chars, end) == _HYPHEN):
            end += 1
        if (char == _HYPHEN or char == _EQUALS) and char_at(chars, end) == _GREATER:  # An arrow.
            kind, end = kinds.SYMBOL, end + 1
    elif is_superscript(char):
        while is_superscript(char_at(chars, end)):
            end += 1
    return (kinds.SYMBOL if kind == kinds.MODIFIER else kind), end


@helper
def _emoji_end(chars: Chars, start: int) -> int:
    if _is_flag_letter(chars[start]) and _is_flag_letter(char_at(chars, start + 1)):
        return start + 2
    end = _past_modifiers(chars, start + 1)
    while chars[end - 1] == _JOINER and kind_at(chars, end) == kinds.EMOJI:
        end = _past_modifiers(chars, end + 1)
    return end


@helper
def _emoticon_end(chars: Chars, start: int) -> int:
    """Such as :-) and <3 and ^_^. It is `start` if there is none."""
    end = start + 1
    if _is(_EYES, chars, start):
        end += char_at(chars, end) == _HYPHEN
        if not _is(_MOUTHS, chars, end):
            return start
        while char_at(chars, end + 1) == _CLOSE and chars[end] == _CLOSE:
            end += 1
    elif chars[start] == _CARET:
        while char_at(chars, end) == _UNDERSCORE:
            end += 1
        if char_at(chars, end) != _CARET:
            return start
    elif chars[start] == _LESS or spells(chars, start, len(chars), _ESCAPED_LESS):
        end += 0 if chars[start] == _LESS else len(_ESCAPED_LESS) - 2
        end += char_at(chars, end) == _SLASH
        if char_at(chars, end) != _THREE or _number(chars, end)[1] > end + 1:
            return start
    else:
        return start
    return start if is_alphanumeric(kind_at(chars, end + 1)) else end + 1


@helper
def _handle_end(chars: Chars, start: int) -> int:
    """Past a name such as @42_otters, or a topic such as #Euro2024; or else `start`."""
    if chars[start] == _AT and is_alphanumeric(kind_at(chars, start - 1)):
        return start
    end, letters = start + 1, 0
    while True:
        kind = kind_at(chars, end)
        is_inner_stop = char_at(chars, end) == _STOP and kind_at(chars, end + 1) == kinds.LOWER
        is_inner = letters > 0 and (kind == kinds.MODIFIER or is_inner_stop)
        if not (is_alphanumeric(kind) or is_inner or char_at(chars, end) == _UNDERSCORE):
            return end if letters else start
        end, letters = end + 1, letters + is_letters(kind)


@helper
def _entity_end(chars: Chars, start: int) -> int:
    """Past &amp; or &#39; or else past the ampersand."""
    end = start + 1 + (char_at(chars, start + 1) == _HASH)
    while end < start + LONGEST_ENTITY and is_alphanumeric(kind_at(chars, end)):
        end += 1
    is_entity = end > start + 2 and char_at(chars, end) == _SEMICOLON
    return end + 1 if is_entity and kind_at(chars, end - 1) != kinds.CAPITALS else start + 1


@helper
def gap_at(chars: Chars, start: int) -> tuple[int, int]:
    """Which gap begins here, and its end."""
    end, line_ends = start, 0
    while end < len(chars) and kind_at(chars, end) == kinds.BLANK:
        char = chars[np.uint64(end)]
        line_ends += char == NEWLINE or (char == RETURN and char_at(chars, end + 1) != NEWLINE)
        line_ends += 2 * (char == _PARAGRAPH_SEPARATOR)
        end += 1
    if end == len(chars):
        return kinds.PARAGRAPH, end
    return (min(kinds.SPACE + line_ends, kinds.PARAGRAPH) if end > start else kinds.NO_GAP), end


@helper
def _past_modifiers(chars: Chars, position: int) -> int:
    while kind_at(chars, position) == kinds.MODIFIER:
        position += 1
    return position


@helper
def char_at(chars: Chars, position: int) -> int:
    return int(chars[np.uint64(position)]) if position < len(chars) else 0


@helper
def _is(among: Bytes, chars: Chars, position: int) -> bool:
    return bool(among[min(char_at(chars, position), len(among) - 1)])


@helper
def _is_flag_letter(char: int) -> bool:
    return _FIRST_FLAG_LETTER <= char <= _LAST_FLAG_LETTER


@helper
def is_superscript(char: int) -> bool:
    return char == 0xB2 or char == 0xB3 or char == 0xB9 or 0x2070 <= char <= 0x207B


@helper
def _spelt_end(chars: Chars, kind: int, start: int, end: int) -> int:
    """The end of those of a pre-token's characters that a model sees."""
    if kind in (kinds.ADDRESS, kinds.EMOJI) or kind in kinds.TRAILER_KINDS:
        return start
    if is_mark(kind):
        return min(end, start + (1 if chars[start] == _AMPERSAND else LONGEST_MARK))
    return end


@helper
def _plain_key(chars: Chars, start: int, end: int) -> int:
    key = SEED
    for position in range(start, end):
        key = mix(key, plain(chars[position]))
    return key


def sign_of(kind: int) -> str:
    return chr(FIRST_KIND_SIGN + kind)


def spell(pretokens: Pretokens, chosen: Ints) -> str:
    """The words that the HMM knows these pre-tokens by, with NUL after each.

    A mark is followed by the sign of its kind, so the stop of *Dr.* differs from other stops.
    """
    room = np.empty(
        int((pretokens.ends[chosen] - pretokens.starts[chosen]).sum()) + 2 * len(chosen), np.uint32
    )
    return to_text(room[: _spell(pretokens, chosen, room)])


@kernel
def _spell(pretokens: Pretokens, chosen: Ints, output: Chars) -> int:
    return spell_into(pretokens, chosen, output)


@helper
def spell_into(pretokens: Pretokens, chosen: Ints, output: Chars) -> int:
    """As `spell`. Returns how much of `output` it has filled."""
    size = 0
    for place in chosen:
        kind, start = int(pretokens.kinds[place]), pretokens.starts[place]
        for position in range(
            start, _spelt_end(pretokens.chars, kind, start, pretokens.ends[place])
        ):
            output[size] = plain(pretokens.chars[position])
            size += 1
        if is_mark(kind):
            output[size] = FIRST_KIND_SIGN + kind
            size += 1
        output[size] = 0
        size += 1
    return size


def pretokens_spelt(words: list[str]) -> Pretokens:
    """A pre-token for each of the words that `spell` made."""
    strings = Strings.of([f"{word}\n" for word in words])
    signs = strings.chars[strings.ends - 2].astype(np.int64) - FIRST_KIND_SIGN
    is_signed = (signs >= 0) & (signs < kinds.KIND_COUNT)
    found = find_pretokens(strings.chars)
    firsts = np.minimum(np.searchsorted(found.starts, strings.starts), len(found.starts) - 1)
    spelt_kinds = np.where(is_signed, signs, found.kinds[firsts]).astype(np.uint8)
    spelt = Strings(strings.chars, strings.starts, strings.ends - 1 - is_signed)
    gaps = np.full(len(words), kinds.PARAGRAPH, np.uint8)
    return Pretokens(found.chars, spelt.starts, spelt.ends, spelt.keys(), spelt_kinds, gaps)
