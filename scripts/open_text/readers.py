"""From each source's file to its paragraphs of plain text.

The labels are offsets into what these return, so a change here needs new labels.
"""

import csv
import gzip
import html
import io
import json
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

from scripts.open_text.document import read

# Only GUM's dev set is checked by fingerprint. Its other Wikinews articles are interviews, or are
# named by one of these words.
GUM_TOPICS = re.compile(
    "interview|afghan|asylum|clock|crane|defector|election|expo|flag|football|hacker|imprison"
    "|korea|lantern|nasa|questionnaire|sensitive|soccer|stampede|tax|warhol|warming|worship",
    re.IGNORECASE,
)
UNUSABLE = "\ufffd"  # Stands for a formula or the like, so that its sentence is left out.


def lines(path: Path) -> Iterable[str]:
    return read(path).removeprefix("\ufeff").splitlines()


def wrapped(path: Path) -> Iterable[str]:
    return re.split(r"\n\s*\n", read(path))


def markdown(path: Path) -> Iterable[str]:
    text = re.sub(r"\A---.*?\n---", "", read(path), flags=re.DOTALL)
    text = re.sub(r"<(math|table)\b.*?</\1>", UNUSABLE, text, flags=re.DOTALL)
    text = re.sub(r" ?\(\[\\\[link\\\]\]\([^)]*\)\w?\)|\{:[^}]*\}|!\[.*", "", text)
    text = re.sub(r"\\\[.*?\\\]|`[^`\n]*`|<su[bp]>", UNUSABLE, text)
    text = re.sub(r"\[([^\]\n]*)\]\([^)\n]*\)", r"\1", text)
    text = re.sub(r"(?m)^[ \t>]*(#+|[-*+>]|\d+[.)])\s+", "\n", text)
    return re.split(r"\n\s*\n", html.unescape(re.sub(r"<[^>\n]*>|[*\\]", "", text)))


def transcript(path: Path) -> Iterable[str]:
    speech = re.sub(r"(?m)^\*\*.*?\*\*|\\\[.*?\\\]", "", read(path))  # Speakers, times, laughter.
    return re.sub(r"\[([^\]\n]*)\]\([^)\n]*\)", r"\1", speech).splitlines()


def xml_paragraphs(path: Path) -> Iterable[str]:
    for _, text in re.findall(r"<(p|li)\b[^>]*>(.*?)</\1>", read(path), re.DOTALL):
        yield html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"<[^>]*/>|<keyseq", UNUSABLE, text)))


def book_paragraphs(path: Path) -> Iterable[str]:
    """Without the numbers of notes, or the invisible characters that keep a dash on its line."""
    for text in re.findall(r"<p\b[^>]*>(.*?)</p>", read(path), re.DOTALL):
        yield html.unescape(re.sub(r"<a [^>]*noteref[^>]*>\d+|<[^>]*>|[\u2060\ufeff]", "", text))


def speeches(path: Path) -> Iterable[str]:
    """Of a play, without the speaker's name that is the first line of each."""
    return (speech.strip().partition("\n")[2] for speech in wrapped(path))


def first_column(path: Path) -> Iterable[str]:
    return (line.partition("\t")[0] for line in lines(path))


def cebab(path: Path) -> Iterable[str]:
    """The reviews as they were written. The rest of the data set is edited copies of them."""
    with zipfile.ZipFile(path) as archive:
        for part in ("train_inclusive", "dev", "test"):
            rows = json.loads(archive.read(f"CEBaB-v1.1/{part}.json"))
            yield from (row["description"] for row in rows if row["is_original"])


def medquad(path: Path) -> Iterable[str]:
    for answer in re.findall(r"<Answer>(?:Summary : )?(.*?)</Answer>", read(path), re.DOTALL):
        yield from re.split(r"\s+- |\s{3,}", html.unescape(answer))


def tldr(path: Path) -> Iterable[str]:
    return re.findall(r"(?m)^- ([^`\[\n]*):$", read(path))


def wikinews(path: Path) -> Iterable[str]:
    for row in csv.DictReader(io.StringIO(read(path))):
        if not GUM_TOPICS.search(row["title"]) and "((WN))" not in row["text"]:
            yield from row["text"].splitlines()


def wiki_split(path: Path) -> Iterable[str]:
    # It writes both quotation marks, and italics too, as two apostrophes.
    return (line.partition("\t")[0].replace("''", '"') for line in lines(path))


def gap(path: Path) -> Iterable[str]:
    # An asterisk stands for any character outside ASCII.
    paragraphs = [line.split("\t")[1] for line in lines(path)][1:]
    return (re.sub("``|''", '"', text).replace("*", UNUSABLE) for text in paragraphs)


def disfl_qa(path: Path) -> Iterable[str]:
    return (pair["original"] for pair in json.loads(read(path)).values())


def strategy_qa(path: Path) -> Iterable[str]:
    return (row["question"] for row in json.loads(read(path)))


def commonsense_qa(path: Path) -> Iterable[str]:
    rows = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    return (row["question"] for row in rows)


def banking(path: Path) -> Iterable[str]:
    return (row["text"] for row in csv.DictReader(io.StringIO(read(path))))


def clinc(path: Path) -> Iterable[str]:
    return (text for part in json.loads(read(path)).values() for text, _ in part)
