"""The kinds of pre-token, the gaps between them, the labels of boundaries, and the HMM's tags."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from tagger.model.states import Tag
from tagger.runtime.arrays import Bytes, Chars, Flags, frozen
from tagger.runtime.kernels import helper
from tagger.tagsets import UPOS
from tagger.text import characters
from tagger.text.characters import INVISIBLE, KINDS, LAST_KIND, code_points
from tagger.text.normalising import BULLETS, EMOJI_RANGES

# Model files hold these numbers, so a new kind goes at the end.
(
    # Runs of letters or of digits. STARTER is for the classifier: a word with the usage STARTS.
    LOWER, SMALL_LETTER, CAPITALISED, INITIAL, CAPITALS, STARTER, UNCASED, SMALL_NUMBER, NUMBER,
    # Characters of scripts that have no spaces.
    IDEOGRAPH, SYLLABLE, KATAKANA,
    # Marks, as they look.
    ADDRESS, EMOJI, SYMBOL, BULLET, DASH, COMMA, COLON, QUOTE, OPENER, CLOSER,
    ELLIPSIS, STOP, EXCLAMATION,
    FINAL,  # 。 and others that have no second use
    # Marks, by the part that they play.
    INNER_HYPHEN, INNER_APOSTROPHE,
    INNER_MARK,  # 1/2  R&D  a_b
    INNER_STOP,  # notes.txt
    PREFIX,  # .5  ’90s
    LAST_APOSTROPHE,  # dogs'
    CLITIC,  # The letters after the apostrophe of don't.
    TITLE_STOP,  # Dr. and e.g., or any abbreviation's if the sentence plainly goes on
    ABBREVIATION_STOP,  # U.S.
    WEAK_STOP,  # Before a comma, or before a small letter from a writer who uses capitals.
    PAUSE,  # ! or ? or ... in such a place
    NUMBERING_STOP,  # Fig. 3
    SERIES_STOP,  # Phys. Rev. Lett.
    TIGHT_STOP,  # end.The
    LABEL,  # The bullet of an item in a list, the stop after its number, or the # of a heading.
    SPACED_DOT,  # . . . but for the last
    TRAILER,  # A closing quote or a footnote's mark, after a stop.
    FINAL_TRAILER,
    FUSED,  # Only the counts in older files have it, for words such as "cannot".
    WHOLE_WORD,  # For the classifier: letters that are a word by themselves in the corpus.
) = range(46)  # fmt: skip
KIND_COUNT = WHOLE_WORD + 1
BLANK, MODIFIER = KIND_COUNT, KIND_COUNT + 1  # Kinds of character that begin no pre-token.
INNER_KINDS = (INNER_HYPHEN, INNER_APOSTROPHE, INNER_MARK, INNER_STOP)
TRAILER_KINDS = (TRAILER, FINAL_TRAILER)

NO_GAP, SPACE, LINE, PARAGRAPH = range(4)  # What follows a pre-token.

# The label of a boundary is what the pre-token before it ends. SEVERAL is added if the token is
# several words.
NOTHING, TOKEN, SENTENCE = range(3)
SEVERAL = 2
LABELS = 5

_UNSPACED = {
    IDEOGRAPH: "\u2e80\u2fdf\u3005\u3007\u3400\u4dbf\u4e00\u9fff\uf900\ufaff",
    # Thai and Lao, Tibetan, Burmese, Khmer, hiragana
    SYLLABLE: "\u0e01\u0eff\u0f40\u0fbc\u1000\u109f\u1780\u17d3\u3041\u309f",
    KATAKANA: "\u30a1\u30ff\uff66\uff9f",
}
_MODIFIERS = "\u0300\u036f\u200c\u200d\u20d0\u20ff\u3099\u309a\ufe00\ufe0f\xad\xad"
_MARKS = {
    BULLET: BULLETS,
    DASH: "-‐‑–—―",
    COMMA: ",;，、；،؛\u037e",
    COLON: ":：",
    QUOTE: "\"'`´‘’“”«»‹›׳״",
    OPENER: "([{„‚（「『【《〈¿¡",
    CLOSER: ")]}）」』】》〉",
    ELLIPSIS: "…",
    STOP: ".",
    EXCLAMATION: "!?",
    FINAL: "。｡！？।॥؟۔։።፧။។",
}
_ALIKE = {"'": "`´‘’׳", '"': "“”״", "-": "‐‑", "—": "–―", "•": BULLETS}

# The words of the rescoring HMM are pre-tokens, and its sentences are paragraphs.
GIVEN = 1  # The first name of a tag is seen in the text.
SPACINGS = ("touching", "spaced")
PLACES = ("first", "second", "later")
# In an unpunctuated corpus, how far the sentence has got. One seldom ends before it has had a verb.
PHASES = ("", " opening", " after verb")
BEFORE_VERB, OPENING, AFTER_VERB = range(len(PHASES))
LABEL_NAMES = ("nothing", "token", "sentence", "words", "words and sentence")


def _character_kinds() -> Bytes:
    kinds = np.full(len(KINDS), SYMBOL, np.uint8)
    kinds[KINDS == characters.UNCASED] = UNCASED
    kinds[KINDS == characters.LOWER] = LOWER
    kinds[KINDS == characters.UPPER] = CAPITALS
    kinds[KINDS == characters.DIGIT] = NUMBER
    kinds[KINDS == characters.SPACE] = BLANK
    for kind, spans in _UNSPACED.items():
        for first, last in code_points(spans).reshape(-1, 2):
            block = kinds[first : last + 1]
            block[block == UNCASED] = kind
    for code in np.flatnonzero(kinds == SYLLABLE).tolist():
        if unicodedata.category(chr(code))[0] == "M":
            kinds[code] = MODIFIER
    for first, last in code_points(_MODIFIERS).reshape(-1, 2):
        kinds[first : last + 1] = MODIFIER
    kinds[code_points(INVISIBLE)] = MODIFIER
    for first, last in EMOJI_RANGES:
        kinds[first : last + 1] = EMOJI
    for kind, marks in _MARKS.items():
        kinds[code_points(marks)] = kind
    kinds[ord("ʼ")] = QUOTE
    return frozen(kinds)


def _plain_characters() -> Chars:
    plain = np.arange(len(KINDS), dtype=np.uint32)
    plain[KINDS == characters.DIGIT] = ord("0")
    plain[ord("ʼ")] = ord("'")
    for standard, variants in _ALIKE.items():
        plain[code_points(variants)] = ord(standard)
    return frozen(plain)


_CHARACTER_KINDS, _PLAIN = _character_kinds(), _plain_characters()


@helper
def kind_at(chars: Chars, position: int) -> int:
    """The kind of a character. Past the end of the text there is white space."""
    if np.uint64(position) >= np.uint64(len(chars)):
        return BLANK
    char = chars[np.uint64(position)]
    if char <= LAST_KIND:
        return int(_CHARACTER_KINDS[char])
    if 0x1F3FB <= char <= 0x1F3FF or 0xE0000 <= char < 0xE1000:  # Skin tones; the tags in flags.
        return MODIFIER
    for first, last in EMOJI_RANGES:
        if first <= char <= last:
            return EMOJI
    return IDEOGRAPH if 0x20000 <= char < 0x40000 else UNCASED


@helper
def plain(char: int) -> int:
    """One character for all digits, one for all apostrophes, and so on."""
    return int(_PLAIN[np.uint64(char)]) if char <= LAST_KIND else int(char)


@helper
def is_letters(kind: int) -> bool:
    return kind <= UNCASED


@helper
def is_number(kind: int) -> bool:
    return kind == SMALL_NUMBER or kind == NUMBER


@helper
def is_alphanumeric(kind: int) -> bool:
    return kind <= NUMBER


@helper
def is_mark(kind: int) -> bool:
    return kind >= ADDRESS


@helper
def is_lower(kind: int) -> bool:
    return kind <= SMALL_LETTER


@helper
def is_upper(kind: int) -> bool:
    return CAPITALISED <= kind <= STARTER


@helper
def is_stop(kind: int) -> bool:
    return STOP <= kind <= FINAL


@helper
def ends_sentence(label: Any) -> Any:
    return (label == SENTENCE) | (label == SENTENCE + SEVERAL)


def pretoken_tag(spaced: bool, label: int, place: int, phase: int, token_class: str) -> Tag:
    """Whether a space follows, the label, the place in the token and its phase, and its class."""
    return SPACINGS[spaced], LABEL_NAMES[label], PLACES[place] + PHASES[phase], token_class


def word_class(tag: str) -> str:
    """Of a tag set other than UPOS, which may be very large, only the first letter is used."""
    return tag if tag in UPOS else tag[:1]


def labels_of(tags: Sequence[Tag]) -> Bytes:
    """[tag] Its label. The last is for the edge of a paragraph, which ends a sentence."""
    return np.array(
        [LABEL_NAMES.index(tag[1]) for tag in tags] + [LABEL_NAMES.index("sentence")], np.uint8
    )


def spacings_of(tags: Sequence[Tag]) -> Flags:
    return np.array([tag[0] == SPACINGS[True] for tag in tags])


def has_phases(tags: Sequence[Tag]) -> bool:
    return any(PLACES[0] + PHASES[OPENING] in tag for tag in tags)


def are_pretoken_tags(tags: Sequence[Tag], given: int) -> bool:
    return given == GIVEN and all(tag[0] in SPACINGS and tag[1] in LABEL_NAMES for tag in tags)
