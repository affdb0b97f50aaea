"""Raw scores against `udeval`, the scorer of Universal Dependencies."""

import io
import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from udtools import udeval

import tagger
from tagger.corpora.named import corpus_files
from tagger.evaluation.alignment import Word, align

NAMES = {"Tokens": "token_f1", "Words": "word_f1", "Sentences": "sentence_f1", "UPOS": "tag_f1"}
NAMES |= {"UFeats": "feats_f1", "Lemmas": "lemma_f1"}
TEXT = "abbaabab"


def official(gold, found):
    """The scorer wants a tree, so each word is made a root."""
    rooted = (
        re.sub(r"(?m)^(\d+(\t[^\t]*){5})\t.*", r"\1\t0\tdep\t_\t_", text) for text in (gold, found)
    )
    options = {"multiple_roots_okay": True}
    return udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), "", options) for text in rooted))


@st.composite
def cuttings(draw):
    """TEXT cut at random, as our words and as CoNLL-U."""
    words, rows = [], []
    for start, end in pairwise(sorted({0, len(TEXT), *draw(st.sets(st.integers(1, 7)))})):
        parts = draw(
            st.just([]) | st.lists(st.sampled_from("a b A ab".split()), min_size=2, max_size=3)
        )
        if parts:
            rows.append([f"{len(words) + 1}-{len(words) + len(parts)}", TEXT[start:end], "_"])
        for form in parts or [TEXT[start:end]]:
            words.append(Word(start, end, bool(parts), form))
            rows.append([str(len(words)), form, str(len(words) % 3)])
    return words, "".join("\t".join([*row, *"_______"]) + "\n" for row in rows) + "\n"


@settings(max_examples=400)
@given(cuttings(), cuttings())
def test_any_two_cuttings_are_aligned_alike(gold, found):
    pairs, scores = list(align(gold[0], found[0])), official(gold[1], found[1])
    assert len(pairs) == scores["Words"].correct
    assert sum(g % 3 == f % 3 for g, f in pairs) == scores["Lemmas"].correct


@pytest.mark.usefixtures("real_data")
def test_raw_scores_are_those_of_our_conllu(cli):
    gold = corpus_files("ewt:dev")[0].read_text("utf-8")
    lines = re.findall(r"(?m)^# (?:new(?:doc|par)|text = (.*))", gold)
    text = "".join(f"{line} " if line else "\n\n" for line in lines)
    cli("train", "ewt:test", "-o", "a.model")
    found = cli("tag", "-m", "a.model", "--from", "text", "--to", "conllu", input=text)
    ours = tagger.evaluate_raw(tagger.load("a.model"), "ewt:dev", tagset="upos").as_dict()
    scores = official(gold, found)
    assert {figure: ours[figure] for figure in NAMES.values()} == pytest.approx(
        {figure: scores[name].f1 for name, figure in NAMES.items()}
    )
