"""The built-in model against other ready-made taggers."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import tagger
from scripts import raw_checks, raw_text
from scripts.benchmark import data
from scripts.benchmark.measuring import is_trial, print_table, seconds
from tagger.corpora.named import corpus_files
from tagger.corpora.reading import TaggedSentence

EVERYDAY = Path(__file__).parents[2] / "tests" / "data" / "everyday_english.tsv"
EXTENSION = 200  # Sentences of the Penn sample.
SMALL_WORDS = frozenset("a an the and or but of in on at to for by with as from".split())
CASES: dict[str, Callable[[str], str]] = {
    "As written": str,
    "UPPER CASE": str.upper,
    "lower case": str.lower,
    "Headline Case": lambda word: word if word in SMALL_WORDS else word[:1].upper() + word[1:],
}


def ready_made() -> dict[str, Callable[[data.Sentences], Any]]:
    import nltk
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])

    def spacy_tag_sents(sentences: data.Sentences) -> list[TaggedSentence]:
        docs = nlp.pipe(Doc(nlp.vocab, sentence) for sentence in sentences)
        return [[(token.text, token.tag_) for token in doc] for doc in docs]

    return {
        "tagger": tagger.pos_tag_sents,
        "spaCy": spacy_tag_sents,
        "`nltk.pos_tag`": nltk.pos_tag_sents,
    }


def genres() -> Iterator[tuple[str, list[TaggedSentence]]]:
    files = {
        "EWT test": next(iter(corpus_files("ewt:test") or [])),
        "GUM dev": data.ud_file("English-GUM", "dev"),
    }
    for name, path in files.items():
        if path:
            sentences, grouped = tagger.read_corpus(path), defaultdict(list)
            labels = re.findall(
                r"^# sent_id = (?:GUM_)?([a-z]+)", path.read_text("utf-8"), re.MULTILINE
            )
            for genre, sentence in zip(labels, sentences, strict=True):
                grouped[genre].append(sentence)
            if is_trial():
                yield name, sentences[:50]
                continue
            yield f"**{name}**", sentences
            yield from sorted(grouped.items())


def everyday_rows(model: tagger.Tagger) -> Iterator[list[str]]:
    """Each sentence has one word to get right. Each tagger tokenises the text itself."""
    import nltk
    import spacy

    nlp = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    taggers: list[Callable[[str], list[tuple[str, str]]]] = [
        lambda text: [token[:2] for sentence in model.tag_text(text) for token in sentence],
        lambda text: [(token.text, token.tag_) for token in nlp(text)],
        lambda text: nltk.pos_tag(nltk.word_tokenize(text)),
    ]
    lines = EVERYDAY.read_text("utf-8").splitlines()
    kinds = defaultdict(list)
    for case in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        first_tags = (dict(reversed(tag(case["sentence"]))) for tag in taggers)
        outcomes = [tags.get(case["word"]) == case["tag"] for tags in first_tags]
        for kind in ("**All**", case["kind"]):
            kinds[kind].append(outcomes)
    for kind, rows in kinds.items():
        shares = (f"{100 * sum(column) / len(rows):.0f}" for column in zip(*rows, strict=True))
        yield [kind, str(len(rows)), *shares]


def raw_rows(model: tagger.Tagger) -> Iterator[list[str]]:
    most = 1 if is_trial() else None
    kinds = [raw_checks.tag_all(model, read()[:most]) for read in raw_text.KINDS.values()]
    for name, check in raw_checks.CHECKS.items():
        scores = (raw_checks.score(check, texts) for texts in kinds)
        yield [
            name,
            *(f"{100 * s.share:.2f} of {s.cases:,}" if s.cases > 9 else "" for s in scores),
        ]


def extension_rows(model: tagger.Tagger) -> Iterator[list[str]]:
    new, made = tagger.read_corpus("treebank:train")[:EXTENSION], list[tagger.Tagger]()
    time = seconds(lambda: made.append(model.extend(new)))
    for name, test in (("Penn test", "treebank:test"), ("EWT test", "ewt:test")):
        yield [
            name,
            *(f"{100 * tagger.evaluate(version, test).accuracy:.2f}" for version in (model, *made)),
        ]
    yield ["Time", "", f"{time:.1f} s"]


def run() -> None:
    taggers, model = ready_made(), tagger.load()
    print_table(
        ["XPOS accuracy", "Tokens", *taggers],
        (
            [name, f"{sum(map(len, gold)):,}"]
            + [f"{data.accuracy(tag(data.words(gold)), gold):.2f}" for tag in taggers.values()]
            for name, gold in genres()
        ),
    )
    corpora = {"EWT test": "ewt:test", "GUM dev": data.ud_file("English-GUM", "dev")}
    columns = {name: _figures(model, str(corpus)) for name, corpus in corpora.items() if corpus}
    print_table(
        ["Built-in model", *columns],
        (
            [row, *(f"{100 * column[row]:.2f}" for column in columns.values())]
            for row in columns["EWT test"]
        ),
    )
    print_table(["From raw text, with no gold", *raw_text.KINDS], raw_rows(model))
    print_table(["Everyday English, model-labelled", "Sentences", *taggers], everyday_rows(model))
    print_table(
        [f"`extend` by {EXTENSION} Penn sentences", "Before", "After"], extension_rows(model)
    )


def _figures(model: tagger.Tagger, corpus: str) -> dict[str, float]:
    gold, scores = data.corpus(corpus), tagger.evaluate(model, corpus)
    raw, raw_upos = (
        tagger.evaluate_raw(model, corpus, tagset=tagset) for tagset in ("xpos", "upos")
    )
    recased = {
        name: [[(recase(word), tag) for word, tag in sentence] for sentence in gold]
        for name, recase in CASES.items()
    }
    figures = {
        "UPOS": tagger.evaluate(model, corpus, tagset="upos").accuracy,
        **{
            f"XPOS, {name}": tagger.evaluate(model, text).accuracy for name, text in recased.items()
        },
        "XPOS, unknown words": scores.unknown_accuracy,
        "XPOS, mean confidence": scores.mean_confidence,
        "Features": scores.feats_accuracy,
        "Lemmas": scores.lemma_accuracy,
        "From raw text: word F1": raw.word_f1,
        "From raw text: sentence F1": raw.sentence_f1,
        "From raw text: XPOS F1": raw.tag_f1,
        "From raw text: UPOS F1": raw_upos.tag_f1,
        "From raw text: lemma F1": raw.lemma_f1,
    }
    return {name: figure for name, figure in figures.items() if figure is not None}
