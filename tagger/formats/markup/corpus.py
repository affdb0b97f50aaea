"""A corpus in markup: `<s><w pos="NN" lemma="cat">cats</w></s>`, as TEI and the BNC have it."""

from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from tagger.formats.batch import CLOSES, OPENS, Part, Row, parts_of
from tagger.formats.fields import NO_BREAKS, starts_by_punctuation
from tagger.formats.markup.document import Element, Events, events_of
from tagger.formats.markup.elements import SENTENCES, WORDS, Gap
from tagger.formats.source import Stream
from tagger.layers import BLANK, LAYERS, TAG, TAGSETS, UPOS, XPOS
from tagger.text.strings import Strings

# The attributes that may hold each layer, the likeliest first.
ATTRIBUTES = {name: layer.xml_attributes for name, layer in LAYERS.items()}
ATTRIBUTES[TAG] = ("pos", "tag", "c5", "ana", "type")
PUNCTUATION = "PUNCT"


def read(stream: Stream) -> Iterator[Part]:
    return parts_of(_sentences(events_of(stream), stream), stream.name)


def _sentences(events: Events, stream: Stream) -> Iterator[list[Row]]:
    rows: list[Row] = []
    word, texts = None, list[str]()
    in_sentence, stray, has_words = False, None, False
    for event in chain.from_iterable(events):
        if isinstance(event, str):
            texts.append(event)
        elif len(event) == 4:
            texts.append(event[0])
            if in_sentence and not word and event[0].strip():
                stray = stray or event
        else:
            kind, element = event
            name = element.name
            if name in WORDS and kind == OPENS and not word:
                word, texts = element, []
            elif element is word:
                if text := " ".join("".join(texts).split()):
                    rows.append(Row(text, _layers(element, stream), element.line))
                word, has_words = None, True
            elif name in SENTENCES or not (in_sentence or word or element.gap != Gap.BLOCK):
                if stray and has_words:
                    raise stream.error(f"{stray[0].strip()[:60]!r} is not in a <w>", stray[3])
                yield from [rows] if in_sentence else _by_punctuation(rows, stream)
                rows, texts, in_sentence = [], [], name in SENTENCES and kind != CLOSES
    yield from _by_punctuation(rows, stream)
    if not has_words:
        raise stream.error('it has no tagged words, such as <w pos="NN">cat</w>')


def _layers(element: Element, stream: Stream) -> dict[str, str]:
    attributes, layers = element.attributes, {}
    for layer, names in ATTRIBUTES.items():
        for name in names:
            if name in attributes:
                layers[layer] = attributes[name].strip()
                break
    if layers.get(TAG) == BLANK:
        layers[TAG] = ""
    if TAG in layers and not layers.keys().isdisjoint(TAGSETS):
        layers.setdefault(UPOS if XPOS in layers else XPOS, layers.pop(TAG))
    elif layers.keys().isdisjoint((TAG, *TAGSETS)) and not element.name.endswith("w"):
        stream.note(f"punctuation that has no tag is taken as {PUNCTUATION}")
        layers[TAG] = PUNCTUATION
    return layers


def _by_punctuation(rows: list[Row], stream: Stream) -> Iterator[list[Row]]:
    if not rows:
        return
    words, tags = [row.word for row in rows], [row.layers.get(TAG, "") for row in rows]
    starts = np.flatnonzero(starts_by_punctuation(Strings.of(words), Strings.of(tags))).tolist()
    if starts:
        stream.note(NO_BREAKS)
    yield from (rows[start:end] for start, end in pairwise([0, *starts, len(rows)]))
