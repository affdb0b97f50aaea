"""Tags for the punctuation and symbols that a corpus lacks, borrowed from similar ones."""

from dataclasses import replace

import numpy as np

from tagger.model.counts import Counts, TagCounter
from tagger.model.states import Tag
from tagger.text.normalising import BULLET, CLOSING_QUOTE, EMAIL, EMOJI, OPENING_QUOTE, URL

# A spelling that the corpus lacks takes the tags of the first of its stand-ins that the corpus has.
STAND_INS = {
    "(": ["[", "{"],
    ")": ["]", "}"],
    "[": ["("],
    "]": [")"],
    "{": ["("],
    "}": [")"],
    OPENING_QUOTE: ["«", "„", "`"],
    CLOSING_QUOTE: ["»", OPENING_QUOTE],
    "«": [OPENING_QUOTE],
    "»": [CLOSING_QUOTE],
    "„": [OPENING_QUOTE],
    "`": [OPENING_QUOTE],
    "—": ["--", "-", ":", ","],
    "--": ["—", "-", ":", ","],
    "-": ["--", "—"],
    "...": ["--", "—", "."],
    "!": ["."],
    "?": ["."],
    "€": ["$"],
    "£": ["$"],
    "¥": ["$"],
    BULLET: ["--", "—", "-"],
    EMOJI: [":)", ":-)", BULLET, "--", "!"],
    URL: [EMAIL],
    EMAIL: [URL],
}
SYMBOL_TAGS = ("NFP", "SYM")  # For emoji, where a corpus has these tags but no emoji.


def with_stand_ins(counts: Counts) -> Counts:
    """The counts with each missing symbol added as a closed word, if it has a stand-in."""
    numbers = {word: number for number, word in enumerate(counts.words)}
    totals = counts.seen() + counts.extra

    def tag_counts(word: str) -> dict[Tag, float]:
        entries = np.flatnonzero(counts.entry_words == numbers[word])
        tags = [counts.tags[tag] for tag in counts.entry_tags[entries]]
        return dict(zip(tags, totals[entries] / totals[entries].sum(), strict=True))

    symbols = [tag for tag in counts.tags if tag[0] in SYMBOL_TAGS]
    borrowed = {}
    for word, stand_ins in STAND_INS.items():
        if word == EMOJI and word not in numbers and symbols:
            borrowed[word] = {min(symbols, key=lambda tag: (tag[-1] != "SYM", tag)): 1.0}
        elif word not in numbers and (known := [other for other in stand_ins if other in numbers]):
            borrowed[word] = tag_counts(known[0])
    counter = TagCounter.resuming(counts)
    counter.close_words(borrowed)
    return counter.counts()


def without_stand_ins(counts: Counts) -> Counts:
    """Undo `with_stand_ins` before counting more sentences, which may have the real thing."""
    seen = np.bincount(counts.entry_words, counts.seen())[:-1]
    is_borrowed = (
        counts.closed & (seen == 0) & np.array([word in STAND_INS for word in counts.words])
    )
    extra = np.where(np.append(is_borrowed, False)[counts.entry_words], 0, counts.extra)
    return replace(counts, extra=extra, closed=counts.closed & ~is_borrowed)
