"""The tags of the rescoring HMM. Its words are pre-tokens, and its sentences are paragraphs."""

from collections.abc import Sequence

import numpy as np

from tagger.model.states import Tag
from tagger.runtime.arrays import Bytes, Flags
from tagger.tagsets import UPOS

GIVEN = 1  # The first name of a tag is seen in the text.
SPACINGS = ("touching", "spaced")
PLACES = ("first", "second", "later")
LABEL_NAMES = ("nothing", "token", "sentence", "words", "words and sentence")


def pretoken_tag(spaced: bool, label: int, place: int, token_class: str) -> Tag:
    """Whether a space follows, the label, the place in the token, and the token's class."""
    return SPACINGS[spaced], LABEL_NAMES[label], PLACES[place], token_class


def word_class(tag: str) -> str:
    """Of a tag set other than UPOS, which may be very large, only the first letter is used."""
    return tag if tag in UPOS else tag[:1]


def labels_of(tags: Sequence[Tag]) -> Bytes:
    """[tag] The boundary comes last, and ends a sentence."""
    return np.array(
        [LABEL_NAMES.index(tag[1]) for tag in tags] + [LABEL_NAMES.index("sentence")], np.uint8
    )


def spacings_of(tags: Sequence[Tag]) -> Flags:
    return np.array([tag[0] == SPACINGS[True] for tag in tags])


def are_pretoken_tags(tags: Sequence[Tag], given: int) -> bool:
    return given == GIVEN and all(tag[0] in SPACINGS and tag[1] in LABEL_NAMES for tag in tags)
