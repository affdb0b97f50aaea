"""How a boundary goes in most languages. It stands until a corpus shows otherwise."""

from tagger.runtime.kernels import helper
from tagger.tokenise import kinds
from tagger.tokenise.kinds import is_alphanumeric, is_letters, is_lower, is_stop, is_upper

_INNER = (kinds.INNER_HYPHEN, kinds.INNER_APOSTROPHE, kinds.INNER_MARK, kinds.INNER_STOP)
_NEVER_FIRST = (
    *(kinds.COMMA, kinds.COLON, kinds.ELLIPSIS, kinds.PAUSE, kinds.SPACED_DOT),
    *(kinds.STOP, kinds.EXCLAMATION, kinds.FINAL, kinds.TRAILER, kinds.FINAL_TRAILER),
)


@helper
def usual_label(left: int, right: int, spaced: bool, inside: bool) -> int:
    """What a pre-token of the kind `left` ends. `inside` says that it does not begin its token."""
    if not spaced and _binds(left, right):
        return kinds.NOTHING
    if left == kinds.FUSED or (left == kinds.CLITIC and inside):
        return kinds.TOKEN + kinds.SEVERAL
    if right in _NEVER_FIRST:
        return kinds.TOKEN
    ends_sentence = _parts_sentences(left, right, inside) if spaced else _parts_anyway(left, right)
    return kinds.SENTENCE if ends_sentence else kinds.TOKEN


@helper
def _binds(left: int, right: int) -> bool:
    if left in _INNER or right in _INNER or left == kinds.PREFIX:
        return True
    if right in (kinds.WEAK_STOP, kinds.NUMBERING_STOP):
        return is_letters(left)
    if right in (kinds.TITLE_STOP, kinds.ABBREVIATION_STOP):
        return True
    return is_alphanumeric(left) and is_alphanumeric(right)


@helper
def _parts_anyway(left: int, right: int) -> bool:
    """Even with no space between the sentences."""
    is_final = left in (kinds.FINAL, kinds.FINAL_TRAILER, kinds.TIGHT_STOP)
    return is_final or (left == kinds.EXCLAMATION and is_upper(right))


@helper
def _parts_sentences(left: int, right: int, inside: bool) -> bool:
    if left == kinds.FINAL_TRAILER or right == kinds.BULLET:
        return True
    if left == kinds.TRAILER:  # “Why?” she asked.
        return not is_lower(right) and right != kinds.DASH
    if left == kinds.EMOJI:
        return is_upper(right)
    if left in (kinds.ELLIPSIS, kinds.ABBREVIATION_STOP) or (inside and left == kinds.STOP):
        return right == kinds.STARTER
    if left in (kinds.SERIES_STOP, kinds.NUMBERING_STOP, kinds.WEAK_STOP):
        return not inside
    return is_stop(left) and right != kinds.EMOJI
