"""JSON Lines: a record a line; or a sentence a line, each token with its place in the input."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from tagger import limits
from tagger.formats.batch import Batch, Part
from tagger.formats.fields import after_last_line, among, holding, rewritten
from tagger.formats.quoting import as_json, parse_json
from tagger.formats.records import Record, column_needed
from tagger.formats.registry import DETAILS
from tagger.formats.row_writer import (
    after,
    choose,
    constant,
    empty_texts,
    integers,
    joined,
    only_at,
    probabilities,
)
from tagger.formats.rows import Row, parts_of
from tagger.formats.stream import Stream
from tagger.formats.writer import Writer
from tagger.layers import LAYERS, TAG
from tagger.text.strings import Strings


def records(stream: Stream) -> Iterator[Record]:
    for block in stream.blocks(after_last_line):
        lines = block.text.rstrip().split("\n")
        last = block.first_line + len(lines) - 1
        for number, line in enumerate(lines, block.first_line):
            if line.strip():
                yield Record(_object(line, stream, number), number, len(line) + 1, number == last)


def _object(line: str, stream: Stream, number: int) -> dict[str, Any]:
    try:
        found = parse_json(line)
        is_too_deep = line.count("[") + line.count("{") > limits.JSON_DEPTH and _too_deep(found)
    except json.JSONDecodeError as error:
        cause = f"not JSON ({error.msg}, at character {error.colno}). Each line must be one object"
        raise stream.error(cause, number) from None
    except RecursionError:
        is_too_deep = True
    if is_too_deep:
        raise stream.error(f"JSON nested more than {limits.JSON_DEPTH} deep", number)
    if not isinstance(found, dict):
        raise stream.error("each line must be one JSON object, in braces", number)
    return found


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(limits.JSON_DEPTH):
        inner = (own.values() if isinstance(own, dict) else own for own in level)
        level = [item for own in inner for item in own if isinstance(item, dict | list)]
    return bool(level)


def read(stream: Stream) -> Iterator[Part]:
    """What `JsonlWriter` wrote, as a corpus."""
    return parts_of((_sentence(record, stream) for record in records(stream)), stream.name)


def _sentence(record: Record, stream: Stream) -> list[Row]:
    tokens = record.fields.get("tokens")
    if not isinstance(tokens, list):
        raise stream.error(column_needed(record.fields), record.line)
    rows = []
    for token in tokens:
        if not (isinstance(token, dict) and isinstance(token.get("text"), str) and token["text"]):
            cause = 'each of the "tokens" must be like {"text": "cat", "tag": "NN"}'
            raise stream.error(cause, record.line)
        layers = {key: token[key] for key in (TAG, *LAYERS) if isinstance(token.get(key), str)}
        rows.append(Row(token["text"], layers, record.line))
    return rows


class JsonlWriter(Writer):
    def body(self, tagged: Batch) -> Iterator[str]:
        batch, count = tagged, len(tagged.words)
        openings = self._openings(batch)
        first_tokens = [opening + '{"text": "' for opening in openings]
        records = batch.record_numbers if batch.records else 0
        details = [layer for layer in DETAILS if layer in tagged.layers]
        columns = [
            choose(['{"text": "', *first_tokens], batch.flag(batch.firsts) * (records + 1)),
            _escaped(batch.words),
            after('", "tag": "', tagged.tags, _escaped),
            *(after(f'", "{layer}": "', tagged.layers[layer], _escaped) for layer in details),
            constant('", "start": ', count),
            *integers(batch.starts, ', "end": '),
            *integers(batch.ends, ', "guessed": '),
            *_token_endings(tagged),
        ]
        empty, places = empty_texts(batch)
        lines = (openings[number if batch.records else 0] + "]}\n" for number in empty)
        return joined(columns, zip(places.tolist(), lines, strict=True))

    def _openings(self, batch: Batch) -> list[str]:
        """[record] How each of its lines starts."""
        start = f'{{"source": {as_json(self.source)}, ' if self.several else "{"
        if not batch.records:
            return [start + '"tokens": [']
        return [f'{start}"record": {as_json(own)}, "tokens": [' for own in batch.records.fields]


def _token_endings(tagged: Batch) -> list[Strings]:
    batch = tagged
    is_last = batch.flag(batch.lasts)
    if tagged.confidence is None:
        endings = [flag + end for flag in ("false", "true") for end in ("}, ", "}]}\n")]
        return [choose(endings, 2 * tagged.guessed + is_last)]
    weakest = np.minimum.reduceat(tagged.confidence, batch.firsts)
    return [
        choose(["false", "true"], tagged.guessed),
        probabilities(tagged.confidence, ', "confidence": '),
        only_at(probabilities(weakest, '}], "confidence": '), batch.lasts, len(is_last)),
        choose(["}, ", "}\n"], is_last),
    ]


def _escaped(texts: Strings) -> Strings:
    special = among(texts.chars, '"\\') | (texts.chars < ord(" "))
    return rewritten(texts, holding(texts, special), lambda text: as_json(text)[1:-1])
