"""What a web or e-mail address is. The tokeniser keeps it whole, and a model stores its class."""

import numpy as np

from tagger.runtime.arrays import Chars, frozen
from tagger.runtime.kernels import helper
from tagger.text.characters import DIGIT, LETTER, kind_of, lower_case

NO_ADDRESS, WEB, MAIL = 0, 1, 2
LONGEST_HOST = 320  # With a user's name. It keeps the search for addresses linear in time.

# Hosts with no scheme and no www: only endings that are seldom words or file extensions.
_DOMAINS = "com org net edu gov mil info biz io uk de fr ru cn jp ca au nl eu ch ai".split()
_ENDINGS = frozen([[*map(ord, f".{domain}".ljust(6, "\0"))] for domain in _DOMAINS], np.uint32)
_SCHEME, _WWW, _MAILTO = (
    frozen([*map(ord, f"{text}\0")], np.uint32) for text in ("://", "www.", "mailto:")
)
_ASCII = [*map(chr, range(128))]
_IN_HOST = frozen([char.isalnum() or char in "._+-%@" for char in _ASCII])
_IN_PATH = frozen([char > " " and char not in '<>"[]`\x7f' for char in _ASCII])
_ENDS_PATH = frozen([char.isalnum() or char in "/=#)" for char in _ASCII])
_AT, _STOP, _SLASH, _COLON, _APOSTROPHE, _OPEN, _CLOSE = map(ord, "@./:'()")
_FIRST_UNSPACED = 0x2E80  # Chinese and Japanese go on after an address without a space.


@helper
def address_at(chars: Chars, start: int, limit: int) -> tuple[int, int]:
    """The class of the address that begins at `start`, and its end, which is at most `limit`."""
    if spells(chars, start, limit, _MAILTO):
        return MAIL, _path_end(chars, start, limit)
    end, at_sign, stops = start, 0, 0
    while end < min(limit, start + LONGEST_HOST) and _is_in_host(chars, end, limit):
        at_sign = end if chars[end] == _AT else at_sign
        stops += chars[end] == _STOP
        end += 1
    if end > start and not stops and spells(chars, end, limit, _SCHEME):
        return WEB, _path_end(chars, start, limit)
    while end > start and not _is_alphanumeric(chars[end - 1]):
        end -= 1
    if start < at_sign < end:
        return MAIL, end
    if not (spells(chars, start, end, _WWW) or (stops and _has_domain(chars, start, end))):
        return NO_ADDRESS, start
    has_port = end + 1 < limit and chars[end] == _COLON and kind_of(chars[end + 1]) == DIGIT
    has_path = end < limit and chars[end] == _SLASH
    return WEB, _path_end(chars, start, limit) if has_port or has_path else end


@helper
def _is_in_host(chars: Chars, position: int, limit: int) -> bool:
    char, first = chars[position], position
    if char == _STOP:
        while position + 1 < limit and chars[position] == _STOP and position - first < 3:
            position += 1
        # Mailing lists mask an address as jo...@example.org
        return chars[position] == _AT or (
            position == first + 1 and _is_alphanumeric(chars[position])
        )
    if char == _APOSTROPHE:  # o'neil@
        return position + 2 < limit and _is_alphanumeric(chars[position + 2])
    return _IN_HOST[char] if char < len(_IN_HOST) else _is_alphanumeric(char)


@helper
def _has_domain(chars: Chars, start: int, end: int) -> bool:
    for row in range(len(_ENDINGS)):
        for position in range(max(start + 1, end - 5), end - 2):
            if spells(chars, position, end, _ENDINGS[row]) and not _ENDINGS[row, end - position]:
                return bool(end - position > 3 or chars[position + 1] == _ENDINGS[row, 1])
    return False


@helper
def _path_end(chars: Chars, start: int, limit: int) -> int:
    """Punctuation at the end belongs to the sentence, and so does a bracket opened before."""
    end, depth = start, 0
    for position in range(start, limit):
        char = chars[position]
        is_ascii = char < len(_IN_PATH)
        depth += int(char == _OPEN) - int(char == _CLOSE)
        if depth < 0 or not (_IN_PATH[char] if is_ascii else _is_alphanumeric(char)):
            break
        if not is_ascii or _ENDS_PATH[char]:
            end = position + 1
    return end


@helper
def _is_alphanumeric(char: int) -> bool:
    return char < _FIRST_UNSPACED and kind_of(char) & (LETTER | DIGIT) != 0


@helper
def spells(chars: Chars, start: int, limit: int, text: Chars) -> bool:
    """Whether `text`, which is in lower case and ends with NUL, comes next."""
    size = 0
    while text[size] and start + size < limit and lower_case(chars[start + size]) == text[size]:
        size += 1
    return not text[size]
