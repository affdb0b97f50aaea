"""Rebuild the packaged English model: python -m scripts.build_english [OUTPUT]

It counts EWT train, and the open text with the labels in corpora/. It does not need the teacher.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from scripts import english_variants as variants
from scripts.english_lemmas import add_evidence
from scripts.english_tokeniser import english_counter
from scripts.held_out import fingerprint, fingerprints
from scripts.standoff import read_labels
from tagger.corpora.reading import TaggedSentence, tagged_batches
from tagger.formats.batch import Batch
from tagger.layers import FEATS, LEMMA, TAGSETS, UPOS, XPOS
from tagger.model.settings import FINE_SETTINGS, Pruning, Settings
from tagger.model.stage import Stage
from tagger.runtime.arrays import offsets, to_bfloat16
from tagger.storage.file import BUILT_IN, FIRST, SECOND, Model, save_model
from tagger.text.batching import split
from tagger.text.normalising import EMOJI
from tagger.text.strings import Strings
from tagger.text.word_types import spellings
from tagger.training.sentences import batches_of
from tagger.training.supervised import Learner, count

# What a model-labelled token of a collection counts for, against 1 for a gold one. These and the
# settings were tuned on EWT dev and GUM dev.
WEIGHTS = {
    **dict.fromkeys(["travel", "essays"], 0.125),
    **dict.fromkeys(["manuals", "commands", "questions", "requests"], 0.25),
    **dict.fromkeys(["encyclopedia", "textbooks", "science", "reports"], 0.25),
    **dict.fromkeys(["examples", "everyday", "talk", "queries"], 0.375),
    **dict.fromkeys(["masc", "recipes", "speeches", "news", "comments"], 0.5),
    **dict.fromkeys(["scripture", "verse", "drama", "allegory", "novels", "variants"], 0.25),
    "reviews": 0.625,
    "written": 4.0,
}
# The file has room for only every other sentence of these, which add the least for their size.
HALVED = ("textbooks", "science", "travel", "essays", "examples")
SETTINGS = Settings(
    bigram=200,
    trigram=10,
    after_word=10,
    after_tag_and_word=4,
    emission_after_tag=8,
    emission_after_word=4,
    guess_weight=4,
    temperature=1.3,
    rare_count=20,  # Its corpus is large, so that many are examples enough.
    pruning=Pruning(tag_ratio=0.007, beam=0.01),
)
# A Penn tag all but settles a word's features, so little is lost for a smaller, quicker stage.
FEATURE_SETTINGS = replace(
    FINE_SETTINGS,
    rare_count=20,
    learning_rate=0.4,
    least_count=1.5,
    pruning=Pruning(0.02, 6, 0.02, 0.02),
)
ABOUT = {
    "method": "supervised, on gold and model-labelled text",
    "language": "English",
    "data": "UD English EWT train, labelled by Silveira et al. and the UD contributors; "
    "WordNet 3.0; and open text, model-labelled. The LICENSE beside the model credits each",
    "licence": "CC BY-SA 4.0",
}
PRONOUN_TAGS = {**dict.fromkeys(["you", "thou", "thee", "ye"], "PRP"), "its": "PRP$"}
EMOJI_TAG = ("NFP", "SYM")
ZSTANDARD_LEVEL = 19


def with_our_conventions(batch: Batch) -> Batch:
    """Where we keep to the Penn guidelines, as users expect, and EWT or the teacher does not."""
    words, given = batch.sentences.spellings(), dict(batch.given)
    is_dash = np.any([*map(words.equal_to, (";", ":", "—", "--"))], axis=0)
    is_pause = given[XPOS].equal_to(",")
    is_citation = np.roll(words.equal_to("["), 1) & ~np.roll(batch.flag(batch.firsts), 1)
    is_advice = np.roll(words.equal_to("better") | words.equal_to("best"), -1)
    for marked, tag in (
        (is_advice & words.equal_to("'d"), ("VBD", "AUX")),  # The teacher takes it for "would".
        (is_dash & is_pause, (":", "PUNCT")),
        (is_citation & given[XPOS].equal_to("LS"), ("CD", "NUM")),
        (words.equal_to(EMOJI), EMOJI_TAG),
        ((words.equal_to("!") | words.equal_to("?")) & is_pause, (".", "PUNCT")),
    ):
        places = np.flatnonzero(marked)
        for layer, name in zip((XPOS, UPOS), tag, strict=True):
            given[layer] = given[layer].replacing(places, [name] * len(places))
    if LEMMA in given:  # EWT makes a hyphen of a long dash.
        dashes = np.flatnonzero(batch.words.equal_to("—"))
        given[LEMMA] = given[LEMMA].replacing(dashes, ["—"] * len(dashes))
    return replace(batch, given=given)


def gold_batches() -> Iterator[Batch]:
    """EWT train, without the sentences that are also in dev or test."""
    held_out = fingerprints(["ewt:dev", "ewt:test"])
    for batch in tagged_batches(["ewt:train"], "both"):
        sentences = filter(None, split(batch.words.tolist(), batch.bounds))
        kept = np.array([fingerprint(words) not in held_out for words in sentences])
        lengths = np.diff(batch.bounds)
        words = np.repeat(kept, lengths)
        given = {layer: column[words] for layer, column in batch.given.items()}
        yield Batch.of_words(
            batch.words[words], offsets(lengths[kept]), block=batch.block, given=given
        )


def open_text() -> dict[str, list[TaggedSentence]]:
    """The model-labelled sentences of each collection."""
    collections = defaultdict[str, list[TaggedSentence]](list)
    for name, sentences in read_labels():
        collections[name.partition("/")[0]] += sentences
    return {
        name: [*filter(_is_sound, sentences[:: 2 if name in HALVED else 1])]
        for name, sentences in collections.items()
    }


def _is_sound(sentence: TaggedSentence) -> bool:
    # WordNet has the README's example sentence, which would prove nothing if it were learnt.
    if "timeflieslikeanarrow" in fingerprint(word for word, _ in sentence):
        return False
    # The teacher takes the "you" of "you fool" for "your", since EWT has that typo.
    return all(PRONOUN_TAGS.get(word.lower(), tag[0]) == tag[0] for word, tag in sentence)


def detailed_sentences(batch: Batch) -> Iterator[TaggedSentence]:
    """With (XPOS, UPOS, features) for their tags."""
    tags = zip(*(batch.given[layer].tolist() for layer in (*TAGSETS, FEATS)), strict=True)
    return iter(split([*zip(batch.words.tolist(), tags, strict=True)], batch.bounds))


def count_features(learner: Learner, sentences: list[TaggedSentence]) -> None:
    words, tags = zip(*chain.from_iterable(sentences), strict=True)
    bounds, columns = offsets([*map(len, sentences)]), map(Strings.of, zip(*tags, strict=True))
    count(learner.details, Strings.of(spellings(words, bounds)), bounds, [*columns], 1.0)


def build(collections: Mapping[str, list[TaggedSentence]]) -> Model:
    """The open text has only tags, so features are learnt from the gold text alone."""
    learner, sizes = Learner(), {"tokens": 0, "sentences": 0}

    def counted(batch: Batch) -> Batch:
        sizes["tokens"] += len(batch.words)
        sizes["sentences"] += len(batch.firsts)
        return with_our_conventions(batch)

    gold = [*map(counted, gold_batches())]
    for batch in gold:
        learner.add(batch)
    count_features(learner, variants.with_thou(chain.from_iterable(map(detailed_sentences, gold))))
    labelled = [*chain.from_iterable(collections.values())]
    respelt_sentences = {"variants": variants.respelt_sentences(labelled)}
    for name, sentences in {**collections, **respelt_sentences}.items():
        for batch in map(counted, batches_of(sentences)):
            words = batch.sentences.spellings()
            tags = [*map(batch.given.__getitem__, TAGSETS)]
            count(learner.tags, words, batch.bounds, tags, WEIGHTS[name])
    borrowed = variants.borrowed_tags(labelled)
    entries = learner.tags.entries(*zip(*borrowed, strict=True))
    # In eighths, which the file holds exactly, as it does the weights.
    learner.tags.add_extra(entries, np.rint(8 * np.array([*borrowed.values()])) / 8)
    learner.tags.close_words({EMOJI: {EMOJI_TAG: 1.0}})
    add_evidence(learner.lemmas, labelled)
    learner.boundaries = english_counter(collections)
    model = learner.model(SETTINGS, FEATURE_SETTINGS, sizes | ABOUT)
    stages = {FIRST: rounded(model.first), SECOND: rounded(model.second)}
    return model.replacing(stages, model.header.about)


def rounded(stage: Stage) -> Stage:
    """With its words' emissions cut to 8 bits, as its other tables are. That saves a megabyte."""
    candidates = stage.tables.candidates.copy()
    candidates["emission"] = to_bfloat16(candidates["emission"])
    return replace(stage, tables=stage.tables._replace(candidates=candidates))


def main(output: Path) -> None:
    collections = open_text()
    for name, sentences in collections.items():
        print(f"{name}: {sum(map(len, sentences)):,} tokens")
    save_model(build(collections), output, ZSTANDARD_LEVEL)
    print(f"{output}: {output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else BUILT_IN)
