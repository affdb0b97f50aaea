"""Other taggers. Each trainable one takes tagged sentences, and gives a function that tags."""

import logging
import sys
import tempfile
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from scripts.benchmark.data import Sentences, sample_of, scratch, words
from scripts.benchmark.measuring import process
from tagger.corpora import places
from tagger.corpora.reading import TaggedSentence

TagSents = Callable[[Sentences], Any]
CRF_ITERATIONS = 60  # Its penalties were the best of three tried on the Penn sample's dev split.
UDPIPE_SAMPLE = 100  # It gets one part in this many, and its time is scaled up.
# A program that does with NLTK what `tagger tag FILE --to tsv` does.
NLTK_FILE = """
import nltk, sys
text = open(sys.argv[1], encoding="utf-8").read()
sentences = [nltk.word_tokenize(s, preserve_line=True) for s in nltk.sent_tokenize(text)]
for sentence in nltk.pos_tag_sents(sentences):
    print("\\n".join(map("\\t".join, sentence)) + "\\n")
"""


def file_seconds(program: Sequence[object], text: Path, share: int) -> float:
    """What a slow program takes on a file: its start-up, and its time on a sample scaled up."""
    sample, empty = sample_of(text, share), scratch("one-word.txt")
    empty.write_text("Start")
    start, whole = (process(*program, path).seconds for path in (empty, sample))
    return start + (whole - start) * text.stat().st_size / sample.stat().st_size


def udpipe_seconds(corpus: Path, text: Path) -> float:
    """From raw text to CoNLL-U. Its model is trained on `corpus` once, and kept."""
    from scripts.benchmark.udpipe import trained_on

    model = trained_on(corpus, places.writable("benchmark") / f"{corpus.stem}.udpipe")
    program = sys.executable, "-m", "scripts.benchmark.udpipe", model
    return file_seconds(program, text, UDPIPE_SAMPLE)


def mecab() -> Callable[[list[str]], object]:
    """Each word with its features as one string, which is the quickest way to get its tag."""
    from fugashi import Tagger

    tagger = Tagger()
    return lambda texts: [[(w.surface, w.feature_raw) for w in tagger(text)] for text in texts]


def jieba_posseg() -> Callable[[list[str]], object]:
    import jieba.posseg

    jieba.setLogLevel(logging.ERROR)
    return lambda texts: [*map(jieba.posseg.lcut, texts)]


def ours(train: list[TaggedSentence]) -> TagSents:
    from tagger import Tagger

    return Tagger.train(train).tag_sents


def nltk_hmm(train: list[TaggedSentence]) -> TagSents:
    from nltk.tag import HiddenMarkovModelTagger

    return HiddenMarkovModelTagger.train(train).tag_sents  # type: ignore[no-any-return]


def nltk_tnt(train: list[TaggedSentence]) -> TagSents:
    from nltk.tag.tnt import TnT

    model = TnT(C=True)
    model.train(train)
    return model.tag_sents  # type: ignore[no-any-return]


def nltk_perceptron(train: list[TaggedSentence]) -> TagSents:
    import random

    from nltk.tag import PerceptronTagger

    random.seed(0)
    model = PerceptronTagger(load=False)
    model.train(list(train))
    return model.tag_sents  # type: ignore[no-any-return]


def rustling_hmm(train: list[TaggedSentence]) -> TagSents:
    """It gives tags as numbers and makes no pairs, which is to its advantage."""
    from rustling.hmm import HiddenMarkovModel

    model = HiddenMarkovModel(n_states=1, gamma=0.1)
    model.fit(words(train), [[tag for _, tag in sentence] for sentence in train])
    predict: TagSents = model.predict
    return predict


def crfsuite(train: list[TaggedSentence]) -> TagSents:
    import pycrfsuite

    trainer, model = pycrfsuite.Trainer(verbose=False), pycrfsuite.Tagger()
    trainer.set_params({"c1": 0.05, "c2": 0.1, "max_iterations": CRF_ITERATIONS})
    for sentence, tokens in zip(train, words(train), strict=True):
        trainer.append(_crf_features(tokens), [tag for _, tag in sentence])
    with tempfile.NamedTemporaryFile() as file:
        trainer.train(file.name)
        model.open(file.name)
    return lambda sentences: [
        list(zip(tokens, model.tag(_crf_features(tokens)), strict=True)) for tokens in sentences
    ]


def _crf_features(sentence: list[str]) -> list[list[str]]:
    """Words within two places, affixes and shapes."""
    padded = ["<s>", "<s>", *map(str.lower, sentence), "</s>", "</s>"]
    shapes = ["<s>", *map(_shape, sentence), "</s>"]
    return [
        [
            "bias",
            *(f"w{offset}={padded[place + offset]}" for offset in range(5)),
            *(f"suffix{size}={padded[place + 2][-size:]}" for size in range(1, 5)),
            *(f"prefix{size}={padded[place + 2][:size]}" for size in range(1, 4)),
            *(f"shape{offset}={shapes[place + offset]}" for offset in range(3)),
        ]
        for place in range(len(sentence))
    ]


def _shape(word: str) -> str:
    kinds = (
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word
    )
    return "".join(kind for kind, _ in groupby(kinds))


TRAINERS = {
    "tagger": ours,
    "CRFsuite": crfsuite,
    "NLTK perceptron": nltk_perceptron,
    "NLTK TnT": nltk_tnt,
    "NLTK HMM": nltk_hmm,
    "rustling HMM": rustling_hmm,
}
