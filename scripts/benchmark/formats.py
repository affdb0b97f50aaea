"""`tagger tag` in each format against plain text, and its memory at ten times the size."""

import csv
import json
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

from scripts.benchmark import data
from scripts.benchmark.measuring import TAGGER, best_of, print_table, process, sized, timer

MEGABYTES = 20
CELL = 400  # Characters in a record's text, or in a paragraph of markup.
COLUMN = ["--column", "text"]
OUTPUTS = ("tsv", "csv", "conllu", "jsonl", "vertical", "underscore")
# Each is an input and an output, to be streamed at ten times the size.
STREAMED = (
    ("csv", "csv"),
    ("jsonl", "jsonl"),
    ("xml", "vertical"),
    ("html", "underscore"),
    ("vertical", "vertical"),
)


def write_inputs() -> dict[str, Path]:
    """The same text in each format, so that a file of tagged words is larger than 20 MB."""
    plain = data.prose_file(MEGABYTES)
    text = re.sub(r"[\x00-\x20]+", " ", plain.read_text("utf-8"))
    cells = re.findall(rf"\S.{{0,{CELL}}}(?!\S)", text)
    files = {name: data.scratch(f"input.{name}") for name in ("csv", "jsonl", "xml", "html")}
    with files["csv"].open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("id", "text"), *enumerate(cells)])
    records = (json.dumps({"id": number, "text": cell}) + "\n" for number, cell in enumerate(cells))
    files["jsonl"].write_text("".join(records), "utf-8")
    marked = (escape(cell, False).replace(" not ", " <i>not</i> ") for cell in cells)
    paragraphs = "".join(f"<p>{cell}</p>\n" for cell in marked)
    for name in ("xml", "html"):
        files[name].write_text(f"<body>\n{paragraphs}</body>\n", "utf-8")
    for name in ("slash", "underscore", "tsv", "vertical", "conllu"):
        files[name] = data.scratch(f"input.{name}")
        process(*TAGGER, "tag", plain, "--to", name, "-o", files[name])
    return files


def enlarged(path: Path, name: str) -> Path:
    """At least 200 MB, by repeating all but the heading or the root element."""
    lines = path.read_bytes().splitlines(keepends=True)
    first, end = int(name in ("csv", "xml", "html")), len(lines) - (name in ("xml", "html"))
    body, large = b"".join(lines[first:end]), data.scratch("large")
    copies = -(-sized(10 * MEGABYTES * 10**6) // len(body))
    with large.open("wb") as stream:
        stream.writelines([*lines[:first], *[body] * copies, *lines[end:]])
    return large


def reading(name: str) -> list[str]:
    return ["--from", name, *(COLUMN if name in ("csv", "jsonl") else [])]


def time_rows(files: dict[str, Path]) -> Iterator[list[str]]:
    text = data.prose_file(MEGABYTES)
    (plain,) = best_of(3, timer(*TAGGER, "tag", text))
    yield ["Plain text", f"{plain:.2f} s", ""]
    jobs = [(path, [*reading(name), "--to", "slash"]) for name, path in files.items()]
    jobs += [(text, ["--to", name]) for name in OUTPUTS]
    jobs += [(files[name], [*reading(name), "--to", to]) for name, to in STREAMED]
    jobs += [(files["conllu"], ["--from", "conllu", "--to", "conllu"]), (text, ["--confidence"])]
    for path, options in jobs:
        elapsed = process(*TAGGER, "tag", path, *options).seconds
        yield [f"`{' '.join(options)}`", f"{elapsed:.2f} s", f"{elapsed / plain:.1f}×"]


def memory_rows(files: dict[str, Path]) -> Iterator[list[str]]:
    for name, to in STREAMED:
        path = enlarged(files[name], name)
        cost = process(*TAGGER, "tag", path, *reading(name), "--to", to)
        yield [f"`{name}` to `{to}`", f"{path.stat().st_size / 1e6:.0f} MB", str(cost)]


def run() -> None:
    files = write_inputs()
    print_table([f"{MEGABYTES} MB of text", "Time", "× plain text"], time_rows(files))
    print_table(["Streaming", "Input", "Cost"], memory_rows(files))
