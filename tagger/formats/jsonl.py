"""JSON Lines: a record a line; or a sentence a line, each token with its place in the input."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from tagger import limits
from tagger.formats.batch import Batch, Part, Row, parts_of
from tagger.formats.fields import among, holding, rewritten
from tagger.formats.quoting import as_json, parse_json
from tagger.formats.records import Record, column_needed
from tagger.formats.row_writer import (
    Field,
    choice,
    constant,
    field,
    integers,
    only_at,
    probabilities,
    write_rows,
)
from tagger.formats.source import Stream, after_last_line
from tagger.formats.writer import Pieces, Writer, empty_texts, extra_layers, layer, words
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
        inner = (value.values() if isinstance(value, dict) else value for value in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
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
    def body(self, batch: Batch) -> Pieces:
        openings, columns = self._openings(batch), {TAG: batch.tags} | extra_layers(batch)
        starts = Strings.of([opening + '{"text": "' for opening in ("", *openings)])
        record_numbers = batch.record_numbers if batch.records else 0
        template = [
            field(starts, batch.flag(batch.firsts) * (record_numbers + 1)),
            words(batch, _escaped),
            *(layer(column, f'", "{name}": "', _escaped) for name, column in columns.items()),
            constant('", "start": ', len(batch)),
            *integers(batch.starts, ', "end": '),
            *integers(batch.ends, ', "guessed": '),
            *_token_endings(batch),
        ]
        empty, places = empty_texts(batch)
        lines = (openings[number if batch.records else 0] + "]}\n" for number in empty)
        return write_rows(template, zip(places, lines, strict=True))

    def _openings(self, batch: Batch) -> list[str]:
        """[record] How each of its lines starts."""
        start = f'{{"source": {as_json(batch.block.source)}, ' if self.several else "{"
        if not batch.records:
            return [start + '"tokens": [']
        return [f'{start}"record": {as_json(kept)}, "tokens": [' for kept in batch.records.fields]


def _token_endings(batch: Batch) -> list[Field]:
    is_last = batch.flag(batch.lasts)
    if batch.confidence is None:
        endings = [flag + end for flag in ("false", "true") for end in ("}, ", "}]}\n")]
        return [choice(endings, 2 * batch.guessed + is_last)]
    weakest = np.minimum.reduceat(batch.confidence, batch.firsts)
    return [
        choice(["false", "true"], batch.guessed),
        probabilities(batch.confidence, ', "confidence": '),
        only_at(batch.lasts, probabilities(weakest, '}], "confidence": '), len(batch)),
        choice(["}, ", "}\n"], is_last),
    ]


def _escaped(texts: Strings) -> Strings:
    special = among(texts.chars, '"\\') | (texts.chars < ord(" "))
    return rewritten(texts, holding(texts, special), lambda text: as_json(text)[1:-1])
